//! Makes an event whole or absent. Moving the branch is the one step that counts; the journal
//! lets the next command do whatever should have followed it.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::inbox::Inbox;
use crate::disk;
use crate::error::{Context, Result};
use crate::repo::{ObjectId, Repo};

const JOURNAL: &str = "journal";

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub commit: String,
    /// To be brought into the index and the working tree.
    pub paths: Vec<String>,
    /// The waiting notes that the commit holds.
    pub notes: Vec<Uuid>,
}

impl Journal {
    /// Runs `publish`, which puts the commit on a branch, and then tidies up after it.
    pub fn run(&self, repo: &Repo, head: ObjectId, publish: impl FnOnce() -> Result<()>) -> Result<()> {
        let file = repo.local_file(JOURNAL);
        disk::replace(&file, &serde_json::to_vec(self).could_not("write the journal")?)?;
        publish().or_else(|error| finish_interrupted(repo).and(Err(error)))?;
        self.finish(repo, head)
            .map_err(|error| error.help("the event is recorded; once that is mended, run `git aidlc repair`"))
    }

    fn finish(&self, repo: &Repo, head: ObjectId) -> Result<()> {
        repo.check_out(head, &self.paths)?;
        Inbox(repo).remove(&self.notes)?;
        disk::remove(&repo.local_file(JOURNAL))
    }
}

pub fn finish_interrupted(repo: &Repo) -> Result<()> {
    let file = repo.local_file(JOURNAL);
    let Ok(content) = std::fs::read(&file) else { return Ok(()) };
    let journal = serde_json::from_slice::<Journal>(&content).ok();
    let commit =
        journal.as_ref().and_then(|journal| journal.commit.parse().ok()).filter(|commit| repo.has_commit(*commit));
    let (Some(journal), Some(commit), Some(head)) = (journal, commit, repo.head()?) else { return disk::remove(&file) };
    if repo.is_ancestor(commit, head)? {
        return journal.finish(repo, head);
    }
    // The person may have switched branches since.
    if !repo.git(["for-each-ref", "--count=1", "--contains", &journal.commit, "refs/heads"]).run()?.is_empty() {
        Inbox(repo).remove(&journal.notes)?;
    }
    disk::remove(&file)
}
