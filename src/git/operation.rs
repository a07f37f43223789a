//! What git is in the middle of: a commit, a merge, a rebase.

use super::{Repo, disk, process};
use crate::error::{Error, Result};
use crate::model::names::GitOperation;
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

impl GitOperation {
    /// Makes the refusal of a command that can't run until the operation is over.
    pub fn refusal(self) -> Error {
        Error::refused(format!("a {} is in progress", self.noun())).help(Help::FinishOperation(self))
    }
}

impl Repo {
    /// The parents of the commit that is being made: `head`, then what a merge in progress brings in.
    pub(crate) fn next_parents(&self, head: ObjectId) -> Result<Vec<ObjectId>> {
        let mut parents = vec![head];
        let listed = disk::read_text(&self.git_dir().join("MERGE_HEAD"))?;
        if listed.is_empty() {
            // git runs pre-merge-commit before it writes that file, with a variable named after each commit.
            parents.extend(std::env::vars_os().filter_map(|(name, _)| commit_named_by(name.to_str()?)));
        } else {
            parents.extend(process::parse_ids(&listed)?);
        }
        Ok(parents)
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

    /// Tells a hook whether git opens an editor for this commit.
    pub(crate) fn commit_uses_editor(&self) -> bool {
        std::env::var_os("GIT_EDITOR").is_none_or(|editor| editor != ":")
    }

    /// What starts the comment lines that git will drop from the message it handed to a hook.
    pub fn comment_marker(&self, message: &str) -> Option<String> {
        let strips_comments = match self.config("commit.cleanup").as_deref() {
            // By default git keeps every line of a message that no editor saw.
            None | Some("default") => self.commit_uses_editor(),
            Some(mode) => mode == "strip",
        };
        if !strips_comments {
            return None;
        }
        match self.config("core.commentString").or_else(|| self.config("core.commentChar")) {
            None => Some("#".into()),
            Some(marker) if marker == "auto" => marker_chosen_by_git(message),
            Some(marker) => Some(marker),
        }
    }
}

fn commit_named_by(variable: &str) -> Option<ObjectId> {
    variable.strip_prefix("GITHEAD_")?.parse().ok()
}

/// git picks one of a few characters, and writes its own comments last.
fn marker_chosen_by_git(message: &str) -> Option<String> {
    const CANDIDATES: &str = "#;@!$%^&|:";
    let mut first_characters = message.lines().rev().filter_map(|line| line.chars().next());
    first_characters.find(|first| CANDIDATES.contains(*first)).map(String::from)
}
