//! What the git hooks do. They judge the index that git hands them, and write no tracked file.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Additions, Candidate};
use super::trail::Trail;
use super::{outcome, passage};
use crate::checks::code_before_gate::{self, Permit};
use crate::checks::{Finding, audit_own_file, checkbox, code_in_record};
use crate::engine::State;
use crate::error::Result;
use crate::intent::{Intent, Workspace};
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
pub(super) struct Pending<'a> {
    pub workspace: &'a Workspace,
    pub parents: Vec<ObjectId>,
    pub candidate: Candidate<'a>,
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

    /// The source changes that don't return a path to the trunk's version, or to the target's.
    fn new_work(&self, state: &State) -> Result<Vec<&str>> {
        let (workspace, repo) = (self.workspace, &self.workspace.repo);
        let mut bases = [Vec::from_iter(workspace.fork_point()?), workspace.trunk_tips()?.to_vec()].concat();
        if state.route.target != workspace.trunk {
            let tips = repo.tips(&state.route.target)?;
            bases.extend(repo.merge_bases(workspace.head.id, &tips)?.into_iter().chain(tips));
        }
        let trees = bases.into_iter().map(|base| repo.tree_of(base)).collect::<Result<Vec<_>>>()?;
        Ok(self.candidate.new_work(&self.source(state), &trees))
    }

    /// The approved artifacts and views of the other intents that this commit touches.
    fn check_others(&self, current: &RecordPath) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for record in self.additions.keys().filter(|record| *record != current && !record.is_waiver()) {
            if self.candidate.before().file(&record.route())?.is_some() {
                let mut other = self.workspace.load(&self.workspace.head, record)?;
                let (_, faulty_events) = self.advance(&mut other)?;
                findings.extend(self.check_record(&other, faulty_events)?);
            }
        }
        Ok(findings)
    }

    /// For an intent that has been moved past this commit. A record that is being removed has nothing to keep.
    fn check_record(&self, intent: &Intent, faulty_events: Vec<Finding>) -> Result<Vec<Finding>> {
        let after = self.candidate.after();
        if after.file(&intent.record.route())?.is_none() {
            return Ok(Vec::new());
        }
        let paths = self.candidate.own.iter().map(|change| change.path.as_str());
        Ok([faulty_events, outcome::check_paths(after, &intent.record, &intent.state, paths)?].concat())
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
    check_index(&Pending::read(workspace)?)
}

fn check_index(pending: &Pending<'_>) -> Result<Verdict> {
    let Pending { workspace, candidate, .. } = pending;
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
    if verdict.refusals.is_empty() {
        verdict.refusals.extend(pending.check_record(&intent, faulty_events)?);
        verdict.refusals.extend(pending.check_others(&intent.record)?);
    }
    verdict.refusals.extend(candidate.own.iter().filter_map(|change| code_in_record::check(change, [&*state.route])));
    verdict.refusals.extend(candidate.check_content(&state.route)?);
    if permits.is_empty() {
        verdict.refusals.extend(code_before_gate::check(Some(state), &permits, &pending.new_work(state)?));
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

/// For commit-msg: the rules that need the message, and the trailers that it lacks. Where no editor
/// comes between, pre-commit leaves its rules to this hook, so that the index is read once.
pub fn with_message(workspace: &Workspace, message: &str) -> Result<Verdict> {
    let pending = Pending::read(workspace)?;
    let mut verdict = if workspace.repo.commit_uses_editor() { Verdict::default() } else { check_index(&pending)? };
    let intent = if verdict.refusals.is_empty() { workspace.find_intent(None)? } else { None };
    let Some(mut intent) = intent else { return Ok(verdict) };
    let stage = intent.state.cursor(intent.unit.as_ref()).map(|(_, place)| place.stage);
    let (permits, _) = pending.advance(&mut intent)?;
    let others = pending.additions.keys().filter(|record| **record != intent.record);
    let records = others.chain([&intent.record]).map(|record| (record, pending.additions.get(record)));
    verdict.refusals.extend(pending.candidate.check_trailers(message, records)?);
    let plans = pending.candidate.plans(&permits, &[&intent.state])?;
    let source = pending.source(&intent.state);
    let check = |source: &[&str]| passage::check_steps(message, &plans, &permits, source);
    if !check(&source.iter().map(|change| change.path.as_str()).collect::<Vec<_>>()).is_empty() {
        verdict.refusals.extend(check(&pending.new_work(&intent.state)?));
    }
    let present = trailers::parse(message);
    let named = checkbox::named(message);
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
