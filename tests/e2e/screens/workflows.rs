//! The briefs and gates of each built-in workflow.

use std::collections::HashSet;

use super::scene::{Scene, hold};
use crate::room::{Project, items, text};

/// Goes to the end of the route, and shows each brief and gate the first time that it comes up.
fn walk(scene: &Scene) {
    let project = &scene.project;
    let mut shown = HashSet::new();
    scene.play("git aidlc status \n git aidlc next --json");
    for _ in 0..200 {
        let next = project.next();
        let is_new = shown.insert(format!("{} {} {}", next["stage"], next["part"], next["action"]));
        match text(&next["action"]).as_str() {
            "done" => {
                return scene.play("git aidlc next \n git aidlc status \n cat aidlc/*/*/intents/*/aidlc-state.md");
            }
            "work" if is_new => {
                scene.play("git aidlc next");
                do_the_work(project);
                scene.play("git aidlc submit");
            }
            "work" => project.submit(),
            _ => {
                project.say("approve");
                scene.play("git aidlc approve");
            }
        }
    }
    panic!("the intent goes round in circles");
}

fn do_the_work(project: &Project) {
    let next = project.write_artifacts();
    for step in items(&next["steps"]).iter().filter(|step| step["done"] == false) {
        project.aidlc(&["tick", &text(&step["id"])]);
    }
    if next["writes_code"] == true {
        project.write(format!("src/{}.py", text(&next["stage"])), "built = True\n");
        project.commit("Build it");
    }
}

fn hold_workflow(name: &str, options: &str) {
    hold(name, Project::new, |scene| {
        scene.play(&format!("git aidlc start cart {options}"));
        walk(scene);
    });
}

#[test]
fn aidlc() {
    hold_workflow("workflow-aidlc", "--scope enterprise");
}

#[test]
fn aidlc_v1() {
    hold_workflow("workflow-aidlc-v1", "--workflow aidlc-v1");
}

#[test]
fn cc_sdd() {
    hold_workflow("workflow-cc-sdd", "--workflow cc-sdd");
}

#[test]
fn openspec() {
    hold_workflow("workflow-openspec", "--workflow openspec");
}

#[test]
fn spec_kit() {
    hold_workflow("workflow-spec-kit", "--workflow spec-kit");
}
