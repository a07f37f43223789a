//! Where a history began to need proof. Nothing up to there could have had one: the first key
//! reaches the trunk by hand.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::git::Repo;
use crate::model::names::ObjectId;
use crate::model::names::layout::SETTINGS;
use crate::model::policy::Edition;
use crate::proof::verify::Trust;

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
            if *can_prove_by_settings.entry(settings).or_insert_with(|| can_prove(repo, commit)) {
                adoption.commits.push(commit);
                adoption.later.extend(repo.descendants(commit, tip)?);
            }
        }
        Ok(adoption)
    }

    pub fn is_in(&self, commit: ObjectId) -> bool {
        self.commits.contains(&commit) || self.later.contains(&commit)
    }
}

/// Nothing can be proven against a policy that can't be read.
fn can_prove(repo: &Repo, commit: ObjectId) -> bool {
    let trust = Trust::at(repo, commit, "").and_then(|trust| trust.sound(Edition::First));
    trust.is_ok_and(|trust| !trust.approvers.0.is_empty() || !trust.policy.reviewers.is_empty())
}
