//! Puts back what history says that the audit files, routes and views must hold.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome;
use super::trail::Trail;
use crate::documents::foreign_audit;
use crate::engine::fold;
use crate::error::Result;
use crate::import::logs;
use crate::intent::{Intent, Workspace, load, prepared};
use crate::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::record::audit::AuditFile;
use crate::record::ledger::Ledger;
use crate::record::{Entry, RecordPath, view};
use crate::repo::{File, ObjectId};
use crate::text;

/// What each path should hold.
type Wanted = BTreeMap<String, Option<File>>;

/// The paths that were put right in a commit, and those that only were in the index or working tree.
#[derive(Default)]
pub struct Repaired {
    pub committed: Vec<String>,
    pub restored: Vec<String>,
}

pub fn repair(workspace: &Workspace) -> Result<Repaired> {
    let (repo, head) = (&workspace.repo, &workspace.head);
    let parents = [vec![head.id], repo.merge_heads()].concat();
    let trees = parents.iter().map(|parent| repo.tree_of(*parent)).collect::<Result<Vec<_>>>()?;
    let trail = workspace.trail(&parents)?;
    let dirty: BTreeSet<_> = repo.uncommitted(&[])?.into_iter().collect();
    let mut records: BTreeSet<_> = trail.records().cloned().chain(workspace.current_record()?).collect();
    for record in dirty.iter().filter_map(|path| Some(RecordPath::containing(path)?.0)) {
        records
            .extend((record.is_waiver() || workspace.committed().file(&record.route())?.is_some()).then_some(record));
    }
    let mut wanted = Wanted::new();
    for record in &records {
        let waivers =
            trail.steps.iter().flat_map(|step| step.additions.values()).flat_map(|additions| &additions.entries);
        if !outcome::is_removal_waived(record, waivers.filter_map(|(_, filed)| Some(filed.event()?.1))) {
            restore_record(workspace, &trail, record, &trees, &mut wanted)?;
            let strays: Vec<_> =
                dirty.iter().filter(|path| record.audit_owner(path).is_some() && !wanted.contains_key(*path)).collect();
            wanted.extend(strays.into_iter().map(|path| (path.clone(), None)));
        }
    }
    restore_foreign_audits(workspace, &trail, &dirty, &records, &mut wanted)?;
    publish(workspace, wanted, &dirty)
}

fn restore_record(
    workspace: &Workspace,
    trail: &Trail<'_>,
    record: &RecordPath,
    trees: &[ObjectId],
    wanted: &mut Wanted,
) -> Result<()> {
    let (repo, committed) = (&workspace.repo, workspace.committed());
    let present = committed.files_under(record.as_str())?;
    let owed = trail.owed(record, trees)?;
    if present.is_empty() {
        let removal = trail.steps.iter().rfind(|step| step.additions.contains_key(record));
        let was_its = |path: &str| {
            text::is_under(path, record.as_str()) || owed.route.as_ref().is_some_and(|(route, _)| route.holds(path))
        };
        let removed = removal
            .into_iter()
            .flat_map(|step| &step.candidate.changes)
            .filter(|change| change.new.is_none() && was_its(&change.path));
        wanted.extend(removed.map(|change| (change.path.clone(), change.old)));
    }
    wanted.extend(present.into_keys().filter(|path| record.audit_owner(path).is_some()).map(|path| (path, None)));
    let mut files = audit_files(&owed.ledger);
    if owed.route.is_some() && committed.file(&record.route())?.is_some() {
        // Events that only trailers still hold.
        let filed: BTreeSet<_> =
            owed.ledger.events().chain(load::ledger(committed, record)?.events()).map(|(id, _)| id).collect();
        for (_, event) in
            workspace.load_history(&workspace.head, record)?.1.iter().filter(|(id, _)| !filed.contains(id))
        {
            let last = files
                .keys()
                .rfind(|path| record.audit_owner(path).is_some_and(|(owner, _)| owner == event.writer))
                .cloned();
            files
                .entry(last.unwrap_or_else(|| record.audit_file(&event.writer, 1)))
                .or_default()
                .push(&Entry::from(event.clone()).render());
        }
    }
    for (path, file) in &files {
        let kept = committed.file(path)?.filter(|kept| {
            *kept == File::plain(kept.id) && repo.blob(kept.id).is_ok_and(|bytes| AuditFile::new(&bytes) == *file)
        });
        wanted.insert(
            path.clone(),
            Some(kept.map_or_else(|| repo.write_blob(file.as_str().as_bytes()).map(File::plain), Ok)?),
        );
    }
    let Some((route, tree)) = owed.route else { return Ok(()) };
    wanted.insert(record.route(), repo.snapshot(tree).file(&record.route())?);
    let state = fold(route, &Ledger::read(&files)?.history()).state;
    let shown = committed.read(&record.view(), TEXT_ARTIFACT)?;
    // On a unit's branch, a sound view stays as it is, however far it lags.
    if state.unit_of_branch(workspace.branch_name()).is_some()
        && shown.is_some_and(|shown| view::first_flaw(&state, &text::decode(&shown)).is_none())
    {
        wanted.insert(record.view(), committed.file(&record.view())?);
        return Ok(());
    }
    for (path, content) in prepared::views(&Intent::new(record.clone(), state, workspace.head.id)) {
        wanted.insert(path, Some(File::plain(repo.write_blob(content.as_bytes())?)));
    }
    Ok(())
}

/// What a decision has redacted stays redacted.
fn audit_files(ledger: &Ledger) -> BTreeMap<String, AuditFile> {
    let redacted = ledger.redacted();
    let mut files = BTreeMap::<_, AuditFile>::new();
    for (path, filed) in ledger.iter() {
        let entry = filed
            .entry
            .as_ref()
            .ok()
            .filter(|entry| entry.prose().is_some_and(|prose| redacted.contains(&prose.digest)));
        files
            .entry(path.to_owned())
            .or_default()
            .push(&entry.map_or_else(|| filed.text.clone(), |entry| entry.clone().redacted().render()));
    }
    files
}

/// Other tools' audit files get their lost entries back, and keep whatever the working tree adds.
/// On an intent's branch, only its own damage is mended: more would change the work to be signed.
fn restore_foreign_audits(
    workspace: &Workspace,
    trail: &Trail<'_>,
    dirty: &BTreeSet<String>,
    ours: &BTreeSet<RecordPath>,
    wanted: &mut Wanted,
) -> Result<()> {
    let repo = &workspace.repo;
    let changes: Vec<_> = trail.steps.iter().flat_map(|step| &step.candidate.changes).collect();
    let is_foreign = |path: &&String| {
        foreign_audit::is_audit_path(path)
            && !RecordPath::containing(path).is_some_and(|(record, _)| ours.contains(&record))
    };
    let damaged = if ours.is_empty() { logs::ever_damaged(repo, workspace.head.id)? } else { BTreeSet::new() };
    let paths = changes.iter().map(|change| &change.path).chain(dirty).chain(&damaged);
    for path in paths.filter(is_foreign).collect::<BTreeSet<_>>() {
        let own = changes.iter().filter(|change| change.path == *path).flat_map(|change| [change.old, change.new]);
        let past = if damaged.contains(path) { repo.versions_of(workspace.head.id, path)? } else { own.collect() };
        let merged = repo.merge_heads().into_iter().map(|head| repo.snapshot(repo.tree_of(head)?).file(path));
        let present = merged.chain([workspace.committed().file(path)]).collect::<Result<Vec<_>>>()?;
        let mut versions = logs::versions(repo, path, past.into_iter().chain(present))?;
        versions.push(text::decode(&repo.read_file(path, AUDIT_FILE)?.unwrap_or_default()).replace("\r\n", "\n"));
        let elsewhere = logs::written_beside(repo, path, &repo.diff(repo.empty_tree(), workspace.head.tree)?)?;
        let restored = foreign_audit::restored(&versions, &elsewhere);
        if versions.last() != Some(&restored) {
            wanted.insert(path.clone(), Some(File::plain(repo.write_blob(restored.as_bytes())?)));
        }
    }
    Ok(())
}

/// Commits what differs from HEAD. In the middle of a merge or rebase it is only staged.
fn publish(workspace: &Workspace, wanted: Wanted, dirty: &BTreeSet<String>) -> Result<Repaired> {
    let (repo, head) = (&workspace.repo, &workspace.head);
    let (mut repaired, mut edits) = (Repaired::default(), Vec::new());
    for (path, file) in wanted {
        if workspace.committed().file(&path)? != file {
            repaired.committed.push(path.clone());
            edits.push((path, file));
        } else if dirty.contains(&path) {
            repaired.restored.push(path);
        }
    }
    let mut commit = head.id;
    repo.require_free_index()?;
    if !edits.is_empty() {
        commit =
            repo.write_commit(repo.write_tree(head.tree, &edits)?, head.id, "chore(aidlc): repair the record\n")?;
    }
    // The files come first: if this is cut short, they are only uncommitted, and the next run goes on.
    repo.check_out(commit, &[repaired.committed.clone(), repaired.restored.clone()].concat())?;
    match repo.operation_in_progress() {
        Some(_) => repaired.restored.append(&mut repaired.committed),
        None if commit != head.id => repo.advance_head(head.id, commit, "repair")?,
        None => {}
    }
    Ok(repaired)
}
