//! Gathers what a pull request says, and pushes its branch.

mod story;

pub use self::story::{AgentSummary, Revision, Story, Warning, story};
pub use super::status::Delivery;
use crate::error::{Error, Result};
use crate::git::Remote;
use crate::model::engine::Event;
use crate::model::names::Branch;
use crate::model::remedy::Help;
use crate::store::{Intent, Workspace, record_files};

/// What stands behind a branch's work.
pub enum Backing {
    /// The work went through this intent.
    Intent(Box<Intent>),
    /// These events waived an intent.
    Waivers(Vec<Event>),
}

/// Where a pull request goes.
pub struct Branches {
    /// This branch has the work.
    pub head: Branch,
    /// The work merges into this branch.
    pub base: Branch,
    /// The head is pushed here, if the clone has a remote.
    pub remote: Option<Remote>,
    /// The head's files can be seen under this address, on a forge that is known.
    pub files_address: Option<String>,
}

/// Finds the intent called `name`, or else the branch's own, or else the branch's waivers.
pub fn backing(workspace: &Workspace, name: Option<&str>) -> Result<Backing> {
    if name.is_none() && workspace.current_record()?.is_none() {
        let waivers = record_files::waivers(workspace.committed(), &workspace.changed_records()?)?;
        if !waivers.is_empty() {
            return Ok(Backing::Waivers(waivers));
        }
    }
    Ok(Backing::Intent(Box::new(workspace.intent(name)?)))
}

/// Works out the branches, and refuses where no pull request could be opened.
pub fn branches(workspace: &Workspace, backing: &Backing) -> Result<Branches> {
    let base = match backing {
        Backing::Intent(intent) => {
            workspace.require_writable(intent)?;
            workspace.target(Some(intent))?
        }
        Backing::Waivers(waivers) => match waivers.iter().find_map(|waiver| waiver.seal.as_ref()) {
            Some(seal) => seal.target.clone(),
            None => workspace.target(None)?,
        },
    };
    let head = workspace.writable_branch()?.clone();
    if head == base {
        let error = Error::refused(format!("this is {base}, which the pull request would merge into"));
        return Err(error.help(Help::PutWorkOnOwnBranch));
    }
    let remote = workspace.repo.remote_for(Some(&head));
    let files_address = remote.as_ref().and_then(|remote| remote.files_at(workspace.head.id));
    Ok(Branches { head, base, remote, files_address })
}

/// Says how far a complete intent has come, and so whether the pull request's check will pass.
pub fn delivery(workspace: &Workspace, intent: &Intent) -> Result<Option<Delivery>> {
    Delivery::of(workspace, intent)
}

/// Pushes `branch`. git's own advice for a branch that has diverged is to pull, which after a rebase brings
/// the old commits back, so that refusal is put in other words.
pub fn push(workspace: &Workspace, remote: &Remote, branch: &Branch) -> Result<()> {
    let Err(error) = workspace.repo.push(remote, branch) else { return Ok(()) };
    let remote = remote.name.clone();
    let branch = branch.clone();
    if !error.to_string().contains("[rejected]") {
        return Err(error.help(Help::MendPushThenOpen { remote, branch }));
    }
    let diverged = Error::refused(format!("{branch} has commits on {remote} that it doesn't have here"));
    Err(diverged.help(Help::ForceOrPullThenOpen { remote, branch }))
}
