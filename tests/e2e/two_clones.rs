//! An author and a reviewer who decide at once, each in their own clone.

use crate::room::{Project, assert_omits, assert_says, items, utf8};

const SECURITY: &str = "roles: {security: [bob@example.com]}\nstages: {reverse-engineering: {role: security}}";

/// Another clone, on the same branch.
fn colleague(author: &Project, name: &str) -> Project {
    let clone = author.clone_to(name, &[]);
    clone.git(&["remote", "set-head", "origin", "main"]);
    clone.aidlc(&["init"]);
    clone
}

fn pull(into: &Project, from: &Project) {
    into.git(&["pull", "--no-rebase", "--no-edit", &utf8(&from.root), "HEAD"]);
}

#[test]
fn a_rejection_outlives_a_resubmission_and_what_it_voids_is_shown_as_void() {
    let author = Project::at_first_gate();
    let reviewer = colleague(&author, "reviewer");
    reviewer.reject("Use decimals");
    author.append(author.artifact("document"), "\nA typo is mended.\n");
    author.aidlc(&["submit"]);
    author.approve();
    pull(&author, &reviewer);

    assert_eq!(author.state_of("reverse-engineering"), "revising");
    assert_says(&author.aidlc(&["next"]), "Use decimals");
    assert_says(&author.aidlc(&["log"]), "void: another clone");
    assert_omits(&author.aidlc(&["pr", "--dry-run"]), "approve reverse-engineering");

    let verdict = author.assert_completes();
    verdict.assert_is_spotless();
    let void: Vec<_> = items(&verdict.report["decisions"]).iter().filter(|row| !row["void"].is_null()).collect();
    assert_eq!(void.len(), 1);
    assert_eq!(void[0]["what"], "approve reverse-engineering");
    assert!(items(&void[0]["who"]).is_empty(), "the signer didn't make the void approval theirs");
}

#[test]
fn both_reviewers_feedback_reaches_the_brief() {
    let author = Project::at_first_gate();
    let reviewer = colleague(&author, "reviewer");
    reviewer.reject("Use decimals");
    author.reject("Name the rounding rule");
    pull(&author, &reviewer);
    let brief = author.aidlc(&["next"]);
    assert_says(&brief, "Use decimals");
    assert_says(&brief, "Name the rounding rule");
}

#[test]
fn a_signed_approval_fills_its_role_beside_another_approval_of_the_same_gate() {
    let author = Project::new();
    let bob = author.enrol("bob@example.com", "bob");
    author.set_policy(SECURITY);
    author.start();
    author.submit();
    let reviewer = bob.at(colleague(&author, "reviewer").root);
    reviewer.with_key(&["approve", "--sign"]);
    author.approve();
    pull(&author, &reviewer);
    author.assert_completes().assert_is_spotless();
}
