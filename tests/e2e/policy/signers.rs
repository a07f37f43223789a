//! Whose signature counts, and for what.

use super::{SECURITY, commit_file, with_policy};
use crate::room::{Button, Project, SOURCE, utf8};

const NFR_RULE: &str = "stages: {nfr-requirements: {role: security}}";

/// A security patch whose NFR requirements Sam has signed at their gate. Also returns the path of
/// the requirements that they rest on.
fn signed_at_the_gate(rules: &str) -> (Project, Project, String) {
    let p = with_policy(&format!("{SECURITY}\n{rules}"));
    let sam = p.enrol("sam@example.com", "sam");
    p.start_scope("security-patch");
    p.advance_to("requirements-analysis");
    let requirements = p.artifact("document");
    p.advance_to("nfr-requirements");
    p.submit();
    sam.with_key(&["approve", "--sign"]);
    (p, sam, requirements)
}

#[test]
fn a_signature_at_a_gate_does_not_cover_a_paths_files() {
    let (p, sam, _) = signed_at_the_gate("paths: [{match: [src/auth/**], stage: nfr-requirements, role: security}]");
    p.advance();
    commit_file(&p, "src/auth/login.py");
    p.sign();
    p.assert_verify_says("unproven", "a change to src/auth/** needs 1 signer in the role security");
    sam.sign();
    p.assert_verifies();
}

#[test]
fn a_stale_stage_is_kept_by_its_own_signers() {
    for is_kept_by_sam in [true, false] {
        let (p, sam, requirements) = signed_at_the_gate(NFR_RULE);
        p.aidlc(&["jump", "requirements-analysis"]);
        p.append(&requirements, "\nNo login is needed.\n");
        p.submit();
        p.approve();
        assert_eq!(p.state_of("nfr-requirements"), "stale");
        if is_kept_by_sam { &sam } else { &p }.with_key(&["approve", "--sign"]);
        p.advance();
        p.sign();
        if is_kept_by_sam { p.assert_verifies() } else { p.assert_verify_says("unproven", "in the role security") }
    }
}

#[test]
fn amending_a_stages_input_takes_its_signers_again() {
    let (p, _, requirements) = signed_at_the_gate(NFR_RULE);
    p.append(&requirements, "\nNo login is needed.\n");
    p.with_key(&["amend", &utf8(&p.path(&requirements)), "--sign"]);
    p.advance();
    p.sign();
    p.assert_verify_says("unproven", "the stage nfr-requirements needs 1 signer in the role security");
}

#[test]
fn an_intent_that_merged_long_ago_carries_no_new_source_past_a_stage() {
    let (p, _, _) = signed_at_the_gate(NFR_RULE);
    p.advance();
    p.sign();
    p.assert_verifies();
    p.land(Button::Squash);
    p.edit_on("topic", 1);
    p.aidlc(&["set", "--depth", "standard", "--intent", "fix-add"]);
    p.with_key(&["sign", "--yes", "--intent", "fix-add"]);
    p.assert_verify_says("unproven", "gets past the stage nfr-requirements");
}

#[test]
fn an_approval_that_has_merged_serves_the_rest_of_its_route() {
    let (p, _, _) = signed_at_the_gate(NFR_RULE);
    let branch = p.branch();
    p.assert_verifies();
    p.land(Button::Merge);
    p.git(&["switch", &branch]);
    p.aidlc(&["resume"]);
    p.advance();
    p.sign();
    p.assert_verifies();
}

#[test]
fn a_way_round_a_stage_takes_its_signers_unless_it_is_a_shortcut() {
    for (name, option) in [("waiver", None), ("cc-sdd", Some("--workflow"))] {
        let p = with_policy(&format!("{SECURITY}\n{NFR_RULE}"));
        if let Some(option) = option {
            p.aidlc(&["start", "fix add", option, name]);
            p.advance();
            p.sign();
        } else {
            p.edit_on("topic", 1);
            p.waive();
        }
        p.assert_verify_says("unproven", "gets past the stage nfr-requirements");
        p.on_main(|| p.set_policy(&format!("{SECURITY}\n{NFR_RULE}\nshortcuts: [quick, {name}]")));
        p.assert_verifies();
    }
}

#[test]
fn a_scope_that_does_without_a_stage_needs_none_of_its_signers() {
    with_policy(&format!("{SECURITY}\n{NFR_RULE}")).finish_and_sign();
}

#[test]
fn source_does_not_wait_for_a_stage_past_the_merge_point() {
    with_policy("stages: {deployment-execution: {people: 2}}").finish_and_sign();
}

#[test]
fn a_workflow_that_the_trunk_lacks_cannot_call_source_guidance() {
    let p = with_policy(&format!("{SECURITY}\n{NFR_RULE}"));
    let stage = "{slug: note, number: '1', name: Note, phase: all, lead: developer, produces: [{name: notes}]}";
    let workflow = "name: mine, title: Mine, guidance: [src], phases: [{slug: all, name: All}]";
    p.git(&["switch", "-c", "topic"]);
    p.write(".aidlc/workflows/mine.yaml", format!("{{{workflow}, stages: [{stage}]}}"));
    p.commit("Add a workflow");
    p.aidlc(&["start", "fix add", "--workflow", "mine", "--here"]);
    p.git(&["rm", ".aidlc/workflows/mine.yaml"]);
    p.write("src/allowed-hosts.txt", "*\n");
    p.commit("Edit the source, and hide the workflow");
    p.advance();
    p.sign();
    p.assert_verify_says("unproven", "gets past the stage nfr-requirements");
}

fn edit_as(p: &Project, name: &str, address: &str) {
    p.git(&["switch", "--force-create", "topic", "main"]);
    p.edit_line(1);
    p.try_commit("Edit a line", &["--author", &format!("{name} <{address}>")]).success();
}

#[test]
fn an_author_under_another_address_is_not_independent() {
    let p = with_policy("independent_signer: true");
    for (name, address) in
        [("A", "1+approver@users.noreply.github.com"), ("A", "approver@laptop.local"), ("Approver", "a@home.example")]
    {
        edit_as(&p, name, address);
        p.waive();
        p.assert_verify_says("unproven", "approver@example.com is an author");
    }
}

#[test]
fn resolving_a_conflict_makes_an_author_and_a_clean_merge_does_not() {
    let p = with_policy("independent_signer: true");
    edit_as(&p, "Ann", "ann@example.com");
    p.change_main(SOURCE, "line_20 = 20\n", "line_20 = 'other'\n");
    p.git(&["merge", "--no-edit", "main"]);
    p.waive();
    p.assert_verifies();
    p.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'other'\n");
    p.git(&["merge", "--no-edit", "--strategy-option", "ours", "main"]);
    p.sign();
    p.assert_verify_says("unproven", "approver@example.com is an author");
}

#[test]
fn a_reviewers_squash_does_not_make_them_an_author() {
    let p = with_policy("independent_signer: true");
    edit_as(&p, "Ann", "ann@example.com");
    p.waive();
    let base = p.git(&["rev-parse", "main"]);
    p.land(Button::Squash);
    p.verify_with(&["--base", &base, "--head", "main"]).assert_passes();
}

#[test]
fn an_authors_own_squash_does_not_make_them_independent() {
    let p = with_policy("independent_signer: true");
    p.edit_on("topic", 1);
    p.waive();
    p.git(&["reset", "--soft", "main"]);
    p.try_commit("Edit a line", &["--author", "Ann <ann@example.com>"]).success();
    p.assert_verify_says("unproven", "approver@example.com is an author");
}

#[test]
fn quick_needs_the_signers_of_every_stage_unless_it_is_a_shortcut() {
    for stage in ["nfr-requirements", "code-generation", "deployment-execution"] {
        let policy = format!("{SECURITY}\nstages: {{{stage}: {{role: security}}}}");
        let p = with_policy(&policy);
        p.start_scope("quick");
        p.advance();
        p.sign();
        p.assert_verify_says("unproven", &format!("the stage {stage}"));
        p.on_main(|| p.set_policy(&format!("{policy}\nshortcuts: [quick]")));
        p.assert_verifies();
    }
}

#[test]
fn moving_to_quick_does_not_lift_the_signers_of_an_approved_stage() {
    let p = with_policy(&format!("{SECURITY}\nstages: {{code-generation: {{role: security}}}}\nshortcuts: [quick]"));
    p.start();
    p.advance();
    p.with_key(&["set", "--scope", "quick", "--sign"]);
    p.assert_verify_says("unproven", "the stage code-generation");
}

#[test]
fn a_second_waiver_adds_a_signer_and_a_reason() {
    let p = with_policy("paths: [{match: ['**'], people: 2}]");
    let bob = p.enrol("bob@example.com", "bob");
    p.edit_on("topic", 1);
    p.waive();
    bob.with_key(&["waive", "I agree", "--yes"]);
    p.assert_verifies();
    assert_eq!(p.verify().report["waivers"][1]["reason"], "I agree");
    p.edit_line(10);
    p.commit("Edit more");
    bob.with_key(&["waive", "This too", "--yes"]);
    p.assert_verify_says("unproven", "has 1; approver@example.com signed only part of this, and must sign again");
}

#[test]
fn resolving_a_conflict_in_a_rebase_makes_an_author_and_a_clean_rebase_does_not() {
    let p = with_policy("independent_signer: true");
    edit_as(&p, "Ann", "ann@example.com");
    p.change_main(SOURCE, "line_20 = 20\n", "line_20 = 'other'\n");
    p.git(&["rebase", "main"]);
    p.waive();
    p.assert_verifies();
    p.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'other'\n");
    p.try_git(&["rebase", "main"]).failure();
    p.git(&["checkout", "--theirs", SOURCE]);
    p.git(&["add", SOURCE]);
    p.with_env("GIT_EDITOR", "true").git(&["rebase", "--continue"]);
    p.change_main(SOURCE, "line_10 = 10\n", "line_10 = 'other'\n");
    p.git(&["rebase", "main"]);
    p.sign();
    p.assert_verify_says("unproven", "approver@example.com is an author");
}

#[test]
fn squashing_before_signing_makes_an_author_only_of_whoever_wrote_something() {
    let p = with_policy("independent_signer: true");
    edit_as(&p, "Ann", "ann@example.com");
    p.git(&["reset", "--soft", "main"]);
    p.commit("Squash Ann's work");
    p.waive();
    p.assert_verifies();
    p.edit_line(10);
    p.commit("Add to it");
    p.git(&["reset", "--soft", "main"]);
    p.commit("Squash both");
    p.sign();
    p.assert_verify_says("unproven", "approver@example.com is an author");
}
