//! What the body tells a reviewer.

use crate::room::{Project, assert_omits, assert_says};

const REQUIREMENTS: &str = "# Requirements\n\n## Problem\n`add()` in my_module subtracts: 1 + 2 gives -1.\n\n\
    ## Approach\nCorrect the sign.\n\n## Design Decisions\n### Keep the name\nContext first.\n\n\
    **Decision**: callers rely on it.\n\n## Functional Requirements\n- **FR1**: add() adds\n";

fn body(project: &Project) -> String {
    project.aidlc(&["pr", "--dry-run"])
}

/// Returns what stands under a heading of the body.
fn section<'a>(body: &'a str, title: &str) -> &'a str {
    let (_, rest) = body.split_once(&format!("### {title}\n")).unwrap_or_else(|| panic!("no {title} in {body}"));
    rest.split("\n### ").next().unwrap().split("\n---\n").next().unwrap().trim()
}

fn with_requirements(content: &str) -> Project {
    let project = Project::at_stage("requirements-analysis");
    project.write_artifacts();
    project.write(project.artifact("document"), content);
    project.aidlc(&["submit", "--summary", "Wrote the requirements"]);
    project
}

#[test]
fn it_tells_the_change_and_folds_the_process() {
    let project = with_requirements(REQUIREMENTS);
    project.reject("Cover negative numbers");
    project.append(project.artifact("document"), "- **FR2**: it adds negative numbers\n");
    project.aidlc(&["submit", "--summary", "Added FR2"]);
    project.approve();
    project.advance_to("build-and-test");
    project.write_artifacts();
    project.aidlc(&["submit", "--summary", "All **12** tests pass"]);
    project.approve();

    let body = body(&project);
    assert_eq!(section(&body, "Problem"), "`add()` in my_module subtracts: 1 + 2 gives -1.");
    assert_eq!(section(&body, "The agent's summary"), "All 12 tests pass");
    assert_eq!(section(&body, "Approach"), "Correct the sign.");
    assert!(section(&body, "Decisions").starts_with("- Keep the name\n  - Decision: callers rely on it."), "{body}");
    assert_eq!(section(&body, "Criteria"), "- FR1: add() adds\n- FR2: it adds negative numbers");
    assert_eq!(
        section(&body, "Changed between rounds"),
        "- Requirements Analysis, round 2\n  - Asked for: Cover negative numbers\n  - The agent: Added FR2\n  \
         - Changed: `requirements.md`"
    );
    let (open, folded) = body.split_once("<details>").unwrap();
    assert_omits(open, "approve ");
    assert_says(folded, "| approve build-and-test | chat |");
    assert_says(folded, "| request changes to requirements-analysis | chat | Cover negative numbers |");
    assert_omits(&body, "\\");
}

#[test]
fn a_single_page_gives_the_problem_the_approach_and_the_criteria() {
    let project = Project::at_stage("code-generation");
    project.write_artifacts();
    let page = "# Make add() add\n\n## Problem\n`add()` subtracts.\n\n## Criteria\n- **AC1** `add(1, 2)` is 3.\n  \
                - Check: `true`\n\n## Steps\n- [ ] 1. Correct the sign (AC1)\n";
    project.write(project.artifact("plan"), page);
    project.aidlc(&["submit"]);
    project.approve();
    let body = body(&project);
    assert_eq!(section(&body, "Problem"), "`add()` subtracts.");
    assert_eq!(section(&body, "Approach"), "- Correct the sign (AC1) (not done)");
    assert_says(section(&body, "Criteria"), "- AC1 `add(1, 2)` is 3.\n  - Check: `true`");
}

#[test]
fn a_warning_goes_once_a_later_round_has_settled_it() {
    let project = with_requirements("# Requirements\n\n```mermaid\ngraph TD\n  a --> b\n```\n");
    assert_says(section(&body(&project), "Open warnings"), "requirements.md");
    project.reject("Finish it");
    let complete = "# R\n## Problem\na\n## Functional Requirements\nb\n## Non-Functional Requirements\nc\n\
                    ## Out of Scope\nd\n## Criteria\ne\n## Approach\nf\n\n## Review\nVerdict: READY\n";
    project.write(project.artifact("document"), complete);
    project.aidlc(&["submit"]);
    assert_omits(&body(&project), "Requirements Analysis:");
}

#[test]
fn it_fits_a_forge_whatever_the_documents_hold() {
    let items = format!("- {}\n", "*<@_ ".repeat(40)).repeat(200);
    let sections = ["Problem", "Approach", "Decisions", "Criteria"].map(|title| format!("## {title}\n{items}"));
    let body = body(&with_requirements(&sections.concat()));
    assert!(body.chars().count() < 32_000, "{}", body.len());
    assert_says(section(&body, "Criteria"), "more, which the record holds");
    assert!(body.trim_end().ends_with("</details>"), "{body}");
}

#[test]
fn words_that_stay_in_the_clone_are_not_published() {
    let project = Project::new();
    project.set_policy("prompts: digest");
    project.aidlc(&["start", "--scope", "bugfix", "--label", "totals", "the customer Initech is angry"]);
    project.submit();
    project.reject("Initech said so");
    project.submit();
    assert_says(&project.aidlc(&["log"]), "Initech said so");
    let body = body(&project);
    assert!(body.starts_with("totals\n"), "{body}");
    assert_omits(&body, "Initech");
}
