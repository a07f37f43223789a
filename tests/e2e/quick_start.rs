//! The READMEs' commands, run as they are written.

use crate::room::{Button, Project, items};

fn follow(readme: &str) {
    let block = readme.split_once("<!-- quick start -->").unwrap().1.split("```").nth(1).unwrap();
    let project = Project::without_the_tool();
    for command in block.lines().skip(1) {
        let command = command.split_once('#').unwrap().0.trim();
        // There is no terminal to confirm at.
        let confirmed = if command == "git aidlc sign" { "git aidlc sign --yes" } else { command };
        project.person().command("sh").args(["-c", confirmed]).assert().success();
        if command == "git aidlc next" {
            project.advance();
        }
    }
    assert_eq!(project.status()["total"], 7);
    project.assert_verifies();
}

#[test]
fn the_quick_start_leads_to_a_passing_check() {
    follow(include_str!("../../README.md"));
}

#[test]
fn the_japanese_quick_start_does_too() {
    follow(include_str!("../../README.ja.md"));
}

#[test]
fn the_documented_set_up_passes_its_own_audit() {
    let project = Project::new();
    let page = include_str!("../../docs/agents.md");
    let block = page.split_once("<!-- set-up -->").unwrap().1.split("```").nth(1).unwrap();
    for command in block.lines().skip(1) {
        // There is no terminal to confirm at.
        let confirmed = command.replace("aidlc waive", "aidlc waive --yes");
        project.person().command("sh").args(["-c", &confirmed]).assert().success();
    }
    project.land(Button::Merge);

    project.git(&["switch", "--create", "add-the-check"]);
    project.aidlc(&["init", "--ci", "github", "--verifier", "https://github.com/example/git-aidlc@v0.1.0"]);
    project.commit("Add the check");
    project.waive();
    project.land(Button::Squash);

    let audit = project.verify_with(&["--merged"]);
    audit.assert_passes();
    assert_eq!(items(&audit.report["landings"]).len(), 2);
}
