use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::session;
use git_aidlc::{Intent, Workspace};

use crate::agents::brief::Brief;
use crate::cli::Which;
use crate::screens::{damage, out};

/// Print the agent's whole brief for what comes next
#[derive(Args)]
pub struct Next {
    /// The brief of this stage instead, to run it by itself with no gate
    #[arg(long)]
    stage: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Next {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let brief = brief(&workspace, &intent, self.stage.as_deref())?;
        if self.json {
            return out::json(&brief);
        }
        out::line(brief.text.trim_end());
        Ok(())
    }
}

/// Composes the brief for what is due, or for `stage` by itself, under any warning that the agent must read first.
pub fn brief(workspace: &Workspace, intent: &Intent, stage: Option<&str>) -> Result<Brief> {
    let intent = workspace.with_private_words(intent)?;
    let mut brief = match stage {
        Some(name) => Brief::isolated(workspace, &intent, intent.state.route.workflow.find(name, |_| true)?)?,
        None => Brief::of(workspace, &intent)?,
    };
    if let Some(warning) = session::take_compaction_warning(workspace, &intent) {
        brief.begin_with(&warning);
    }
    if let Some(warning) = damage::unfinished_operation(workspace) {
        brief.begin_with(&warning);
    }
    Ok(brief)
}
