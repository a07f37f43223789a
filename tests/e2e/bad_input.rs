//! Bad input gets a clear error, and changes nothing.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use walkdir::WalkDir;

use crate::room::{Printed, Project, assert_says};

const COMMANDS: [&[&str]; 7] =
    [&["status"], &["next"], &["log"], &["submit"], &["approve"], &["keys", "list"], &["start", "x", "--scope", "poc"]];

#[test]
fn before_there_is_anything_to_work_on_each_command_says_what_to_do() {
    let project = Project::without_the_tool();
    let folder = project.room.join("empty");
    fs::create_dir(&folder).unwrap();
    let empty = project.at(folder);
    let all_say = |place: &Project, advice: &str| {
        for command in COMMANDS {
            assert_says(&place.try_aidlc(command).code(2).err(), advice);
        }
    };
    all_say(&empty, "git init");
    all_say(&project, "git aidlc init");
    empty.git(&["init"]);
    empty.aidlc(&["init"]);
    all_say(&empty, "git commit");
}

#[test]
fn a_broken_setting_is_shown_with_its_file_and_line() {
    let project = Project::new();
    project.write(".aidlc/config.yaml", "trunk: main\r\n\r\nexmpt: []\r\n");
    assert_says(&project.assert_cannot_run(&["status"]), ".aidlc/config.yaml:3:");
    project.try_commit("Break the policy", &[]).failure();
    project.git(&["reset", "--hard"]);
    project.append(".aidlc/approvers", "bob ssh-ed25519 AAAA\n");
    assert_says(&project.assert_cannot_run(&["keys", "list"]), "the key is damaged");
    project.git(&["reset", "--hard"]);
    project.write(
        ".aidlc/scopes/mine.yaml",
        "name: mine\nworkflow: aidlc\ndescription: x\ndepth: minimal\nstages:\n  - code-generaton\n",
    );
    assert_says(&project.assert_cannot_run(&["start", "x", "--scope", "mine"]), ".aidlc/scopes/mine.yaml:6:");
}

#[test]
fn a_broken_entry_is_shown_and_left_out_and_a_newer_format_asks_for_an_upgrade() {
    let project = Project::new();
    project.start();
    let audit = &project.audit_files()[0];
    project.append(audit, "\n## Gate Approved\n**Event**: GATE_APPROVED\n\n---\n");
    project.commit_past_hooks("Note it");
    let warning = project.try_aidlc(&["status"]).success().err();
    assert_says(&warning, &format!("{audit}:{}:", project.read(audit).lines().count() - 3));
    assert_says(&warning, "git aidlc repair");
    project.append(audit, "\n## Later\n**Format**: 3\n\n---\n");
    project.commit_past_hooks("From the future");
    assert_says(&project.assert_cannot_run(&["status"]), "upgrade");
    assert_says(&project.assert_cannot_run(&["verify"]), "upgrade");
}

#[test]
fn the_prompt_hook_never_fails() {
    let project = Project::new();
    for input in [&b""[..], b"not json", b"{\"prompt\": 7}", b"\xff\xfe"] {
        project.aidlc_command(&["hook", "prompt", "--unheard-of"]).write_stdin(input).assert().success();
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new();
    project.start();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.process("git").args(["aidlc", "next"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_example_settings_work() {
    let project = Project::new();
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join(".aidlc-example");
    let enrolled = project.read(".aidlc/approvers");
    for path in WalkDir::new(&example).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
    {
        project.write(Path::new(".aidlc").join(path.strip_prefix(&example).unwrap()), fs::read(&path).unwrap());
    }
    project.append(".aidlc/approvers", &enrolled);
    project.commit("Take the example");
    project.aidlc(&["start", "choose a queue", "--workflow", "decision"]);
    assert_says(&project.aidlc(&["next"]), "Record one decision.");
    project.assert_completes();
    project.start_scope("hotfix");
    assert_says(&project.aidlc(&["next", "--stage", "3.6"]), "replaces the built-in instructions");
}
