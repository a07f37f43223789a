//! Between the working tree and commits. git does this, as it knows the filters and the hooks.

use super::{Edit, File, Mode, Repo};
use crate::disk;
use crate::error::{Error, Result};
use crate::names::ObjectId;

impl Repo {
    /// Stages what the working tree holds at these paths, or their absence.
    pub fn stage(&self, paths: &[String]) -> Result<()> {
        self.git(["update-index", "--add", "--remove", "-z", "--stdin"]).input(paths.join("\0")).run().map(drop)
    }

    /// The files among `paths`, or anywhere without any, that differ from HEAD, untracked ones too.
    pub fn uncommitted(&self, paths: &[String]) -> Result<Vec<String>> {
        let git =
            self.git(["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
        let listed = git.paths(paths).bytes()?;
        Ok(String::from_utf8_lossy(&listed).split('\0').filter_map(|line| line.get(3..)).map(str::to_owned).collect())
    }

    /// What committing these paths as the working tree has them would do. git stores the blobs, as it
    /// knows the filters and line ends; the index stays as it is.
    pub fn snapshot_files(&self, paths: &[String]) -> Result<Vec<Edit>> {
        let is_file = |path: &&String| self.on_disk(path).is_ok_and(|path| path.is_file());
        let (present, others): (Vec<_>, Vec<_>) = paths.iter().partition(is_file);
        let quoted = present
            .iter()
            .map(|path| format!("{}\n", gix::quote::ansi_c::quote(path.as_str().into())))
            .collect::<String>();
        let hash = || self.git(["hash-object", "-w", "--stdin-paths"]).input(quoted).ids();
        let ids = if present.is_empty() { Vec::new() } else { hash()? };
        let (committed, mut edits) = (self.committed()?, Vec::new());
        for (path, id) in present.into_iter().zip(ids) {
            let mode = committed.file(path)?.filter(File::is_regular).map_or(Mode::Blob, |file| file.mode);
            edits.push((path.clone(), Some(File { mode, id })));
        }
        let root = self.root()?;
        let gone = others.into_iter().filter(|path| !disk::exists(&root.join(path)));
        edits.extend(gone.map(|path| (path.clone(), None)));
        Ok(edits)
    }

    /// Commits these files alone, as the user would, so that every hook sees them.
    pub fn commit_files(&self, paths: &[String], message: &str) -> Result<()> {
        self.stage(paths)?;
        // git refuses a path that it doesn't know, such as one that was staged and then deleted.
        let changed = self.git(["diff-index", "--cached", "--name-only", "-z", "HEAD"]).paths(paths).run()?;
        if changed.is_empty() {
            return Ok(());
        }
        let committed =
            self.git(["commit", "--quiet", "--only", "-m", message]).paths(changed.split_terminator('\0')).run();
        committed.map_err(|error| Error::refused(error).help("put that right, then run the command again"))?;
        // What a formatting hook staged went into the commit's temporary index, not into the real one.
        self.git(["-c", "core.hooksPath=/dev/null", "reset", "--quiet", "--no-refresh"]).paths(paths).run().map(drop)
    }

    /// Makes the index and the working tree hold what `commit` has at these paths.
    pub fn check_out(&self, commit: ObjectId, paths: &[String]) -> Result<()> {
        let tree = self.tree_of(commit)?;
        let (mut kept, mut gone) = (Vec::new(), Vec::new());
        for path in paths {
            if self.lookup(tree, path)?.is_some() { &mut kept } else { &mut gone }.push(path);
        }
        if !gone.is_empty() {
            self.git(["rm", "-r", "--quiet", "--force", "--ignore-unmatch", "--sparse"]).paths(&gone).run()?;
            let untracked = gone.into_iter().filter_map(|path| self.on_disk(path).ok()).filter(|path| path.is_file());
            untracked.into_iter().try_for_each(|path| disk::remove(&path))?;
        }
        if !kept.is_empty() {
            // To the user this is part of a commit, so their post-checkout hook has no business here.
            let git = self.git([
                "-c",
                "core.hooksPath=/dev/null",
                "checkout",
                "--quiet",
                "--ignore-skip-worktree-bits",
                &commit.to_string(),
            ]);
            git.paths(kept).run()?;
        }
        Ok(())
    }

    /// Fails early where [`Repo::check_out`] would fail after the branch had moved.
    pub fn require_free_index(&self) -> Result<()> {
        let lock = self.inner.index_path().with_added_extension("lock");
        // An editor's `git status` holds it for a moment.
        for _ in 0..20 {
            if !lock.exists() {
                return Ok(());
            }
            std::thread::sleep(std::time::Duration::from_millis(25));
        }
        let error = Error::cannot_run(format!("{} is held, so nothing was changed", lock.display()));
        Err(error.help("wait for the other git command to end; if none is running, delete that file"))
    }
}
