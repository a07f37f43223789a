//! `next` is the agent's whole brief, and stays small.

use git_aidlc::model::workflow::{ArtifactKind, Catalog, Workflow, built_in_text};
use serde_json::json;

use crate::room::{Project, assert_omits, assert_says, text};

const MOST_BYTES: usize = 12_000;

fn workflows() -> Vec<Workflow> {
    let catalog = Catalog::default();
    catalog.workflow_names().iter().map(|name| catalog.workflow(&name.parse().unwrap()).unwrap()).collect()
}

/// With more memory and knowledge than a brief can hold, and a long request.
fn crowded(workflow: &str, level: &str) -> Project {
    let p = Project::new();
    for (name, rules) in [("org", 20), ("team", 40), ("project", 400), ("phases/construction", 40)] {
        p.write(
            format!("aidlc/spaces/default/memory/{name}.md"),
            "- Keep functions short, and name them well.\n".repeat(rules),
        );
    }
    (0..100).for_each(|n| p.write(format!("aidlc/spaces/default/knowledge/a-guide-to-part-{n}.md"), "Advice\n"));
    p.commit("Write down what we know");
    let request = "在庫を数える\n".repeat(500);
    let start = ["start", &request, "--label", "a-label-of-the-full-size", "--workflow", workflow, "--depth", level];
    p.aidlc(&[&start[..], if workflow == "aidlc" { &["--scope", "enterprise"] } else { &[] }].concat());
    p
}

#[track_caller]
fn assert_fits(brief: &str) {
    assert!(brief.len() < MOST_BYTES, "{} bytes:\n{brief}", brief.len());
    assert_omits(brief, "Read and follow .aidlc/rules");
}

/// Each gate of the first unit is rejected once at length, as feedback makes the longest briefs.
fn walk(workflow: &str) {
    let p = crowded(workflow, "comprehensive");
    let mut rejected = Vec::new();
    loop {
        let next = p.next();
        assert_fits(&text(&next["brief"]));
        let gate = json!([next["stage"], next["part"]]);
        match text(&next["action"]).as_str() {
            "work" => p.submit(),
            "await-human" if rejected.contains(&gate) => p.approve(),
            "await-human" => {
                p.reject(&"もっと詳しく\n".repeat(300));
                rejected.push(gate);
            }
            _ => break,
        }
    }
    p.assert_completes();
}

#[test]
fn every_brief_of_aidlc_fits() {
    walk("aidlc");
}

#[test]
fn every_brief_of_the_other_workflows_fits() {
    workflows()
        .iter()
        .filter(|workflow| workflow.name.as_str() != "aidlc")
        .for_each(|workflow| walk(workflow.name.as_str()));
}

#[test]
fn every_stage_fits_at_the_other_depths_and_carries_their_words() {
    for workflow in workflows() {
        for level in ["minimal", "standard"] {
            let p = crowded(workflow.name.as_str(), level);
            for stage in workflow.stages.iter().filter(|stage| !stage.is_automatic()) {
                let brief = p.aidlc(&["next", "--stage", stage.slug.as_str()]);
                assert_fits(&brief);
                let carries = |folder| brief.contains(built_in_text(&format!("{folder}/{level}.md")).unwrap());
                assert_eq!((carries("depth"), carries("testing")), (true, stage.tests), "{}", stage.slug);
            }
        }
    }
}

#[test]
fn every_stage_has_its_roles_and_instructions_that_name_each_artifact() {
    for workflow in workflows() {
        assert!(built_in_text(&format!("welcome/{}.md", workflow.name)).is_some());
        for stage in workflow.stages.iter().filter(|stage| !stage.is_automatic()) {
            for role in stage.supports.iter().chain(&stage.reviewer).chain([&stage.lead]) {
                assert!(built_in_text(&format!("roles/{role}.md")).is_some(), "{role}");
            }
            let file = stage.instructions.clone().unwrap_or_else(|| format!("{}/{}", workflow.name, stage.slug));
            let plan = (!stage.plan.is_empty()).then_some((".plan", &stage.plan));
            for (suffix, artifacts) in plan.into_iter().chain([("", &stage.produces)]) {
                let instructions = built_in_text(&format!("stages/{file}{suffix}.md")).expect(&file);
                for artifact in artifacts.iter().filter(|artifact| artifact.kind != ArtifactKind::Questions) {
                    assert_says(instructions, &format!("**{}", artifact.name));
                    if let Some(short) = built_in_text(&format!("stages/{file}{suffix}.minimal.md")) {
                        assert_eq!(short.contains(&format!("**{}**", artifact.name)), artifact.main, "{file}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_brief_names_its_roles_mode_inputs_and_command() {
    let p = Project::new();
    assert_says(&p.aidlc(&["start", "fix add", "--scope", "bugfix", "--depth", "standard"]), "Welcome");
    let scan = p.next();
    assert_eq!(
        (&scan["agent"], &scan["supports"], &scan["mode"]),
        (&json!("developer"), &json!(["architect"]), &json!("pipeline"))
    );
    for phrase in ["## Role: Developer", "- architect: Decides boundaries", "First decide whether this stage applies"] {
        assert_says(&text(&scan["brief"]), phrase);
    }
    let overview = p.output("business-overview.md");
    p.advance_to("requirements-analysis");
    let brief = p.brief();
    for phrase in ["## Reviewer: Product Reviewer", "[Answer]:", &overview, "git aidlc submit"] {
        assert_says(&brief, phrase);
    }
    assert_omits(&brief, "Welcome");
}

#[test]
fn a_gate_over_code_points_at_the_diff() {
    let p = Project::in_code();
    p.submit();
    assert_says(&p.brief(), "`git aidlc diff` shows");
    assert_says(&p.aidlc(&["diff"]), "+step_1_all = True");
}

#[test]
fn a_stage_run_by_itself_moves_nothing() {
    let p = Project::new();
    p.start();
    let head = p.head();
    assert_says(&p.aidlc(&["next", "--stage", "architecture-design"]), "# 2.6 Domain Design");
    assert_eq!((p.head(), p.dirty()), (head, String::new()));
}

#[test]
fn a_complete_intent_follows_its_signature_to_the_merge() {
    let p = Project::new();
    p.start();
    p.advance();
    let branch = p.branch();
    let check = |brief, status| {
        assert_says(&p.brief(), brief);
        assert_says(&p.aidlc(&["status"]), status);
    };
    check("they run `git aidlc sign`", "Unsigned");
    p.sign();
    check("It is signed", "and `verify` passes");
    p.edit_line(1);
    p.commit("Review fix");
    check("No signature covers it as it stands", "Next      git aidlc sign");
    p.sign();
    p.squash_onto_main();
    p.git(&["switch", &branch]);
    check("It is merged", "into main");
}
