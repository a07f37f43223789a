//! A throwaway git directory that borrows the repository's objects and nothing else of it. It has no
//! refs, index or working tree, so no attribute, driver, setting, replace ref or graft can sway a
//! merge, and every clone gets the same result.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gix::objs::{Kind, Write};
use gix::odb::loose;
use tempfile::TempDir;

use super::{MovedFolders, Sides};
use crate::error::{Context, Error, Result};
use crate::git::{Git, Repo};
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

/// Lists further object folders for git to read.
const ALTERNATES: &str = "GIT_ALTERNATE_OBJECT_DIRECTORIES";

pub(super) struct Scratch<'a> {
    repo: &'a Repo,
    directory: TempDir,
    objects: loose::Store,
}

impl<'a> Scratch<'a> {
    pub(super) fn new(repo: &'a Repo, moved_folders: MovedFolders) -> Result<Self> {
        let made = tempfile::Builder::new().prefix("git-aidlc-merge-").tempdir().and_then(|directory| {
            lay_out(directory.path(), repo, moved_folders)?;
            Ok(directory)
        });
        let directory = made
            .could_not("make a temporary folder to merge in")
            .map_err(|error| error.help("set TMPDIR to a folder that you can write to"))?;
        let objects = loose::Store::at(directory.path().join("objects"), repo.inner.object_hash());
        Ok(Self { repo, directory, objects })
    }

    /// Commits of our tree and of theirs, on one of the ancestor: before 2.45, git merges only commits.
    pub(super) fn commit_sides(&self, sides: Sides) -> Result<[ObjectId; 2]> {
        self.write_imagined(vec![sides.ancestor, sides.ours, sides.theirs])?;
        let parent = format!("parent {}\n", self.commit(sides.ancestor, "")?);
        Ok([self.commit(sides.ours, &parent)?, self.commit(sides.theirs, &parent)?])
    }

    fn commit(&self, tree: ObjectId, parent_line: &str) -> Result<ObjectId> {
        let nobody = "git-aidlc <> 1 +0000";
        let commit = format!("tree {tree}\n{parent_line}author {nobody}\ncommitter {nobody}\n\nOne side\n");
        self.write(Kind::Commit, commit.as_bytes())
    }

    fn write(&self, kind: Kind, bytes: &[u8]) -> Result<ObjectId> {
        self.objects.write_buf(kind, bytes).could_not("write to a temporary folder")
    }

    /// Lets git see those parts of the trees that only this process knows.
    fn write_imagined(&self, mut pending: Vec<ObjectId>) -> Result<()> {
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop() {
            if !self.repo.objects.is_imagined(id) || !seen.insert(id) {
                continue;
            }
            let (kind, bytes) = self.repo.object(id)?;
            self.write(kind, &bytes)?;
            if kind == Kind::Tree {
                pending.extend(self.repo.entries(id)?.into_iter().map(|(_, file)| file.id));
            }
        }
        Ok(())
    }

    /// The merged tree, which outlives this directory; none where the commits conflict.
    pub(super) fn merge_commits(&self, ours: ObjectId, theirs: ObjectId) -> Result<Option<ObjectId>> {
        let arguments = ["merge-tree", "--write-tree", "--no-messages", &ours.to_string(), &theirs.to_string()];
        let mut git = Git::isolated(self.directory.path(), arguments).env(ALTERNATES, borrowed_objects(self.repo)?);
        let output = git.output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let tree = printed.lines().next().and_then(|line| line.parse::<ObjectId>().ok());
        // Git also exits with 1 for some failures, but then it prints no tree.
        match (output.status.code(), tree) {
            (Some(0), Some(tree)) => {
                self.remember_objects()?;
                Ok(Some(tree))
            }
            (Some(1), Some(_)) => Ok(None),
            _ => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                Err(Error::cannot_run(format!("git merge-tree failed: {}", complaint.trim()))
                    .help(Help::CheckGitVersion))
            }
        }
    }

    /// Git wrote only what the repository lacks: some trees, and the files whose lines it merged.
    fn remember_objects(&self) -> Result<()> {
        let mut buffer = Vec::new();
        for id in self.objects.iter() {
            let id = id.could_not("list the merged files")?;
            if let Some(object) = self.objects.try_find(&id, &mut buffer).could_not("read a merged file")? {
                self.repo.objects.remember(object.kind, object.data).could_not("read a merged file")?;
            }
        }
        Ok(())
    }
}

fn lay_out(directory: &Path, repo: &Repo, moved_folders: MovedFolders) -> std::io::Result<()> {
    let object_format = repo.inner.object_hash();
    let directory_renames = match moved_folders {
        MovedFolders::Conflict => "conflict",
        MovedFolders::Ignored => "false",
    };
    // The user's own attributes are read even where no setting names them, and a commit graph, which
    // could be forged, is read from borrowed object folders too.
    let config = format!(
        "[core]\nrepositoryFormatVersion = 1\nbare = true\nattributesFile = no-attributes\n\
         commitGraph = false\nfsync = none\n\
         [extensions]\nobjectFormat = {object_format}\n\
         [merge]\ndirectoryRenames = {directory_renames}\n"
    );
    fs_err::create_dir(directory.join("objects"))?;
    fs_err::create_dir(directory.join("refs"))?;
    fs_err::write(directory.join("HEAD"), "ref: refs/heads/none\n")?;
    fs_err::write(directory.join("config"), config)
}

/// The repository's object folders as git lists them, with the one in which a push waits for pre-receive.
fn borrowed_objects(repo: &Repo) -> Result<OsString> {
    let mut folders = vec![repo.common_dir().join("objects")];
    folders.extend(std::env::var_os("GIT_OBJECT_DIRECTORY").map(PathBuf::from));
    let separator = if cfg!(windows) { ";" } else { ":" };
    let mut list = OsString::new();
    for folder in folders {
        list.push(quoted(&std::path::absolute(folder).could_not("find the repository's objects")?));
        list.push(separator);
    }
    list.push(std::env::var_os(ALTERNATES).unwrap_or_default());
    Ok(list)
}

/// In git's C style, since a path may hold the list's separator.
fn quoted(path: &Path) -> String {
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}
