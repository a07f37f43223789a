//! What git is in the middle of: a commit, a merge, a rebase.

use super::{Repo, disk, process};
use crate::error::{Error, Result};
use crate::model::names::GitOperation;
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

impl GitOperation {
    /// For a command that can't run until the operation is over.
    pub fn refusal(self) -> Error {
        Error::refused(format!("a {} is in progress", self.noun())).help(Help::FinishOperation(self))
    }
}

impl Repo {
    /// The parents of the commit that is being made: `head`, then what a merge in progress brings in.
    pub fn next_parents(&self, head: ObjectId) -> Result<Vec<ObjectId>> {
        let listed = disk::read_text(&self.git_dir().join("MERGE_HEAD"))?;
        // git runs pre-merge-commit before it writes that file, with a variable named after each commit.
        let named = std::env::vars_os().filter_map(|(name, _)| name.to_str()?.strip_prefix("GITHEAD_")?.parse().ok());
        let merged = if listed.is_empty() { named.collect() } else { process::ids(&listed)? };
        Ok([vec![head], merged].concat())
    }

    /// The git command, such as `merge`, that has stopped halfway. A revert doesn't count: the waiver
    /// that it needs is made in its midst.
    pub fn operation_in_progress(&self) -> Option<GitOperation> {
        let marks = [
            ("MERGE_HEAD", GitOperation::Merge),
            ("rebase-merge", GitOperation::Rebase),
            // `git am` shares its folder with one kind of rebase.
            ("rebase-apply/applying", GitOperation::Am),
            ("rebase-apply", GitOperation::Rebase),
            ("CHERRY_PICK_HEAD", GitOperation::CherryPick),
        ];
        marks.into_iter().find(|(mark, _)| self.git_dir().join(mark).exists()).map(|(_, command)| command)
    }

    /// In a hook: whether git opens an editor for this commit.
    pub fn commit_uses_editor(&self) -> bool {
        std::env::var_os("GIT_EDITOR").is_none_or(|editor| editor != ":")
    }

    /// What starts the comment lines that git will drop from the message it handed to a hook.
    pub fn comment_marker(&self, message: &str) -> Option<String> {
        // By default git keeps every line of a message that no editor saw.
        let was_edited = self.commit_uses_editor();
        let strips =
            self.config("commit.cleanup").filter(|mode| mode != "default").map_or(was_edited, |mode| mode == "strip");
        let marker =
            self.config("core.commentString").or_else(|| self.config("core.commentChar")).unwrap_or_else(|| "#".into());
        let last_marked = || {
            message
                .lines()
                .rev()
                .filter_map(|line| line.get(..1))
                .find(|first| "#;@!$%^&|:".contains(first))
                .map(String::from)
        };
        if marker == "auto" { last_marked() } else { Some(marker) }.filter(|_| strips)
    }
}
