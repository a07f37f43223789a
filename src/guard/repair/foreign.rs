//! Other tools' audit files.

use std::collections::BTreeSet;

use super::Wanted;
use crate::documents::foreign_audit;
use crate::error::Result;
use crate::guard::trail::Trail;
use crate::import::logs;
use crate::intent::Workspace;
use crate::limits::AUDIT_FILE;
use crate::names::RecordPath;
use crate::text;

/// They get their lost entries back, and keep whatever the working tree adds.
/// On an intent's branch, only its own damage is mended: more would change the work to be signed.
pub fn restore(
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
        let merged = repo.merge_heads()?.into_iter().map(|head| repo.snapshot_at(head)?.file(path));
        let present = merged.chain([workspace.committed().file(path)]).collect::<Result<Vec<_>>>()?;
        let mut versions = logs::versions(repo, path, past.into_iter().chain(present))?;
        versions.push(text::decode(&repo.read_file(path, AUDIT_FILE)?.unwrap_or_default()).replace("\r\n", "\n"));
        let elsewhere = logs::written_beside(repo, path, &repo.diff(repo.empty_tree(), workspace.head.tree)?)?;
        let restored = foreign_audit::restored(&versions, &elsewhere);
        if versions.last() != Some(&restored) {
            wanted.insert(path.clone(), Some(repo.store(restored)?));
        }
    }
    Ok(())
}
