//! What the trunk says about this branch: its policy, where the branch left it, and what it merges into.

mod commands;
mod name;
pub(crate) mod steering_places;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Intent, Workspace, cache};
use crate::error::{Error, Result};
use crate::git::{Change, Snapshot};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{CONFIG, SETTINGS};
use crate::model::names::{Branch, ObjectId};
use crate::model::policy::steering::SteeringPlaces;
use crate::model::policy::{Globs, Policy, Prompts};
use crate::model::remedy::Help;
use crate::model::workflow::Route;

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
    /// The trunk's local tip counts, and its tip on the project's remote.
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

    /// The trunk's files at the tip whose settings are in force. There are none until it has settings.
    pub fn trunk_settings(&self) -> Result<Option<Snapshot<'_>>> {
        let mut holders = Vec::new();
        for tip in self.trunk_tips()? {
            if let Some(settings) = self.repo.snapshot_at(*tip)?.folder(SETTINGS)? {
                holders.push((*tip, settings));
            }
        }
        let Some(&(first, _)) = holders.first() else { return Ok(None) };
        // Asking which tip is newer walks history, so it is done only where the answer matters.
        let tips_agree = holders.iter().map(|(_, settings)| settings).all_equal();
        let tip = if tips_agree { first } else { self.trunk_tip()? };
        self.repo.snapshot_at(tip).map(Some)
    }

    /// There is none until the trunk has settings.
    pub fn trunk_policy(&self) -> Result<Option<Policy>> {
        let Some(files) = self.trunk_settings()? else { return Ok(None) };
        let trunk = &self.trunk;
        let policy = files.read(CONFIG, CONFIGURATION).and_then(|config| Policy::parse(&config.unwrap_or_default()));
        policy.map(Some).map_err(|error| {
            Error::cannot_run(format!("the policy on {trunk} is broken: {error}"))
                .help(Help::AdministratorMendsPolicy { trunk: trunk.clone() })
        })
    }

    /// The trunk's policy, so that a branch can't loosen its own rules.
    ///
    /// While the trunk has no sound one, the defaults hold, which exempt nothing and run nothing. The hooks then
    /// let a first or a mended policy be committed, and `submit`, `verify` and `doctor` say what is wrong.
    pub fn policy(&self) -> &Policy {
        self.policy.get_or_init(|| match self.trunk_policy() {
            Ok(Some(policy)) => self.with_steering(policy),
            Ok(None) | Err(_) => self.interim_policy(),
        })
    }

    /// Where the trunk's tree can't be searched, nothing is known to be harmless, so nothing is exempt.
    fn with_steering(&self, policy: Policy) -> Policy {
        if policy.exempt.is_empty() {
            return policy;
        }
        match self.steering_on_trunk() {
            Ok(steering) => Policy { steering, ..policy },
            Err(_) => Policy { exempt: Globs::default(), ..policy },
        }
    }

    /// Both tips count, which spares a hook the walk that would say which is newer.
    fn steering_on_trunk(&self) -> Result<SteeringPlaces> {
        let trees: Vec<_> = self.trunk_tips()?.iter().map(|tip| self.repo.tree_of(*tip)).try_collect()?;
        steering_places::recall(&self.repo, &trees)
    }

    /// A wish to commit nobody's words loosens nothing, and ignoring it could not be undone.
    fn interim_policy(&self) -> Policy {
        let mut policy = Policy::default();
        if self.own_policy.prompts == Prompts::Digest {
            policy.prompts = Prompts::Digest;
        }
        policy
    }

    /// The branch that this working tree's policy calls the trunk, if that is not the trunk.
    pub fn other_trunk_named_here(&self) -> Option<&Branch> {
        let named = self.own_policy.trunk.as_ref().filter(|named| **named != self.trunk)?;
        // A clone that hasn't fetched the trunk has no name to hold against this one.
        if matches!(self.repo.remote_with_unknown_trunk(), Ok(Some(_))) {
            return None;
        }
        Some(named)
    }

    /// Where this branch left the trunk.
    pub fn fork_point(&self) -> Result<Option<ObjectId>> {
        let head = self.head.id;
        let tips = self.trunk_tips()?;
        if tips.is_empty() {
            return Ok(None);
        }
        if tips.contains(&head) {
            return Ok(Some(head));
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
        let fork = match self.fork_point()? {
            Some(fork) => self.repo.tree_of(fork)?,
            None => self.repo.empty_tree(),
        };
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
