//! Other hook runners, each with hooks that do nothing.

use std::fs;
use std::process::Command;

use crate::room::{Project, utf8, write_script};

const FROM_PYPI: [&str; 4] = ["prek==0.6.2", "pre-commit==4.7.0", "lefthook==2.2.2", "committed==1.1.11"];
const PRE_COMMIT_CONFIG: &str = "repos:\n- repo: local\n  hooks:\n  - {id: nothing, name: nothing, entry: 'true', \
                                 language: system, always_run: true, stages: [pre-commit, commit-msg]}\n";
const LEFTHOOK_CONFIG: &str =
    "pre-commit: {commands: {nothing: {run: 'true'}}}\ncommit-msg: {commands: {nothing: {run: 'true'}}}\n";

/// The first is the one that the targets speak of.
pub const NAMES: [&str; 5] = ["prek", "lefthook", "pre-commit", "committed", "empty-sh"];

/// Installs the peers once, and returns the path of one.
fn program(name: &str) -> String {
    let venv = crate::workshop().join("peers");
    if !venv.join("bin").join(name).exists() {
        eprintln!("Installing the peers");
        let succeeds = |command: &mut Command| assert!(command.status().unwrap().success(), "{command:?} failed");
        succeeds(Command::new("python3").args(["-m", "venv"]).arg(&venv));
        succeeds(Command::new(venv.join("bin/pip")).args(["install", "--quiet"]).args(FROM_PYPI));
    }
    utf8(&venv.join("bin").join(name))
}

pub fn write_configuration(project: &Project) {
    project.write(".pre-commit-config.yaml", PRE_COMMIT_CONFIG);
    project.write("lefthook.yml", LEFTHOOK_CONFIG);
}

/// Gives each peer a hooks folder of its own, `.git/hooks-NAME`.
pub fn install(project: &Project) {
    let folder = |suffix: &str| project.path(format!(".git/hooks{suffix}"));
    let both = ["install", "--hook-type", "pre-commit", "--hook-type", "commit-msg"];
    fs::rename(folder(""), folder("-ours")).unwrap();
    for (name, args) in [("prek", &both[..]), ("pre-commit", &both), ("lefthook", &["install"])] {
        project.command(program(name)).args(args).assert().success();
        fs::rename(folder(""), folder(&format!("-{name}"))).unwrap();
    }
    fs::rename(folder("-ours"), folder("")).unwrap();
    let committed = format!("exec '{}' --commit-file \"$1\"", program("committed"));
    write_script(&folder("-committed/commit-msg"), &committed);
    write_script(&folder("-empty-sh/pre-commit"), "");
    write_script(&folder("-empty-sh/commit-msg"), "");
}
