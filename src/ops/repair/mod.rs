//! Puts back what history says that the audit files, routes and views must hold.

mod foreign;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use crate::enforce::branch_commits::BranchCommits;
use crate::enforce::per_tree;
use crate::error::Result;
use crate::git::File;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, RecordPath};
use crate::store::local_edits::{self, LocalEdit};
use crate::store::{Workspace, record_files};

/// What each path should hold.
type Wanted = BTreeMap<String, Option<File>>;

#[derive(Default)]
pub struct Repaired {
    /// The paths that were put right in a commit.
    pub committed: Vec<String>,
    /// Those that were put right only in the index and the working tree.
    pub restored: Vec<String>,
    /// The audit files with sound events that aren't committed yet, which they still hold.
    pub uncommitted: Vec<String>,
}

pub fn repair(workspace: &Workspace) -> Result<Repaired> {
    let repo = &workspace.repo;
    let parents = repo.next_parents(workspace.head.id)?;
    let trees = parents.iter().map(|parent| repo.tree_of(*parent)).collect::<Result<Vec<_>>>()?;
    let branch_commits = BranchCommits::since_trunk(workspace, &parents)?;
    let dirty: BTreeSet<_> = repo.uncommitted(&[])?.into_iter().collect();
    let in_records: Vec<_> = dirty.iter().filter(|path| is_written_by_the_tool(path)).cloned().collect();
    let edits = local_edits::find(repo, &trees, &in_records)?;
    let records = records_to_look_at(workspace, &branch_commits, &trees, &dirty, &edits)?;
    let mut wanted = Wanted::new();
    let mut with_uncommitted = Wanted::new();
    for record in &records {
        let waivers =
            branch_commits.iter().flat_map(|step| step.additions.values()).flat_map(|additions| &additions.entries);
        if per_tree::is_removal_waived(record, waivers.filter_map(|(_, filed)| Some(filed.event()?.1))) {
            continue;
        }
        record::restore(workspace, &branch_commits, record, &trees, &mut wanted)?;
        let strays: Vec<_> =
            dirty.iter().filter(|path| record.audit_owner(path).is_some() && !wanted.contains_key(*path)).collect();
        wanted.extend(strays.into_iter().map(|path| (path.clone(), None)));
        let uncommitted = uncommitted_audits(workspace, record, &edits)?;
        if !uncommitted.is_empty() {
            record::restore(
                workspace,
                &branch_commits,
                record,
                &[trees.clone(), uncommitted].concat(),
                &mut with_uncommitted,
            )?;
        }
    }
    foreign::restore(workspace, &branch_commits, &dirty, &records, &trees, &mut wanted)?;
    with_uncommitted.retain(|path, file| wanted.get(path) != Some(file));
    publish(workspace, wanted, with_uncommitted, &dirty, &trees)
}

fn is_written_by_the_tool(path: &str) -> bool {
    RecordPath::containing(path).is_some_and(|(record, _)| record.is_bookkeeping(path) || path == record.route())
}

/// Those that the branch has changed, and those of this tool's that are changed here.
fn records_to_look_at(
    workspace: &Workspace,
    branch_commits: &BranchCommits<'_>,
    trees: &[ObjectId],
    dirty: &BTreeSet<String>,
    edits: &[LocalEdit],
) -> Result<BTreeSet<RecordPath>> {
    let mut records: BTreeSet<_> = branch_commits.records().cloned().chain(workspace.current_record()?).collect();
    for (record, _) in dirty.iter().filter_map(|path| RecordPath::containing(path)) {
        if record_files::is_ours(workspace.committed(), &record)? {
            records.insert(record);
        }
    }
    // A record that a merge is bringing in may be damaged before it is ever committed here.
    for (record, _) in edits.iter().filter_map(|edit| RecordPath::containing(&edit.path)) {
        for tree in &trees[1..] {
            if record_files::is_ours(workspace.repo.snapshot(*tree), &record)? {
                records.insert(record.clone());
            }
        }
    }
    Ok(records)
}

/// Trees with the record's audit files as they are staged, and as they are on disk, where no commit
/// has those. A reset or a stopped rebase leaves events there.
fn uncommitted_audits(workspace: &Workspace, record: &RecordPath, edits: &[LocalEdit]) -> Result<Vec<ObjectId>> {
    let repo = &workspace.repo;
    let mut trees = Vec::new();
    for edit in edits.iter().filter(|edit| record.audit_owner(&edit.path).is_some()) {
        for version in edit.versions().filter(File::is_regular) {
            if AUDIT_FILE.allows(repo.size(version.id)?) {
                trees.push(repo.imagine_tree(repo.empty_tree(), &[(edit.path.clone(), Some(version))])?);
            }
        }
    }
    Ok(trees)
}

/// Commits what is `wanted` and differs from HEAD; in the middle of a merge or rebase it is only
/// staged. The files in `with_uncommitted` hold more than that, and stay uncommitted.
fn publish(
    workspace: &Workspace,
    wanted: Wanted,
    with_uncommitted: Wanted,
    dirty: &BTreeSet<String>,
    parents: &[ObjectId],
) -> Result<Repaired> {
    let (repo, head) = (&workspace.repo, &workspace.head);
    let mut repaired = Repaired::default();
    let mut to_commit = Vec::new();
    for (path, file) in wanted {
        if workspace.committed().file(&path)? != file {
            repaired.committed.push(path.clone());
            to_commit.push((path, file));
        } else if dirty.contains(&path) && !with_uncommitted.contains_key(&path) {
            repaired.restored.push(path);
        }
    }
    repo.require_free_index()?;
    let tree = repo.write_tree(head.tree, &to_commit)?;
    let local_tree = repo.write_tree(tree, &Vec::from_iter(with_uncommitted.clone()))?;
    let mut paths: Vec<_> =
        with_uncommitted.keys().chain(&repaired.committed).chain(&repaired.restored).cloned().collect();
    paths.sort();
    paths.dedup();
    for edit in local_edits::find(repo, &[parents, &[local_tree]].concat(), &paths)? {
        edit.versions().try_for_each(|version| local_edits::keep_copy(repo, &edit.path, version))?;
        if !repaired.committed.contains(&edit.path) && !repaired.restored.contains(&edit.path) {
            repaired.restored.push(edit.path);
        }
    }
    let is_audit_file =
        |path: &String| RecordPath::containing(path).is_some_and(|(record, _)| record.audit_owner(path).is_some());
    repaired.uncommitted = with_uncommitted.into_keys().filter(is_audit_file).collect();
    let commit = if to_commit.is_empty() || repo.operation_in_progress().is_some() {
        repaired.restored.append(&mut repaired.committed);
        None
    } else {
        Some(repo.write_commit(tree, head.id, "chore(aidlc): repair the record\n")?)
    };
    // The files come first: if this is cut short, they are only uncommitted, and the next run goes on.
    repo.check_out(local_tree, &paths)?;
    if let Some(commit) = commit {
        repo.advance_head(head.id, commit, "repair")?;
    }
    Ok(repaired)
}
