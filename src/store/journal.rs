//! Makes an event whole or absent. Moving the branch is the one step that counts; the journal
//! lets the next command do whatever should have followed it.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use uuid::Uuid;

use super::catch_up;
use super::waiting_prompts::Inbox;
use crate::error::Result;
use crate::git::{Repo, disk};
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

const JOURNAL: &str = "journal";

#[serde_as]
#[derive(Serialize, Deserialize)]
pub struct Journal {
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    /// To be brought into the index and the working tree.
    pub paths: Vec<String>,
    /// The waiting notes that the commit holds.
    pub notes: Vec<Uuid>,
}

impl Journal {
    /// Runs `publish`, which puts the commit on a branch, and then tidies up after it.
    pub fn run(&self, repo: &Repo, publish: impl FnOnce() -> Result<()>) -> Result<()> {
        catch_up::require_no_uncommitted_events(repo, self.commit, &self.paths)?;
        disk::write_json(&repo.local_file(JOURNAL), self)?;
        publish().or_else(|error| finish_interrupted(repo).and(Err(error)))?;
        self.finish(repo, self.commit).map_err(|error| error.help(Help::RepairOnceMended))
    }

    fn finish(&self, repo: &Repo, head: ObjectId) -> Result<()> {
        catch_up::check_out(repo, self.commit, head, &self.paths)?;
        Inbox(repo).remove(&self.notes)?;
        disk::remove(&repo.local_file(JOURNAL))
    }
}

pub fn finish_interrupted(repo: &Repo) -> Result<()> {
    let file = repo.local_file(JOURNAL);
    let journal = disk::read_json::<Journal>(&file)?.filter(|journal| repo.has_commit(journal.commit));
    if let Some(journal) = journal
        && let Some(head) = repo.head()?
    {
        if repo.is_ancestor(journal.commit, head)? {
            return journal.finish(repo, head);
        }
        // The person may have switched branches since.
        if repo.is_on_a_branch(journal.commit)? {
            Inbox(repo).remove(&journal.notes)?;
        }
    }
    disk::remove(&file)
}
