//! What waits for this person on the local and the fetched branches.

use std::collections::{BTreeMap, HashSet};

use chrono::Utc;
use serde::Serialize;

use super::{Attested, Request, Trust};
use crate::checks::Rule;
use crate::engine::{History, State, Status, fold};
use crate::error::Result;
use crate::intent::registry::{self, Sighting, Summary};
use crate::intent::{Workspace, load};
use crate::proof::approvers::Person;
use crate::record::{RecordPath, ledger};
use crate::text;
use crate::workflow::Place;

#[derive(Debug, Serialize)]
pub struct Wait {
    #[serde(skip)]
    pub record: RecordPath,
    /// None where the work is complete and wants a signature.
    pub gate: Option<Place>,
    pub branch: String,
    pub command: String,
}

struct Desk<'a> {
    workspace: &'a Workspace,
    trust: Trust,
    me: Person,
}

/// Nothing waits for someone whose `user.email` the trunk's approvers don't have.
pub fn list(workspace: &Workspace, intents: &[(Sighting, Summary)]) -> Result<Vec<Wait>> {
    let mut merged = HashSet::new();
    for tip in workspace.trunk_tips()? {
        merged.extend(
            registry::records(&workspace.repo, workspace.repo.tree_of(*tip)?)?.into_iter().map(|(_, tree)| tree),
        );
    }
    let is_over = |seen: &Sighting, summary: &Summary| {
        summary.status.is_paused() || (merged.contains(&seen.tree) && !summary.awaiting)
    };
    let live: Vec<_> = intents.iter().filter(|(seen, summary)| !is_over(seen, summary)).collect();
    let Some(desk) = (!live.is_empty()).then(|| Desk::of(workspace)).transpose()?.flatten() else {
        return Ok(Vec::new());
    };
    let mut versions: BTreeMap<RecordPath, Vec<Sighting>> = BTreeMap::new();
    for sighting in registry::sightings(workspace)? {
        versions.entry(sighting.record.clone()).or_default().push(sighting);
    }
    let mut waits = Vec::new();
    for (seen, summary) in live {
        match summary.status {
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
        let snapshot = self.workspace.repo.snapshot(self.workspace.repo.tree_of(seen.commit)?);
        let (history, _) = ledger::read_events(&load::audit_files(snapshot, &seen.record)?)?;
        let state = load::route(snapshot, &seen.record, &history)?.map(|route| fold(route, &history).state);
        Ok((history, state))
    }

    /// A gate counts where it is open, and no other branch has gone past it.
    fn gates(&self, versions: &[Sighting]) -> Result<Vec<Wait>> {
        let read = versions.iter().map(|seen| self.read(seen)).collect::<Result<Vec<_>>>()?;
        let events = read.iter().flat_map(|(history, _)| history.iter());
        let mut passed: HashSet<_> =
            events.filter_map(|(_, event)| event.action.passed_gate().or(event.action.withdrawn_gate())).collect();
        let mut waits = Vec::new();
        for (seen, state) in versions.iter().zip(&read).filter_map(|(seen, (_, state))| Some((seen, state.as_ref()?))) {
            for (_, place, progress) in state.visited().filter(|(_, place, _)| self.may_decide(place)) {
                let Some(gate) = progress.gate.as_ref() else { continue };
                if passed.insert(gate.id) {
                    waits.push(self.wait(seen, Some(place.clone()), "git aidlc status"));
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
        let named = self.read(seen).ok()?.1?.route.target.clone();
        let target = if repo.tips(&named).ok()?.is_empty() { self.workspace.trunk.clone() } else { named };
        let base = repo.newest_tip(&target).ok()??;
        let request =
            Request { base, head: seen.commit, target: Some(target), now: Utc::now(), forge: Attested::default() };
        let report = super::verify(repo, &self.trust, &request).ok()?;
        let is_wanted =
            report.findings.iter().any(|finding| matches!(finding.rule, Rule::Unproven | Rule::WorkChanged));
        let is_given = report.proofs.iter().any(|proof| self.me.is_called(&proof.who));
        (is_wanted && !is_given).then(|| self.wait(seen, None, "git aidlc sign"))
    }

    fn wait(&self, seen: &Sighting, gate: Option<Place>, then: &str) -> Wait {
        let branch = seen.short_branch().or(self.workspace.branch_name()).unwrap_or("HEAD").to_owned();
        let fetched =
            seen.branch.as_deref().and_then(|name| Some(name.strip_prefix("refs/remotes/")?.split_once('/')?.1));
        let command = match (fetched, &seen.branch) {
            (Some(local), _) => format!("git switch {} && git pull --ff-only && {then}", text::shell_word(local)),
            (None, Some(_)) => format!("git switch {} && {then}", text::shell_word(&branch)),
            (None, None) => then.into(),
        };
        Wait { record: seen.record.clone(), gate, branch, command }
    }
}
