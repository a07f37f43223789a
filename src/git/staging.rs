//! Between the working tree and commits. git does this, as it knows the filters and the hooks.

use std::fmt::Display;

use bstr::{BStr, BString, ByteSlice};

use super::{Change, Edit, File, Mode, Repo, disk};
use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;

/// With this setting git runs none of the user's hooks.
const NO_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

impl Repo {
    /// Stages what the working tree holds at these paths, or their absence.
    pub fn stage(&self, paths: &[String]) -> Result<()> {
        self.git(["update-index", "--add", "--remove", "-z", "--stdin"]).input(paths.join("\0")).run()
    }

    /// The files among `paths`, or anywhere without any, that differ from HEAD, untracked ones too.
    pub fn uncommitted(&self, paths: &[String]) -> Result<Vec<String>> {
        Ok(self.uncommitted_names(paths)?.iter().map(BString::to_string).collect())
    }

    fn uncommitted_names(&self, paths: &[String]) -> Result<Vec<BString>> {
        let git =
            self.git(["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
        let listed = git.paths(paths).bytes()?;
        // Each entry has two letters of status and a space before its path.
        Ok(listed.split_str("\0").filter_map(|line| line.get(3..)).map(BString::from).collect())
    }

    /// How the working tree differs from `tree`, sorted by path.
    pub(crate) fn changes_on_disk(&self, tree: ObjectId) -> Result<Vec<Change>> {
        let (plain, others): (Vec<_>, Vec<_>) =
            self.uncommitted_names(&[])?.into_iter().partition(|name| name.is_utf8());
        let plain: Vec<_> = plain.iter().map(BString::to_string).collect();
        let on_disk = self.imagine_tree(self.committed_tree()?, &self.snapshot_files(&plain)?)?;
        let mut changes = self.diff(tree, on_disk)?;
        // An edit of a tree takes its path as text, so the other names are compared one by one.
        changes.retain(|change| !others.contains(&change.raw_path));
        for name in others {
            let old = self.lookup_bytes(tree, &name)?;
            let mut new = None;
            if self.root()?.join(name.to_path_lossy()).is_file() {
                let mode = mode_after_edit(old);
                new = self.store_files(&[name.as_bstr()])?.pop().map(|id| File { mode, id });
            }
            if old != new {
                changes.push(Change::new(name, old, new));
            }
        }
        changes.sort_by(|a, b| a.raw_path.cmp(&b.raw_path));
        Ok(changes)
    }

    fn store_files(&self, paths: &[&BStr]) -> Result<Vec<ObjectId>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let quoted: String = paths.iter().map(|path| format!("{}\n", gix::quote::ansi_c::quote(path))).collect();
        self.git(["hash-object", "-w", "--stdin-paths"]).input(quoted).ids()
    }

    /// What committing these paths as the working tree has them would do. git stores the blobs, as it
    /// knows the filters and line ends; the index stays as it is.
    pub(crate) fn snapshot_files(&self, paths: &[String]) -> Result<Vec<Edit>> {
        let root = self.root()?;
        let mut present = Vec::new();
        let mut gone = Vec::new();
        for path in paths {
            if self.regular_file(path)?.is_some() {
                present.push(path);
            } else if !disk::exists(&root.join(path)) {
                gone.push(path);
            }
        }
        let names: Vec<&BStr> = present.iter().map(|path| path.as_bytes().as_bstr()).collect();
        let ids = self.store_files(&names)?;
        let committed = self.committed()?;
        let mut edits = Vec::new();
        for (path, id) in present.into_iter().zip(ids) {
            let mode = mode_after_edit(committed.file(path)?);
            edits.push((path.clone(), Some(File { mode, id })));
        }
        for path in gone {
            edits.push((path.clone(), None));
        }
        Ok(edits)
    }

    /// The working tree's version, unless it is one of `known_ids`.
    pub(crate) fn version_on_disk(&self, path: &str, known_ids: &[ObjectId]) -> Result<Option<File>> {
        // git replaces a link, and leaves what it points at alone.
        let Some(full) = self.regular_file(path)? else { return Ok(None) };
        let Some(bytes) = disk::read(&full)? else { return Ok(None) };
        let unfiltered = gix::objs::compute_hash(self.inner.object_hash(), gix::objs::Kind::Blob, &bytes);
        if known_ids.contains(&unfiltered.could_not(format_args!("hash {path}"))?) {
            return Ok(None);
        }
        // Only git can tell whether line ends or a filter account for the difference.
        let filtered = self.snapshot_files(&[path.to_owned()])?.pop().and_then(|(_, file)| file);
        Ok(filtered.filter(|file| !known_ids.contains(&file.id)))
    }

    /// Commits these files alone, as the user would, so that every hook sees them. If that fails,
    /// the index is as it was.
    pub fn commit_files(&self, paths: &[String], message: &str) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let entries_before = self.git(["ls-files", "--stage", "-z"]).paths(paths).bytes()?;
        self.stage(paths)?;
        // git refuses a path that it doesn't know, such as one that was staged and then deleted.
        let changed = self.git(["diff-index", "--cached", "--name-only", "-z", "HEAD"]).paths(paths).text()?;
        if changed.is_empty() {
            return Ok(());
        }
        let commit = self.git(["commit", "--quiet", "--only", "-m", message]).paths(changed.split_terminator('\0'));
        if let Err(failure) = commit.run() {
            self.git(["update-index", "--force-remove", "-z", "--stdin"]).input(paths.join("\0")).run()?;
            self.git(["update-index", "-z", "--index-info"]).input(entries_before).run()?;
            return Err(Error::refused(failure).help("put that right, then run the command again"));
        }
        // What a formatting hook staged went into the commit's temporary index, not into the real one.
        self.reset_index("HEAD", paths)
    }

    /// Makes the index hold what `commit` has at these paths. The working tree stays as it is.
    pub(crate) fn reset_index(&self, commit: impl Display, paths: &[String]) -> Result<()> {
        // Without a path, git would reset everything.
        if paths.is_empty() {
            return Ok(());
        }
        let git = self.git(NO_HOOKS).args(["reset", "--quiet", "--no-refresh", &commit.to_string()]);
        git.paths(paths).run()
    }

    /// Makes the index and the working tree hold what `tree` has at these paths, whatever they hold
    /// now. The caller must first see what that would lose.
    pub(crate) fn check_out(&self, tree: ObjectId, paths: &[String]) -> Result<()> {
        let mut kept = Vec::new();
        let mut gone = Vec::new();
        for path in paths {
            if self.lookup(tree, path)?.is_some() {
                kept.push(path);
            } else {
                gone.push(path);
            }
        }
        if !gone.is_empty() {
            self.git(["rm", "-r", "--quiet", "--force", "--ignore-unmatch", "--sparse"]).paths(&gone).run()?;
        }
        for path in gone {
            if let Some(untracked) = self.regular_file(path)? {
                disk::remove(&untracked)?;
            }
        }
        if !kept.is_empty() {
            // To the user this is part of a commit, so their post-checkout hook has no business here.
            let git = self.git(NO_HOOKS).args(["checkout", "--quiet", "--ignore-skip-worktree-bits"]);
            git.args([tree.to_string()]).paths(kept).run()?;
        }
        Ok(())
    }

    /// Fails early where [`Repo::check_out`] would fail after the branch had moved.
    pub(crate) fn require_free_index(&self) -> Result<()> {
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

/// An edited file stays executable if it was. Anything else becomes a plain file.
fn mode_after_edit(before: Option<File>) -> Mode {
    match before {
        Some(file) if file.is_regular() => file.mode,
        _ => Mode::Blob,
    }
}
