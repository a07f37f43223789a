use clap::{Args, Subcommand};
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::names::Slug;
use git_aidlc::ops::spaces;
use serde_json::json;

use crate::screens::out;

/// List, create or switch spaces: each has its own intents, memory and knowledge
#[derive(Args)]
pub struct Spaces {
    #[command(subcommand)]
    action: Option<SpacesCommand>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum SpacesCommand {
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
            Some(SpacesCommand::Create { name }) => spaces::create(&workspace, &name)?,
            Some(SpacesCommand::Switch { name }) => spaces::switch(&workspace, &name)?,
            Some(SpacesCommand::List) | None => {}
        }
        let listed = spaces::list(&workspace)?;
        if self.json {
            let rows = listed.iter().map(|space| json!({"name": space.name, "current": space.is_current}));
            return out::json(&rows.collect::<Vec<_>>());
        }
        for space in listed {
            let mark = if space.is_current { '*' } else { ' ' };
            out::line(format!("{mark} {}", space.name));
        }
        Ok(())
    }
}
