//! The only door to git. gix reads and writes objects; git itself runs for what gix lacks and for
//! whatever touches refs, the index or the working tree.

mod ancestry;
mod batches;
mod cat_file;
mod checkout;
mod commit;
mod config;
mod diff;
pub mod disk;
mod edit;
mod head_moves;
mod history;
mod hunks;
mod index;
mod merge;
mod objects;
mod operation;
mod process;
mod refs;
mod remote;
pub mod shell;
mod snapshot;
mod staging;
mod tree;
mod worktree;

use std::path::{Path, PathBuf};

pub use self::checkout::Checkout;
pub use self::commit::Commit;
pub use self::config::ConfigPath;
pub use self::diff::Change;
pub use self::edit::Edit;
pub(crate) use self::head_moves::HeadMove;
pub use self::hunks::{ChangeTag, Hunk, Patch, Unshown};
use self::process::Git;
pub use self::refs::BranchRef;
pub use self::remote::Remote;
pub use self::snapshot::Snapshot;
pub use self::tree::{File, Mode};
use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

/// An open git repository. Each file of this module adds the methods for one subject.
pub struct Repo {
    inner: gix::Repository,
    objects: objects::Objects,
    /// The commits whose parents a shallow clone lacks.
    shallow_edge: Vec<ObjectId>,
}

impl Repo {
    /// The repository around the current directory, as git's environment variables describe it.
    pub fn discover() -> Result<Self> {
        let here = std::env::current_dir().could_not("find the current folder")?;
        Self::open(|options| {
            gix::ThreadSafeRepository::discover_with_environment_overrides_opts(here, Default::default(), options)
        })
    }

    /// The repository around `directory`.
    pub fn at(directory: &Path) -> Result<Self> {
        Self::open(|options| gix::ThreadSafeRepository::discover_opts(directory, Default::default(), options))
    }

    fn open(discover: impl FnOnce(Configure) -> gix::Result<gix::ThreadSafeRepository>) -> Result<Self> {
        // Replace refs would let a clone show other objects than the ones that get merged.
        let configure: Configure = |options, _| options.config_overrides(["core.useReplaceRefs=false"]);
        let found = discover(configure).could_not("open a git repository here");
        let mut inner = found.map_err(|error| error.help(Help::OpenRepository))?.to_thread_local();
        inner.make_paths_absolute().could_not("find the repository")?;
        let shallow = inner.shallow_commits().could_not("read the shallow clone's edge")?;
        let shallow_edge = match shallow {
            Some(edge) => edge.iter().copied().collect(),
            None => Vec::new(),
        };
        let objects = objects::Objects::new(&inner);
        // This handle only writes, and would list the packs again for each object that it finds to be new.
        inner.objects.refresh_never();
        Ok(Self { objects, shallow_edge, inner })
    }

    /// The top of the working tree.
    pub fn root(&self) -> Result<&Path> {
        self.inner
            .workdir()
            .ok_or_else(|| Error::cannot_run("this command needs a working tree").help("run it in a clone"))
    }

    pub fn has_working_tree(&self) -> bool {
        self.inner.workdir().is_some()
    }

    /// The git folder of this working tree.
    pub fn git_dir(&self) -> &Path {
        self.inner.git_dir()
    }

    /// The git folder that all working trees share.
    pub fn common_dir(&self) -> &Path {
        self.inner.common_dir()
    }

    /// The shared git folder as git spells it, with links resolved. Paths in settings are written this way.
    pub fn real_common_dir(&self) -> Result<PathBuf> {
        Ok(self.git(["rev-parse", "--path-format=absolute", "--git-common-dir"]).text()?.into())
    }

    /// A file of this working tree's own, which is never committed.
    pub fn local_file(&self, name: &str) -> PathBuf {
        self.git_dir().join("aidlc").join(name)
    }

    pub fn is_shallow(&self) -> bool {
        !self.shallow_edge.is_empty()
    }

    fn git<A: AsRef<std::ffi::OsStr>>(&self, arguments: impl IntoIterator<Item = A>) -> Git {
        Git::new(self.git_dir(), self.inner.workdir(), arguments)
    }
}

/// gix calls this to adjust its options once it knows whether it trusts the repository.
type Configure = fn(gix::open::Options, gix::sec::Trust) -> gix::open::Options;
