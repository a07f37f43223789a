//! A branch as a row of landings, and the policy by which each is judged.

use std::collections::HashSet;

use super::adoption::Adoption;
use super::trunk_history::TrunkHistory;
use crate::error::{Error, Result};
use crate::git::{Commit, Repo};
use crate::model::names::layout::SETTINGS;
use crate::model::names::{Branch, ObjectId, short_id};
use crate::model::policy::Edition;
use crate::proof::verify::landings::{self, Landing};
use crate::proof::verify::report::Report;
use crate::proof::verify::{self, Trust, VerifyRequest};

/// The landings of one branch up to its tip.
pub struct BranchHistory<'a> {
    pub(super) repo: &'a Repo,
    pub(super) tip: ObjectId,
    /// The name that its own landings were signed for, where that is known.
    target: Option<Branch>,
    /// This is the trunk's adoption, whichever branch this is.
    pub(super) adoption: Adoption,
    /// This is absent where the branch is the trunk itself.
    trunk: Option<TrunkHistory>,
}

impl<'a> BranchHistory<'a> {
    /// Reads the trunk, whose landings each answer to the policy just before them.
    pub fn of_trunk(repo: &'a Repo, tip: ObjectId, target: Option<Branch>) -> Result<Self> {
        Ok(Self { repo, tip, target, adoption: Adoption::in_history_of(repo, tip)?, trunk: None })
    }

    /// Reads any other branch, such as a release. It inherits some of the trunk's landings, and its own
    /// answer to the trunk's policy and keys, as they did in CI.
    pub fn beside_trunk(
        repo: &'a Repo,
        tip: ObjectId,
        target: Option<Branch>,
        trunk_name: Branch,
        trunk_tip: ObjectId,
    ) -> Result<Self> {
        let of_trunk = Self::of_trunk(repo, trunk_tip, None)?;
        let trunk = Some(TrunkHistory::of(&of_trunk, trunk_name)?);
        Ok(Self { repo, tip, target, adoption: of_trunk.adoption, trunk })
    }

    /// The trunk, unless the landing that ends at `tip` is one of the trunk's own.
    fn trunk_beside(&self, tip: ObjectId) -> Option<&TrunkHistory> {
        self.trunk.as_ref().filter(|trunk| !trunk.stood_at(tip))
    }

    /// The landings after `since` and up to `until` that needed a proof, oldest first.
    pub(super) fn landings_between(&self, since: Option<ObjectId>, until: ObjectId) -> Result<Vec<Landing>> {
        let unsettled = match since {
            Some(since) => Some(self.repo.commits_beyond(since, until)?),
            None => None,
        };
        let is_unsettled = |commit: &Commit| unsettled.as_ref().is_none_or(|commits| commits.contains(&commit.id));
        let Some(trunk) = &self.trunk else {
            return self.landings_while(until, |tip| Ok(is_unsettled(tip) && self.adoption.later.contains(&tip.id)));
        };
        let Some(adoption) = self.adoption.commits.first() else { return Ok(Vec::new()) };
        let beyond_adoption = self.repo.commits_beyond(*adoption, until)?;
        let mut landings = self.landings_while(until, |tip| {
            let is_adoption = trunk.stood_at(tip.id) && !self.adoption.later.contains(&tip.id);
            Ok(is_unsettled(tip) && beyond_adoption.contains(&tip.id) && !is_adoption)
        })?;
        // A branch that was cut before the adoption may have taken landings before it too.
        let mut too_early = 0;
        while too_early < landings.len() && trunk.states_during(self.repo, &landings[too_early])?.is_empty() {
            too_early += 1;
        }
        Ok(landings.split_off(too_early))
    }

    /// The landings back from `tip` for as long as each one's last commit is due, oldest first.
    pub(super) fn landings_while(
        &self,
        tip: ObjectId,
        is_due: impl Fn(&Commit) -> Result<bool>,
    ) -> Result<Vec<Landing>> {
        let mut landings = Vec::new();
        let mut tip = self.repo.commit(tip)?;
        while is_due(&tip)? {
            let Some(base) = self.base_of(&tip)? else { break };
            landings.push(Landing { base: base.clone(), tip });
            tip = base;
        }
        landings.reverse();
        Ok(landings)
    }

    /// Once it has a policy, the trunk never stands at a commit from before. If a merge's first parent
    /// is one, an old branch took the trunk in and then landed by a fast-forward.
    fn base_of(&self, tip: &Commit) -> Result<Option<Commit>> {
        let Some(base) = landings::base_of(self.repo, tip)? else { return Ok(None) };
        if self.trunk_beside(tip.id).is_some() || self.adoption.is_in(base.id) {
            return Ok(Some(base));
        }
        match tip.parents.iter().find(|parent| self.adoption.is_in(**parent)) {
            Some(adopted) => self.repo.commit(*adopted).map(Some),
            None => Ok(Some(base)),
        }
    }

    /// Judges one landing by the policy of its time, read by the rules of `edition`.
    pub(super) fn judge(&self, landing: &Landing, edition: Edition) -> Result<Report> {
        match self.trunk_beside(landing.tip.id) {
            Some(trunk) => self.judge_beside_trunk(landing, trunk, edition),
            None => self.judge_on_trunk(landing, edition),
        }
    }

    fn judge_on_trunk(&self, landing: &Landing, edition: Edition) -> Result<Report> {
        let trust = Trust::at(self.repo, landing.base.id, "the commit before it")?;
        // An inherited landing was signed for the trunk, under the name that it had then.
        let target = match &self.trunk {
            Some(trunk) => Some(trust.policy.trunk.as_ref().unwrap_or(&trunk.name)),
            None => self.target.as_ref(),
        };
        let report = self.judge_by(landing, &trust, target, edition)?;
        if !report.ok || self.adoption.commits.len() == 1 {
            return Ok(report);
        }
        // Anyone can set up a line with a key of their own, and merge the trunk into it. History doesn't
        // say which of two such lines was the trunk, so the landing that joins them must satisfy both.
        for adoption in &self.adoption.commits {
            let is_brought_in = self.repo.is_ancestor(*adoption, landing.tip.id)?
                && !self.repo.is_ancestor(*adoption, landing.base.id)?;
            if is_brought_in {
                let other_trust = Trust::at(self.repo, *adoption, &short_id(*adoption).to_string())?;
                let other_report = self.judge_by(landing, &other_trust, target, edition)?;
                if !other_report.ok {
                    return Ok(other_report);
                }
                if other_report.proofs.is_empty() {
                    let other = short_id(*adoption);
                    return Err(Error::cannot_run(format!(
                        "it joins a line that was set up apart, at {other}, and no approver of that line signed it"
                    )));
                }
            }
        }
        Ok(report)
    }

    /// Passes if any policy that the trunk may have had at that time lets it.
    fn judge_beside_trunk(&self, landing: &Landing, trunk: &TrunkHistory, edition: Edition) -> Result<Report> {
        let mut settings_tried = HashSet::new();
        let mut verdict = Err(Error::cannot_run(format!("it is dated before {} had a policy", trunk.name)));
        for state in trunk.states_during(self.repo, landing)? {
            if !settings_tried.insert(self.repo.subtree(state.tree, SETTINGS)?) {
                continue;
            }
            let trust = Trust::at(self.repo, state.id, &format!("{} at that time", trunk.name));
            verdict = trust.and_then(|trust| self.judge_by(landing, &trust, self.target.as_ref(), edition));
            if is_a_pass(&verdict) {
                break;
            }
        }
        verdict
    }

    fn judge_by(&self, landing: &Landing, trust: &Trust, target: Option<&Branch>, edition: Edition) -> Result<Report> {
        let as_of_today = VerifyRequest::new(landing.base.id, landing.tip.id, target.cloned());
        let request = VerifyRequest { now: landing.time(), edition, ..as_of_today };
        verify::verify(self.repo, trust, &request)
    }

    /// The latest commit in `commit`'s history at which this branch surely stood, given that its tip
    /// is to be trusted.
    ///
    /// A push is judged by its result, so it can bring commits that look like landings and that nobody
    /// saw. One counts only if landings that pass link it to the tip, or to the adoption.
    pub fn last_approved_in(&self, commit: ObjectId) -> Result<Option<ObjectId>> {
        let later = self.landings_between(Some(commit), self.tip)?;
        let candidate = later.first().map_or(self.tip, |landing| landing.base.id);
        let is_shared = self.repo.is_ancestor(candidate, commit)?;
        if is_shared && later.iter().all(|landing| is_a_pass(&self.judge(landing, Edition::Current))) {
            return Ok(Some(candidate));
        }
        let [adoption] = self.adoption.commits[..] else { return Ok(None) };
        if !is_shared {
            return self.last_before_adoption_in(commit, adoption);
        }
        let earlier = self.landings_between(None, candidate)?;
        let first_failure = earlier.iter().find(|landing| !is_a_pass(&self.judge(landing, Edition::Current)));
        Ok(Some(first_failure.map_or(candidate, |landing| landing.base.id)))
    }

    /// What the trunk held before the adoption was adopted with it.
    fn last_before_adoption_in(&self, commit: ObjectId, adoption: ObjectId) -> Result<Option<ObjectId>> {
        let unshared = self.repo.commits_beyond(commit, adoption)?;
        let mut at = adoption;
        while unshared.contains(&at) {
            let Some(parent) = self.repo.commit(at)?.parents.first().copied() else { return Ok(None) };
            at = parent;
        }
        Ok(Some(at))
    }
}

/// A landing on which no verdict can be reached has not passed.
pub(super) fn is_a_pass(verdict: &Result<Report>) -> bool {
    verdict.as_ref().is_ok_and(|report| report.ok)
}
