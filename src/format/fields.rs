//! An event as canonical fields: the form that ids and signatures are made from, and that both
//! trailers and audit entries spell out. A value is words with single spaces between them.

use std::fmt::Display;

use itertools::Itertools;

use crate::model::digest::Digest;
use crate::model::documents::units::Unit;
use crate::model::engine::{Action, Content, Event, EventId, Prose, RouteChange, Submission};
use crate::model::names::Place;
use crate::model::names::paths::percent_encoded as word;
use crate::model::workflow::Part;

pub(super) const SIGNATURE: &str = "Signature";
pub(super) const TEXT: &str = "Text";
pub(super) const REASONS: &str = "Reasons";
pub(super) const GATE_NOTES: &str = "Gate-Notes";
/// Follows the digest of a text that stays in its writer's clone.
pub(super) const PRIVATE: &str = "private";

#[derive(Debug, Default)]
pub struct Fields(pub Vec<(&'static str, String)>);

impl Fields {
    pub(super) fn put(&mut self, key: &'static str, value: impl ToString) -> &mut Self {
        self.0.push((key, value.to_string()));
        self
    }

    /// No words, no field.
    fn put_all<T: Display>(&mut self, key: &'static str, words: impl IntoIterator<Item = T>) -> &mut Self {
        let value = words.into_iter().join(" ");
        if value.is_empty() { self } else { self.put(key, value) }
    }

    pub(super) fn put_prose(&mut self, key: &'static str, prose: Option<&Prose>) -> &mut Self {
        match prose {
            None => self,
            Some(Prose { digest, content: Content::Private }) => self.put(key, format!("{digest} {PRIVATE}")),
            Some(Prose { digest, .. }) => self.put(key, digest),
        }
    }

    fn put_place(&mut self, name: &str, place: &Place) -> &mut Self {
        self.put("Event", name).put("Stage", &place.stage).put_all("Unit", &place.unit)
    }

    fn put_route_change(&mut self, change: &RouteChange) -> &mut Self {
        self.put_all("Add", &change.add).put_all("Drop", &change.drop)
    }

    fn put_submission(&mut self, submission: &Submission) -> &mut Self {
        let files = submission.artifacts.0.iter().map(|(name, content)| format!("{content} {}", word(name)));
        self.put("Content", submission.artifacts.digest()).put_all("Artifacts", files);
        self.put_all("Units", submission.units.iter().map(unit_word)).put_route_change(&submission.route)
    }

    /// What a signature signs, and what the id is the digest of.
    pub fn canonical_text(&self) -> String {
        self.0
            .iter()
            .filter(|(key, _)| *key != SIGNATURE)
            .flat_map(|(key, value)| ["AIDLC-", key, ": ", value, "\n"])
            .collect()
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.canonical_text())
    }
}

/// `name/kind:dependency,dependency`
fn unit_word(unit: &Unit) -> String {
    let kind = unit.kind.map(|kind| format!("/{kind}")).unwrap_or_default();
    let dependencies = unit.depends_on.iter().join(",");
    format!("{}{kind}{}{dependencies}", unit.name, if dependencies.is_empty() { "" } else { ":" })
}

pub fn encode(event: &Event) -> Fields {
    let mut fields = Fields::default();
    fields.put("Format", event.format).put("Intent", event.intent);
    encode_action(&mut fields, &event.action);
    fields
        .put_all("Prev", &event.prev)
        .put("Time", event.time)
        .put("Writer", &event.writer)
        .put_all("Evidence", event.evidence);
    fields
        .put_prose(TEXT, event.prose.as_ref())
        .put_prose(REASONS, event.reasons.as_ref())
        .put_prose(GATE_NOTES, event.gate_notes.as_ref())
        .put_all("Entries", &event.notes);
    if let Some(seal) = &event.seal {
        fields
            .put("Target", word(&seal.target))
            .put("Base", seal.base)
            .put("Work", seal.work)
            .put("Covers", seal.events)
            .put_all("Countersigns", seal.signatures);
        if seal.is_by_author {
            fields.put("By-Author", true);
        }
        fields.put_all(SIGNATURE, seal.signature.as_bytes().chunks(70).map(String::from_utf8_lossy));
    }
    fields
}

pub fn id(event: &Event) -> EventId {
    EventId(encode(event).digest())
}

fn encode_action<'a>(f: &'a mut Fields, action: &Action) -> &'a mut Fields {
    let plan = |part: &Part| Some(*part).filter(|part| *part == Part::Plan);
    match action {
        Action::Start { route } => f.put("Event", "WORKFLOW_STARTED").put("Content", route),
        Action::Submit { at, part, submission, source, replaces } => {
            f.put_place("STAGE_AWAITING_APPROVAL", at).put_all("Part", plan(part)).put_all("Gate", replaces);
            f.put_submission(submission).put("Source", source)
        }
        Action::Finish { at, submission } => f.put_place("STAGE_COMPLETED", at).put_submission(submission),
        Action::Approve { at, part, gate, content } | Action::AcceptAsIs { at, part, gate, content } => {
            f.put_place("GATE_APPROVED", at).put_all("Part", plan(part)).put("Gate", gate).put("Content", content);
            f.put_all("Option", matches!(action, Action::AcceptAsIs { .. }).then_some("accept-as-is"))
        }
        Action::Reject { at, gate } => f.put_place("GATE_REJECTED", at).put("Gate", gate),
        Action::Amend { at, submission } => f.put_place("ARTIFACT_UPDATED", at).put_submission(submission),
        Action::Skip { at } => f.put_place("STAGE_SKIPPED", at),
        Action::JumpForward { to } => f.put_place("STAGE_JUMPED", to).put("Direction", "forward"),
        Action::JumpBack { to } => f.put_place("STAGE_JUMPED", to).put("Direction", "back"),
        Action::Keep { places } => f.put("Event", "ARTIFACT_REUSED").put_all("Keep", places),
        Action::Recompose { change } => f.put("Event", "RECOMPOSED").put_route_change(change),
        Action::SetScope { scope, change } => {
            f.put("Event", "SCOPE_CHANGED").put("Scope", scope).put_route_change(change)
        }
        Action::SetDepth(level) => f.put("Event", "DEPTH_CHANGED").put("Level", level),
        Action::SetTestStrategy(level) => f.put("Event", "TEST_STRATEGY_CHANGED").put("Level", level),
        Action::SetAutonomy(autonomy) => f.put("Event", "AUTONOMY_MODE_SET").put("Mode", autonomy),
        Action::Park => f.put("Event", "WORKFLOW_PARKED"),
        Action::Resume => f.put("Event", "WORKFLOW_UNPARKED"),
        Action::Abandon => f.put("Event", "WORKFLOW_ABANDONED"),
        Action::StartUnit { unit, branch } => {
            f.put("Event", "UNIT_STARTED").put("Unit", unit).put("Branch", word(branch))
        }
        Action::RenameFolder { label } => f.put("Event", "FOLDER_RENAMED").put("Label", word(label.as_str())),
        Action::Learn => f.put("Event", "RULE_LEARNED"),
        Action::Redact { texts } => f.put("Event", "TEXT_REDACTED").put_all("Redacts", texts),
        Action::Sign => f.put("Event", "WORK_SIGNED"),
        Action::Waive { removes } => {
            f.put("Event", "CHANGE_WAIVED").put_all("Removes", removes.iter().map(|record| word(record.as_str())))
        }
    }
}
