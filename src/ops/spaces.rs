//! Lists spaces, and chooses the one that this working tree starts intents in.

use crate::error::{Error, Result};
use crate::model::names::Slug;
use crate::model::remedy::Help;
use crate::store::Workspace;

/// A space has its own intents, memory and knowledge.
pub struct Space {
    /// This is the name of its folder.
    pub name: String,
    /// New intents go into this one.
    pub is_current: bool,
}

/// Lists the spaces that any branch has, and those that were created here.
pub fn list(workspace: &Workspace) -> Result<Vec<Space>> {
    let current = workspace.space()?;
    let names = workspace.spaces()?.into_iter();
    Ok(names.map(|name| Space { is_current: name == current.as_str(), name }).collect())
}

/// Creates a space and switches to it. Its folder appears with its first intent.
pub fn create(workspace: &Workspace, name: &Slug) -> Result<()> {
    workspace.set_space(name)
}

/// Switches to one of the listed spaces.
pub fn switch(workspace: &Workspace, name: &Slug) -> Result<()> {
    if !workspace.spaces()?.contains(name.as_str()) {
        return Err(Error::refused(format!("there is no space {name}")).help(Help::CreateSpace(name.clone())));
    }
    workspace.set_space(name)
}
