//! What the git hooks do. They judge the index that git hands them, and write no tracked file.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Additions, Candidate};
use super::trail::Trail;
use super::{outcome, passage};
use crate::checks::code_before_gate::{self, Permit};
use crate::checks::{Finding, approved_changed, audit_append_only, audit_own_file, checkbox, code_in_record};
use crate::documents::foreign_audit;
use crate::engine::State;
use crate::error::Result;
use crate::intent::{Intent, Workspace, load, registry};
use crate::limits::CONFIGURATION;
use crate::policy::Policy;
use crate::proof::approvers::Approvers;
use crate::record::RecordPath;
use crate::record::layout::{APPROVERS, CONFIG};
use crate::record::trailers::{self, Trailer};
use crate::repo::{Change, ObjectId};

#[derive(Default)]
pub struct Verdict {
    pub refusals: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// For commit-msg to add.
    pub trailers: Vec<Trailer>,
}

/// The commit that is being made.
struct Pending<'a> {
    workspace: &'a Workspace,
    parents: Vec<ObjectId>,
    candidate: Candidate<'a>,
    additions: BTreeMap<RecordPath, Additions>,
}

impl<'a> Pending<'a> {
    fn read(workspace: &'a Workspace) -> Result<Self> {
        let parents = [vec![workspace.head.id], workspace.repo.merge_heads()].concat();
        let candidate = Candidate::of_index(&workspace.repo, &parents)?;
        let mut additions = BTreeMap::new();
        for record in candidate.records() {
            if candidate.is_ours(&record)? {
                additions.insert(record.clone(), candidate.additions(&record)?);
            }
        }
        Ok(Self { workspace, parents, candidate, additions })
    }

    /// Moves the intent past this commit. Returns how source may change in it, and its faulty events.
    fn advance(&self, intent: &mut Intent) -> Result<(BTreeSet<Permit>, Vec<Finding>)> {
        let (mut permits, nothing) = (BTreeSet::new(), Additions::default());
        let collect = |state: &State| permits.extend(code_before_gate::permits(state, intent.unit.as_ref()));
        let additions = self.additions.get(&intent.record).unwrap_or(&nothing);
        let findings = self.candidate.advance(&intent.record, &mut intent.state, additions, collect)?;
        Ok((permits, findings))
    }

    fn source(&self, state: &State) -> Vec<&Change> {
        self.candidate
            .own
            .iter()
            .filter(|change| self.workspace.policy().is_source(&change.path, [&*state.route]))
            .collect()
    }

    /// Leaves out the paths that return to the base's version: that puts something right.
    fn new_work<'c>(&self, source: &[&'c Change]) -> Result<Vec<&'c str>> {
        let repo = &self.workspace.repo;
        let bases = self.workspace.fork_point()?.into_iter().chain(self.workspace.trunk_tips()?.iter().copied());
        let bases = bases.map(|base| repo.tree_of(base).map(|tree| repo.snapshot(tree))).collect::<Result<Vec<_>>>()?;
        let is_restored =
            |change: &Change| bases.iter().any(|base| base.file(&change.path).is_ok_and(|file| file == change.new));
        Ok(source.iter().filter(|change| !is_restored(change)).map(|change| change.path.as_str()).collect())
    }

    /// How the commit differs from each parent, leaving out what only the other side of a merge did.
    fn changes_to_answer_for(&self) -> Result<Vec<Change>> {
        let (repo, candidate) = (&self.workspace.repo, &self.candidate);
        if !candidate.is_merge() {
            return Ok(candidate.changes.clone());
        }
        let common = repo
            .merge_bases(self.parents[0], &self.parents[1..])?
            .first()
            .map_or(Ok(repo.empty_tree()), |base| repo.tree_of(*base))?;
        let mut changes = candidate.own.clone();
        for parent in &candidate.parents {
            let written = repo.diff(common, *parent)?.into_iter().filter(|change| change.path.contains("audit"));
            for Change { raw_path, path, new: theirs, .. } in written {
                let merged = candidate.after().file(&path)?;
                changes.extend((merged != theirs).then(|| Change::new(raw_path, theirs, merged)));
            }
        }
        Ok(changes)
    }

    /// Adding to the end is quick to see. Anything else is held against the branch's whole history,
    /// which is what lets a repair through.
    fn check_audits(&self, verdict: &mut Verdict) -> Result<()> {
        let candidate = &self.candidate;
        let mut doubtful = BTreeSet::new();
        let changes = self.changes_to_answer_for()?;
        for change in changes.iter().filter(|change| change.old.is_some()) {
            let record = RecordPath::containing(&change.path).map(|(record, _)| record);
            match record {
                Some(record) if record.audit_owner(&change.path).is_some() && candidate.is_ours(&record)? => {
                    let (before, after) = (
                        candidate.read_audit(&change.path, change.old)?,
                        candidate.read_audit(&change.path, change.new)?,
                    );
                    doubtful.extend(after.blocks_after(&before).is_none().then_some(record));
                }
                Some(record) if change.path == record.route() => drop(doubtful.insert(record)),
                _ if foreign_audit::is_audit_path(&change.path) => {
                    let (lost, misplaced) = outcome::check_foreign_audit(candidate.repo, change, &changes)?;
                    verdict.refusals.extend(lost);
                    // Where both sides added entries, one side's have to come first.
                    verdict.warnings.extend(misplaced.filter(|_| !candidate.is_merge()));
                }
                _ => {}
            }
        }
        doubtful
            .iter()
            .try_for_each(|record| self.check_against_history(record).map(|findings| verdict.refusals.extend(findings)))
    }

    fn check_against_history(&self, record: &RecordPath) -> Result<Vec<Finding>> {
        let (repo, after) = (&self.workspace.repo, self.candidate.after());
        if after.files_under(record.as_str())?.is_empty() {
            let mut waivers = Vec::new();
            for (waiver, _) in
                registry::records(repo, self.workspace.head.tree)?.into_iter().filter(|(other, _)| other.is_waiver())
            {
                waivers.push(load::ledger(after, &waiver)?);
            }
            let is_waived = outcome::is_removal_waived(
                record,
                waivers.iter().flat_map(|ledger| ledger.events()).map(|(_, event)| event),
            );
            return Ok(Vec::from_iter((!is_waived).then(|| audit_append_only::removed(record))));
        }
        let owed = self.workspace.trail(&self.parents)?.owed(record, &self.candidate.parents)?;
        let now = load::ledger(after, record)?;
        let mut findings = audit_append_only::check(&owed.ledger, &now);
        if owed.route.is_some() && load::route(after, record, &owed.ledger.history())?.is_none() {
            findings.push(approved_changed::route_changed(record));
        }
        Ok(findings)
    }
}

impl Workspace {
    /// The commits of `heads` since this branch left the trunk.
    pub fn trail(&self, heads: &[ObjectId]) -> Result<Trail<'_>> {
        let bases: Vec<_> = [self.fork_point()?.unwrap_or(self.head.id)]
            .into_iter()
            .chain(self.trunk_tips()?.iter().copied())
            .collect();
        Trail::walk(&self.repo, &bases, heads)
    }
}

/// For pre-commit and pre-merge-commit: every rule that doesn't need the message.
pub fn before_commit(workspace: &Workspace) -> Result<Verdict> {
    let pending = Pending::read(workspace)?;
    let candidate = &pending.candidate;
    require_sound_settings(candidate)?;
    let mut verdict = Verdict::default();
    pending.check_audits(&mut verdict)?;
    for (record, additions) in &pending.additions {
        verdict
            .refusals
            .extend(additions.entries.iter().filter_map(|(path, filed)| audit_own_file::check(record, path, filed)));
        verdict.refusals.extend(passage::check_entries(additions));
    }
    let Some(mut intent) = workspace.find_intent(None)? else { return Ok(verdict) };
    let (permits, faulty_events) = pending.advance(&mut intent)?;
    let state = &intent.state;
    // The state means little once its audit is in doubt.
    if verdict.refusals.is_empty() && candidate.after().file(&intent.record.route())?.is_some() {
        verdict.refusals.extend(faulty_events);
        verdict.refusals.extend(outcome::check_paths(
            candidate.after(),
            &intent.record,
            state,
            candidate.own.iter().map(|change| change.path.as_str()),
        )?);
    }
    verdict.refusals.extend(candidate.own.iter().filter_map(|change| code_in_record::check(change, [&*state.route])));
    verdict.refusals.extend(candidate.check_content(&state.route)?);
    if permits.is_empty() {
        verdict.refusals.extend(code_before_gate::check(
            Some(state),
            &permits,
            &pending.new_work(&pending.source(state))?,
        ));
    }
    Ok(verdict)
}

/// Once on the trunk, a broken policy would stop every pull request, the one that mends it too.
fn require_sound_settings(candidate: &Candidate<'_>) -> Result<()> {
    for Change { path, .. } in candidate.own.iter().filter(|change| [CONFIG, APPROVERS].contains(&change.path.as_str()))
    {
        let content = candidate.after().read(path, CONFIGURATION)?.unwrap_or_default();
        if path == CONFIG { Policy::parse(&content).map(drop) } else { Approvers::parse(&content).map(drop) }?;
    }
    Ok(())
}

/// For commit-msg: the rules that need the message, and the trailers that it lacks.
pub fn with_message(workspace: &Workspace, message: &str) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    let Some(mut intent) = workspace.find_intent(None)? else { return Ok(verdict) };
    let pending = Pending::read(workspace)?;
    let stage = intent.state.cursor(intent.unit.as_ref()).map(|(_, place)| place.stage);
    let (permits, _) = pending.advance(&mut intent)?;
    let others = pending.additions.keys().filter(|record| **record != intent.record);
    let records = others.chain([&intent.record]).map(|record| (record, pending.additions.get(record)));
    verdict.refusals.extend(pending.candidate.check_trailers(message, records)?);
    let plans = pending.candidate.plans(&permits, &[&intent.state])?;
    let source = pending.source(&intent.state);
    let check = |source: &[&str]| passage::check_steps(message, &plans, &permits, source);
    if !check(&source.iter().map(|change| change.path.as_str()).collect::<Vec<_>>()).is_empty() {
        verdict.refusals.extend(check(&pending.new_work(&source)?));
    }
    let present = trailers::parse(message);
    let named = checkbox::named(&present);
    let is_named = |plan: &checkbox::PlanChange, id| {
        named.iter().any(|named| plan.after.find(named.step).is_some_and(|step| step.id == id))
    };
    let steps = plans.iter().flat_map(|plan| plan.ticked().into_iter().filter(|id| !is_named(plan, (*id).clone())));
    let context = [
        ("AIDLC-Intent", Some(intent.state.route.intent.to_string())),
        ("AIDLC-Stage", stage.map(|stage| stage.to_string())),
    ];
    let has_context = present.iter().any(|trailer| trailer.is("AIDLC-Intent"));
    let context = context.into_iter().filter(|_| !has_context).filter_map(|(key, value)| Some((key, value?)));
    let added = context.chain(steps.map(|id| (trailers::STEP, id.to_string())));
    verdict.trailers = added.map(|(key, value)| Trailer { key: key.into(), value }).collect();
    Ok(verdict)
}
