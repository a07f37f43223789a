//! On the quick route, the signature passes the last gate too.

use crate::room::{Project, SOURCE, assert_says};
use crate::terminal::at_terminal;

fn at_the_pages_gate() -> Project {
    let project = Project::new();
    project.aidlc(&["start", "fix add", "--scope", "quick"]);
    project.submit();
    project
}

fn at_the_last_gate() -> Project {
    let project = at_the_pages_gate();
    project.approve();
    project.submit();
    project
}

#[test]
fn sign_passes_the_last_gate() {
    let project = at_the_last_gate();
    project.sign();
    assert_eq!(project.status()["status"], "completed");
    project.assert_verifies();
}

#[test]
fn sign_says_so_before_it_asks() {
    let project = at_the_last_gate();
    let (status, said) = at_terminal(&project.person(), &["sign", "--key", &project.key], "n\n");
    assert_eq!(status, 1);
    assert!(said.find("Signing also approves code-generation").unwrap() < said.find("Sign this for").unwrap());
    assert_eq!(project.state_of("code-generation"), "awaiting");
}

#[test]
fn a_gate_whose_work_has_changed_stays_open() {
    let project = at_the_last_gate();
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    project.commit("Slip one more in");
    assert_says(&project.sign(), "leaves the last gate open");
    assert_eq!(project.state_of("code-generation"), "awaiting");
    project.assert_verify_finds("incomplete");
}

#[test]
fn sign_passes_no_other_gate() {
    let page = at_the_pages_gate();
    page.sign();
    assert_eq!(page.state_of("code-generation"), "awaiting");

    let bugfix = Project::at_stage("build-and-test");
    bugfix.submit();
    bugfix.sign();
    assert_eq!(bugfix.state_of("build-and-test"), "awaiting");
}
