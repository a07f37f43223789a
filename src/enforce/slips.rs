//! Runs the hooks' rules over each commit of a branch, since hooks can be skipped.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::branch_commits::{BranchCommit, BranchCommits};
use super::commit_diff::Additions;
use super::per_commit::{self, filed_state};
use super::rules::code_before_gate;
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::{Action, State};
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::policy::Policy;
use crate::model::remedy::Remedy;
use crate::model::workflow::Route;

impl BranchCommits<'_> {
    /// `intents` are those that the branch works on; `records` are all that it changes.
    pub fn slips(
        &self,
        policy: &Policy,
        intents: &[(&RecordPath, &Arc<Route>)],
        records: &[&RecordPath],
    ) -> Result<Vec<Finding>> {
        let mut children = self.steps.iter().filter_map(|step| step.commit.parents.first()).counts();
        let mut states_after: HashMap<ObjectId, Vec<State>> = HashMap::new();
        let mut slips = Vec::new();
        let bases = self.base_trees()?;
        // Newest first, as the trail was read.
        let content_of = |step: &BranchCommit<'_>| {
            intents.iter().map(|(_, route)| step.diff.check_content(route)).collect::<Result<Vec<_>>>()
        };
        let content = self.steps.iter().rev().map(content_of).collect::<Result<Vec<_>>>()?;
        for (step, content) in self.steps.iter().zip(content.into_iter().rev()) {
            // The last child takes its parent's states instead of copying them.
            let inherited = step.commit.parents.first().and_then(|parent| {
                let waiting = children.get_mut(parent)?;
                *waiting -= 1;
                if *waiting == 0 { states_after.remove(parent) } else { states_after.get(parent).cloned() }
            });
            let load =
                || intents.iter().map(|(record, route)| filed_state(step.diff.before(), record, route)).collect();
            let mut states = inherited.map_or_else(load, Ok)?;
            let found = judge(step, policy, intents, records, &bases, &mut states)?;
            let found = found.into_iter().chain(content.into_iter().flatten());
            slips.extend(found.map(|slip| Finding { remedy: Remedy::Sign, ..slip.in_commit(step.commit.id) }));
            states_after.insert(step.commit.id, states);
        }
        Ok(slips)
    }
}

/// Each intent's route as the commit found it, and as each renaming in the commit leaves it.
fn routes_during(step: &BranchCommit<'_>, intents: &[(&RecordPath, &Arc<Route>)], states: &[State]) -> Vec<Arc<Route>> {
    let mut routes = Vec::new();
    for ((record, _), state) in intents.iter().zip(states) {
        routes.push(Arc::clone(&state.route));
        for (_, filed) in step.additions.get(*record).into_iter().flat_map(|additions| &additions.entries) {
            if let Some((_, event)) = filed.event()
                && let Action::RenameFolder { label } = &event.action
            {
                routes.push(Arc::new(state.route.renamed(label)));
            }
        }
    }
    routes
}

/// A commit that spans several events passes if any of their states allows it.
fn judge(
    step: &BranchCommit<'_>,
    policy: &Policy,
    intents: &[(&RecordPath, &Arc<Route>)],
    records: &[&RecordPath],
    bases: &[ObjectId],
    states: &mut [State],
) -> Result<Vec<Finding>> {
    let BranchCommit { commit, diff, additions } = step;
    let mut findings: Vec<_> = additions.values().flat_map(per_commit::check_entries).collect();
    let added = records.iter().map(|record| (*record, additions.get(*record)));
    findings.extend(diff.check_trailers(&commit.message, added)?);
    let routes = routes_during(step, intents, states);
    let is_source = |change: &&Change| policy.is_source(&change.path, routes.iter().map(|route| &**route));
    let source = diff.new_work(&diff.own.iter().filter(is_source).collect::<Vec<_>>(), bases);
    let (mut permits, nothing) = (BTreeSet::new(), Additions::default());
    for ((record, _), state) in intents.iter().zip(states.iter_mut()) {
        let collect = |state: &State| {
            permits.extend(source.first().into_iter().flat_map(|_| code_before_gate::permits(state, None)))
        };
        findings.extend(diff.advance(record, state, additions.get(*record).unwrap_or(&nothing), collect)?);
    }
    if !intents.is_empty() {
        let latest = states.iter().rfind(|state| state.started.is_some());
        findings.extend(code_before_gate::check(latest, &permits, &source));
        let plans = diff.plans(&permits, &states.iter().collect::<Vec<_>>())?;
        findings.extend(per_commit::check_steps(&commit.message, &plans, &permits, &source));
    }
    Ok(findings)
}
