//! What history did to other tools' records: lost audit entries, and changes after an approval.

mod examiner;

use std::collections::{BTreeSet, HashSet};
use std::iter::repeat;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use self::examiner::{Examiner, Observation};
use super::Site;
use crate::error::Result;
use crate::names::ObjectId;
use crate::repo::Repo;

/// Each list has the newest commit first.
#[derive(Debug, Default, Serialize)]
pub struct Incidents {
    /// Those that changed a folder of records.
    pub commits: usize,
    /// Entries edited or removed.
    pub audit_losses: Vec<Incident>,
    /// Entries put anywhere but the end.
    pub audit_misplacements: Vec<Incident>,
    pub changed_after_approval: Vec<Incident>,
}

#[serde_as]
#[derive(Debug, Serialize)]
pub struct Incident {
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    pub merge: bool,
    pub path: String,
    pub message: String,
}

/// Told how many commits have been examined, of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Side branches are examined too.
pub fn read(repo: &Repo, tip: ObjectId, sites: &[Site], progress: Progress<'_>) -> Result<Incidents> {
    let folders = watched_folders(repo, tip, sites)?;
    // Packs hold older versions as deltas against newer ones, so this order is the cheap one.
    let commits = repo.changes_to(tip, &folders)?;
    let done = AtomicUsize::new(0);
    let findings = repo.in_batches(&commits, |repo, batch| {
        let logs = Repo::at(repo.git_dir())?;
        let mut examiner = Examiner::new(repo, &logs, &folders, sites);
        progress(done.fetch_add(batch.len(), Ordering::Relaxed), commits.len());
        let examine = |id: &ObjectId| {
            let commit = repo.commit(*id)?;
            Ok(((commit.id, commit.parents.len() > 1), examiner.examine(&commit)?))
        };
        batch.iter().map(examine).collect()
    })?;
    let mut history = Incidents { commits: commits.len(), ..Incidents::default() };
    let mut already_lost = HashSet::new();
    for ((commit, merge), finding) in findings.into_iter().rev().flat_map(|(commit, found)| repeat(commit).zip(found)) {
        let incident = |path, message| Incident { commit, merge, path, message };
        match finding {
            Observation::Lost { path, mut entries } => {
                // A merge that only carries a side's loss along is not to blame for it.
                entries.retain(|entry| already_lost.insert(entry.digest) || !merge);
                history.audit_losses.extend(examiner::describe(&entries).map(|message| incident(path, message)));
            }
            Observation::Misplaced { path, message } => history.audit_misplacements.push(incident(path, message)),
            Observation::Changed { path, message } => history.changed_after_approval.push(incident(path, message)),
        }
    }
    for list in [&mut history.audit_losses, &mut history.audit_misplacements, &mut history.changed_after_approval] {
        list.dedup_by(|a, b| (&a.commit, &a.path) == (&b.commit, &b.path));
        list.reverse();
    }
    Ok(history)
}

/// The folders that hold records now, and the usual ones, which may have held some before.
fn watched_folders(repo: &Repo, tip: ObjectId, sites: &[Site]) -> Result<Vec<String>> {
    let usual = ["aidlc-docs", "aidlc/spaces", ".kiro/specs"].map(String::from);
    let mut folders: BTreeSet<_> = sites.iter().map(|site| site.root.clone()).chain(usual).collect();
    if sites.is_empty() {
        let deleted = repo.deleted_paths(tip, "*/aidlc-docs/audit.md")?;
        folders.extend(deleted.iter().filter_map(|path| path.strip_suffix("/audit.md")).map(String::from));
    }
    let is_outermost = |folder: &&String| !folder.match_indices('/').any(|(end, _)| folders.contains(&folder[..end]));
    Ok(folders.iter().filter(is_outermost).cloned().collect())
}
