use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Change;
use git_aidlc::model::text;
use git_aidlc::ops::diff::{self, Changes};
use serde_json::json;

use crate::cli::{Which, terminal};
use crate::screens::out::{self, Page};
use crate::screens::pager::Pager;
use crate::screens::patch;

/// Show what has changed since a person last decided, uncommitted work too
#[derive(Args)]
pub struct Diff {
    /// Print the paths as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let Changes { since, decision, files } = diff::since_last_decision(&workspace, &intent)?;
        if self.json {
            let files: Vec<_> =
                files.iter().map(|change| json!({"path": change.path, "change": kind(change)})).collect();
            return out::json(&json!({"since": decision, "commit": since.to_string(), "files": files}));
        }
        let mut page = Page::default();
        page.line(format!("{} changed since \"{decision}\"", text::counted(files.len(), "file")));
        for change in &files {
            patch::add_change(&mut page, &workspace.repo, change)?;
        }
        let pager = if terminal::is_an_agents_shell() { Pager::Off } else { Pager::for_reading(&workspace.repo) };
        pager.show(&page);
        Ok(())
    }
}

fn kind(change: &Change) -> &'static str {
    match (change.old, change.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "modified",
    }
}
