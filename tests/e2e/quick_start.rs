//! The READMEs' commands, run as they are written.

use crate::room::Project;

fn follow(readme: &str) {
    let block = readme.split_once("<!-- quick start -->").unwrap().1.split("```").nth(1).unwrap();
    let project = Project::without_the_tool();
    for command in block.lines().skip(1) {
        let command = command.split_once('#').unwrap().0.trim();
        // There is no terminal to confirm at.
        let confirmed = if command == "git aidlc sign" { "git aidlc sign --yes" } else { command };
        project.person().command("sh").args(["-c", confirmed]).assert().success();
        if command == "git aidlc next" {
            // The page is written and approved, and then built. Its last gate is left for `sign` to pass.
            project.submit();
            project.approve();
            project.submit();
        }
    }
    assert_eq!(project.status()["intent"]["scope"], "quick");
    assert_eq!(project.status()["status"], "completed");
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
