//! The policy and the approvers. They never come from the branch under test.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::Proposal;
use crate::error::{Error, Result};
use crate::git::{Repo, Snapshot};
use crate::model::approvers::{Approvers, Person};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{APPROVERS, CONFIG, SETTINGS};
use crate::model::names::{Branch, ObjectId};
use crate::model::policy::{Edition, Flaw, Policy, Routes, Signers};
use crate::model::remedy::Help;
use crate::model::workflow::Catalog;
use crate::store::Workspace;
use crate::store::trunk::steering_places;

/// The settings in `.aidlc/` that a verdict goes by.
pub struct Trust {
    pub policy: Policy,
    pub approvers: Approvers,
    /// Why the settings can't be used as they stand. The two fields above then hold what could be
    /// saved of them, which is good for judging their repair and for nothing else.
    pub(super) flaw: Option<Flaw>,
    /// Where they were read, unless that was a tree that has yet to merge.
    commit: Option<ObjectId>,
    /// Where this is false, `policy` is a stand-in for a file that doesn't parse.
    is_policy_readable: bool,
}

impl Trust {
    /// The policy as `edition` reads it. Finding all that steers agents takes a search of the tree, so that
    /// is done only where a pattern would otherwise let one of the changes through.
    pub(super) fn policy_for(&self, proposal: &Proposal<'_>, edition: Edition) -> Result<Policy> {
        let mut policy = Policy { edition, ..self.policy.clone() };
        if edition > Edition::First && proposal.changes.iter().any(|change| policy.may_let_through(&change.path)) {
            let mut trees = vec![proposal.base_tree];
            if let Some(commit) = self.commit {
                trees.push(proposal.repo.tree_of(commit)?);
            }
            policy.steering = steering_places::find(proposal.repo, &trees)?;
        }
        Ok(policy)
    }

    /// Reads the settings at `commit`, which the person knows as `name`.
    pub fn at(repo: &Repo, commit: ObjectId, name: &str) -> Result<Self> {
        Self::if_set_up(repo, commit)?.ok_or_else(|| {
            Error::cannot_run(format!("{name} has no policy yet, so nothing can be proven against it"))
                .help(Help::AdministratorSetsUp { branch: name.into() })
        })
    }

    /// The same, except that a commit with no settings is no error.
    pub(super) fn if_set_up(repo: &Repo, commit: ObjectId) -> Result<Option<Self>> {
        let Some(mut trust) = Self::read(repo.snapshot_at(commit)?)? else { return Ok(None) };
        trust.commit = Some(commit);
        if !trust.is_policy_readable {
            trust.policy = last_readable_policy(repo, commit)?.unwrap_or_else(|| unanimous_policy(&trust.approvers));
        }
        Ok(Some(trust))
    }

    /// Reads the settings in a tree. There are none where the tool is not set up.
    pub(super) fn read(snapshot: Snapshot<'_>) -> Result<Option<Self>> {
        if snapshot.file(CONFIG)?.is_none() && snapshot.file(APPROVERS)?.is_none() {
            return Ok(None);
        }
        let unreadable = |error: Error| Flaw { message: error.to_string(), since: Edition::First };
        // A file that is absent counts as an empty one.
        let listed = snapshot.read(APPROVERS, CONFIGURATION).map_err(Error::cannot_run)?.unwrap_or_default();
        let config = snapshot.read(CONFIG, CONFIGURATION).map_err(Error::cannot_run)?.unwrap_or_default();
        let mut trust = Self {
            policy: Policy::default(),
            approvers: Approvers::sound_lines(&listed),
            flaw: Approvers::parse(&listed).err().map(unreadable),
            commit: None,
            is_policy_readable: false,
        };
        match Policy::parse(&config) {
            Ok(policy) => {
                trust.policy = with_routes(policy, snapshot)?;
                trust.is_policy_readable = true;
                trust.flaw = trust.flaw.or_else(|| trust.policy.unknown_name());
            }
            Err(error) => trust.flaw = Some(unreadable(error)),
        }
        Ok(Some(trust))
    }

    /// Fails where the settings have a mistake that `edition` minds.
    pub(super) fn require_sound(&self, edition: Edition) -> Result<()> {
        match &self.flaw {
            Some(flaw) if flaw.since <= edition => Err(Error::cannot_run(&flaw.message).help(Help::MendPolicyByWaiver)),
            _ => Ok(()),
        }
    }

    /// The same, for a caller that goes on with the settings.
    pub fn sound(self, edition: Edition) -> Result<Self> {
        self.require_sound(edition)?;
        Ok(self)
    }

    /// Fails where nobody could sign anything.
    pub fn with_approvers(self, name: &str) -> Result<Self> {
        if self.approvers.0.is_empty() {
            self.require_sound(Edition::First)?;
            let error = Error::cannot_run(format!("{name} has no approver, so nothing can be signed"));
            let help = Help::AdministratorAddsKey { branch: name.into() };
            return Err(error.help(help));
        }
        Ok(self)
    }

    /// Everyone who has been able to give proof, by a key or by a review, at any time up to now.
    pub(super) fn people_ever(&self, repo: &Repo) -> Result<BTreeSet<Person>> {
        let mut approvers = self.approvers.clone();
        let mut reviewers: Vec<_> = self.policy.proving_reviewers().map(|(_, name)| name.clone()).collect();
        if let Some(commit) = self.commit {
            for landing in repo.landings_of(commit, SETTINGS)? {
                let snapshot = repo.snapshot_at(landing)?;
                if let Some(listed) = snapshot.read(APPROVERS, CONFIGURATION)? {
                    approvers.absorb(Approvers::sound_lines(&listed));
                }
                // No review counted under a policy that couldn't be read.
                if let Some(config) = snapshot.read(CONFIG, CONFIGURATION)?
                    && let Ok(policy) = Policy::parse(&config)
                {
                    reviewers.extend(policy.proving_reviewers().map(|(_, name)| name.clone()));
                }
            }
        }
        let mut people = approvers.people();
        people.extend(reviewers.iter().map(|name| approvers.person(name)));
        Ok(people)
    }
}

/// The name of the project's trunk. This works in a bare repository too.
pub(crate) fn trunk_name(repo: &Repo) -> Result<Branch> {
    let is_bare = repo.root().is_err();
    // A server's HEAD is the project's default branch, so its policy may name the trunk.
    if is_bare
        && let Some(head) = repo.head()?
        && let Some(trust) = Trust::if_set_up(repo, head)?
        && let Some(named) = trust.policy.trunk
    {
        return Ok(named);
    }
    match Workspace::adopted_trunk(repo)? {
        Some(adopted) => Ok(adopted),
        None => Workspace::provisional_trunk(repo, None),
    }
}

/// Gives a policy the workflows and scopes that stand beside it, if any of its rules speaks of them.
fn with_routes(policy: Policy, snapshot: Snapshot<'_>) -> Result<Policy> {
    if !policy.depends_on_routes() {
        return Ok(policy);
    }
    let mut paths = Vec::new();
    for folder in Catalog::FOLDERS {
        paths.extend(snapshot.files_under(folder)?.into_keys());
    }
    if paths.is_empty() {
        return Ok(Policy { routes: Routes::built_in(), ..policy });
    }
    let catalog = Catalog::read(paths, |path| snapshot.read(path, CONFIGURATION))?;
    Ok(Policy { routes: Arc::new(Routes::of(&catalog)), ..policy })
}

/// Breaking the file takes no rule away: the repair answers to the policy that stood before.
fn last_readable_policy(repo: &Repo, commit: ObjectId) -> Result<Option<Policy>> {
    for landing in repo.landings_of(commit, CONFIG)?.into_iter().rev() {
        let snapshot = repo.snapshot_at(landing)?;
        if let Some(config) = snapshot.read(CONFIG, CONFIGURATION)?
            && let Ok(policy) = Policy::parse(&config)
        {
            return with_routes(policy, snapshot).map(Some);
        }
    }
    Ok(None)
}

/// Nobody knows whom a policy that was never readable meant to ask, so its repair takes everyone.
fn unanimous_policy(approvers: &Approvers) -> Policy {
    let everyone = Signers { role: None, people: NonZeroUsize::new(approvers.people().len()) };
    Policy { policy_changes: Some(everyone), ..Policy::default() }
}
