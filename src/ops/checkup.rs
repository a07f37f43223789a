//! What setting up a clone, and checking that set-up, need to know of policy, approvers and keys.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use ssh_key::PublicKey;

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::names::Branch;
use crate::model::names::layout::APPROVERS;
use crate::model::policy::Edition;
use crate::model::remedy::Help;
use crate::model::text;
pub use crate::proof::forge::Forge;
use crate::proof::keys::{DEFAULT_KEY, Key};
use crate::proof::push::server::Guarded;
use crate::proof::signature;
use crate::proof::verify::{self, Trust};
use crate::store::{Workspace, cache};

/// The policy and the approvers on the trunk, which were found to be sound.
pub struct TrunkPolicy(Trust);

impl TrunkPolicy {
    /// Counts the keys that may approve.
    pub fn approval_keys(&self) -> usize {
        self.0.approvers.0.len()
    }
}

/// This clone's approval key, and whether a signature by it would mean anything.
pub struct KeyCheck {
    /// The key's file.
    pub path: PathBuf,
    /// The gravest fault that was found, if any.
    pub weakness: Option<KeyWeakness>,
}

/// A reason why a signature by a key might not show that a person approved.
pub enum KeyWeakness {
    /// This file holds the key's secret half with no passphrase.
    UnprotectedCopy(PathBuf),
    /// The key is unlocked in ssh-agent, and could be taken out of it.
    UnlockedInAgent,
    /// Only an agent holds the key, as a password manager's does. No agent says whether it asks before each use.
    OnlyInAgent,
    /// The trunk's approvers don't include the key.
    NotAccepted,
}

/// Reads the trunk's policy and approvers. It is an error if they are missing or unsound.
pub fn trunk_policy(workspace: &Workspace) -> Result<TrunkPolicy> {
    let trunk = &workspace.trunk;
    let tip = workspace.repo.newest_tip(trunk)?.ok_or_else(|| missing_trunk(trunk))?;
    let trust = Trust::at(&workspace.repo, tip, trunk)?.sound(Edition::Current)?.with_approvers(trunk)?;
    Ok(TrunkPolicy(trust))
}

fn missing_trunk(trunk: &Branch) -> Error {
    Error::cannot_run(format!("this clone has no branch {trunk}, which the policy calls the trunk"))
        .help(Help::FetchOrCorrectTrunk)
}

/// Checks this clone's default key, if it has one. Without a `policy`, it can't tell whether the trunk accepts it.
pub fn approval_key(repo: &Repo, policy: Option<&TrunkPolicy>) -> Result<Option<KeyCheck>> {
    let Some(path) = Key::default_path(repo) else { return Ok(None) };
    let key = Key::load(&path)?;
    Ok(Some(KeyCheck { weakness: weakness_of(&key, policy), path: key.path }))
}

fn weakness_of(key: &Key, policy: Option<&TrunkPolicy>) -> Option<KeyWeakness> {
    if let Some(copy) = key.unprotected_copy() {
        return Some(KeyWeakness::UnprotectedCopy(copy));
    }
    if is_in_agent(&key.public) && !signature::is_security_key(key.public.key_data()) {
        return Some(if key.is_public_only() { KeyWeakness::OnlyInAgent } else { KeyWeakness::UnlockedInAgent });
    }
    if let Some(TrunkPolicy(trust)) = policy
        && trust.approvers.owner(key.public.key_data(), chrono::Utc::now()).is_none()
    {
        return Some(KeyWeakness::NotAccepted);
    }
    None
}

fn is_in_agent(key: &PublicKey) -> bool {
    // Without OpenSSH there is no agent to ask, and its absence is reported by itself.
    let Ok(output) = Command::new("ssh-add").arg("-L").stdin(Stdio::null()).output() else { return false };
    let listed = text::decode(&output.stdout);
    // An agent with no keys says so in a line that is no key.
    let mut held = listed.lines().filter_map(|line| PublicKey::from_openssh(line).ok());
    held.any(|held| held.key_data() == key.key_data())
}

/// Says whether neither this clone nor its project has an approval key yet.
pub fn needs_first_key(repo: &Repo) -> bool {
    repo.config(DEFAULT_KEY).is_none() && !repo.exists(APPROVERS)
}

/// Names the branches on which a server's repository verifies pushes. It is an error if it has no approver.
pub fn guarded_branches(repo: &Repo) -> Result<String> {
    Ok(Guarded::read(repo)?.to_string())
}

/// Fails in a shallow clone, where nothing can be verified.
pub fn require_whole_history(repo: &Repo) -> Result<()> {
    verify::require_whole_history(repo)
}

/// Says what the current intent has lost, if there is one and it needs repair.
pub fn loss_in_current_intent(workspace: &Workspace) -> Result<Option<String>> {
    Ok(workspace.find_intent(None)?.and_then(|intent| intent.loss()))
}

/// Deletes this working tree's cache, which holds nothing that can't be worked out again.
pub fn clear_cache(repo: &Repo) -> Result<()> {
    cache::clear(repo)
}
