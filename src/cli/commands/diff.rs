use clap::Args;
use serde_json::json;

use crate::cli::{Which, out, patch};
use crate::engine::{Action, Evidence};
use crate::error::Result;
use crate::intent::{Intent, Workspace};
use crate::record::trailers;
use crate::repo::Commit;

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
        let (repo, (since, what)) = (&workspace.repo, last_decision(&workspace, &intent)?);
        let now = repo.imagine_tree(workspace.head.tree, &repo.snapshot_files(&repo.uncommitted(&[])?)?)?;
        let mut changes = repo.diff(since.tree, now)?;
        changes
            .retain(|change| intent.record.audit_owner(&change.path).is_none() && change.path != intent.record.view());
        if self.json {
            let kind = |change: &crate::repo::Change| {
                if change.old.is_none() {
                    "added"
                } else if change.new.is_none() {
                    "removed"
                } else {
                    "modified"
                }
            };
            let files: Vec<_> =
                changes.iter().map(|change| json!({"path": change.path, "change": kind(change)})).collect();
            return out::json(&json!({"since": what, "commit": since.id.to_string(), "files": files}));
        }
        out::line(format!("{} changed since \"{what}\"", crate::text::counted(changes.len(), "file")));
        changes.iter().try_for_each(|change| patch::show(repo, change))
    }
}

/// For a stale stage, the point before the approval that made it so.
fn last_decision(workspace: &Workspace, intent: &Intent) -> Result<(Commit, String)> {
    let is_stale = matches!(intent.next(), crate::engine::Next::Stale { .. });
    let mut commit = workspace.head.clone();
    loop {
        if let Some(Ok((_, event))) = trailers::event(&commit.message) {
            let is_anchor = match event.action {
                Action::Start { .. } | Action::JumpBack { .. } | Action::Recompose { .. } => true,
                _ => event.evidence.is_some_and(|evidence| evidence != Evidence::Auto) && !is_stale,
            };
            if is_anchor && event.intent == intent.state.route.intent {
                return Ok((commit, event.action.to_string()));
            }
        }
        let parent = commit.parents.first().map(|parent| workspace.repo.commit(*parent)).transpose()?;
        match parent.filter(|parent| {
            workspace.repo.subtree(parent.tree, intent.record.as_str()).is_ok_and(|record| record.is_some())
        }) {
            Some(parent) => commit = parent,
            None => return Ok((commit, "the intent's first commit".into())),
        }
    }
}
