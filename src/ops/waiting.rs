//! What waits for this person on the local and the fetched branches.

use std::collections::HashSet;

use itertools::Itertools;

use crate::enforce::per_tree;
use crate::error::Result;
use crate::git::BranchRef;
use crate::model::approvers::Person;
use crate::model::engine::{History, State, Status};
use crate::model::finding::Rule;
use crate::model::names::{Place, RecordPath};
use crate::model::remedy::Remedy;
use crate::proof::verify::{Trust, VerifyRequest};
use crate::store::registry::{self, Sighting, Summary};
use crate::store::{Intent, Workspace, record_files};

#[derive(Debug)]
pub struct Wait {
    pub record: RecordPath,
    /// None where the work is complete and wants a signature.
    pub gate: Option<Place>,
    pub branch: String,
    /// What takes the person there.
    pub remedy: Remedy,
}

struct Desk<'a> {
    workspace: &'a Workspace,
    trust: Trust,
    me: Person,
}

/// Nothing waits for someone whose `user.email` the trunk's approvers don't have.
pub fn list(workspace: &Workspace, sightings: &[Sighting], intents: &[(Sighting, Summary)]) -> Result<Vec<Wait>> {
    let (mut merged, mut on_trunk) = (HashSet::new(), Vec::new());
    for tip in workspace.trunk_tips()? {
        let records = registry::records(&workspace.repo, workspace.repo.tree_of(*tip)?)?;
        let (paths, trees): (Vec<_>, Vec<_>) = records.into_iter().unzip();
        merged.extend(trees);
        on_trunk.push((*tip, paths));
    }
    let is_over = |seen: &Sighting, summary: &Summary| {
        summary.status.is_paused() || (merged.contains(&seen.tree) && !summary.awaiting)
    };
    let live: Vec<_> = intents.iter().filter(|(seen, summary)| !is_over(seen, summary)).collect();
    let Some(desk) = (!live.is_empty()).then(|| Desk::of(workspace)).transpose()?.flatten() else {
        return Ok(Vec::new());
    };
    let versions = sightings.iter().into_group_map_by(|seen| &seen.record);
    let mut waivers = Vec::new();
    if live.iter().any(|(_, summary)| summary.status == Status::Completed) {
        for (tip, records) in &on_trunk {
            waivers.extend(record_files::waivers(workspace.repo.snapshot_at(*tip)?, records)?);
        }
    }
    let mut waits = Vec::new();
    for (seen, summary) in live {
        match summary.status {
            // It was merged and then reverted, and only its old branch is left.
            Status::Completed if per_tree::is_removal_waived(&seen.record, &waivers) => {}
            Status::Completed => waits.extend(desk.signature(seen)),
            _ => waits.extend(desk.gates(&versions[&seen.record])?),
        }
    }
    Ok(waits)
}

impl<'a> Desk<'a> {
    fn of(workspace: &'a Workspace) -> Result<Option<Self>> {
        let repo = &workspace.repo;
        let trust = repo.newest_tip(&workspace.trunk)?.and_then(|tip| Trust::at(repo, tip, &workspace.trunk).ok());
        let (Some(trust), Some(name)) = (trust, repo.config("user.email")) else { return Ok(None) };
        let me = trust.approvers.person(&name);
        let is_approver = trust.approvers.0.iter().any(|line| line.names.iter().any(|name| me.is_called(name)));
        Ok(is_approver.then_some(Self { workspace, trust, me }))
    }

    fn read(&self, seen: &Sighting) -> Result<(History, Option<State>)> {
        record_files::folded(self.workspace.repo.snapshot_at(seen.commit)?, &seen.record)
    }

    /// A gate counts where it is open, and no other branch has gone past it.
    fn gates(&self, versions: &[&Sighting]) -> Result<Vec<Wait>> {
        let read = versions.iter().map(|seen| self.read(seen)).collect::<Result<Vec<_>>>()?;
        let events = read.iter().flat_map(|(history, _)| history.iter());
        let mut passed: HashSet<_> =
            events.filter_map(|(_, event)| event.action.passed_gate().or(event.action.withdrawn_gate())).collect();
        let mut waits = Vec::new();
        for (seen, state) in versions.iter().zip(&read).filter_map(|(seen, (_, state))| Some((seen, state.as_ref()?))) {
            for (_, place, progress) in state.visited().filter(|(_, place, _)| self.may_decide(place)) {
                let Some(gate) = progress.gate.as_ref() else { continue };
                if passed.insert(gate.id) {
                    waits.push(self.wait(seen, Some(place.clone()), Remedy::ShowStatus));
                }
            }
        }
        Ok(waits)
    }

    fn may_decide(&self, place: &Place) -> bool {
        let policy = &self.trust.policy;
        let role = policy.stages.get(&place.stage).and_then(|signers| signers.role.as_ref());
        role.is_none_or(|role| self.me.names.iter().any(|name| policy.has_role(role, name)))
    }

    /// Where `verify` reaches no verdict, a signature is not what the branch needs next.
    fn signature(&self, seen: &Sighting) -> Option<Wait> {
        let repo = &self.workspace.repo;
        let intent = Intent::new(seen.record.clone(), self.read(seen).ok()?.1?, seen.commit);
        let target = self.workspace.target(Some(&intent)).ok()?;
        let base = repo.newest_tip(&target).ok()??;
        let report =
            crate::proof::verify::verify(repo, &self.trust, &VerifyRequest::new(base, seen.commit, Some(target)))
                .ok()?;
        let is_wanted =
            report.findings.iter().any(|finding| matches!(finding.rule, Rule::Unproven | Rule::WorkChanged));
        let is_given = report.proofs.iter().any(|proof| self.me.is_called(&proof.who));
        (is_wanted && !is_given).then(|| self.wait(seen, None, Remedy::Sign))
    }

    fn wait(&self, seen: &Sighting, gate: Option<Place>, then: Remedy) -> Wait {
        let branch = seen.branch.as_ref().map_or(self.workspace.branch_name().into(), BranchRef::to_string);
        let mut steps = Vec::new();
        if let Some(elsewhere) = &seen.branch {
            steps.push(Remedy::SwitchBranch(elsewhere.branch.clone()));
            if elsewhere.remote.is_some() {
                steps.push(Remedy::Pull);
            }
        }
        steps.push(then);
        Wait { record: seen.record.clone(), gate, branch, remedy: Remedy::InOrder(steps) }
    }
}
