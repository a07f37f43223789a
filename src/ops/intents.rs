//! The intents on the local and the fetched branches, and what waits for this person there.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::enforce::per_tree;
use crate::error::Result;
use crate::model::approvers::Person;
use crate::model::engine::{Event, Status};
use crate::model::finding::Rule;
use crate::model::names::{Branch, Place};
use crate::model::remedy::Remedy;
use crate::proof::verify::{Trust, VerifyRequest, verify};
use crate::store::reader::IntentHistory;
pub use crate::store::registry::Summary;
use crate::store::registry::{self, Sighting};
use crate::store::{Workspace, record_files};

/// One intent, in the furthest version that any branch has.
pub struct ListedIntent {
    /// This says where it stands.
    pub summary: Summary,
    /// That version is on this branch. There is none for a detached HEAD.
    pub branch: Option<String>,
    /// It is the intent of the branch that is checked out.
    pub is_current: bool,
    /// This is what the person at this clone has to do for it.
    pub waits: Vec<Wait>,
}

/// A gate or a signature that waits for the person at this clone.
#[derive(Debug)]
pub struct Wait {
    /// There is no gate where the work is complete and wants a signature.
    pub gate: Option<Place>,
    /// It waits on this branch.
    pub branch: String,
    /// This takes the person there.
    pub remedy: Remedy,
}

/// Lists the intents by record. Nothing waits for someone whose `user.email` the trunk's approvers don't have.
pub fn list(workspace: &Workspace) -> Result<Vec<ListedIntent>> {
    let sightings = registry::sightings(workspace)?;
    let furthest = registry::list(workspace, &sightings)?;
    let current = workspace.current_record()?;
    let has_live = furthest.iter().any(|(seen, summary)| is_live(seen, summary));
    let desk = if has_live { Desk::of(workspace)? } else { None };
    let mut listed = Vec::new();
    for (seen, summary) in furthest {
        let waits = match &desk {
            Some(desk) if is_live(&seen, &summary) => desk.waits(&seen, &summary, &sightings)?,
            _ => Vec::new(),
        };
        let branch = match &seen.branch {
            Some(elsewhere) => Some(elsewhere.to_string()),
            None => workspace.branch.as_ref().map(Branch::to_string),
        };
        listed.push(ListedIntent { is_current: current.as_ref() == Some(&summary.record), summary, branch, waits });
    }
    Ok(listed)
}

/// Whether anything of the intent could wait for anyone.
fn is_live(seen: &Sighting, summary: &Summary) -> bool {
    !summary.status.is_paused() && (summary.awaiting || !seen.is_on_trunk)
}

/// An approver at this clone, and the trunk's rules about what they may decide.
struct Desk<'a> {
    workspace: &'a Workspace,
    trust: Trust,
    me: Person,
    /// These are read only once a complete intent needs them.
    waivers_on_trunk: OnceCell<Vec<Event>>,
}

impl<'a> Desk<'a> {
    fn of(workspace: &'a Workspace) -> Result<Option<Self>> {
        let repo = &workspace.repo;
        let Some(email) = repo.config("user.email") else { return Ok(None) };
        let Some(tip) = repo.newest_tip(&workspace.trunk)? else { return Ok(None) };
        // A trunk with no sound policy has no approvers, and the intents are worth listing all the same.
        let Ok(trust) = Trust::at(repo, tip, &workspace.trunk) else { return Ok(None) };
        let me = trust.approvers.person(&email);
        if !trust.approvers.0.iter().any(|line| line.names.iter().any(|name| me.is_called(name))) {
            return Ok(None);
        }
        Ok(Some(Self { workspace, trust, me, waivers_on_trunk: OnceCell::new() }))
    }

    fn waits(&self, furthest: &Sighting, summary: &Summary, sightings: &[Sighting]) -> Result<Vec<Wait>> {
        if summary.status != Status::Completed {
            return self.open_gates(sightings.iter().filter(|seen| seen.record == furthest.record));
        }
        // It was merged and then reverted, and only its old branch is left.
        if per_tree::is_removal_waived(&furthest.record, self.waivers_on_trunk()?) {
            return Ok(Vec::new());
        }
        // Where `verify` reaches no verdict, a signature is not what the branch needs next.
        match self.wants_my_signature(furthest) {
            Ok(true) => Ok(vec![self.wait(furthest, None, Remedy::Sign)]),
            Ok(false) | Err(_) => Ok(Vec::new()),
        }
    }

    fn waivers_on_trunk(&self) -> Result<&[Event]> {
        if let Some(waivers) = self.waivers_on_trunk.get() {
            return Ok(waivers);
        }
        let repo = &self.workspace.repo;
        let mut waivers = Vec::new();
        for tip in self.workspace.trunk_tips()? {
            let records = registry::records(repo, repo.tree_of(*tip)?)?;
            waivers.extend(record_files::waivers(repo.snapshot_at(*tip)?, records.iter().map(|(record, _)| record))?);
        }
        Ok(self.waivers_on_trunk.get_or_init(|| waivers))
    }

    fn read(&self, seen: &Sighting) -> Result<Option<IntentHistory>> {
        self.workspace.find_history(&self.workspace.repo.commit(seen.commit)?, &seen.record)
    }

    /// A gate counts where it is open, and no other branch has gone past it.
    fn open_gates<'s>(&self, versions: impl Iterator<Item = &'s Sighting>) -> Result<Vec<Wait>> {
        let mut dealt_with = HashSet::new();
        let mut states = Vec::new();
        for seen in versions {
            let Some(read) = self.read(seen)? else { continue };
            for (_, event) in read.history.iter() {
                dealt_with.extend(event.action.passed_gate().or(event.action.withdrawn_gate()));
            }
            states.push((seen, read.intent.state));
        }
        let mut waits = Vec::new();
        for (seen, state) in &states {
            for (_, place, progress) in state.visited() {
                let Some(gate) = &progress.gate else { continue };
                if self.may_decide(place) && dealt_with.insert(gate.id) {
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

    fn wants_my_signature(&self, seen: &Sighting) -> Result<bool> {
        let repo = &self.workspace.repo;
        let Some(read) = self.read(seen)? else { return Ok(false) };
        let target = self.workspace.target(Some(&read.intent))?;
        let Some(base) = repo.newest_tip(&target)? else { return Ok(false) };
        let report = verify(repo, &self.trust, &VerifyRequest::new(base, seen.commit, Some(target)))?;
        let is_wanted =
            report.findings.iter().any(|finding| matches!(finding.rule, Rule::Unproven | Rule::WorkChanged));
        let is_given = report.proofs.iter().any(|proof| self.me.is_called(&proof.who));
        Ok(is_wanted && !is_given)
    }

    fn wait(&self, seen: &Sighting, gate: Option<Place>, then: Remedy) -> Wait {
        let mut branch = self.workspace.branch_name().to_owned();
        let mut steps = Vec::new();
        if let Some(elsewhere) = &seen.branch {
            branch = elsewhere.to_string();
            steps.push(Remedy::SwitchBranch(elsewhere.branch.clone()));
            if elsewhere.remote.is_some() {
                steps.push(Remedy::Pull);
            }
        }
        steps.push(then);
        Wait { gate, branch, remedy: Remedy::InOrder(steps) }
    }
}
