//! What a legal event does to the state.

use std::sync::Arc;

use super::state::{Approval, Mark, OpenGate, Pause, PlaceProgress, State};
use super::words::only_rejects;
use super::{Action, Artifacts, Event, EventId, RouteChange, Submission};
use crate::model::names::{Place, Slug};
use crate::model::text;
use crate::model::workflow::{Artifact, ArtifactKind, Part, Stage};

/// The state keeps only so much of what the audit holds in full.
const LONGEST_TEXT: usize = 2_000;
const LONGEST_LIST: usize = 8;

fn push_recent(list: &mut Vec<String>, item: String) {
    if list.len() == LONGEST_LIST {
        list.remove(0);
    }
    list.push(item);
}

/// As much of the event's words as the state keeps.
fn kept_words(event: &Event) -> Option<String> {
    event.full_text().map(|words| text::shortened(&words, LONGEST_TEXT).into_owned())
}

/// A bare "reject" tells the agent nothing, so it isn't kept as feedback.
fn feedback_in(words: Option<String>) -> Option<String> {
    words.filter(|words| !only_rejects(words))
}

impl State {
    /// Puts the event after those that it names, whether or not it takes effect.
    pub(super) fn link(&mut self, id: EventId, event: &Event) {
        for earlier in &event.prev {
            self.heads.remove(earlier);
        }
        self.heads.insert(id);
    }

    /// Takes note of an event that has no effect. A signature must cover it all the same.
    pub(super) fn pass_over(&mut self, id: EventId, event: &Event) {
        self.ends_signed = false;
        self.link(id, event);
    }

    /// Whether a gate is open, or a result stands, by this event.
    pub(super) fn rests_on(&self, event: EventId) -> bool {
        self.progress.values().any(|progress| {
            progress.gate.as_ref().is_some_and(|gate| gate.was_opened_by(event))
                || progress.approvals.iter().any(|approval| approval.event == event)
        })
    }

    /// Lets `event` stand beside `first`, which has already done the same.
    pub(super) fn second(&mut self, first: EventId, id: EventId, event: &Event) {
        for progress in self.progress.values_mut() {
            if let Some(gate) = &mut progress.gate
                && gate.was_opened_by(first)
            {
                gate.twins.push(id);
                gate.summary = kept_words(event);
            }
            for decisions in [&mut progress.approvals, &mut progress.kept_by] {
                if let Some(evidence) = event.evidence
                    && decisions.iter().any(|decision| decision.event == first)
                {
                    decisions.push(Approval { event: id, evidence });
                }
            }
        }
    }

    pub(super) fn apply(&mut self, id: EventId, event: &Event) {
        let words = kept_words(event);
        let approval = event.evidence.map(|evidence| Approval { event: id, evidence });
        match &event.action {
            Action::Start { .. } => self.start(event, words),
            Action::Submit { at, part, submission, source, .. } => {
                // The route has taken the definitions, and the gate is compared with the documents alone.
                let mut submission = submission.clone();
                submission.route.definitions = None;
                let progress = self.progress_mut(at);
                progress.gate =
                    Some(OpenGate { id, twins: Vec::new(), part: *part, submission, source: *source, summary: words });
                progress.was_submitted = true;
            }
            Action::Finish { at, submission } => self.complete(at, submission, None),
            Action::Approve { at, .. } | Action::AcceptAsIs { at, .. } => self.approve(at, approval),
            Action::Reject { at, .. } => self.reject(at, feedback_in(words)),
            Action::Amend { at, submission } => self.amend(at, submission, approval),
            Action::Skip { at } => self.skip(at),
            Action::JumpForward { to } => self.skip_to(to),
            Action::JumpBack { to } => self.jump_back(to, feedback_in(words)),
            Action::Keep { places } => {
                for place in places {
                    self.keep(place, approval);
                }
            }
            Action::Recompose { change } => self.reroute(change),
            Action::SetScope { scope, change } => {
                self.scope = Some(scope.clone());
                self.reroute(change);
            }
            Action::SetDepth(level) => self.depth = *level,
            Action::SetTestStrategy(level) => self.test_strategy = *level,
            Action::SetAutonomy(autonomy) => self.autonomy = *autonomy,
            Action::Park => self.pause = Some(Pause::Parked(id)),
            Action::Abandon => self.pause = Some(Pause::Abandoned(id)),
            Action::Resume => self.pause = None,
            Action::StartUnit { unit, branch } => {
                self.unit_branches.insert(unit.clone(), branch.clone());
            }
            Action::RenameFolder { label } => self.rename_folder(label),
            Action::Learn => self.corrections.retain(|correction| Some(correction) != words.as_ref()),
            Action::Redact { texts } => self.redacted.extend(texts),
            Action::Sign | Action::Waive { .. } => {}
        }
    }

    /// The clone that recorded the action wrote its view as if it stood.
    pub(super) fn note_overruled(&mut self, action: &Action) {
        match action {
            Action::Approve { at, .. } | Action::AcceptAsIs { at, .. } | Action::Finish { at, .. } => {
                self.progress_mut(at).was_done = true
            }
            Action::Skip { at } => self.progress_mut(at).was_skipped = true,
            Action::JumpForward { to } => {
                let earlier = self.route.stages().iter().take_while(|stage| stage.slug != to.stage);
                let places: Vec<_> = earlier.flat_map(|stage| self.places_of(stage)).collect();
                for place in &places {
                    self.progress_mut(place).was_skipped = true;
                }
            }
            _ => {}
        }
    }

    /// Keeps count of what no signature covers yet. It must run before the event is linked, since it
    /// asks whether the signer had seen every earlier event.
    pub(super) fn track_signatures(&mut self, event: &Event) {
        match &event.seal {
            Some(seal) if event.action.is_yes() => {
                self.signed_for = Some(seal.target.clone());
                if self.is_seen_by(event) {
                    self.ends_signed = true;
                    self.unsigned = 0;
                    self.latest_unsigned.clear();
                } else if event.action != Action::Sign {
                    self.ends_signed = false;
                }
            }
            _ => {
                self.ends_signed = false;
                if event.action.is_decision() {
                    self.unsigned += 1;
                    push_recent(&mut self.latest_unsigned, event.action.to_string());
                }
            }
        }
        // Signing leaves the views alone, so that two approvers' commits merge.
        if event.action != Action::Sign {
            self.updated = Some(event.time);
        }
    }

    pub(super) fn progress_mut(&mut self, place: &Place) -> &mut PlaceProgress {
        self.progress.entry(place.clone()).or_default()
    }

    fn start(&mut self, event: &Event, description: Option<String>) {
        self.started = Some(event.time);
        self.description = description.unwrap_or_default();
        if let Some(stage) = self.route.begins_at.clone() {
            self.skip_to(&Place { stage, unit: None });
        }
    }

    fn approve(&mut self, place: &Place, approval: Option<Approval>) {
        let progress = self.progress_mut(place);
        let Some(gate) = progress.gate.take() else { return };
        progress.feedback.clear();
        match gate.part {
            Part::Plan => {
                progress.mark = Mark::Open;
                progress.plan_approved = true;
                progress.approved = gate.submission.artifacts;
            }
            Part::Result => self.complete(place, &gate.submission, approval),
        }
    }

    fn complete(&mut self, place: &Place, submission: &Submission, approval: Option<Approval>) {
        let progress = self.progress_mut(place);
        progress.mark = Mark::Done;
        progress.was_done = true;
        progress.approvals = Vec::from_iter(approval);
        progress.kept_by.clear();
        progress.approved = submission.artifacts.clone();
        let before = std::mem::replace(&mut progress.delivered, submission.artifacts.clone());
        self.adopt_decisions(place, submission);
        self.mark_consumers_stale(place, &before, &submission.artifacts);
    }

    /// Takes over the unit graph and the route that an approved stage sets.
    fn adopt_decisions(&mut self, place: &Place, submission: &Submission) {
        let route = Arc::clone(&self.route);
        let draws_units = |stage: &Stage| stage.produces.iter().any(|artifact| artifact.kind == ArtifactKind::Units);
        if route.stage(&place.stage).is_some_and(draws_units) && self.units != submission.units {
            self.units = submission.units.clone();
            self.close_unreached_gates();
        }
        let is_known = |slug: &Slug| route.stage(slug).is_some();
        let is_droppable = |slug: &Slug| route.stage(slug).is_some_and(|stage| self.can_drop(stage));
        let change = RouteChange {
            add: submission.route.add.iter().filter(|slug| is_known(slug)).cloned().collect(),
            drop: submission.route.drop.iter().filter(|slug| is_droppable(slug)).cloned().collect(),
            definitions: None,
        };
        if !change.is_empty() {
            self.reroute(&change);
        }
    }

    fn mark_consumers_stale(&mut self, source: &Place, before: &Artifacts, after: &Artifacts) {
        let route = Arc::clone(&self.route);
        let Some(producer) = route.stage(&source.stage) else { return };
        let unit = source.unit.as_ref();
        let folder = route.folder(producer, unit);
        let before = before.resolved(&folder);
        let after = after.resolved(&folder);
        let has_changed = |artifact: &&Artifact| {
            let own = route.path(producer, artifact, unit);
            let stand_in = producer.stand_in_for(artifact).map(|main| route.path(producer, main, unit));
            // Whoever needed a document that wasn't written has read its stand-in.
            let stand_in = stand_in.as_ref().unwrap_or(&own);
            before.get(&own).or(before.get(stand_in)) != after.get(&own).or(after.get(stand_in))
        };
        let changed: Vec<_> = producer.artifacts().filter(has_changed).collect();
        let consumes =
            |stage: &&Stage| stage.inputs().any(|name| changed.iter().any(|artifact| artifact.name == *name));
        for consumer in route.stages().iter().filter(consumes) {
            let places: Vec<_> = match unit {
                Some(_) => vec![consumer.place(unit)],
                None => self.places_of(consumer).collect(),
            };
            for place in places {
                match self.progress.get_mut(&place) {
                    Some(progress) if progress.mark == Mark::Done => progress.mark = Mark::Stale,
                    // A plan made from the old inputs goes to its gate again.
                    Some(progress) if matches!(progress.mark, Mark::Open | Mark::Revising) => progress.reopen(),
                    _ => {}
                }
            }
        }
    }

    fn reject(&mut self, place: &Place, feedback: Option<String>) {
        if let Some(feedback) = &feedback {
            push_recent(&mut self.corrections, feedback.clone());
        }
        let progress = self.progress_mut(place);
        progress.add_feedback(feedback);
        if matches!(progress.mark, Mark::Done | Mark::Stale) {
            progress.reopen();
        }
        progress.gate = None;
        progress.mark = Mark::Revising;
        progress.rejections += 1;
        progress.was_submitted = true;
    }

    fn keep(&mut self, place: &Place, decision: Option<Approval>) {
        let progress = self.progress_mut(place);
        progress.mark = Mark::Done;
        progress.kept_by = Vec::from_iter(decision);
    }

    fn amend(&mut self, place: &Place, submission: &Submission, approval: Option<Approval>) {
        let progress = self.progress_mut(place);
        progress.approved = submission.artifacts.clone();
        progress.gate = None;
        if matches!(progress.mark, Mark::Done | Mark::Stale) {
            progress.delivered = submission.artifacts.clone();
            // A stage that ended without a gate doesn't gain an approval by being amended.
            if !progress.approvals.is_empty() {
                progress.approvals = Vec::from_iter(approval);
            }
            self.adopt_decisions(place, submission);
        }
    }

    fn skip(&mut self, place: &Place) {
        let progress = self.progress_mut(place);
        progress.reopen();
        progress.mark = Mark::Skipped;
        progress.was_skipped = true;
    }

    fn skip_to(&mut self, target: &Place) {
        for place in self.passed_by_jump(target) {
            self.skip(&place);
        }
    }

    fn jump_back(&mut self, target: &Place, feedback: Option<String>) {
        let route = Arc::clone(&self.route);
        let Some(stage) = route.stage(&target.stage) else { return };
        let places: Vec<_> = self.targets(stage, target).collect();
        for place in places {
            let progress = self.progress_mut(&place);
            progress.add_feedback(feedback.clone());
            progress.reopen();
            progress.mark = Mark::Open;
        }
        self.close_unreached_gates();
    }

    fn reroute(&mut self, change: &RouteChange) {
        for slug in &change.drop {
            self.on_route.remove(slug);
        }
        self.on_route.extend(change.add.iter().cloned());
        for (place, progress) in &mut self.progress {
            if progress.mark == Mark::Skipped && change.add.contains(&place.stage) {
                progress.mark = Mark::Open;
            }
        }
        self.close_unreached_gates();
    }

    fn close_unreached_gates(&mut self) {
        let mut unreached = Vec::new();
        for (place, progress) in &self.progress {
            if progress.gate.is_some() && !self.is_reached(place) {
                unreached.push(place.clone());
            }
        }
        for place in unreached {
            self.progress_mut(&place).gate = None;
        }
    }
}

impl PlaceProgress {
    /// Frees the artifacts for work, and so takes back their approval.
    fn reopen(&mut self) {
        self.gate = None;
        self.plan_approved = false;
        self.approved = Artifacts::default();
        self.approvals.clear();
        self.kept_by.clear();
    }

    /// Earlier feedback stays until a submission has answered it.
    fn add_feedback(&mut self, feedback: Option<String>) {
        if self.gate.is_some() {
            self.feedback.clear();
        }
        if let Some(feedback) = feedback
            && !self.feedback.contains(&feedback)
        {
            self.feedback.push(feedback);
        }
    }
}
