//! What the trunk says about this branch: its policy, where the branch left it, and what it merges into.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Intent, Workspace, cache};
use crate::error::Result;
use crate::limits::CONFIGURATION;
use crate::names::layout::CONFIG;
use crate::names::{Branch, ObjectId};
use crate::policy::Policy;
use crate::repo::Change;
use crate::workflow::Route;

const FORK_POINT: &str = "fork-point";

#[serde_as]
#[derive(Serialize, Deserialize)]
struct ForkPoint {
    #[serde_as(as = "DisplayFromStr")]
    head: ObjectId,
    #[serde_as(as = "Vec<DisplayFromStr>")]
    tips: Vec<ObjectId>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    fork: Option<ObjectId>,
}

impl Workspace {
    /// The trunk's local and remote tips both count.
    pub fn trunk_tips(&self) -> Result<&[ObjectId]> {
        if let Some(tips) = self.trunk_tips.get() {
            return Ok(tips);
        }
        let tips = self.repo.tips(&self.trunk)?;
        Ok(self.trunk_tips.get_or_init(|| tips))
    }

    pub fn trunk_tip(&self) -> Result<ObjectId> {
        self.repo.require_tip(&self.trunk)
    }

    /// The trunk's policy, so that a branch can't loosen its own rules; until the trunk has a sound
    /// one, this working tree's.
    pub fn policy(&self) -> &Policy {
        let of_trunk = || {
            let tips = self.trunk_tips().ok()?;
            let config_at = |tip: &ObjectId| self.repo.snapshot_at(*tip).ok()?.read(CONFIG, CONFIGURATION).ok()?;
            let configs: Vec<_> = tips.iter().filter_map(config_at).collect();
            match configs.iter().all_equal() {
                true => Policy::parse(configs.first()?).ok(),
                false => Policy::parse(&config_at(&self.repo.newest_tip(&self.trunk).ok()??)?).ok(),
            }
        };
        self.policy.get_or_init(|| of_trunk().unwrap_or_else(|| self.own_policy.clone()))
    }

    /// Where this branch left the trunk.
    pub fn fork_point(&self) -> Result<Option<ObjectId>> {
        let (head, tips) = (self.head.id, self.trunk_tips()?);
        if tips.is_empty() || tips.contains(&head) {
            return Ok(tips.contains(&head).then_some(head));
        }
        let fork = match cache::read::<ForkPoint>(&self.repo, FORK_POINT).filter(|known| known.tips == tips) {
            Some(known) if known.head == head => return Ok(known.fork),
            // One more commit on a branch that is already ahead of the trunk moves nothing.
            Some(known) if self.head.parents == [known.head] && known.fork != Some(known.head) => known.fork,
            _ => self.repo.merge_bases(head, tips)?.first().copied(),
        };
        cache::write(&self.repo, FORK_POINT, &ForkPoint { head, tips: tips.to_vec(), fork });
        Ok(fork)
    }

    /// The source that this branch has changed since it left the trunk.
    pub fn source_changes(&self, route: &Route) -> Result<Vec<Change>> {
        let fork = self.fork_point()?.map_or(Ok(self.repo.empty_tree()), |fork| self.repo.tree_of(fork))?;
        let mut changes = self.repo.diff(fork, self.head.tree)?;
        changes.retain(|change| self.policy().is_source(&change.path, [route]));
        Ok(changes)
    }

    /// The branch that the work merges into: the one last signed for, else the one that the intent
    /// was cut from, as long as it exists; else the trunk. A unit's merge into the intent's own
    /// branch is only a step on the way.
    pub fn target(&self, intent: Option<&Intent>) -> Result<Branch> {
        let Some(Intent { state, record, unit, .. }) = intent else { return Ok(self.trunk.clone()) };
        let signed_for = state.signed_for.iter().filter(|target| unit.is_some() || **target != record.branch());
        for target in signed_for.chain([&state.route.target]) {
            if !self.repo.tips(target)?.is_empty() {
                return Ok(target.clone());
            }
        }
        Ok(self.trunk.clone())
    }
}
