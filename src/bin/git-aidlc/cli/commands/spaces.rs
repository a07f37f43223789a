use clap::{Args, Subcommand};
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Slug;
use git_aidlc::store::Workspace;
use serde_json::json;

use crate::screens::out;

/// List, create or switch spaces: each has its own intents, memory and knowledge
#[derive(Args)]
pub struct Spaces {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the spaces
    List,
    /// Create a space and switch to it; its folder appears with its first intent
    Create {
        /// Lower-case letters, digits and hyphens
        name: Slug,
    },
    /// Choose the space that this working tree starts intents in
    Switch {
        /// One of the listed spaces
        name: Slug,
    },
}

impl Spaces {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open()?;
        match self.action {
            Some(Action::Switch { name }) if !workspace.spaces()?.contains(name.as_str()) => {
                return Err(Error::refused(format!("there is no space {name}"))
                    .help(format!("run `git aidlc spaces create {name}`")));
            }
            Some(Action::Create { name } | Action::Switch { name }) => workspace.set_space(&name)?,
            Some(Action::List) | None => {}
        }
        let current = workspace.space()?;
        let spaces = workspace.spaces()?.into_iter().map(|name| (name == current.as_str(), name));
        if self.json {
            let row = |(is_current, name)| json!({"name": name, "current": is_current});
            return out::json(&spaces.map(row).collect::<Vec<_>>());
        }
        spaces.for_each(|(is_current, name)| out::line(format!("{} {name}", if is_current { '*' } else { ' ' })));
        Ok(())
    }
}
