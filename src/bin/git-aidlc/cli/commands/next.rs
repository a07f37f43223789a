use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::store::compaction;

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
        let intent = workspace.with_private_words(&intent)?;
        let mut brief = match &self.stage {
            Some(name) => Brief::isolated(&workspace, &intent, intent.state.route.workflow.find(name, |_| true)?)?,
            None => Brief::of(&workspace, &intent)?,
        };
        for warning in compaction::take_warning(&workspace.repo, &intent)
            .into_iter()
            .chain(damage::unfinished_operation(&workspace))
        {
            brief.brief.insert_str(0, &format!("{warning}\n\n"));
        }
        if self.json {
            return out::json(&brief);
        }
        out::line(brief.brief.trim_end());
        Ok(())
    }
}
