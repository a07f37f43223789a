use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::ops::status::{self, Subject};
use git_aidlc::{Intent, Workspace};

use crate::cli::Which;
use crate::screens::{self, damage, out, progress, status_json};

/// Show where the intent stands
#[derive(Args)]
pub struct Status {
    /// Print one line, for a status bar
    #[arg(long, conflicts_with = "json")]
    line: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Status {
    pub fn run(self) -> Result<()> {
        match status::find(self.which.intent.as_deref())? {
            Subject::Intent(workspace, intent) => self.show_intent(&workspace, &intent),
            Subject::NoIntent(repo) => self.show_no_intent(&repo),
        }
    }

    fn show_intent(&self, workspace: &Workspace, intent: &Intent) -> Result<()> {
        if self.line {
            out::line(progress::line(intent));
            return Ok(());
        }
        damage::show(workspace, intent);
        if let Some(warning) = damage::unfinished_operation(workspace) {
            out::warn(warning);
        }
        let overview = status::overview(workspace, intent)?;
        if self.json {
            return out::json(&status_json::of(intent, &overview));
        }
        screens::status::show(intent, &overview, &workspace.trunk);
        Ok(())
    }

    fn show_no_intent(&self, repo: &Repo) -> Result<()> {
        if self.line {
            out::line(screens::status::line_without_intent(&status::foreign_stages(repo)?));
            return Ok(());
        }
        let records = status::foreign_records(repo)?;
        if self.json {
            return out::json(&status_json::without_intent(&records));
        }
        screens::status::show_without_intent(&records);
        Ok(())
    }
}
