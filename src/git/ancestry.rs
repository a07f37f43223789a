//! Questions about ancestry.

use super::{Repo, process};
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

impl Repo {
    /// Whether `ancestor` is a parent of one of the latest commits on `tip`'s first-parent line. That
    /// is the usual case, and unlike a merge base it doesn't cost more as the other side grows.
    fn is_near_ancestor(&self, ancestor: ObjectId, tip: ObjectId) -> Result<bool> {
        let mut next = Some(tip);
        for _ in 0..32 {
            let Some(id) = next else { break };
            let parents = self.commit(id)?.parents;
            if id == ancestor || parents.contains(&ancestor) {
                return Ok(true);
            }
            next = parents.first().copied();
        }
        Ok(false)
    }

    /// The best common ancestors of `one` and any of `others`.
    pub fn merge_bases(&self, one: ObjectId, others: &[ObjectId]) -> Result<Vec<ObjectId>> {
        if let [other] = others
            && self.is_near_ancestor(*other, one)?
        {
            return Ok(vec![*other]);
        }
        if !self.shallow_edge.is_empty() {
            let found = self
                .git(["merge-base", "--all", &one.to_string()])
                .args(others.iter().map(ObjectId::to_string))
                .ask()?;
            return process::ids(&found.unwrap_or_default());
        }
        let mut graph = gix::revwalk::Graph::new(&self.objects, None);
        let bases = gix::revision::plumbing::merge_base(one, others, &mut graph).could_not("find a merge base")?;
        Ok(bases.into_iter().flatten().filter(|_| !others.is_empty()).collect())
    }

    pub fn is_ancestor(&self, ancestor: ObjectId, tip: ObjectId) -> Result<bool> {
        Ok(self.merge_bases(tip, &[ancestor])?.contains(&ancestor))
    }
}
