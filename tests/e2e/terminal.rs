//! A person at a terminal.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::room::{Project, assert_omits, assert_says};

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
