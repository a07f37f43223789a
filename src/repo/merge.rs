//! The one built-in merge. It knows no attributes, drivers or configuration, and writes nothing,
//! so every clone gets the same result.

use gix::merge::plumbing::tree::TreatAsUnresolved;
use gix::merge::plumbing::{self as merge};
use gix::worktree::{Stack, stack};

use super::Repo;
use crate::error::{Context, Result};
use crate::names::ObjectId;

struct Platforms {
    diff: gix::diff::blob::Platform,
    merge: merge::blob::Platform,
}

fn options() -> merge::tree::Options {
    let mut options = merge::tree::Options {
        rewrites: Some(gix::diff::Rewrites { limit: 0, ..Default::default() }),
        ..Default::default()
    };
    // As git's own merges do.
    options.blob_merge.text.diff_algorithm = gix::diff::blob::Algorithm::Histogram;
    options
}

impl Repo {
    fn platforms(&self) -> Platforms {
        let no_attributes = || {
            let source = stack::state::attributes::Source::IdMapping;
            let attributes = stack::state::Attributes::new(Default::default(), None, source, Default::default());
            Stack::new(
                self.git_dir(),
                stack::State::AttributesStack(attributes),
                Default::default(),
                Vec::new(),
                Vec::new(),
            )
        };
        let no_filters =
            || gix::filter::plumbing::Pipeline::new(Default::default(), self.inner.object_hash(), Default::default());
        let diff = gix::diff::blob::Pipeline::new(Default::default(), no_filters(), Vec::new(), Default::default());
        let merge = merge::blob::Pipeline::new(Default::default(), no_filters(), Default::default());
        Platforms {
            diff: gix::diff::blob::Platform::new(
                Default::default(),
                diff,
                gix::diff::blob::pipeline::Mode::ToGit,
                no_attributes(),
            ),
            merge: merge::blob::Platform::new(
                merge,
                merge::blob::pipeline::Mode::ToGit,
                no_attributes(),
                Vec::new(),
                Default::default(),
            ),
        }
    }

    fn conclude(&self, outcome: merge::tree::Outcome<'_>) -> Result<Option<ObjectId>> {
        let is_clean = !outcome.has_unresolved_conflicts(TreatAsUnresolved::git());
        is_clean.then(|| self.imagine(outcome.tree)).transpose()
    }

    /// The tree with both sides' changes to `ancestor`; none where they conflict.
    pub fn merge_trees(&self, ancestor: ObjectId, ours: ObjectId, theirs: ObjectId) -> Result<Option<ObjectId>> {
        let Platforms { mut diff, mut merge } = self.platforms();
        let remember = |bytes: &[u8]| self.objects.remember(gix::objs::Kind::Blob, bytes);
        let (labels, context, state) = (Default::default(), Default::default(), &mut Default::default());
        let outcome = merge::tree(
            &ancestor,
            &ours,
            &theirs,
            labels,
            &self.objects,
            remember,
            state,
            &mut diff,
            &mut merge,
            context,
            options(),
        );
        self.conclude(outcome.could_not("merge")?)
    }

    /// The tree that merging `head` into `base` gives; none where they conflict.
    pub fn merge_commits(&self, base: ObjectId, head: ObjectId) -> Result<Option<ObjectId>> {
        let Platforms { mut diff, mut merge } = self.platforms();
        let mut graph = gix::revwalk::Graph::new(&self.objects, None);
        let (labels, context, name) = (Default::default(), Default::default(), &mut |id: &gix::oid| id.to_string());
        let outcome = merge::commit(
            base,
            head,
            labels,
            &mut graph,
            &mut diff,
            &mut merge,
            &self.objects,
            name,
            context,
            merge::commit::Options { tree_merge: options(), ..Default::default() },
        );
        self.conclude(outcome.could_not("merge")?.tree_merge)
    }
}
