//! An event as canonical fields: the form that ids and signatures are made from, and that both
//! trailers and audit entries spell out. A value is words with single spaces between them.

use std::fmt::Display;

use itertools::Itertools;

use super::route::added;
use super::words::HasWord;
use crate::model::digest::Digest;
use crate::model::documents::units::Unit;
use crate::model::engine::{Action, Content, Event, EventId, Prose, RouteChange, Seal, Submission};
use crate::model::names::Place;
use crate::model::names::paths::percent_encoded;
use crate::model::workflow::Part;

pub(super) const SIGNATURE: &str = "Signature";
pub(super) const TEXT: &str = "Text";
pub(super) const REASONS: &str = "Reasons";
pub(super) const GATE_NOTES: &str = "Gate-Notes";
pub(super) const DEFINES: &str = "Defines";
pub(super) const STAGE_ORDER: &str = "Stage-Order";
/// Follows the digest of a text that stays in its writer's clone.
pub(super) const PRIVATE: &str = "private";

/// The keys and values of one event or note, in their canonical order.
#[derive(Debug, Default)]
pub struct Fields(pub Vec<(&'static str, String)>);

impl Fields {
    pub(super) fn put(&mut self, key: &'static str, value: impl ToString) -> &mut Self {
        self.0.push((key, value.to_string()));
        self
    }

    /// Leaves the field out where there are no words.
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

    fn put_event_at(&mut self, event: &str, place: &Place) -> &mut Self {
        self.put("Event", event).put("Stage", &place.stage).put_all("Unit", &place.unit)
    }

    /// An event with no such field is about the result.
    fn put_part(&mut self, part: Part) -> &mut Self {
        if part == Part::Plan { self.put("Part", part.word()) } else { self }
    }

    fn put_route_change(&mut self, change: &RouteChange) -> &mut Self {
        self.put_all("Add", &change.add).put_all("Drop", &change.drop);
        if let Some(definitions) = &change.definitions {
            self.put(DEFINES, added::encode(&definitions.stages)).put_all(STAGE_ORDER, &definitions.order);
        }
        self
    }

    fn put_submission(&mut self, submission: &Submission) -> &mut Self {
        let files = submission.artifacts.0.iter().map(|(name, content)| format!("{content} {}", percent_encoded(name)));
        self.put("Content", submission.artifacts.digest()).put_all("Artifacts", files);
        self.put_all("Units", submission.units.iter().map(unit_word)).put_route_change(&submission.route)
    }

    fn put_seal(&mut self, seal: &Seal) {
        const LONGEST_WORD: usize = 70;
        self.put("Target", percent_encoded(&seal.target)).put("Base", seal.base).put("Work", seal.work);
        self.put("Covers", seal.events).put_all("Countersigns", seal.signatures);
        self.put_all("By-Author", seal.is_by_author);
        self.put_all(SIGNATURE, seal.signature.as_bytes().chunks(LONGEST_WORD).map(String::from_utf8_lossy));
    }

    /// Returns the value of a field, which is empty where there is no such field.
    pub(super) fn value(&self, wanted: &str) -> &str {
        self.0.iter().find(|(key, _)| *key == wanted).map_or("", |(_, value)| value)
    }

    /// Returns the text that a signature signs, and that the id is the digest of.
    pub fn canonical_text(&self) -> String {
        let signed = self.0.iter().filter(|(key, _)| *key != SIGNATURE);
        signed.flat_map(|(key, value)| ["AIDLC-", key, ": ", value, "\n"]).collect()
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.canonical_text())
    }
}

/// Writes a unit as `name/kind:dependency,dependency`, without the parts that it lacks.
fn unit_word(unit: &Unit) -> String {
    let mut word = unit.name.to_string();
    if let Some(kind) = unit.kind {
        word += &format!("/{}", kind.word());
    }
    if !unit.depends_on.is_empty() {
        word += &format!(":{}", unit.depends_on.iter().join(","));
    }
    word
}

pub fn encode(event: &Event) -> Fields {
    let mut fields = Fields::default();
    fields.put("Format", event.format).put("Intent", event.intent);
    encode_action(&mut fields, &event.action);
    fields.put_all("Prev", &event.prev).put("Time", event.time).put("Writer", &event.writer);
    fields.put_all("Evidence", event.evidence.map(HasWord::word));
    fields.put_prose(TEXT, event.prose.as_ref());
    fields.put_prose(REASONS, event.reasons.as_ref());
    fields.put_prose(GATE_NOTES, event.gate_notes.as_ref());
    fields.put_all("Entries", &event.notes);
    if let Some(seal) = &event.seal {
        fields.put_seal(seal);
    }
    fields
}

pub fn id(event: &Event) -> EventId {
    EventId(encode(event).digest())
}

fn encode_action<'a>(fields: &'a mut Fields, action: &Action) -> &'a mut Fields {
    match action {
        Action::Start { route } => fields.put("Event", "WORKFLOW_STARTED").put("Content", route),
        Action::Submit { at, part, submission, source, replaces } => {
            fields.put_event_at("STAGE_AWAITING_APPROVAL", at).put_part(*part).put_all("Gate", replaces);
            fields.put_submission(submission).put("Source", source)
        }
        Action::Finish { at, submission } => fields.put_event_at("STAGE_COMPLETED", at).put_submission(submission),
        Action::Approve { at, part, gate, content } => {
            fields.put_event_at("GATE_APPROVED", at).put_part(*part).put("Gate", gate).put("Content", content)
        }
        Action::AcceptAsIs { at, part, gate, content } => {
            fields.put_event_at("GATE_APPROVED", at).put_part(*part).put("Gate", gate).put("Content", content);
            fields.put("Option", "accept-as-is")
        }
        Action::Reject { at, gate } => fields.put_event_at("GATE_REJECTED", at).put("Gate", gate),
        Action::Amend { at, submission } => fields.put_event_at("ARTIFACT_UPDATED", at).put_submission(submission),
        Action::Skip { at } => fields.put_event_at("STAGE_SKIPPED", at),
        Action::JumpForward { to } => fields.put_event_at("STAGE_JUMPED", to).put("Direction", "forward"),
        Action::JumpBack { to } => fields.put_event_at("STAGE_JUMPED", to).put("Direction", "back"),
        Action::Keep { places } => fields.put("Event", "ARTIFACT_REUSED").put_all("Keep", places),
        Action::Recompose { change } => fields.put("Event", "RECOMPOSED").put_route_change(change),
        Action::SetScope { scope, change } => {
            fields.put("Event", "SCOPE_CHANGED").put("Scope", scope).put_route_change(change)
        }
        Action::SetDepth(level) => fields.put("Event", "DEPTH_CHANGED").put("Level", level.word()),
        Action::SetTestStrategy(level) => fields.put("Event", "TEST_STRATEGY_CHANGED").put("Level", level.word()),
        Action::SetAutonomy(autonomy) => fields.put("Event", "AUTONOMY_MODE_SET").put("Mode", autonomy.word()),
        Action::Park => fields.put("Event", "WORKFLOW_PARKED"),
        Action::Resume => fields.put("Event", "WORKFLOW_UNPARKED"),
        Action::Abandon => fields.put("Event", "WORKFLOW_ABANDONED"),
        Action::StartUnit { unit, branch } => {
            fields.put("Event", "UNIT_STARTED").put("Unit", unit).put("Branch", percent_encoded(branch))
        }
        Action::RenameFolder { label } => {
            fields.put("Event", "FOLDER_RENAMED").put("Label", percent_encoded(label.as_str()))
        }
        Action::Learn => fields.put("Event", "RULE_LEARNED"),
        Action::Redact { texts } => fields.put("Event", "TEXT_REDACTED").put_all("Redacts", texts),
        Action::Sign => fields.put("Event", "WORK_SIGNED"),
        Action::Waive { removes } => fields
            .put("Event", "CHANGE_WAIVED")
            .put_all("Removes", removes.iter().map(|record| percent_encoded(record.as_str()))),
    }
}
