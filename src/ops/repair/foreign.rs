//! Other tools' audit files.

use std::collections::BTreeSet;

use super::Wanted;
use crate::enforce::branch_commits::BranchCommits;
use crate::error::Result;
use crate::foreign::logs;
use crate::model::documents::foreign_audit;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, RecordPath};
use crate::store::Workspace;

/// They get their lost entries back, and keep whatever the working tree adds.
/// On an intent's branch, only its own damage is mended: more would change the work to be signed.
pub fn restore(
    workspace: &Workspace,
    branch_commits: &BranchCommits<'_>,
    dirty: &BTreeSet<String>,
    ours: &BTreeSet<RecordPath>,
    parents: &[ObjectId],
    wanted: &mut Wanted,
) -> Result<()> {
    let repo = &workspace.repo;
    let changes: Vec<_> = branch_commits.iter().flat_map(|step| &step.diff.changes).collect();
    let is_foreign = |path: &&String| {
        foreign_audit::is_audit_path(path)
            && !RecordPath::containing(path).is_some_and(|(record, _)| ours.contains(&record))
    };
    let damaged = if ours.is_empty() { logs::ever_damaged(repo, workspace.head.id)? } else { BTreeSet::new() };
    let paths = changes.iter().map(|change| &change.path).chain(dirty).chain(&damaged);
    let paths: BTreeSet<_> = paths.filter(is_foreign).collect();
    if paths.is_empty() {
        return Ok(());
    }
    let all_files = repo.diff(repo.empty_tree(), workspace.head.tree)?;
    for path in paths {
        let own = changes.iter().filter(|change| change.path == *path).flat_map(|change| [change.old, change.new]);
        let past = if damaged.contains(path) { repo.versions_of(workspace.head.id, path)? } else { own.collect() };
        // HEAD's version comes last, as the one that the working tree goes on from.
        let present = parents[1..].iter().chain(&parents[..1]).map(|tree| repo.snapshot(*tree).file(path));
        let present = present.collect::<Result<Vec<_>>>()?;
        let mut versions = logs::versions(repo, path, past.into_iter().chain(present))?;
        versions.push(repo.read_text(path, AUDIT_FILE)?.unwrap_or_default().replace("\r\n", "\n"));
        let elsewhere = logs::written_beside(repo, path, &all_files)?;
        let restored = foreign_audit::restored(&versions, &elsewhere);
        if versions.last() != Some(&restored) {
            wanted.insert(path.clone(), Some(repo.store(restored)?));
        }
    }
    Ok(())
}
