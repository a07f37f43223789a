//! The verdict on a pull request, as data for every output format.

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::model::engine::EventId;
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::text;

/// Its strings may come from the branch under test.
#[derive(Debug, Clone)]
pub struct Report {
    pub ok: bool,
    /// The trunk's policy asks for findings to be shown without failing the job.
    pub report_only: bool,
    pub base: ObjectId,
    pub head: ObjectId,
    pub findings: Vec<Finding>,
    /// Slips that a proof covers.
    pub notes: Vec<Finding>,
    pub decisions: Vec<DecisionRow>,
    pub proofs: Vec<ProofRow>,
    pub waivers: Vec<WaiverRow>,
    /// In an audit of merged history, oldest first.
    pub landings: Vec<LandingRow>,
}

#[serde_as]
#[derive(Debug, Clone, Serialize)]
pub struct LandingRow {
    #[serde_as(as = "DisplayFromStr")]
    pub base: ObjectId,
    #[serde_as(as = "DisplayFromStr")]
    pub head: ObjectId,
    pub subject: String,
    pub ok: bool,
    pub proofs: Vec<ProofRow>,
}

/// A decision or a rejection that the branch adds.
#[derive(Debug, Clone, Serialize)]
pub struct DecisionRow {
    pub event: EventId,
    /// The intent's label.
    pub intent: String,
    /// Such as "approve code-generation (plan)".
    pub what: String,
    /// Who signed it, or else who signed the proof that covers it.
    pub who: Vec<String>,
    /// As the clone that recorded it claims.
    pub time: String,
    pub evidence: String,
    pub words: Option<String>,
    /// What the command that recorded it was given besides.
    pub reasons: Option<String>,
    /// Why it has no effect, if it has none.
    pub void: Option<String>,
}

/// A fresh proof of the whole pull request.
#[derive(Debug, Clone, Serialize)]
pub struct ProofRow {
    pub who: String,
    /// `key`, `touch`, `review` or `bot`.
    pub evidence: String,
    pub time: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct WaiverRow {
    pub reason: String,
    pub who: Option<String>,
    pub time: String,
    /// Records that it removes.
    pub removes: Vec<RecordPath>,
}

impl Report {
    /// With nothing found yet.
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

    /// One sentence, with nothing of the branch's in it.
    pub fn verdict(&self) -> String {
        let findings = text::counted(self.findings.len(), "finding");
        match self {
            Self { ok: true, waivers, .. } if !waivers.is_empty() => {
                format!("Passed, with {}.", text::counted(waivers.len(), "waiver"))
            }
            Self { ok: true, .. } => "Passed.".into(),
            Self { report_only: true, .. } => format!("Would fail with {findings}, but the policy is report-only."),
            _ => format!("Failed with {findings}."),
        }
    }
}

impl DecisionRow {
    pub fn with_reasons(&self) -> String {
        let reasons =
            self.reasons.as_ref().map(|reasons| format!(" ({})", text::shortened(&reasons.replace('\n', "; "), 200)));
        let void = self.void.as_ref().map(|why| format!(" [{why}]"));
        format!("{}{}{}", self.what, reasons.unwrap_or_default(), void.unwrap_or_default())
    }

    pub fn short_words(&self) -> Option<String> {
        self.words.as_deref().map(|words| text::shortened(&text::on_one_line(words), 200).into())
    }
}

impl ProofRow {
    pub fn sentence(&self) -> String {
        format!("{} ({})", self.who, text::listed([&self.evidence].into_iter().chain(&self.time)))
    }
}

impl LandingRow {
    pub fn outcome(&self) -> String {
        match (self.ok, self.proofs.is_empty()) {
            (false, _) => "FAILED".into(),
            (true, true) => "exempt".into(),
            (true, false) => text::listed(self.proofs.iter().map(ProofRow::sentence)),
        }
    }
}

impl WaiverRow {
    pub fn sentence(&self) -> String {
        let who = self.who.as_deref().unwrap_or("nobody");
        let removes =
            if self.removes.is_empty() { String::new() } else { format!("; removes {}", text::listed(&self.removes)) };
        format!("\"{}\", approved by {who}, dated {}{removes}", self.reason, self.time)
    }
}
