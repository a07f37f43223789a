//! Questions about ancestry.

use std::collections::{HashMap, HashSet};

use super::{Commit, File, Git, Repo, git};
use crate::error::{Context, Result};
use crate::names::ObjectId;

/// A commit, without what only people read.
pub struct Lineage {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parent_trees: Vec<ObjectId>,
}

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
            return git::ids(&found.unwrap_or_default());
        }
        let mut graph = gix::revwalk::Graph::new(&self.objects, None);
        let bases = gix::revision::plumbing::merge_base(one, others, &mut graph).could_not("find a merge base")?;
        Ok(bases.into_iter().flatten().filter(|_| !others.is_empty()).collect())
    }

    pub fn is_ancestor(&self, ancestor: ObjectId, tip: ObjectId) -> Result<bool> {
        Ok(self.merge_bases(tip, &[ancestor])?.contains(&ancestor))
    }

    /// Replace refs, grafts and a forged commit graph could each hide commits.
    fn rev_list(&self, tip: ObjectId, options: &[&str]) -> Git {
        let git = self.git(["--no-replace-objects", "-c", "core.commitGraph=false", "rev-list", &tip.to_string()]);
        git.args(options).env("GIT_GRAFT_FILE", "")
    }

    /// The commits of `head` that none of `bases` has, parents first.
    pub fn commits_between(&self, bases: &[ObjectId], head: ObjectId) -> Result<Vec<Commit>> {
        let listed = self.rev_list(head, &["--not"]).args(bases.iter().map(ObjectId::to_string)).ids()?;
        let wanted: HashSet<_> = listed.into_iter().collect();
        parents_first(head, |id| {
            let commit = wanted.contains(&id).then(|| self.commit(id)).transpose()?;
            Ok(commit.map(|commit| (commit.parents.clone(), commit)))
        })
    }

    /// Every commit that `tip` has, parents first.
    pub fn lineage(&self, tip: ObjectId) -> Result<Vec<Lineage>> {
        let mut trees = HashMap::new();
        let ordered = parents_first(tip, |id| {
            let Commit { tree, parents, .. } = self.commit(id)?;
            trees.insert(id, tree);
            Ok(Some((parents.clone(), (id, parents))))
        })?;
        let with_trees = |(id, parents): (_, Vec<_>)| Lineage {
            id,
            tree: trees[&id],
            parent_trees: parents.iter().map(|parent| trees[parent]).collect(),
        };
        Ok(ordered.into_iter().map(with_trees).collect())
    }

    /// What `path` held in each commit up to `tip` that changed it, on any side, parents first.
    pub fn versions_of(&self, tip: ObjectId, path: &str) -> Result<Vec<Option<File>>> {
        let changes = self.rev_list(tip, &["--full-history", "--date-order", "--reverse"]).paths([path]).ids()?;
        changes.into_iter().map(|commit| self.snapshot_at(commit)?.file(path)).collect()
    }

    /// The commits on `tip`'s first-parent line that changed `path`, oldest first.
    pub fn landings_of(&self, tip: ObjectId, path: &str) -> Result<Vec<ObjectId>> {
        self.rev_list(tip, &["--first-parent", "--reverse"]).paths([path]).ids()
    }

    /// The commits up to `tip` whose message holds `words`, oldest first.
    pub fn commits_saying(&self, tip: ObjectId, words: &str) -> Result<Vec<Commit>> {
        let found = self.rev_list(tip, &["--reverse", "--topo-order", "--fixed-strings", "--grep", words]).ids()?;
        found.into_iter().map(|id| self.commit(id)).collect()
    }

    /// The paths that match `pattern` and that some commit up to `tip` deleted.
    pub fn deleted_paths(&self, tip: ObjectId, pattern: &str) -> Result<Vec<String>> {
        let options =
            ["-z", "--format=", "--name-only", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=D"];
        let paths = self.git(["log"]).args(options).args([&tip.to_string(), "--", pattern]).run()?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }
}

/// Goes depth first from `tip`. `read` gives a commit's parents and what to keep of it, or None to stop there.
fn parents_first<T>(
    tip: ObjectId,
    mut read: impl FnMut(ObjectId) -> Result<Option<(Vec<ObjectId>, T)>>,
) -> Result<Vec<T>> {
    enum Visit<T> {
        Enter(ObjectId),
        Leave(T),
    }
    let (mut ordered, mut entered, mut stack) = (Vec::new(), HashSet::new(), vec![Visit::Enter(tip)]);
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Leave(kept) => ordered.push(kept),
            Visit::Enter(id) if entered.insert(id) => {
                let Some((parents, kept)) = read(id)? else { continue };
                stack.push(Visit::Leave(kept));
                stack.extend(parents.into_iter().rev().map(Visit::Enter));
            }
            Visit::Enter(_) => {}
        }
    }
    Ok(ordered)
}
