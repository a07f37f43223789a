//! Puts back what history says that the audit files, routes and views must hold.

mod foreign;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::guard::outcome;
use crate::guard::trail::Trail;
use crate::intent::{Workspace, filed};
use crate::names::RecordPath;
use crate::repo::File;

/// What each path should hold.
type Wanted = BTreeMap<String, Option<File>>;

/// The paths that were put right in a commit, and those that only were in the index or working tree.
#[derive(Default)]
pub struct Repaired {
    pub committed: Vec<String>,
    pub restored: Vec<String>,
}

pub fn repair(workspace: &Workspace) -> Result<Repaired> {
    let repo = &workspace.repo;
    let parents = repo.next_parents(workspace.head.id)?;
    let trees = parents.iter().map(|parent| repo.tree_of(*parent)).collect::<Result<Vec<_>>>()?;
    let trail = Trail::since_trunk(workspace, &parents)?;
    let dirty: BTreeSet<_> = repo.uncommitted(&[])?.into_iter().collect();
    let mut records: BTreeSet<_> = trail.records().cloned().chain(workspace.current_record()?).collect();
    for record in dirty.iter().filter_map(|path| Some(RecordPath::containing(path)?.0)) {
        records.extend(filed::is_ours(workspace.committed(), &record)?.then_some(record));
    }
    let mut wanted = Wanted::new();
    for record in &records {
        let waivers =
            trail.steps.iter().flat_map(|step| step.additions.values()).flat_map(|additions| &additions.entries);
        if !outcome::is_removal_waived(record, waivers.filter_map(|(_, filed)| Some(filed.event()?.1))) {
            record::restore(workspace, &trail, record, &trees, &mut wanted)?;
            let strays: Vec<_> =
                dirty.iter().filter(|path| record.audit_owner(path).is_some() && !wanted.contains_key(*path)).collect();
            wanted.extend(strays.into_iter().map(|path| (path.clone(), None)));
        }
    }
    foreign::restore(workspace, &trail, &dirty, &records, &trees, &mut wanted)?;
    publish(workspace, wanted, &dirty)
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
