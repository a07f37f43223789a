//! Restores this tool's own audit files, routes and views.

use std::collections::{BTreeMap, HashSet};

use super::{Survey, Wanted};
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

/// Adds to `wanted` what the record must hold, given the branch's history and the entries in `trees`.
pub(super) fn restore(survey: &Survey<'_>, record: &RecordPath, trees: &[ObjectId], wanted: &mut Wanted) -> Result<()> {
    let workspace = survey.workspace;
    let committed = workspace.committed();
    let present = committed.files_under(record.as_str())?;
    let required = survey.commits.required_record(record, trees)?;
    if present.is_empty() {
        wanted.extend(removed_with(record, &survey.commits, &required));
    }
    // A record that was removed here, and not yet in a commit, gets its marks back along with its route.
    let marks = event_commit::generated::file_in(record);
    if survey.dirty.contains(&record.route())
        && let Some(file) = committed.file(&marks)?
    {
        wanted.insert(marks, Some(file));
    }
    // Every audit file goes, unless it is put back below.
    for path in present.into_keys().filter(|path| record.audit_owner(path).is_some()) {
        wanted.insert(path, None);
    }
    let mut files = audit_files(&required.ledger);
    if required.route.is_some() && committed.has(&record.route())? {
        add_unfiled_events(workspace, record, &required.ledger, &mut files)?;
    }
    for (path, content) in &files {
        wanted.insert(path.clone(), Some(keep_or_store(workspace, path, content)?));
    }
    let Some((route, tree)) = required.route else { return Ok(()) };
    wanted.insert(record.route(), workspace.repo.snapshot(tree).file(&record.route())?);
    let state = fold(route, &Ledger::read(&files)?.history()).state;
    restore_views(workspace, Intent::new(record.clone(), state, workspace.head.id), wanted)
}

/// A committed file that differs only in its line ends stays as it is.
fn keep_or_store(workspace: &Workspace, path: &str, content: &AuditFile) -> Result<File> {
    if let Some(committed) = workspace.committed().file(path)?
        && committed == File::plain(committed.id)
        && AuditFile::new(&workspace.repo.blob(committed.id)?) == *content
    {
        return Ok(committed);
    }
    workspace.repo.store(content.as_str())
}

/// The files that went in the commit that removed the whole record.
fn removed_with(record: &RecordPath, commits: &BranchCommits<'_>, required: &RequiredRecord) -> Vec<Edit> {
    let Some(removal) = commits.iter().rfind(|made| made.additions.contains_key(record)) else { return Vec::new() };
    let was_its = |path: &str| {
        paths::is_under(path, record.as_str()) || required.route.as_ref().is_some_and(|(route, _)| route.holds(path))
    };
    let removed = removal.diff.changes.iter().filter(|change| change.new.is_none() && was_its(&change.path));
    removed.map(|change| (change.path.clone(), change.old)).collect()
}

/// What a decision has redacted stays redacted.
fn audit_files(ledger: &Ledger) -> BTreeMap<String, AuditFile> {
    let redacted = ledger.redacted();
    let files = ledger.0.iter().filter(|(_, entries)| !entries.is_empty());
    files.map(|(path, entries)| (path.clone(), ledger::file_without(entries, &redacted))).collect()
}

/// Adds the events that only trailers still hold, each at the end of its writer's last file.
fn add_unfiled_events(
    workspace: &Workspace,
    record: &RecordPath,
    required: &Ledger,
    files: &mut BTreeMap<String, AuditFile>,
) -> Result<()> {
    let present = record_files::ledger(workspace.committed(), record)?;
    let filed: HashSet<_> = required.events().chain(present.events()).map(|(id, _)| id).collect();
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
    let committed = workspace.committed();
    let path = intent.record.view();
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
