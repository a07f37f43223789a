use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::foreign::Survey;
use git_aidlc::git::Repo;
use git_aidlc::model::names::layout::SETTINGS;
use git_aidlc::model::text;
use git_aidlc::store::Workspace;

use crate::cli::Which;
use crate::screens::{damage, foreign, out, progress, status, status_json};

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
        let workspace = match Workspace::open() {
            Ok(workspace) => workspace,
            Err(error) => return self.before_init(error),
        };
        let Some(intent) = workspace.find_intent(self.which.intent.as_deref())? else {
            return self.without_intent(&workspace.repo);
        };
        if self.line {
            out::line(progress::line(&intent));
            return Ok(());
        }
        damage::show(&workspace, &intent);
        damage::unfinished_operation(&workspace).into_iter().for_each(out::warn);
        if self.json { out::json(&status_json::of(&workspace, &intent)?) } else { status::show(&workspace, &intent) }
    }

    /// Another tool's record needs no set-up to be shown.
    fn before_init(&self, error: Error) -> Result<()> {
        let repo = Repo::discover()?;
        let is_foreign = !repo.exists(SETTINGS)
            && self.which.intent.is_none()
            && !foreign::waiting(&repo, |_, _, _| Ok(()))?.is_empty();
        if is_foreign { self.without_intent(&repo) } else { Err(error) }
    }

    fn without_intent(&self, repo: &Repo) -> Result<()> {
        if self.line {
            out::line(match &foreign::waiting(repo, Survey::stage)?[..] {
                [] => "[AIDLC] no intent".into(),
                [stage] => text::printable(&format!("[AIDLC] {stage} (read from files, unproven)")),
                stages => format!("[AIDLC] {} records (read from files, unproven)", stages.len()),
            });
            return Ok(());
        }
        let records = foreign::waiting(repo, Survey::summary)?;
        if self.json {
            return out::json(&status_json::without_intent(&records));
        }
        out::line("This branch has no intent. `git aidlc intents` lists those on other branches.");
        for record in &records {
            out::line("");
            foreign::heading(record);
        }
        out::next_command(if records.is_empty() { "git aidlc start \"TEXT\"" } else { "git aidlc inspect" });
        Ok(())
    }
}
