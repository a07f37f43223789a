//! A repository in a room: its files, and the programs run in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, process};

use assert_cmd::Command;
use assert_cmd::assert::Assert;

use super::{GitSetup, PASSPHRASE, Printed, Room, git_setup, utf8, write_file};

/// Forty lines, `line_0 = 0` to `line_39 = 39`.
pub const SOURCE: &str = "src/calc.py";

/// Commands run as an agent's would, with no terminal and no passphrase, until [`Project::person`] is asked for.
#[derive(Clone)]
pub struct Project {
    pub room: Arc<Room>,
    pub root: PathBuf,
    /// The private key that signs.
    pub key: String,
    env: Vec<(String, String)>,
}

impl Project {
    /// On `main`, with the tool set up and a passphrase key enrolled and committed.
    pub fn new() -> Self {
        Self::without_the_tool().set_up()
    }

    /// On `main`, with [`SOURCE`] committed, before `init`.
    pub fn without_the_tool() -> Self {
        Self::create_in(Room::new())
    }

    pub fn create_in(room: Room) -> Self {
        let root = git_setup::create_repository(&room);
        Self::open_in(room).at(root)
    }

    /// The project that was made in `room` earlier.
    pub fn open_in(room: Room) -> Self {
        Self { root: room.join("project"), key: utf8(&room.join("approver")), room: Arc::new(room), env: Vec::new() }
    }

    /// Runs `init` and enrols a new key.
    pub fn set_up(self) -> Self {
        let project = self.with_new_key("approver");
        project.aidlc(&["init"]);
        project.with_key(&["keys", "add"]);
        if !project.dirty().is_empty() {
            project.commit("Set up git-aidlc");
        }
        project
    }

    /// The same project for someone who knows the passphrase.
    pub fn person(&self) -> Self {
        self.with_env("SSH_ASKPASS", &utf8(&self.room.join("person-askpass")))
    }

    pub fn with_env(&self, name: &str, value: &str) -> Self {
        let mut changed = self.clone();
        changed.env.push((name.into(), value.into()));
        changed
    }

    /// The same project, signing with a new passphrase key that isn't enrolled yet.
    pub fn with_new_key(&self, name: &str) -> Self {
        Self { key: self.room.new_key(name, PASSPHRASE), ..self.clone() }
    }

    /// The same person and tools in another folder.
    pub fn at(&self, root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), ..self.clone() }
    }

    /// A clone of this repository, before `init`.
    pub fn clone_to(&self, name: &str, options: &[&str]) -> Self {
        let root = self.room.join(name);
        let filter: &[&str] = if GitSetup::PartialClone.is_chosen() { &["--filter=blob:none"] } else { &[] };
        self.git(&[&["clone"], filter, options, &[&git_setup::url(&self.root), &utf8(&root)]].concat());
        if root.join(".git").exists() {
            git_setup::narrow(&self.room, &root);
        }
        self.at(root)
    }

    /// The other working tree, whose folder's name ends in `suffix`.
    #[track_caller]
    pub fn worktree(&self, suffix: &str) -> Self {
        let listed = self.git(&["worktree", "list", "--porcelain"]);
        let mut folders = listed.lines().filter_map(|line| line.strip_prefix("worktree "));
        self.at(folders.find(|folder| folder.ends_with(suffix)).expect("no such working tree"))
    }

    /// Gives the project its one remote, in place of any that a git set-up made.
    pub fn add_origin(&self, url: &str) {
        if self.git(&["remote"]).lines().any(|remote| remote == "promisor") {
            self.git(&["remote", "remove", "promisor"]);
        }
        self.git(&["remote", "add", "origin", url]);
    }

    /// Adds a bare repository as `origin`, pushes `main` to it, and returns it.
    pub fn add_remote(&self) -> Self {
        let remote = self.room.join("remote.git");
        self.git(&["init", "--bare", &utf8(&remote)]);
        self.add_origin(&git_setup::url(&remote));
        self.git(&["push", "--set-upstream", "origin", "main"]);
        self.at(remote)
    }

    /// A program at the root, for a test that spawns it itself.
    pub fn process(&self, program: impl AsRef<OsStr>) -> process::Command {
        let mut process = self.room.process(program);
        process.current_dir(&self.root).envs(self.env.iter().cloned());
        process
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::from_std(self.process(program));
        command.timeout(Duration::from_secs(300));
        command
    }

    /// `git aidlc ARGS`, not yet run.
    pub fn aidlc_command(&self, args: &[&str]) -> Command {
        let mut command = self.command("git");
        if GitSetup::Subdirectory.is_chosen() && self.path("src").is_dir() {
            command.current_dir(self.path("src"));
        }
        command.arg("aidlc").args(args);
        command
    }

    pub fn try_aidlc(&self, args: &[&str]) -> Assert {
        self.aidlc_command(args).assert()
    }

    /// Must succeed; returns its standard output.
    #[track_caller]
    pub fn aidlc(&self, args: &[&str]) -> String {
        self.try_aidlc(args).success().out()
    }

    pub fn try_git(&self, args: &[&str]) -> Assert {
        self.command("git").args(args).assert()
    }

    /// Must succeed; returns its standard output, less the last line end.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).success().out().trim_end().to_owned()
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// A path in the git folder, wherever the set-up keeps it.
    pub fn git_path(&self, path: &str) -> PathBuf {
        self.git(&["rev-parse", "--path-format=absolute", "--git-path", path]).into()
    }

    /// A path in the tool's folder that all worktrees share.
    pub fn shared_path(&self, path: &str) -> PathBuf {
        Path::new(&self.git(&["rev-parse", "--path-format=absolute", "--git-common-dir"])).join("aidlc").join(path)
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let text = fs::read_to_string(self.path(path)).unwrap();
        if GitSetup::Autocrlf.is_chosen() { text.replace("\r\n", "\n") } else { text }
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        write_file(&self.path(path), content);
    }

    #[track_caller]
    pub fn append(&self, path: impl AsRef<Path>, text: &str) {
        self.write(&path, self.read(&path) + text);
    }

    /// Replaces the first `old`, which must be there.
    #[track_caller]
    pub fn replace(&self, path: impl AsRef<Path>, old: &str, new: &str) {
        let text = self.read(&path);
        assert!(text.contains(old), "{old:?} is not in {}", path.as_ref().display());
        self.write(path, text.replacen(old, new, 1));
    }

    /// Stages everything and commits, with further `options` for `git commit`.
    pub fn try_commit(&self, message: &str, options: &[&str]) -> Assert {
        self.git(&["add", "--all", "--sparse"]);
        // Only a message that goes through the editor reaches the hook with comments and a diff in it.
        let is_edited = GitSetup::CommentChar.is_chosen() || GitSetup::Verbose.is_chosen();
        self.try_git(&[&["commit", if is_edited { "--edit" } else { "--no-edit" }, "-m", message], options].concat())
    }

    #[track_caller]
    pub fn commit(&self, message: &str) {
        self.try_commit(message, &[]).success();
    }

    #[track_caller]
    pub fn commit_past_hooks(&self, message: &str) {
        self.try_commit(message, &["--no-verify"]).success();
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn branch(&self) -> String {
        self.git(&["branch", "--show-current"])
    }

    /// `git status --porcelain`.
    pub fn dirty(&self) -> String {
        self.git(&["status", "--porcelain"])
    }

    /// The values of one trailer in `revisions`, newest first.
    pub fn trailers(&self, key: &str, revisions: &str) -> Vec<String> {
        let values = self.git(&["log", &format!("--format=%(trailers:key={key},valueonly,unfold)"), revisions]);
        values.lines().filter(|value| !value.is_empty()).map(str::to_owned).collect()
    }
}
