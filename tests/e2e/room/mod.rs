//! The rig: a sealed folder with its own home, and projects in it where an agent and a person make their moves.
//!
//! `AIDLC_TEST_SETUP=sha256,worktree` runs the suite under other git set-ups (see `git_setup`), and
//! `AIDLC_TEST_GIT=/usr/bin/git` under another git. `AIDLC_TEST_KEEP=1` leaves the folders behind.

mod assertions;
mod git_setup;
pub mod http;
mod jobs;
mod moves;
mod project;
mod scenes;
mod teamwork;
mod tmux;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use assert_cmd::assert::Assert;
pub use assertions::{Verdict, assert_omits, assert_page_is_current, assert_says};
pub use git_setup::GitSetup;
pub use moves::{items, text};
pub use project::{Project, SOURCE};
pub use teamwork::Button;
use tempfile::TempDir;
pub use tmux::Terminal;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-aidlc");
pub const PASSPHRASE: &str = "only the person knows";

/// Nothing of the developer's configuration, keys or environment gets in.
pub struct Room {
    path: PathBuf,
    env: BTreeMap<&'static str, OsString>,
    _folder: Option<TempDir>,
}

impl Room {
    pub fn new() -> Self {
        let keep = env::var_os("AIDLC_TEST_KEEP").is_some();
        let folder = tempfile::Builder::new().prefix("aidlc-").disable_cleanup(keep).tempdir().unwrap();
        // macOS reaches its temporary folder through a link; on Windows this would give a path that git can't use.
        let path = if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() };
        Self { _folder: Some(folder), ..Self::lasting(path) }
    }

    /// A room that stays, and can be entered again.
    pub fn lasting(path: PathBuf) -> Self {
        let room = Self { env: sealed_env(&path), path, _folder: None };
        write_script(&room.join("person-askpass"), &format!("echo '{PASSPHRASE}'"));
        write_script(&room.join("agent-askpass"), "exit 1");
        write_file(
            &room.join("home/.gitconfig"),
            "[user]\nname = Approver\nemail = approver@example.com\n[init]\ndefaultBranch = main\n\
             [maintenance]\nauto = false\n[uploadpack]\nallowFilter = true\n",
        );
        git_setup::configure(&room);
        room
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// The value of `PATH`.
    pub fn search_path(&self) -> &str {
        self.env["PATH"].to_str().unwrap()
    }

    /// Writes a script that takes the place of `program`, and returns a `PATH` that finds it first.
    pub fn stand_in(&self, program: &str, script: &str) -> String {
        write_script(&self.join("stand-ins").join(program), script);
        format!("{}:{}", utf8(&self.join("stand-ins")), self.search_path())
    }

    /// A program in the sealed environment, with no input and no passphrase.
    pub fn process(&self, program: impl AsRef<OsStr>) -> process::Command {
        let mut command = process::Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.path).stdin(process::Stdio::null());
        command
    }

    /// Runs a program that must succeed, in `folder`.
    #[track_caller]
    pub fn run(&self, folder: &Path, program: &str, args: &[&str]) -> String {
        assert_cmd::Command::from_std(self.process(program)).current_dir(folder).args(args).assert().success().out()
    }

    /// Makes an Ed25519 key, and returns the path of its private half.
    pub fn new_key(&self, name: &str, passphrase: &str) -> String {
        let key = utf8(&self.join(name));
        self.run(
            &self.path,
            "ssh-keygen",
            &["-q", "-t", "ed25519", "-a", "1", "-C", name, "-N", passphrase, "-f", &key],
        );
        key
    }
}

fn sealed_env(room: &Path) -> BTreeMap<&'static str, OsString> {
    let programs = [Some(PathBuf::from(BINARY)), env::var_os("AIDLC_TEST_GIT").map(PathBuf::from)];
    let first = programs.iter().flatten().map(|program| program.parent().unwrap().to_owned());
    let path = env::join_paths(first.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut sealed = BTreeMap::from([
        ("PATH", path),
        ("HOME", room.join("home").into()),
        ("GIT_CEILING_DIRECTORIES", room.into()),
        ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ("GIT_EDITOR", "true".into()),
        ("LANG", "C.UTF-8".into()),
        ("NO_COLOR", "1".into()),
        // Keeps ssh-keygen away from the terminal of whoever runs the tests.
        ("SSH_ASKPASS", room.join("agent-askpass").into()),
        ("SSH_ASKPASS_REQUIRE", "force".into()),
    ]);
    for needed_on_windows in ["SYSTEMROOT", "PROGRAMDATA", "TEMP"] {
        sealed.extend(env::var_os(needed_on_windows).map(|value| (needed_on_windows, value)));
    }
    sealed
}

/// What a finished program printed.
pub trait Printed {
    fn out(&self) -> String;
    fn err(&self) -> String;

    /// Both streams, with the wrapping of diagnostics undone, for finding a phrase.
    fn said(&self) -> String {
        let both = format!("{} {}", self.out(), self.err());
        both.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
    }
}

impl Printed for Assert {
    fn out(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stdout).into_owned()
    }

    fn err(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stderr).into_owned()
    }
}

pub fn utf8(path: &Path) -> String {
    path.to_str().unwrap().to_owned()
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// An executable sh script.
pub fn write_script(path: &Path, body: &str) {
    // A file that this process had open for writing can be busy for a moment, while another test forks.
    let write = r#"mkdir -p "${1%/*}" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1""#;
    let path = utf8(path).replace('\\', "/");
    assert!(process::Command::new("sh").args(["-c", write, "sh", &path, body]).status().unwrap().success());
}
