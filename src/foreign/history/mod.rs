//! What history did to other tools' records: lost audit entries, and changes after an approval.

mod examiner;

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use self::examiner::{Examiner, LostEntry, Observation};
use super::RecordSite;
use crate::error::Result;
use crate::git::Repo;
use crate::model::names::ObjectId;

/// These are the incidents that a history holds. Each list has the newest commit first.
#[derive(Debug, Default, Serialize)]
pub struct Incidents {
    /// This counts the commits that changed a folder of records.
    pub commits: usize,
    /// These commits edited or removed entries.
    pub audit_losses: Vec<Incident>,
    /// These commits put entries anywhere but the end.
    pub audit_misplacements: Vec<Incident>,
    pub changed_after_approval: Vec<Incident>,
}

/// An incident is the harm that one commit did to one file.
#[serde_as]
#[derive(Debug, Serialize)]
pub struct Incident {
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    pub merge: bool,
    pub path: String,
    pub message: String,
}

/// The callback is told how many commits have been examined, and of how many.
pub type ProgressCallback<'a> = &'a (dyn Fn(usize, usize) + Sync);

struct ExaminedCommit {
    id: ObjectId,
    is_merge: bool,
    observations: Vec<Observation>,
}

/// Examines the commits up to `tip` that changed a record, on side branches too.
pub fn read(repo: &Repo, tip: ObjectId, sites: &[RecordSite], progress: ProgressCallback<'_>) -> Result<Incidents> {
    let folders = watched_folders(repo, tip, sites)?;
    // Packs hold older versions as deltas against newer ones, so this order is the cheap one.
    let commits = repo.changes_to(tip, &folders)?;
    let done = AtomicUsize::new(0);
    let examined = repo.in_batches(&commits, |repo, batch| {
        let logs = Repo::at(repo.git_dir())?;
        let mut examiner = Examiner::new(repo, &logs, &folders, sites);
        progress(done.fetch_add(batch.len(), Ordering::Relaxed), commits.len());
        let examine = |id: &ObjectId| {
            let commit = repo.commit(*id)?;
            let observations = examiner.examine(&commit)?;
            Ok(ExaminedCommit { id: commit.id, is_merge: commit.parents.len() > 1, observations })
        };
        batch.iter().map(examine).collect()
    })?;
    let mut history = Incidents { commits: commits.len(), ..Incidents::default() };
    let mut already_lost = HashSet::new();
    // The oldest commit comes first here, because a loss is blamed on the commit that first made it.
    for commit in examined.into_iter().rev() {
        let incident = |path, message| Incident { commit: commit.id, merge: commit.is_merge, path, message };
        for observation in commit.observations {
            match observation {
                Observation::Lost { path, mut entries } => {
                    entries.retain(|entry| {
                        let is_first_loss = already_lost.insert(entry.digest);
                        // A merge that only carries a side's loss along is not to blame for it.
                        is_first_loss || !commit.is_merge
                    });
                    if let Some(message) = describe_loss(&entries) {
                        history.audit_losses.push(incident(path, message));
                    }
                }
                Observation::Misplaced { path, message } => history.audit_misplacements.push(incident(path, message)),
                Observation::Changed { path, message } => history.changed_after_approval.push(incident(path, message)),
            }
        }
    }
    for list in [&mut history.audit_losses, &mut history.audit_misplacements, &mut history.changed_after_approval] {
        // A merge is held against each of its parents, so it may be found at fault twice.
        list.dedup_by(|one, other| one.commit == other.commit && one.path == other.path);
        list.reverse();
    }
    Ok(history)
}

fn describe_loss(entries: &[LostEntry]) -> Option<String> {
    let (first, others) = entries.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(format!("changed or removed the entry \"{}\"{more}", first.title))
}

/// Returns the folders that hold records now, and the usual ones, which may have held some before.
fn watched_folders(repo: &Repo, tip: ObjectId, sites: &[RecordSite]) -> Result<Vec<String>> {
    let usual = ["aidlc-docs", "aidlc/spaces", ".kiro/specs"].map(String::from);
    let mut folders: BTreeSet<_> = sites.iter().map(|site| site.root.clone()).chain(usual).collect();
    if sites.is_empty() {
        let deleted = repo.deleted_paths(tip, "*/aidlc-docs/audit.md")?;
        folders.extend(deleted.iter().filter_map(|path| path.strip_suffix("/audit.md")).map(String::from));
    }
    let is_outermost = |folder: &&String| !folder.match_indices('/').any(|(end, _)| folders.contains(&folder[..end]));
    Ok(folders.iter().filter(is_outermost).cloned().collect())
}
