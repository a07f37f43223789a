//! The working tree. A path is always relative to its top, and no link is followed out of it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Edit, File, Mode, ObjectId, Repo};
use crate::error::{Context, Error, Result};
use crate::limits::SizeLimit;

impl Repo {
    fn on_disk(&self, path: &str) -> Result<PathBuf> {
        let mut full = self.root()?.to_owned();
        for part in path.split('/') {
            full.push(part);
            if part == ".." || full.is_symlink() {
                let error = Error::refused(format!("{path} leads through a symbolic link or out of the repository"));
                return Err(error.help("put a real file or folder in its place"));
            }
        }
        Ok(full)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.on_disk(path).is_ok_and(|path| path.exists())
    }

    pub fn read_file(&self, path: &str, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        let full = self.on_disk(path)?;
        match fs::metadata(&full) {
            Ok(found) if found.is_file() => limit.check(path, found.len())?,
            Err(error) if ![ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
                return Err(error).could_not(format_args!("read {path}"));
            }
            _ => return Ok(None),
        }
        fs::read(full).map(Some).could_not(format_args!("read {path}"))
    }

    /// Replaces the file whole or not at all.
    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        crate::disk::replace(&self.on_disk(path)?, content.as_ref())
    }

    /// The regular files below `folder`, sorted.
    pub fn list_files(&self, folder: &str) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let mut folders = vec![folder.to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.on_disk(&folder)?).into_iter().flatten() {
                let entry = entry.could_not(format_args!("list {folder}"))?;
                let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
                match entry.file_type().could_not(format_args!("read {path}"))? {
                    kind if kind.is_dir() => folders.push(path),
                    kind if kind.is_file() => files.push(path),
                    _ => {}
                }
            }
        }
        files.sort();
        Ok(files)
    }

    /// A path as someone typed it, in whatever folder, from the top of the working tree.
    pub fn relative_path(&self, typed: &Path) -> Result<String> {
        let here = std::env::current_dir().could_not("find the current folder")?;
        let root = self.root()?.canonicalize().could_not("find the working tree")?;
        let full = here.canonicalize().could_not("find the current folder")?.join(typed);
        // The tool prints paths from the top, so those work in any folder.
        let full = if !full.exists() && root.join(typed).exists() { root.join(typed) } else { full };
        let inside =
            gix::path::normalize(full.into(), &here).and_then(|full| Some(full.strip_prefix(&root).ok()?.to_owned()));
        let inside = inside.ok_or_else(|| Error::refused(format!("{} is outside the repository", typed.display())))?;
        Ok(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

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
        let ids = if present.is_empty() {
            String::new()
        } else {
            self.git(["hash-object", "-w", "--stdin-paths"]).input(quoted).run()?
        };
        let committed = self.snapshot(self.head()?.map_or(Ok(self.empty_tree()), |head| self.tree_of(head))?);
        let mut edits = Vec::new();
        for (path, id) in present.into_iter().zip(ids.lines()) {
            let mode = committed.file(path)?.filter(File::is_regular).map_or(Mode::Blob, |file| file.mode);
            edits.push((path.clone(), Some(File { mode, id: id.parse().could_not("read git's answer")? })));
        }
        let root = self.root()?;
        edits.extend(
            others
                .into_iter()
                .filter(|path| root.join(path).symlink_metadata().is_err())
                .map(|path| (path.clone(), None)),
        );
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
            untracked.into_iter().try_for_each(|path| crate::disk::remove(&path))?;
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
        let mut lock = self.inner.index_path().into_os_string();
        lock.push(".lock");
        // An editor's `git status` holds it for a moment.
        for _ in 0..20 {
            if !Path::new(&lock).exists() {
                return Ok(());
            }
            std::thread::sleep(std::time::Duration::from_millis(25));
        }
        let error = Error::cannot_run(format!("{} is held, so nothing was changed", lock.display()));
        Err(error.help("wait for the other git command to end; if none is running, delete that file"))
    }
}
