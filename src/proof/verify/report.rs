//! The verdict on a pull request, as data for every output format.

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::model::engine::EventId;
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::text;

/// How much of a person's words or reasons a row quotes.
const LONGEST_QUOTATION: usize = 200;

/// A verdict, with all that it rests on. Its strings may come from the branch under test, so whoever
/// shows them must escape them.
#[derive(Debug, Clone)]
pub struct Report {
    /// Whether it passes, which it does when there is no finding.
    pub ok: bool,
    /// The trunk's policy asks for findings to be shown without failing the job.
    pub report_only: bool,
    /// The commit that is merged into.
    pub base: ObjectId,
    /// The commit that is merged.
    pub head: ObjectId,
    /// What stands in the way of the merge.
    pub findings: Vec<Finding>,
    /// Slips that a proof covers.
    pub notes: Vec<Finding>,
    /// The decisions and rejections that the branch adds.
    pub decisions: Vec<DecisionRow>,
    /// The fresh proofs.
    pub proofs: Vec<ProofRow>,
    /// The waivers that the branch adds.
    pub waivers: Vec<WaiverRow>,
    /// What an audit of merged history judged, oldest first.
    pub landings: Vec<LandingRow>,
}

/// One change that has landed, and how it fared.
#[serde_as]
#[derive(Debug, Clone, Serialize)]
pub struct LandingRow {
    /// The branch just before it.
    #[serde_as(as = "DisplayFromStr")]
    pub base: ObjectId,
    /// The branch just after it.
    #[serde_as(as = "DisplayFromStr")]
    pub head: ObjectId,
    /// The subject of its last commit.
    pub subject: String,
    /// Whether it passes.
    pub ok: bool,
    /// Its proofs. A landing that passes without one was exempt.
    pub proofs: Vec<ProofRow>,
}

/// A decision or a rejection that the branch adds.
#[derive(Debug, Clone, Serialize)]
pub struct DecisionRow {
    /// The event that records it.
    pub event: EventId,
    /// The intent's label.
    pub intent: String,
    /// What was decided, such as "approve code-generation (plan)".
    pub what: String,
    /// Who signed it, or else who signed the proof that covers it.
    pub who: Vec<String>,
    /// When it was made, as the clone that recorded it claims.
    pub time: String,
    /// What shows that a person made it, such as `chat` or `key`.
    pub evidence: String,
    /// What the person said.
    pub words: Option<String>,
    /// What the command that recorded it was given besides.
    pub reasons: Option<String>,
    /// Why it has no effect, if it has none.
    pub void: Option<String>,
}

/// A fresh proof of the whole pull request.
#[derive(Debug, Clone, Serialize)]
pub struct ProofRow {
    /// The person's name, or the bot's login.
    pub who: String,
    /// One of `key`, `touch`, `review` and `bot`.
    pub evidence: String,
    /// When it was given. A bot's has no time.
    pub time: Option<String>,
}

/// A signed change that has no intent.
#[derive(Debug, Clone, Serialize)]
pub struct WaiverRow {
    /// Why it needs none, in the person's words.
    pub reason: String,
    /// Who signed it, or else who signed the proof that covers it.
    pub who: Option<String>,
    /// When it was made, as the clone that recorded it claims.
    pub time: String,
    /// The records that it removes.
    pub removes: Vec<RecordPath>,
}

impl Report {
    /// Begins a report in which nothing has been found yet.
    pub fn new(base: ObjectId, head: ObjectId) -> Self {
        Self {
            ok: true,
            report_only: false,
            base,
            head,
            findings: Vec::new(),
            notes: Vec::new(),
            decisions: Vec::new(),
            proofs: Vec::new(),
            waivers: Vec::new(),
            landings: Vec::new(),
        }
    }

    /// The verdict in one sentence. It has none of the branch's text in it, so it needs no escaping.
    pub fn verdict(&self) -> String {
        if self.ok && self.waivers.is_empty() {
            return "Passed.".into();
        }
        if self.ok {
            return format!("Passed, with {}.", text::counted(self.waivers.len(), "waiver"));
        }
        let findings = text::counted(self.findings.len(), "finding");
        if self.report_only {
            return format!("Would fail with {findings}, but the policy is report-only.");
        }
        format!("Failed with {findings}.")
    }
}

impl DecisionRow {
    /// What was decided, then its reasons, and then why it is void, on one line.
    pub fn with_reasons(&self) -> String {
        let mut line = self.what.clone();
        if let Some(reasons) = &self.reasons {
            line += &format!(" ({})", text::shortened(&reasons.replace('\n', "; "), LONGEST_QUOTATION));
        }
        if let Some(why) = &self.void {
            line += &format!(" [{why}]");
        }
        line
    }

    /// The start of what the person said, on one line.
    pub fn short_words(&self) -> Option<String> {
        let words = text::on_one_line(self.words.as_deref()?);
        Some(text::shortened(&words, LONGEST_QUOTATION).into())
    }
}

impl ProofRow {
    /// Who gave it, how and when.
    pub fn sentence(&self) -> String {
        match &self.time {
            Some(time) => format!("{} ({}, {time})", self.who, self.evidence),
            None => format!("{} ({})", self.who, self.evidence),
        }
    }
}

impl LandingRow {
    /// That it failed, that it was exempt, or who proved it.
    pub fn outcome(&self) -> String {
        if !self.ok {
            "FAILED".into()
        } else if self.proofs.is_empty() {
            "exempt".into()
        } else {
            text::listed(self.proofs.iter().map(ProofRow::sentence))
        }
    }
}

impl WaiverRow {
    /// Its reason, who approved it and when, and what it removes.
    pub fn sentence(&self) -> String {
        let who = self.who.as_deref().unwrap_or("nobody");
        let mut sentence = format!("\"{}\", approved by {who}, dated {}", self.reason, self.time);
        if !self.removes.is_empty() {
            sentence += &format!("; removes {}", text::listed(&self.removes));
        }
        sentence
    }
}
