//! Loosening a rule takes the signers that it names.

use super::{SECURITY, with_policy};
use crate::room::Project;

const PATH_RULE: &str = "paths: [{match: [src/**], role: security}]";
const STAGE_RULE: &str = "stages: {code-generation: {role: security}}";

/// A trunk with `rules`, and Sam of the role security.
fn guarded_by(rules: &str) -> (Project, Project) {
    let p = with_policy(&format!("{SECURITY}\n{rules}"));
    let sam = p.enrol("sam@example.com", "sam");
    (p, sam)
}

fn propose(p: &Project, change: impl FnOnce()) {
    p.git(&["switch", "--force-create", "topic", "main"]);
    change();
    p.waive();
}

#[test]
fn each_way_of_loosening_a_path_rule_takes_its_signers() {
    let (p, sam) = guarded_by(PATH_RULE);
    for (policy, how) in [
        (String::new(), "removes or narrows it"),
        (format!("{SECURITY}\npaths: [{{match: [src/auth/**], role: security}}]"), "removes or narrows it"),
        (format!("{SECURITY}\npaths: [{{match: [src/**]}}]"), "removes or narrows it"),
        (format!("roles: {{security: [approver@example.com]}}\n{PATH_RULE}"), "changes the members"),
        (format!("roles: {{security: []}}\n{PATH_RULE}"), "changes the members"),
        (format!("{SECURITY}\n{PATH_RULE}\nreport_only: true"), "report_only"),
        (format!("{SECURITY}\n{PATH_RULE}\nreviewers: {{me: sam@example.com}}"), "weaker proof"),
    ] {
        propose(&p, || p.set_policy(&policy));
        p.assert_verify_says("unproven", how);
    }
    sam.sign();
    p.assert_verifies();
}

#[test]
fn each_way_round_a_stages_rule_takes_its_signers() {
    let (p, _) = guarded_by(&format!("{STAGE_RULE}\nscopes: [bugfix]"));
    for (more, how) in [
        ("scopes: [bugfix]\nexempt: [src]", "exempts more paths"),
        ("scopes: [bugfix]\nbots: {me: [src]}", "lets a bot change more"),
        ("scopes: [bugfix]\nshortcuts: [waiver]", "opens a shortcut"),
        ("scopes: [bugfix]\nmerge_point: requirements-analysis", "moves the merge point"),
        ("", "allows more scopes"),
    ] {
        propose(&p, || p.set_policy(&format!("{SECURITY}\n{STAGE_RULE}\n{more}")));
        p.assert_verify_says("unproven", how);
    }
}

#[test]
fn deleting_the_file_removes_every_rule() {
    let (p, _) = guarded_by(STAGE_RULE);
    propose(&p, || {
        p.git(&["rm", ".aidlc/config.yaml"]);
        p.commit("Remove the policy");
    });
    p.assert_verify_says("unproven", "loosening the rule for the stage code-generation");
}

#[test]
fn tightening_and_other_changes_take_any_approver() {
    let (p, _) = guarded_by(PATH_RULE);
    propose(&p, || {
        p.set_policy(&format!("{SECURITY}\npaths: [{{match: [src, lib], role: security}}]\nexempt: [docs]"));
        p.enrol("bob@example.com", "bob");
    });
    p.assert_verifies();
}

#[test]
fn a_key_under_a_members_name_takes_the_role_even_once_its_own_is_revoked() {
    let (p, _) = guarded_by(PATH_RULE);
    propose(&p, || drop(p.enrol("sam@example.com", "not-sam")));
    p.assert_verify_says("unproven", "lets another key or login stand for sam@example.com");
    propose(&p, || drop(p.aidlc(&["keys", "remove", "sam@example.com"])));
    p.assert_verifies();
    p.land(crate::room::Button::Squash);
    propose(&p, || drop(p.enrol("sam@example.com", "still-not-sam")));
    p.assert_verify_says("unproven", "needs 1 signer in the role security");
}

#[test]
fn the_first_member_of_a_role_can_be_enrolled() {
    let p = with_policy(&format!("{SECURITY}\n{PATH_RULE}"));
    propose(&p, || drop(p.enrol("sam@example.com", "sam")));
    p.assert_verifies();
}

#[test]
fn one_approver_cannot_enrol_a_second_self() {
    let p = with_policy("paths: [{match: [src], people: 2}]");
    let bob = p.enrol("bob@example.com", "bob");
    propose(&p, || drop(p.enrol("twin@example.com", "twin")));
    p.assert_verify_says("unproven", "needs 2 signers, and has 1");
    bob.sign();
    p.assert_verifies();
}

#[test]
fn one_approver_cannot_take_over_anothers_name() {
    let p = with_policy("paths: [{match: [src], people: 2}]");
    let alone = p.read(".aidlc/approvers");
    p.enrol("bob@example.com", "bob");
    propose(&p, || {
        p.write(".aidlc/approvers", alone.replace("approver@example.com", "approver@example.com,bob@example.com"));
        p.commit("Become Bob too");
    });
    p.assert_verify_says("unproven", "gives a signer the further name bob@example.com");
}

#[test]
fn a_role_of_reviewers_keeps_its_rule_once_their_logins_are_gone() {
    let p = with_policy(&format!("{SECURITY}\n{PATH_RULE}\nreviewers: {{sam: sam@example.com}}"));
    p.set_policy(&format!("{SECURITY}\n{PATH_RULE}"));
    propose(&p, || p.set_policy(""));
    p.assert_verify_says("unproven", "needs 1 signer in the role security");
}

#[test]
fn a_scope_that_newly_does_without_a_stage_takes_its_signers() {
    let add_scope = |p: &Project, name: &str, stages: &str| {
        let scope = format!("{{name: {name}, workflow: aidlc, description: Ours, depth: minimal, stages: [{stages}]}}");
        p.write(format!(".aidlc/scopes/{name}.yaml"), scope);
        p.commit("Add a scope");
    };
    let (p, _) = guarded_by("stages: {nfr-requirements: {role: security}}\nscopes: [security-patch, bugfix]");
    propose(&p, || add_scope(&p, "security-patch", "code-generation, build-and-test"));
    p.assert_verify_says("unproven", "lets a scope do without the stage");
    // The first has always done without the stage, and the second may not merge.
    for name in ["bugfix", "hotfix"] {
        propose(&p, || add_scope(&p, name, "code-generation, build-and-test"));
        p.assert_verifies();
    }
    p.on_main(|| p.set_policy(&format!("{SECURITY}\nstages: {{nfr-requirements: {{role: security}}}}")));
    propose(&p, || add_scope(&p, "hotfix", "code-generation, build-and-test"));
    p.assert_verify_says("unproven", "lets a scope do without the stage");
}
