//! Questions about ancestry.

use super::{Repo, process};
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

/// This many commits are looked at before a merge base is worked out in full.
const NEAR_COMMITS: usize = 32;

impl Repo {
    /// Whether `ancestor` is a parent of one of the latest commits on `tip`'s first-parent line. That
    /// is the usual case, and unlike a merge base it doesn't cost more as the other side grows.
    fn is_near_ancestor(&self, ancestor: ObjectId, tip: ObjectId) -> Result<bool> {
        let mut id = tip;
        for _ in 0..NEAR_COMMITS {
            let parents = self.commit(id)?.parents;
            if id == ancestor || parents.contains(&ancestor) {
                return Ok(true);
            }
            let Some(first_parent) = parents.first() else { break };
            id = *first_parent;
        }
        Ok(false)
    }

    /// The best common ancestors of `one` and any of `others`.
    pub(crate) fn merge_bases(&self, one: ObjectId, others: &[ObjectId]) -> Result<Vec<ObjectId>> {
        if others.is_empty() {
            return Ok(Vec::new());
        }
        if let [other] = others
            && self.is_near_ancestor(*other, one)?
        {
            return Ok(vec![*other]);
        }
        // gix would look for the parents that a shallow clone lacks.
        if self.is_shallow() {
            let git = self.git(["merge-base", "--all", &one.to_string()]).args(others.iter().map(ObjectId::to_string));
            let Some(listed) = git.ask()? else { return Ok(Vec::new()) };
            return process::parse_ids(&listed);
        }
        let mut graph = gix::revwalk::Graph::new(&self.objects, None);
        let bases = gix::revision::plumbing::merge_base(one, others, &mut graph).could_not("find a merge base")?;
        Ok(bases.into_iter().flatten().collect())
    }

    pub(crate) fn is_ancestor(&self, ancestor: ObjectId, tip: ObjectId) -> Result<bool> {
        Ok(self.merge_bases(tip, &[ancestor])?.contains(&ancestor))
    }
}
