//! What history did to other tools' records: lost audit entries, and changes after an approval.

mod examiner;

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use self::examiner::{Examiner, Finding};
use super::Site;
use crate::error::Result;
use crate::names::ObjectId;
use crate::repo::{Lineage, Repo};

/// Each list has the newest commit first.
#[derive(Debug, Default, Serialize)]
pub struct History {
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

/// Every commit is examined, side branches too: `git log -- PATH` hides the merges that drop a side.
pub fn read(repo: &Repo, tip: ObjectId, sites: &[Site], progress: Progress<'_>) -> Result<History> {
    let mut commits = repo.lineage(tip)?;
    // Packs hold older versions as deltas against newer ones, so this order is the cheap one.
    commits.reverse();
    let folders = watched_folders(repo, tip, sites)?;
    let mut findings = examine_in_parallel(repo, &commits, &folders, sites, progress)?;
    findings.sort_by_key(|(position, _)| std::cmp::Reverse(*position));
    let mut history = History { commits: commits.len(), ..History::default() };
    let mut already_lost = HashSet::new();
    for (position, finding) in findings {
        let (commit, merge) = (commits[position].id, commits[position].parent_trees.len() > 1);
        let incident = |path, message| Incident { commit, merge, path, message };
        match finding {
            Finding::Lost { path, mut entries } => {
                // A merge that only carries a side's loss along is not to blame for it.
                entries.retain(|entry| already_lost.insert(entry.digest) || !merge);
                history.audit_losses.extend(examiner::describe(&entries).map(|message| incident(path, message)));
            }
            Finding::Misplaced { path, message } => history.audit_misplacements.push(incident(path, message)),
            Finding::Changed { path, message } => history.changed_after_approval.push(incident(path, message)),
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

/// The findings, each with the position of its commit.
fn examine_in_parallel(
    repo: &Repo,
    commits: &[Lineage],
    folders: &[String],
    sites: &[Site],
    progress: Progress<'_>,
) -> Result<Vec<(usize, Finding)>> {
    const BATCH: usize = 512;
    let (done, git_dir) = (AtomicUsize::new(0), repo.git_dir());
    // A repository's handle stays on one thread.
    let examine = |(number, batch): (usize, &[Lineage])| -> Result<Vec<_>> {
        let (repo, logs) = (Repo::at(git_dir)?, Repo::at(git_dir)?);
        let (mut examiner, mut findings) = (Examiner::new(&repo, &logs, folders, sites), Vec::new());
        for (position, commit) in (number * BATCH..).zip(batch) {
            findings.extend(examiner.examine(commit)?.into_iter().map(|finding| (position, finding)));
        }
        progress(done.fetch_add(batch.len(), Ordering::Relaxed), commits.len());
        Ok(findings)
    };
    let batches: Vec<_> = commits.par_chunks(BATCH).enumerate().map(examine).collect::<Result<_>>()?;
    Ok(batches.into_iter().flatten().collect())
}
