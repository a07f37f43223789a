//! A person at a terminal.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::room::{Project, SOURCE, assert_omits, assert_says, items};

const END_OF_INPUT: &str = "\x04";

/// Runs `git aidlc ARGS` with `typed` waiting at its terminal. Returns the exit status and all that it showed.
pub fn at_terminal(p: &Project, args: &[&str], typed: &str) -> (i32, String) {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let name = ptsname(&master, Vec::new()).unwrap();
    let terminal = File::options().read(true).write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut screen = File::from(master);
    // A question too many then ends the command, instead of hanging the test.
    screen.write_all(format!("{typed}{END_OF_INPUT}").as_bytes()).unwrap();
    let stream = || Stdio::from(terminal.try_clone().unwrap());
    let mut child =
        p.process("git").arg("aidlc").args(args).stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
    drop(terminal);
    // Reading ends with an error once the command has closed the terminal.
    let mut shown = Vec::new();
    let _ = screen.read_to_end(&mut shown);
    (child.wait().unwrap().code().unwrap(), String::from_utf8(shown).unwrap())
}

#[track_caller]
fn succeeds(p: &Project, args: &[&str], typed: &str) -> String {
    let (status, shown) = at_terminal(p, args, typed);
    assert_eq!(status, 0, "{shown}");
    shown
}

#[test]
fn start_asks_for_each_axis_until_the_answer_fits() {
    let p = Project::new();
    let shown = succeeds(&p, &["start", "fix add"], "nonsense\nMVP\n\nComprehensive\n");
    assert_says(&shown, "Scope [bugfix]:");
    assert_says(&shown, "that is not in the list");
    let intent = &p.status()["intent"];
    assert_eq!([&intent["scope"], &intent["depth"], &intent["test_strategy"]], ["mvp", "standard", "comprehensive"]);
    assert_omits(&succeeds(&p, &["start", "fix more", "--depth", "minimal"], "\n\n"), "Depth (");
}

#[test]
fn only_a_yes_approves() {
    let p = Project::at_first_gate();
    let before = p.head();
    for typed in ["n\n", "\n", "approve?\n", ""] {
        assert_eq!((at_terminal(&p, &["approve"], typed).0, p.head()), (1, before.clone()), "{typed:?}");
    }
    assert_says(&succeeds(&p, &["approve"], "Yes\n"), "Gate open: Reverse Engineering");
    assert_eq!(p.trailers("AIDLC-Evidence", "-1"), ["terminal"]);
}

#[test]
fn an_agents_terminal_is_no_persons() {
    let p = Project::at_first_gate();
    let (status, shown) = at_terminal(&p.with_env("CLAUDECODE", "1"), &["approve"], "y\n");
    assert_eq!(status, 1);
    assert_says(&shown, "only a person can");
}

#[test]
fn reject_asks_what_should_change() {
    let p = Project::at_first_gate();
    succeeds(&p, &["reject"], "Name the tests too\n");
    assert_says(&p.aidlc(&["next"]), "> Name the tests too");
}

#[test]
fn questions_are_answered_one_by_one() {
    let p = Project::at_stage("requirements-analysis");
    let file = p.artifact("questions");
    let question = |number| format!("## Q{number}. Which?\nA. This\nB. That\n\n[Answer]:\n\n");
    p.write(&file, question(1) + &question(2));
    assert_says(&succeeds(&p, &["questions"], "Z\nB\n\n"), "Z is not among the options");
    let asked = p.json(&["questions"]);
    assert_eq!([0, 1].map(|index| asked[index]["question"]["answer"].as_str()), [Some("B"), None]);
}

#[test]
fn resume_offers_a_jump_and_asks_before_it() {
    let p = Project::at_first_gate();
    p.aidlc(&["park"]);
    assert_eq!(at_terminal(&p, &["resume"], "3\ncode-generation\nn\n").0, 1);
    assert_eq!(p.status()["status"], "parked");
    assert_says(&succeeds(&p, &["resume"], "3\ncode-generation\ny\n"), "This jump skips");
    assert_eq!([&p.status()["status"], &p.status()["stage"]], ["running", "code-generation"]);
}

#[test]
fn sign_shows_the_work_and_waits_for_a_yes() {
    let p = Project::new();
    p.start();
    p.advance();
    assert_eq!(at_terminal(&p.person(), &["sign"], "n\n").0, 1);
    p.assert_verify_finds("unproven");
    assert_says(&succeeds(&p.person(), &["sign"], "y\n"), "Sign this for main, as approver@example.com?");
    p.assert_verifies();
}

/// A pager that shows its input with `name` before each line.
fn pager(name: &str) -> String {
    format!("sed 's/^/{name}:/'")
}

fn ready_to_sign() -> Project {
    let p = Project::new();
    p.start();
    p.advance();
    p.person()
}

#[test]
fn the_work_goes_to_the_pager_and_the_summary_follows_it() {
    let p = ready_to_sign().with_env("GIT_PAGER", &pager("paged"));
    let shown = succeeds(&p, &["sign"], "show requirements\ny\n");
    let first_file = shown.lines().find(|line| line.contains("===")).unwrap();
    assert_eq!(first_file.trim(), format!("paged:=== {SOURCE}"));
    assert_says(&shown, "paged:Decisions");
    assert!(shown.lines().any(|line| line.starts_with("paged:===") && line.contains("requirements")), "{shown}");
    let (_, after_the_pager) = shown.rsplit_once("paged:").unwrap();
    for part in ["files changed", "`verify` passes for main", "Sign this for main"] {
        assert_says(after_the_pager, part);
    }
    p.assert_verifies();
}

#[test]
fn the_pager_is_chosen_as_git_chooses_it() {
    let p = Project::at_first_gate().with_env("PAGER", &pager("variable"));
    assert_says(&succeeds(&p, &["diff"], ""), "variable:");
    p.git(&["config", "--global", "core.pager", &pager("global")]);
    assert_says(&succeeds(&p, &["diff"], ""), "global:");
    p.git(&["config", "core.pager", &pager("local")]);
    assert_says(&succeeds(&p, &["diff"], ""), "local:");
    assert_says(&succeeds(&p.with_env("GIT_PAGER", &pager("gits")), &["diff"], ""), "gits:");
    assert_omits(&succeeds(&p.with_env("GIT_PAGER", ""), &["diff"], ""), "local:");
}

#[test]
fn the_repository_does_not_choose_the_signers_pager() {
    let p = ready_to_sign();
    p.git(&["config", "core.pager", &pager("repository")]);
    p.git(&["config", "extensions.worktreeConfig", "true"]);
    p.git(&["config", "--worktree", "core.pager", &pager("repository")]);
    let (_, shown) = at_terminal(&p, &["sign"], "n\n");
    assert_says(&shown, &format!("=== {SOURCE}"));
    assert_omits(&shown, "repository:");

    p.git(&["config", "--global", "core.pager", &pager("global")]);
    assert_says(&succeeds(&p, &["sign"], "y\n"), &format!("global:=== {SOURCE}"));
}

#[test]
fn there_is_no_pager_where_nobody_could_close_it() {
    let p = ready_to_sign().with_env("GIT_PAGER", &pager("paged"));
    assert_omits(&p.aidlc(&["diff"]), "paged:");
    assert_omits(&succeeds(&p.with_env("CLAUDECODE", "1"), &["diff"], ""), "paged:");
    assert_omits(&succeeds(&p, &["diff", "--json"], ""), "paged:");
    assert_omits(&succeeds(&p, &["sign", "--yes"], ""), "paged:");
}

#[test]
fn a_pager_that_fails_hides_nothing_from_the_signer() {
    let p = ready_to_sign().with_env("GIT_PAGER", "no-such-pager");
    let shown = succeeds(&p, &["sign"], "y\n");
    assert_says(&shown, "the pager failed");
    assert_says(&shown, &format!("=== {SOURCE}"));
}

#[test]
fn leaving_the_pager_early_still_leads_to_the_question() {
    let p = ready_to_sign();
    p.append(SOURCE, &"# More than a pipe can hold.\n".repeat(10_000));
    p.commit("Add comments");
    let (status, shown) = at_terminal(&p.with_env("GIT_PAGER", "head -n 3"), &["sign"], "n\n");
    assert_eq!(status, 1);
    assert_omits(&shown, "the pager failed");
    assert_says(&shown, "Sign this for main");
}

#[test]
fn diff_puts_source_before_documents() {
    let p = Project::at_first_gate();
    p.write("zebra.py", "stripes = 1\n");
    let changes = p.json(&["diff"]);
    let files = items(&changes["files"]);
    assert!(files.len() > 1, "{changes}");
    assert_eq!(files[0]["path"], "zebra.py");
}
