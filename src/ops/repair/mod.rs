//! Puts back what history says that the audit files, routes and views must hold.

mod foreign;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::enforce::additions::Additions;
use crate::enforce::branch_commits::BranchCommits;
use crate::enforce::per_tree;
use crate::error::Result;
use crate::git::File;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, RecordPath};
use crate::store::local_edits::{self, LocalEdit};
use crate::store::{Workspace, record_files};

/// The file that each path should hold, or nothing where the path should be gone.
type Wanted = BTreeMap<String, Option<File>>;

/// What a repair did.
#[derive(Default)]
pub struct Repaired {
    /// The paths that were put right in a commit.
    pub committed: Vec<String>,
    /// The paths that were put right only in the index and the working tree.
    pub restored: Vec<String>,
    /// The audit files that hold sound events which aren't committed yet. They keep those events.
    pub uncommitted: Vec<String>,
}

/// Restores the audit files, routes and views that the branch or the working tree has damaged, and
/// commits what differs from HEAD. A copy is kept of any edit by hand that is overwritten.
pub fn repair(workspace: &Workspace) -> Result<Repaired> {
    let survey = Survey::of(workspace)?;
    let records = survey.records_to_look_at()?;
    let mut wanted = Wanted::new();
    let mut with_uncommitted = Wanted::new();
    for record in records.iter().filter(|record| !survey.is_removal_waived(record)) {
        record::restore(&survey, record, &survey.parent_trees, &mut wanted)?;
        for path in survey.dirty.iter().filter(|path| record.audit_owner(path).is_some()) {
            // An audit file that history doesn't know has to go.
            wanted.entry(path.clone()).or_insert(None);
        }
        let uncommitted = survey.uncommitted_audits(record)?;
        if !uncommitted.is_empty() {
            let trees = [survey.parent_trees.clone(), uncommitted].concat();
            record::restore(&survey, record, &trees, &mut with_uncommitted)?;
        }
    }
    foreign::restore(&survey, &records, &mut wanted)?;
    with_uncommitted.retain(|path, file| wanted.get(path) != Some(file));
    publish(&survey, wanted, with_uncommitted)
}

/// The branch and the working tree as a repair finds them.
struct Survey<'a> {
    workspace: &'a Workspace,
    /// HEAD's tree, and in the middle of a merge those of the other sides.
    parent_trees: Vec<ObjectId>,
    commits: BranchCommits<'a>,
    /// The paths at which the index or the working tree differs from HEAD.
    dirty: BTreeSet<String>,
    /// The versions of the tool's own files that no commit has.
    edits: Vec<LocalEdit>,
}

impl<'a> Survey<'a> {
    fn of(workspace: &'a Workspace) -> Result<Self> {
        let repo = &workspace.repo;
        let parents = repo.next_parents(workspace.head.id)?;
        let parent_trees = parents.iter().map(|parent| repo.tree_of(*parent)).collect::<Result<Vec<_>>>()?;
        let commits = BranchCommits::since_trunk(workspace, &parents)?;
        let dirty: BTreeSet<_> = repo.uncommitted(&[])?.into_iter().collect();
        let in_records: Vec<_> = dirty.iter().filter(|path| is_written_by_the_tool(path)).cloned().collect();
        let edits = local_edits::find(repo, &parent_trees, &in_records)?;
        Ok(Self { workspace, parent_trees, commits, dirty, edits })
    }

    /// These are the records that the branch has changed, and those of this tool's that are changed here.
    fn records_to_look_at(&self) -> Result<BTreeSet<RecordPath>> {
        let workspace = self.workspace;
        let mut records: BTreeSet<_> = self.commits.records().cloned().collect();
        records.extend(workspace.current_record()?);
        for (record, _) in self.dirty.iter().filter_map(|path| RecordPath::containing(path)) {
            if record_files::is_ours(workspace.committed(), &record)? {
                records.insert(record);
            }
        }
        // A record that a merge is bringing in may be damaged before it is ever committed here.
        for (record, _) in self.edits.iter().filter_map(|edit| RecordPath::containing(&edit.path)) {
            for tree in &self.parent_trees[1..] {
                if record_files::is_ours(workspace.repo.snapshot(*tree), &record)? {
                    records.insert(record.clone());
                }
            }
        }
        Ok(records)
    }

    fn is_removal_waived(&self, record: &RecordPath) -> bool {
        let additions = self.commits.iter().flat_map(|made| made.additions.values());
        per_tree::is_removal_waived(record, additions.flat_map(Additions::events).map(|(_, event)| event))
    }

    /// Makes trees with the record's audit files as they are staged, and as they are on disk, where no
    /// commit has those. A reset or a stopped rebase leaves events there.
    fn uncommitted_audits(&self, record: &RecordPath) -> Result<Vec<ObjectId>> {
        let repo = &self.workspace.repo;
        let mut trees = Vec::new();
        for edit in self.edits.iter().filter(|edit| record.audit_owner(&edit.path).is_some()) {
            for version in edit.versions().filter(File::is_regular) {
                if AUDIT_FILE.allows(repo.size(version.id)?) {
                    trees.push(repo.imagine_tree(repo.empty_tree(), &[(edit.path.clone(), Some(version))])?);
                }
            }
        }
        Ok(trees)
    }
}

fn is_written_by_the_tool(path: &str) -> bool {
    RecordPath::containing(path).is_some_and(|(record, _)| record.is_bookkeeping(path) || path == record.route())
}

fn is_audit_file(path: &str) -> bool {
    RecordPath::containing(path).is_some_and(|(record, _)| record.audit_owner(path).is_some())
}

/// Commits what is `wanted` and differs from HEAD; in the middle of a merge or rebase it is only
/// staged. The files in `with_uncommitted` hold more than that, and stay uncommitted.
fn publish(survey: &Survey<'_>, wanted: Wanted, with_uncommitted: Wanted) -> Result<Repaired> {
    let Workspace { repo, head, .. } = survey.workspace;
    let mut repaired = Repaired::default();
    let mut to_commit = Vec::new();
    for (path, file) in wanted {
        if survey.workspace.committed().file(&path)? != file {
            repaired.committed.push(path.clone());
            to_commit.push((path, file));
        } else if survey.dirty.contains(&path) && !with_uncommitted.contains_key(&path) {
            repaired.restored.push(path);
        }
    }
    repaired.uncommitted = with_uncommitted.keys().filter(|path| is_audit_file(path)).cloned().collect();
    let paths = with_uncommitted.keys().chain(&repaired.committed).chain(&repaired.restored);
    let paths: Vec<_> = paths.cloned().sorted().dedup().collect();

    repo.require_free_index()?;
    let tree = repo.write_tree(head.tree, &to_commit)?;
    let local_tree = repo.write_tree(tree, &Vec::from_iter(with_uncommitted))?;
    let mut kept_trees = survey.parent_trees.clone();
    kept_trees.push(local_tree);
    for overwritten in local_edits::find(repo, &kept_trees, &paths)? {
        for version in overwritten.versions() {
            local_edits::keep_copy(repo, &overwritten.path, version)?;
        }
        if !repaired.committed.contains(&overwritten.path) && !repaired.restored.contains(&overwritten.path) {
            repaired.restored.push(overwritten.path);
        }
    }
    if to_commit.is_empty() || repo.operation_in_progress().is_some() {
        repaired.restored.append(&mut repaired.committed);
        repo.check_out(local_tree, &paths)?;
        return Ok(repaired);
    }
    let commit = repo.write_commit(tree, head.id, "chore(aidlc): repair the record\n")?;
    // The files come first: if this is cut short, they are only uncommitted, and the next run goes on.
    repo.check_out(local_tree, &paths)?;
    repo.advance_head(head.id, commit, "repair")?;
    Ok(repaired)
}
