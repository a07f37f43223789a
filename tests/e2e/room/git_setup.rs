//! The git set-ups under which the whole suite can run.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Room, SOURCE, utf8, write_file};

#[derive(Debug, Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum GitSetup {
    #[strum(serialize = "sha256")]
    Sha256,
    Reftable,
    Worktree,
    /// `git aidlc` is run from `src/`.
    Subdirectory,
    Submodule,
    SparseIndex,
    SplitIndex,
    PartialClone,
    Autocrlf,
    /// As with LFS, a source file's blob differs from its bytes on disk.
    Filter,
    CommentChar,
    Verbose,
    GpgSign,
}

/// The folders that tests write to. `vendor/` stays outside, collapsed in the index.
const CONE: &str = "src tests docs notes aidlc aidlc-docs openspec specs .aidlc .kiro .github .gitlab .husky .githooks \
                    .specify .claude .codex .agents .gemini .cursor .opencode .amazonq .vscode";

impl GitSetup {
    pub fn is_chosen(self) -> bool {
        let names = env::var("AIDLC_TEST_SETUP").unwrap_or_default();
        let parse = |name: &str| name.parse::<Self>().unwrap_or_else(|_| panic!("no git set-up is called {name}"));
        names.split_terminator(',').map(parse).any(|chosen| chosen == self)
    }

    fn settings(self, room: &Room) -> Vec<(&'static str, String)> {
        match self {
            Self::Sha256 => vec![("init.defaultObjectFormat", "sha256".into())],
            Self::Reftable => vec![("init.defaultRefFormat", "reftable".into())],
            Self::SplitIndex => vec![("core.splitIndex", "true".into())],
            Self::Autocrlf => vec![("core.autocrlf", "true".into())],
            Self::Filter => vec![
                ("filter.store.clean", "sed s/^line_39/stored_39/".into()),
                ("filter.store.smudge", "sed s/^stored_39/line_39/".into()),
                ("filter.store.required", "true".into()),
            ],
            Self::CommentChar => vec![("core.commentChar", ";".into())],
            Self::Verbose => vec![("commit.verbose", "true".into())],
            Self::GpgSign => vec![
                ("commit.gpgSign", "true".into()),
                ("gpg.format", "ssh".into()),
                ("user.signingKey", room.new_key("commit-key", "")),
            ],
            Self::Worktree | Self::Subdirectory | Self::Submodule | Self::SparseIndex | Self::PartialClone => vec![],
        }
    }
}

pub fn configure(room: &Room) {
    use GitSetup::*;
    let configured = [Sha256, Reftable, SplitIndex, Autocrlf, Filter, CommentChar, Verbose, GpgSign];
    for (key, value) in configured.into_iter().filter(|setup| setup.is_chosen()).flat_map(|setup| setup.settings(room))
    {
        room.run(&room.join(""), "git", &["config", "--global", key, &value]);
    }
}

/// Makes a working tree on `main` with one commit, and returns its root.
pub fn create_repository(room: &Room) -> PathBuf {
    let git = |folder: &Path, args: &[&str]| room.run(folder, "git", args);
    let (top, first, mut root) = (room.join(""), room.join("first"), room.join("project"));
    commit_calculator(room, &first);
    if GitSetup::Worktree.is_chosen() {
        git(&first, &["switch", "--detach"]);
        git(&first, &["worktree", "add", &utf8(&root), "main"]);
    } else if GitSetup::Submodule.is_chosen() {
        git(&top, &["init", "outer"]);
        git(&room.join("outer"), &["-c", "protocol.file.allow=always", "submodule", "add", &utf8(&first), "project"]);
        root = room.join("outer/project");
        git(&root, &["remote", "remove", "origin"]);
    } else if GitSetup::PartialClone.is_chosen() {
        git(&top, &["clone", "--filter=blob:none", "--origin=promisor", &url(&first), "project"]);
        git(&root, &["update-ref", "--no-deref", "-d", "refs/remotes/promisor/HEAD"]);
        git(&root, &["update-ref", "-d", "refs/remotes/promisor/main"]);
    } else {
        fs::rename(&first, &root).unwrap();
    }
    narrow(room, &root);
    root
}

fn commit_calculator(room: &Room, root: &Path) {
    write_file(&root.join(SOURCE), (0..40).map(|n| format!("line_{n} = {n}\n")).collect::<String>());
    if GitSetup::SparseIndex.is_chosen() {
        write_file(&root.join("vendor/lib/far.py"), "far = True\n");
    }
    if GitSetup::Filter.is_chosen() {
        write_file(&root.join(".gitattributes"), "*.py filter=store\n");
    }
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "Add the calculator"]] {
        room.run(root, "git", args);
    }
}

pub fn narrow(room: &Room, root: &Path) {
    if GitSetup::SparseIndex.is_chosen() {
        let args = ["sparse-checkout", "set", "--cone", "--sparse-index"].into_iter().chain(CONE.split(' '));
        room.run(root, "git", &args.collect::<Vec<_>>());
    }
}

/// A plain path would make git ignore `--depth` and `--filter`.
pub fn url(repository: &Path) -> String {
    format!("file://{}", utf8(repository))
}
