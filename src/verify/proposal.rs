//! What a pull request would do to its base. `sign` and `verify` see it through the same eyes.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::checks::approved_changed::{self, Approved};
use crate::checks::{
    Finding, Rule, audit_append_only, audit_own_file, code_in_record, incomplete, no_intent, work_changed,
};
use crate::engine::{Action, Event, EventId, History, State, Status, fold};
use crate::error::Result;
use crate::guard::outcome;
use crate::guard::trail::Trail;
use crate::intent::load;
use crate::policy::Policy;
use crate::record::RecordPath;
use crate::record::layout;
use crate::record::ledger::Ledger;
use crate::repo::{Change, File, ObjectId, Repo};
use crate::workflow::{IntentId, Route};

pub struct Proposal<'a> {
    pub repo: &'a Repo,
    pub base: ObjectId,
    pub base_tree: ObjectId,
    /// What would be merged.
    pub tree: ObjectId,
    pub changes: Vec<Change>,
    pub records: Vec<RecordChange>,
    pub trail: Trail<'a>,
}

/// One of this tool's records that the branch touches.
pub struct RecordChange {
    pub path: RecordPath,
    settled: Ledger,
    ledger: Ledger,
    pub history: History,
    /// The events that the base lacks, in order.
    added: Vec<EventId>,
    /// None for a waiver, and where the route is not the one that the intent started with.
    pub state: Option<State>,
}

impl RecordChange {
    fn read(repo: &Repo, path: RecordPath, base: ObjectId, merged: ObjectId) -> Result<Self> {
        let (settled, ledger) =
            (load::ledger(repo.snapshot(base), &path)?, load::ledger(repo.snapshot(merged), &path)?);
        let history = ledger.history();
        let old: HashSet<_> = settled.events().map(|(id, _)| id).collect();
        let added = history.iter().map(|(id, _)| id).filter(|id| !old.contains(id)).collect();
        let route = if path.is_waiver() { None } else { load::route(repo.snapshot(merged), &path, &history)? };
        Ok(Self { state: route.map(|route| fold(route, &history).state), path, settled, ledger, history, added })
    }

    pub fn added(&self) -> impl DoubleEndedIterator<Item = (EventId, &Event)> {
        self.added.iter().filter_map(|id| Some((*id, self.history.get(*id)?)))
    }

    /// Signing alone doesn't make an old intent this pull request's.
    pub fn is_worked_on(&self) -> bool {
        self.added().any(|(_, event)| event.action != Action::Sign)
    }

    /// A waiver's folder is named after it, so that its signature can't be moved elsewhere.
    fn id(&self) -> Option<IntentId> {
        match &self.state {
            Some(state) => Some(state.route.intent),
            None => self
                .path
                .name()
                .parse()
                .ok()
                .filter(|id: &IntentId| self.path.is_waiver() && id.to_string() == self.path.name()),
        }
    }

    /// Its audit files and its view are left out of the work.
    fn leaves_out(&self, change: &Change) -> bool {
        let is_generated = self.ledger.0.get(&change.path).is_some_and(|entries| !entries.is_empty())
            || (self.state.is_some() && change.path == self.path.view());
        is_generated
            && !self.added.is_empty()
            && self.id().is_some()
            && change.new.is_some_and(|file| file == File::plain(file.id))
    }
}

impl<'a> Proposal<'a> {
    pub fn new(repo: &'a Repo, base: ObjectId, head: ObjectId, tree: ObjectId) -> Result<Self> {
        let base_tree = repo.tree_of(base)?;
        let (changes, trail) = (repo.diff(base_tree, tree)?, Trail::walk(repo, &[base], &[head])?);
        let mut paths: BTreeSet<_> = trail.records().cloned().collect();
        for record in
            changes.iter().filter_map(|change| Some(RecordPath::containing(&change.path)?.0)).collect::<BTreeSet<_>>()
        {
            let has_route = |tree| repo.lookup(tree, &record.route()).map(|route| route.is_some());
            paths.extend((record.is_waiver() || has_route(tree)? || has_route(base_tree)?).then_some(record));
        }
        let records =
            paths.into_iter().map(|path| RecordChange::read(repo, path, base_tree, tree)).collect::<Result<_>>()?;
        Ok(Self { repo, base, base_tree, tree, changes, records, trail })
    }

    fn is_left_out(&self, change: &Change) -> bool {
        self.records.iter().any(|record| record.leaves_out(change))
    }

    pub fn work(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| !self.is_left_out(change))
    }

    /// The base's tree with just the work.
    pub fn work_tree(&self) -> Result<ObjectId> {
        let left_out = self.changes.iter().filter(|change| self.is_left_out(change));
        self.repo.imagine_tree(self.tree, &left_out.map(|change| (change.path.clone(), change.old)).collect::<Vec<_>>())
    }

    pub fn events(&self) -> impl Iterator<Item = (&RecordChange, EventId, &Event)> {
        self.records.iter().flat_map(|record| record.added().map(move |(id, event)| (record, id, event)))
    }

    /// What a signature on `signed` must cover: every other added event that does more than sign.
    pub fn events_digest(&self, signed: EventId) -> crate::digest::Digest {
        let covered = self.events().filter(|(_, id, event)| *id != signed && event.action != Action::Sign);
        crate::proof::work::events_digest(covered.map(|(_, id, _)| id))
    }

    /// The intents that this pull request works on.
    pub fn intents(&self) -> impl Iterator<Item = (&RecordChange, &State)> {
        self.records
            .iter()
            .filter(|record| record.is_worked_on())
            .filter_map(|record| Some((record, record.state.as_ref()?)))
    }

    pub fn waivers(&self) -> impl Iterator<Item = (EventId, &Event)> {
        let waivers = self
            .events()
            .filter(|(record, _, event)| record.path.is_waiver() && matches!(event.action, Action::Waive { .. }));
        waivers.map(|(_, id, event)| (id, event))
    }

    fn routes(&self) -> impl Iterator<Item = &Route> {
        self.intents().map(|(_, state)| &*state.route)
    }

    /// Those whose commits do more than record an event, as the commits claim.
    pub fn authors(&self) -> impl Iterator<Item = String> {
        let is_work = |change: &Change| !self.is_left_out(change) && !change.path.ends_with("/spec.json");
        let working = self.trail.steps.iter().filter(move |step| step.candidate.own.iter().any(is_work));
        working.map(|step| step.commit.author_email.clone())
    }

    /// How the history went. A fresh proof turns these into notes.
    pub fn slips(&self, policy: &Policy) -> Result<Vec<Finding>> {
        let intents: Vec<_> = self.intents().map(|(record, state)| (&record.path, &state.route)).collect();
        self.trail.slips(policy, &intents, &self.records.iter().map(|record| &record.path).collect::<Vec<_>>())
    }

    pub fn lacks_intent(&self, policy: &Policy) -> Option<Finding> {
        let has_intent = self.records.iter().any(|record| record.is_worked_on() && !record.path.is_waiver());
        let paths = self.changes.iter().map(|change| change.path.as_str()).filter(|path| !policy.is_exempt(path));
        no_intent::finding(&paths.collect::<Vec<_>>()).filter(|_| !has_intent && self.waivers().next().is_none())
    }

    /// What is wrong with the tree that would be merged, whoever signs it.
    pub fn faults(&self, policy: &Policy, target: Option<&str>) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for record in &self.records {
            findings.extend(self.audit_faults(record)?);
            findings.extend(self.artifact_faults(record)?);
        }
        findings.extend(self.broken_policy());
        let is_ours =
            |change: &&Change| self.records.iter().any(|record| record.path.audit_owner(&change.path).is_some());
        for change in self.changes.iter().filter(|change| !is_ours(change)) {
            findings.extend(outcome::check_foreign_audit(self.repo, change, &self.changes)?.0);
            findings.extend(code_in_record::check(change, self.routes()));
        }
        let has_source = self.work().any(|change| policy.is_source(&change.path, self.routes()));
        // Whoever abandons an intent can still have its source waived, or carry it on under another.
        let is_carried =
            self.waivers().next().is_some() || self.intents().any(|(_, state)| state.status() != Status::Abandoned);
        for (_, state) in self.intents().filter(|(_, state)| !(is_carried && state.status() == Status::Abandoned)) {
            findings.extend(incomplete::check(state, policy, target).filter(|_| has_source));
            findings.extend(incomplete::check_scope(state, policy).filter(|_| state.status() != Status::Abandoned));
        }
        Ok(findings)
    }

    /// Once on the trunk, an unreadable policy would stop every pull request, its own repair too.
    fn broken_policy(&self) -> Option<Finding> {
        let changed = self.changes.iter().find(|change| layout::is_setting(&change.path))?;
        let error = super::Trust::read(self.repo.snapshot(self.tree)).err()?;
        let remedy = format!("git restore --source {} {}", self.base, layout::SETTINGS);
        Some(Finding::new(Rule::Content, error.to_string(), remedy).in_file(&changed.path))
    }

    fn audit_faults(&self, record: &RecordChange) -> Result<Vec<Finding>> {
        let path = &record.path;
        if self.repo.lookup(self.tree, path.as_str())?.is_none() {
            let is_waived = outcome::is_removal_waived(path, self.waivers().map(|(_, event)| event));
            return Ok(Vec::from_iter((!is_waived).then(|| audit_append_only::removed(path))));
        }
        let owed = self.trail.owed(path, &[])?;
        let mut findings = audit_append_only::check(&owed.ledger, &record.ledger);
        let settled: HashSet<_> = record.settled.iter().map(|(_, filed)| filed.identity()).collect();
        let new = record.ledger.iter().filter(|(_, filed)| !settled.contains(&filed.identity()));
        findings.extend(new.filter_map(|(file, filed)| audit_own_file::check(path, file, filed)));
        let is_same_route = |state: &State| owed.route.as_ref().is_none_or(|(route, _)| *route == state.route);
        if !path.is_waiver() && !record.state.as_ref().is_some_and(is_same_route) {
            findings.push(approved_changed::route_changed(path));
        } else {
            findings.extend(work_changed::check_audit(record.id(), &settled, &record.ledger));
        }
        Ok(findings)
    }

    /// Checks every changed path, and every artifact whose approval is new.
    fn artifact_faults(&self, record: &RecordChange) -> Result<Vec<Finding>> {
        let Some(state) = &record.state else { return Ok(Vec::new()) };
        let view = record.path.view();
        let before = fold(Arc::clone(&state.route), &record.settled.history()).state;
        let (settled, now, approved) = (before.approved_artifacts(), state.approved_artifacts(), Approved::of(state));
        let fresh = approved.paths().filter(|path| settled.get(*path) != now.get(*path)).map(String::as_str);
        let own_view = before.started.is_none().then_some(view.as_str());
        let paths: BTreeSet<_> =
            self.changes.iter().map(|change| change.path.as_str()).chain(fresh).chain(own_view).collect();
        outcome::check_paths(self.repo.snapshot(self.tree), &record.path, state, paths)
    }
}
