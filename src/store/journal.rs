//! Makes an event whole or absent. Moving the branch is the one step that counts; the journal
//! lets the next command do whatever should have followed it, which is to bring the event's files into
//! the index and the working tree without losing what was edited there.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use uuid::Uuid;

use super::local_edits::{self, LocalEdit};
use super::waiting_prompts::Inbox;
use crate::error::{Error, Result};
use crate::format::audit::AuditFile;
use crate::format::ledger::Ledger;
use crate::format::trailers;
use crate::git::{File, Repo, disk};
use crate::model::engine::{Action, Event, EventId};
use crate::model::limits::AUDIT_FILE;
use crate::model::names::layout::{self, SPACES};
use crate::model::names::{ObjectId, RecordPath, paths};
use crate::model::remedy::Help;
use crate::model::text;

const JOURNAL: &str = "journal";

/// What is left to do once an event's commit is on a branch.
#[serde_as]
#[derive(Serialize, Deserialize)]
pub struct Journal {
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    /// These are to be brought into the index and the working tree.
    pub paths: Vec<String>,
    /// The commit holds these waiting notes.
    pub notes: Vec<Uuid>,
}

impl Journal {
    /// Runs `publish`, which puts the commit on a branch, and then tidies up after it.
    pub fn run(&self, repo: &Repo, publish: impl FnOnce() -> Result<()>) -> Result<()> {
        require_no_uncommitted_events(repo, self.commit, &self.paths)?;
        disk::write_json(&repo.local_file(JOURNAL), self)?;
        if let Err(error) = publish() {
            // The branch may have moved all the same.
            finish_interrupted(repo)?;
            return Err(error);
        }
        self.finish(repo, self.commit).map_err(|error| error.help(Help::RepairOnceMended))
    }

    fn finish(&self, repo: &Repo, head: ObjectId) -> Result<()> {
        check_out(repo, self.commit, head, &self.paths)?;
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

/// Makes `paths` hold what `head` has, where `event` is the commit that changed them. A person's
/// file that has been edited stays as it is. A generated one gives way, and a copy of it is kept.
fn check_out(repo: &Repo, event: ObjectId, head: ObjectId, paths: &[String]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let tree = repo.tree_of(head)?;
    let known = [vec![tree], trees_around(repo, event)?].concat();
    // Left in place, an edited file would keep the very text that is being removed.
    let recorded = trailers::event(&repo.commit(event)?.message);
    let is_redaction = matches!(recorded, Some(Ok((_, Event { action: Action::Redact { .. }, .. }))));
    let mut left_on_disk = HashSet::new();
    let mut index_only = Vec::new();
    for LocalEdit { path, staged, on_disk } in local_edits::find(repo, &known, paths)? {
        let is_all_staged = staged.map(|file| file.id) == on_disk.map(|file| file.id);
        if let Some(staged) = staged
            && !is_all_staged
            && !is_taken_in(repo, tree, &path, staged)?
        {
            local_edits::keep_copy(repo, &path, staged)?;
        }
        let Some(on_disk) = on_disk else { continue };
        if is_taken_in(repo, tree, &path, on_disk)? {
            continue;
        }
        if is_redaction || is_generated(&path) {
            local_edits::keep_copy(repo, &path, on_disk)?;
            continue;
        }
        if !is_all_staged {
            index_only.push(path.clone());
        }
        left_on_disk.insert(path);
    }
    repo.reset_index(head, &index_only)?;
    let others: Vec<_> = paths.iter().filter(|path| !left_on_disk.contains(*path)).cloned().collect();
    repo.check_out(tree, &others)
}

/// Refuses an event whose audit file would take the place of one with events that aren't committed,
/// as after `git reset --soft`.
fn require_no_uncommitted_events(repo: &Repo, event: ObjectId, paths: &[String]) -> Result<()> {
    let known = trees_around(repo, event)?;
    let audit_files: Vec<_> = paths.iter().filter(|path| audit_record(path).is_some()).cloned().collect();
    for edit in local_edits::find(repo, &known, &audit_files)? {
        let Some(record) = audit_record(&edit.path) else { continue };
        let committed = events_in(repo, &edit.path, repo.snapshot_at(event)?.file(&edit.path)?)?;
        for version in edit.versions() {
            if !events_in(repo, &edit.path, Some(version))?.is_subset(&committed) {
                let error = Error::refused(format!("{} holds events that aren't committed", edit.path));
                return Err(error.help(Help::CommitOrDropEvents(record)));
            }
        }
    }
    Ok(())
}

/// The event's own tree, then the two before it, since its artifacts may have a commit of their own.
fn trees_around(repo: &Repo, event: ObjectId) -> Result<Vec<ObjectId>> {
    let mut commit = repo.commit(event)?;
    let mut trees = vec![commit.tree];
    while trees.len() < 3
        && let Some(parent) = repo.first_parent(&commit)?
    {
        trees.push(parent.tree);
        commit = parent;
    }
    Ok(trees)
}

/// The record whose audit file `path` is.
fn audit_record(path: &str) -> Option<RecordPath> {
    let (record, _) = RecordPath::containing(path)?;
    if record.audit_owner(path).is_some() { Some(record) } else { None }
}

fn events_in(repo: &Repo, path: &str, version: Option<File>) -> Result<HashSet<EventId>> {
    let bytes = repo.read_regular(path, version, AUDIT_FILE)?.unwrap_or_default();
    let ledger = Ledger::read(&BTreeMap::from([(path.to_owned(), AuditFile::new(&bytes))]))?;
    Ok(ledger.events().map(|(id, _)| id).collect())
}

fn is_generated(path: &str) -> bool {
    audit_record(path).is_some() || [layout::VIEW, layout::ROUTE, "spec.json"].contains(&paths::name(path))
}

/// `learn` adds a line to the file as the working tree has it, so the commit holds that version whole.
fn is_taken_in(repo: &Repo, tree: ObjectId, path: &str, version: File) -> Result<bool> {
    let is_memory = paths::is_under(path, SPACES) && path.split('/').nth(3) == Some("memory");
    if !is_memory {
        return Ok(false);
    }
    let Some(committed) = repo.snapshot(tree).file(path)? else { return Ok(false) };
    let committed = text::decode(&repo.blob(committed.id)?).into_owned();
    let edited = text::decode(&repo.blob(version.id)?).into_owned();
    Ok(committed.lines().take(edited.lines().count()).eq(edited.lines()))
}
