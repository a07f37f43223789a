//! Where a history began to need proof. Nothing up to there could have had one: the first key
//! reaches the trunk by hand.

use std::collections::{HashMap, HashSet, hash_map};

use crate::error::Result;
use crate::git::Repo;
use crate::model::names::ObjectId;
use crate::model::names::layout::SETTINGS;
use crate::model::policy::Edition;
use crate::proof::verify::Trust;

/// The point at which a project took the tool up, and the history since.
pub(super) struct Adoption {
    /// Each commit whose policy names an approver or a reviewer, where no ancestor's did. There are
    /// several only if lines that were set up apart have been merged.
    pub commits: Vec<ObjectId>,
    /// The commits that descend from those.
    pub later: HashSet<ObjectId>,
}

impl Adoption {
    /// Looks on every side of a merge. Whoever makes one chooses which parent comes first, so a
    /// fast-forward can take the real adoption off the first-parent line.
    pub fn in_history_of(repo: &Repo, tip: ObjectId) -> Result<Self> {
        let mut adoption = Self { commits: Vec::new(), later: HashSet::new() };
        let mut can_prove_by_settings = HashMap::new();
        for commit in repo.commits_changing(tip, SETTINGS)? {
            if adoption.later.contains(&commit) {
                continue;
            }
            let settings = repo.subtree(repo.tree_of(commit)?, SETTINGS)?;
            let is_adopted = match can_prove_by_settings.entry(settings) {
                hash_map::Entry::Occupied(known) => *known.get(),
                hash_map::Entry::Vacant(unknown) => *unknown.insert(can_prove(repo, commit)?),
            };
            if is_adopted {
                adoption.commits.push(commit);
                adoption.later.extend(repo.descendants(commit, tip)?);
            }
        }
        Ok(adoption)
    }

    /// Whether `commit` is an adoption or descends from one.
    pub fn is_in(&self, commit: ObjectId) -> bool {
        self.commits.contains(&commit) || self.later.contains(&commit)
    }
}

/// Whether anybody could have proven a change against the settings at `commit`.
fn can_prove(repo: &Repo, commit: ObjectId) -> Result<bool> {
    // A file that this clone has lost may have named an approver. To pass over it would move the adoption
    // later, and leave the landings before that unjudged.
    for file in repo.snapshot_at(commit)?.files_under(SETTINGS)?.into_values() {
        if file.is_regular() {
            repo.size(file.id)?;
        }
    }
    // Any failure from here on lies in the settings themselves, and nothing can be proven against those.
    let Ok(Some(trust)) = Trust::if_set_up(repo, commit) else { return Ok(false) };
    let names_somebody = !trust.approvers.0.is_empty() || !trust.policy.reviewers.is_empty();
    Ok(names_somebody && trust.require_sound(Edition::First).is_ok())
}
