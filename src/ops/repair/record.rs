//! This tool's own audit files, routes and views.

use std::collections::{BTreeMap, HashSet};

use super::Wanted;
use crate::enforce::branch_commits::{BranchCommits, RequiredRecord};
use crate::error::Result;
use crate::format::audit::AuditFile;
use crate::format::ledger::{self, Ledger};
use crate::format::{Entry, view};
use crate::git::{Edit, File};
use crate::model::engine::fold;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{ObjectId, RecordPath, paths};
use crate::store::{Intent, Workspace, event_commit, record_files};

pub fn restore(
    workspace: &Workspace,
    branch_commits: &BranchCommits<'_>,
    record: &RecordPath,
    trees: &[ObjectId],
    wanted: &mut Wanted,
) -> Result<()> {
    let (repo, committed) = (&workspace.repo, workspace.committed());
    let present = committed.files_under(record.as_str())?;
    let owed = branch_commits.required_record(record, trees)?;
    if present.is_empty() {
        wanted.extend(removed_with(record, branch_commits, &owed));
    }
    wanted.extend(present.into_keys().filter(|path| record.audit_owner(path).is_some()).map(|path| (path, None)));
    let mut files = audit_files(&owed.ledger);
    if owed.route.is_some() && committed.has(&record.route())? {
        add_unfiled_events(workspace, record, &owed.ledger, &mut files)?;
    }
    for (path, file) in &files {
        // One that differs only in its line ends stays as it is.
        let is_sound = |kept: &File| {
            *kept == File::plain(kept.id) && repo.blob(kept.id).is_ok_and(|bytes| AuditFile::new(&bytes) == *file)
        };
        let kept = committed.file(path)?.filter(is_sound);
        wanted.insert(path.clone(), Some(kept.map_or_else(|| repo.store(file.as_str()), Ok)?));
    }
    let Some((route, tree)) = owed.route else { return Ok(()) };
    wanted.insert(record.route(), repo.snapshot(tree).file(&record.route())?);
    let state = fold(route, &Ledger::read(&files)?.history()).state;
    restore_views(workspace, Intent::new(record.clone(), state, workspace.head.id), wanted)
}

/// The files that went in the commit that removed the whole record.
fn removed_with(record: &RecordPath, branch_commits: &BranchCommits<'_>, owed: &RequiredRecord) -> Vec<Edit> {
    let removal = branch_commits.iter().rfind(|step| step.additions.contains_key(record));
    let was_its = |path: &str| {
        paths::is_under(path, record.as_str()) || owed.route.as_ref().is_some_and(|(route, _)| route.holds(path))
    };
    let changes = removal.into_iter().flat_map(|step| &step.diff.changes);
    let removed = changes.filter(|change| change.new.is_none() && was_its(&change.path));
    removed.map(|change| (change.path.clone(), change.old)).collect()
}

/// What a decision has redacted stays redacted.
fn audit_files(ledger: &Ledger) -> BTreeMap<String, AuditFile> {
    let redacted = ledger.redacted();
    let files = ledger.0.iter().filter(|(_, entries)| !entries.is_empty());
    files.map(|(path, entries)| (path.clone(), ledger::file_without(entries, &redacted))).collect()
}

/// The events that only trailers still hold, each at the end of its writer's last file.
fn add_unfiled_events(
    workspace: &Workspace,
    record: &RecordPath,
    owed: &Ledger,
    files: &mut BTreeMap<String, AuditFile>,
) -> Result<()> {
    let present = record_files::ledger(workspace.committed(), record)?;
    let filed: HashSet<_> = owed.events().chain(present.events()).map(|(id, _)| id).collect();
    let (_, history) = workspace.load_history(&workspace.head, record)?;
    for (_, event) in history.iter().filter(|(id, _)| !filed.contains(id)) {
        let is_writers = |path: &&String| record.audit_owner(path).is_some_and(|(owner, _)| owner == event.writer);
        let path = files.keys().rfind(is_writers).cloned().unwrap_or_else(|| record.audit_file(&event.writer, 1));
        files.entry(path).or_default().push(&Entry::from(event.clone()).render());
    }
    Ok(())
}

/// On a unit's branch, a sound view stays as it is, however far it lags.
fn restore_views(workspace: &Workspace, intent: Intent, wanted: &mut Wanted) -> Result<()> {
    let (committed, path) = (workspace.committed(), intent.record.view());
    let is_units = workspace.branch.as_ref().is_some_and(|branch| workspace.unit_on(branch, &intent.state).is_some());
    let is_sound = |shown: String| view::first_flaw(&intent.state, &shown).is_none();
    if is_units && committed.read_text(&path, TEXT_ARTIFACT)?.is_some_and(is_sound) {
        wanted.insert(path.clone(), committed.file(&path)?);
        return Ok(());
    }
    for (path, content) in event_commit::views(&intent) {
        wanted.insert(path, Some(workspace.repo.store(content)?));
    }
    Ok(())
}
