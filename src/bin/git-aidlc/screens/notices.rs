//! Tells a person what happens while a command goes on.

use git_aidlc::notice::Notice;

use super::out;

pub fn show(notice: &Notice) {
    match notice {
        Notice::PromptRecorded(prompt) => out::field("Recorded", format!("the prompt \"{prompt}\"")),
        Notice::WordsRecorded(words) => out::field("Recorded", format!("\"{words}\"")),
        Notice::WaitingForLock(lock) => {
            out::warn(format!("waiting for another git-aidlc command to end; it holds the lock {}", lock.display()));
        }
        Notice::Replaced { path, copy } => {
            out::warn(format!(
                "{path} had uncommitted changes that couldn't stay; they are kept in {}",
                copy.display()
            ));
        }
        Notice::FailedAfterCheckout(failure) => out::warn(format!("the branch is checked out, but {failure}")),
        Notice::ChangesStashed => out::warn(
            "your uncommitted changes conflict with the new branch; resolve the files that `git status` lists, \
             and `git stash show --patch` still has them as they were",
        ),
    }
}
