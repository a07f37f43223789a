//! Which remote is the project's own. Its branches say what the trunk and the policy are; any other is a fork.

use crate::error::{Error, Result};
use crate::git::{BranchRef, Repo};
use crate::model::names::Branch;
use crate::model::names::layout::SETTINGS;
use crate::model::remedy::Help;

const ORIGIN: &str = "origin";
const UPSTREAM: &str = "upstream";
/// The trunk as `init` found it, for a clone that doesn't know its remote's default branch.
const TRUNK_KEY: &str = "aidlc.trunk";

/// How a remote came to be recorded as the project's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
enum RemoteChoice {
    /// `init` worked it out.
    Found,
    /// A person named it.
    Named,
}

/// The mark is among the remote's own settings, so git renames and removes it along with them.
fn mark_key(remote: &str) -> String {
    format!("remote.{remote}.aidlcProject")
}

impl Repo {
    /// What a trunk is called where the remote's default branch isn't known, likeliest first.
    pub const USUAL_TRUNKS: [&str; 3] = ["main", "master", "trunk"];

    /// The recorded one, or else the one that `init` would record.
    pub fn project_remote(&self) -> Result<Option<String>> {
        match self.recorded_remote() {
            Some(remote) => Ok(Some(remote)),
            None => self.likely_project_remote(),
        }
    }

    pub fn recorded_remote(&self) -> Option<String> {
        self.marked_remote().map(|(remote, _)| remote)
    }

    /// The recorded one, if a person named it.
    pub fn named_remote(&self) -> Option<String> {
        match self.marked_remote()? {
            (remote, RemoteChoice::Named) => Some(remote),
            (_, RemoteChoice::Found) => None,
        }
    }

    fn marked_remote(&self) -> Option<(String, RemoteChoice)> {
        self.remotes().into_iter().find_map(|remote| {
            let choice = self.config(&mark_key(&remote))?.parse().ok()?;
            Some((remote, choice))
        })
    }

    pub fn record_found_remote(&self, remote: &str) -> Result<()> {
        self.mark_remote(remote, RemoteChoice::Found)
    }

    pub fn record_named_remote(&self, remote: &str) -> Result<()> {
        self.mark_remote(remote, RemoteChoice::Named)
    }

    fn mark_remote(&self, remote: &str, choice: RemoteChoice) -> Result<()> {
        let remotes = self.remotes();
        if !remotes.iter().any(|known| known == remote) {
            let help = Help::AddRemote { name: remote.into(), existing: remotes };
            return Err(Error::cannot_run(format!("there is no remote {remote}")).help(help));
        }
        self.forget_remote()?;
        self.set_config(&mark_key(remote), &choice.to_string())
    }

    pub fn forget_remote(&self) -> Result<()> {
        self.remotes().iter().try_for_each(|remote| self.unset_config(&mark_key(remote)))
    }

    pub(crate) fn recorded_trunk(&self) -> Option<Branch> {
        self.config(TRUNK_KEY).map(Branch::new)
    }

    pub fn record_trunk(&self, trunk: &Branch) -> Result<()> {
        self.set_config(TRUNK_KEY, trunk)
    }

    pub fn forget_trunk(&self) -> Result<()> {
        self.unset_config(TRUNK_KEY)
    }

    /// Goes only by what this clone's owner did: the names that they gave, and what their trunk follows. Being
    /// fetched, or being the only remote, makes none the project's.
    fn likely_project_remote(&self) -> Result<Option<String>> {
        if let Some(upstream) = self.upstream_with_policy()? {
            return Ok(Some(upstream));
        }
        let mut remotes = self.remotes();
        for trunk in Self::USUAL_TRUNKS {
            if let Some(followed) = self.config(&format!("branch.{trunk}.remote"))
                && remotes.contains(&followed)
            {
                return Ok(Some(followed));
            }
        }
        for usual in [ORIGIN, UPSTREAM] {
            if remotes.iter().any(|remote| remote == usual) {
                return Ok(Some(usual.into()));
            }
        }
        // `git clone --origin NAME` leaves one remote, with a default branch that the local one follows.
        if remotes.len() == 1
            && !self.has_a_usual_trunk()?
            && let Some(default) = self.default_branch_of(&remotes[0])?
            && self.config(&format!("branch.{default}.remote")).as_ref() == remotes.first()
        {
            return Ok(remotes.pop());
        }
        Ok(None)
    }

    /// The project's remote, where this clone may hold just some branch of it and not the trunk. Git sets a
    /// remote's HEAD whenever a clone takes the default branch, so what is here instead may be anyone's.
    pub fn remote_with_unknown_trunk(&self) -> Result<Option<String>> {
        if self.recorded_trunk().is_some() || self.evident_trunk()?.is_some() {
            return Ok(None);
        }
        let Some(remote) = self.project_remote()? else { return Ok(None) };
        let is_narrow = self.config(&format!("remote.{remote}.fetch")).is_some_and(|refspec| !refspec.contains('*'));
        if is_narrow || self.has_fetched_settings(&remote)? {
            return Ok(Some(remote));
        }
        Ok(None)
    }

    /// Fetching one branch into an empty repository leaves no mark in the configuration. Settings that are
    /// committed where `init` has never run must have come that way.
    fn has_fetched_settings(&self, remote: &str) -> Result<bool> {
        if self.committed()?.folder(SETTINGS)?.is_none() {
            return Ok(false);
        }
        Ok(self.branches()?.iter().any(|(branch, _)| branch.remote.as_deref() == Some(remote)))
    }

    fn has_a_usual_trunk(&self) -> Result<bool> {
        for trunk in Self::USUAL_TRUNKS {
            if self.tip(&Branch::new(trunk).full_name())?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// In a clone of a fork, `upstream` is the project. One that has no policy is only where the code came from.
    pub fn upstream_with_policy(&self) -> Result<Option<String>> {
        if !self.remotes().iter().any(|remote| remote == UPSTREAM) {
            return Ok(None);
        }
        let defaults = [self.default_branch_of(UPSTREAM)?, self.default_branch_of(ORIGIN)?];
        for branch in defaults.into_iter().flatten().chain(Self::USUAL_TRUNKS.map(Branch::new)) {
            if let Some(tip) = self.tip(&BranchRef::fetched(UPSTREAM, &branch).full_name())?
                && self.snapshot_at(tip)?.folder(SETTINGS)?.is_some()
            {
                return Ok(Some(UPSTREAM.into()));
            }
        }
        Ok(None)
    }

    /// Whether there is an `upstream` of which nothing is known yet.
    pub fn awaits_upstream(&self) -> Result<bool> {
        if !self.remotes().iter().any(|remote| remote == UPSTREAM) {
            return Ok(false);
        }
        Ok(self.branches()?.iter().all(|(branch, _)| branch.remote.as_deref() != Some(UPSTREAM)))
    }

    /// Whether the branch is local, the project's, or on `origin`, where this clone's owner pushes.
    pub(crate) fn is_own_branch(&self, branch: &BranchRef) -> Result<bool> {
        match branch.remote.as_deref() {
            None | Some(ORIGIN) => Ok(true),
            Some(_) => Ok(branch.remote == self.project_remote()?),
        }
    }
}
