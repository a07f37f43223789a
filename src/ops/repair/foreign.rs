//! Restores other tools' audit files.

use std::collections::BTreeSet;

use super::{Survey, Wanted};
use crate::error::Result;
use crate::foreign::logs;
use crate::model::documents::foreign_audit;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::RecordPath;
use crate::store::Workspace;

/// Such files get their lost entries back, and keep whatever the working tree adds. `ours` are the
/// records of this tool that are being repaired.
pub(super) fn restore(survey: &Survey<'_>, ours: &BTreeSet<RecordPath>, wanted: &mut Wanted) -> Result<()> {
    let Workspace { repo, head, .. } = survey.workspace;
    let changes: Vec<_> = survey.commits.iter().flat_map(|made| &made.diff.changes).collect();
    // On an intent's branch, only its own damage is mended: more would change the work to be signed.
    let damaged_earlier = if ours.is_empty() { logs::ever_damaged(repo, head.id)? } else { BTreeSet::new() };
    let paths = changes.iter().map(|change| &change.path).chain(&survey.dirty).chain(&damaged_earlier);
    let paths: BTreeSet<_> = paths.filter(|path| is_foreign_audit(path, ours)).collect();
    if paths.is_empty() {
        return Ok(());
    }
    let all_files = repo.diff(repo.empty_tree(), head.tree)?;
    for path in paths {
        let mut files = if damaged_earlier.contains(path) {
            repo.versions_of(head.id, path)?
        } else {
            changes.iter().filter(|change| change.path == *path).flat_map(|change| [change.old, change.new]).collect()
        };
        // HEAD's version comes last, as the one that the working tree goes on from.
        for tree in survey.parent_trees[1..].iter().chain([&head.tree]) {
            files.push(repo.snapshot(*tree).file(path)?);
        }
        let mut versions = logs::versions(repo, path, files)?;
        let on_disk = repo.read_text(path, AUDIT_FILE)?.unwrap_or_default();
        versions.push(on_disk.replace("\r\n", "\n"));
        let elsewhere = logs::written_beside(repo, path, &all_files)?;
        let restored = foreign_audit::restored(&versions, &elsewhere);
        if versions.last() != Some(&restored) {
            wanted.insert(path.clone(), Some(repo.store(restored)?));
        }
    }
    Ok(())
}

fn is_foreign_audit(path: &str, ours: &BTreeSet<RecordPath>) -> bool {
    let is_ours = RecordPath::containing(path).is_some_and(|(record, _)| ours.contains(&record));
    foreign_audit::is_audit_path(path) && !is_ours
}
