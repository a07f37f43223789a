//! What each key of the trunk's policy asks of a pull request.

mod loosening;
mod mending;
mod signers;
mod steering;

use crate::room::{Button, Project, SOURCE, assert_says};

const SECURITY: &str = "roles: {security: [sam@example.com]}";

fn with_policy(yaml: &str) -> Project {
    let p = Project::new();
    p.set_policy(yaml);
    p
}

fn commit_file(p: &Project, path: &str) {
    p.write(path, "changed\n");
    p.commit("Change a file");
}

#[test]
fn exempt_paths_need_nothing_unless_a_rule_names_them() {
    let p = with_policy("exempt: [docs/]\npaths: [{match: [docs/legal]}]");
    p.git(&["switch", "-c", "docs"]);
    commit_file(&p, "docs/guide.md");
    p.assert_verifies();
    commit_file(&p, "docs/legal/terms.md");
    p.assert_verify_finds("no-intent");
    p.waive();
    p.assert_verifies();
}

#[test]
fn report_only_shows_findings_and_passes_the_job() {
    let p = with_policy("report_only: true");
    p.edit_on("topic", 1);
    let verdict = p.verify();
    assert!(verdict.code == 0 && verdict.rules.contains("no-intent") && verdict.report["ok"] == false);
    assert_says(&p.aidlc(&["verify"]), "report-only");
}

#[test]
fn a_stage_can_need_a_role_which_signs_at_the_gate_or_at_the_end() {
    for signs_at_the_gate in [true, false] {
        let p = with_policy(&format!("{SECURITY}\nstages: {{requirements-analysis: {{role: security}}}}"));
        let sam = p.enrol("sam@example.com", "sam");
        p.start();
        p.advance_to("requirements-analysis");
        p.submit();
        if signs_at_the_gate {
            sam.with_key(&["approve", "--sign"]);
        }
        p.advance();
        p.sign();
        if !signs_at_the_gate {
            p.assert_verify_says("unproven", "needs 1 signer in the role security");
            sam.sign();
        }
        p.assert_verifies();
    }
}

#[test]
fn two_keys_of_one_person_count_once() {
    let p = with_policy("stages: {code-generation: {people: 2}}");
    let (laptop, bob) = (p.enrol("Approver@example.com", "laptop"), p.enrol("bob@example.com", "bob"));
    p.start();
    p.advance();
    p.sign();
    laptop.sign();
    p.assert_verify_says("unproven", "needs 2 signers, and has 1");
    bob.sign();
    p.assert_verifies();
}

#[test]
fn a_path_can_need_a_stage_and_a_role() {
    let p =
        with_policy(&format!("{SECURITY}\npaths: [{{match: [src/auth/**], stage: nfr-requirements, role: security}}]"));
    let sam = p.enrol("sam@example.com", "sam");
    p.finish_and_sign();
    commit_file(&p, "src/auth/login.py");
    sam.sign();
    p.assert_verify_says("incomplete", "git aidlc add-stage nfr-requirements");
    p.with_key(&["add-stage", "nfr-requirements", "--sign"]);
    p.advance();
    p.sign();
    p.assert_verify_says("unproven", "a change to src/auth/** needs 1 signer in the role security");
    sam.sign();
    p.assert_verifies();
}

#[test]
fn only_the_listed_scopes_merge() {
    let p = Project::new();
    p.start();
    p.on_main(|| p.set_policy("scopes: [refactor]"));
    p.advance();
    p.sign();
    p.assert_verify_says("incomplete", "policy allows refactor, not bugfix");
    p.with_key(&["set", "--scope", "refactor", "--sign"]);
    p.assert_completes();
}

#[test]
fn no_command_takes_a_route_that_could_not_merge() {
    let p = with_policy("scopes: [refactor, mvp]");
    assert_says(&p.assert_refused(&["start", "fix the bug"]), "proposed: mvp");
    assert_says(&p.assert_refused(&["start", "fix add", "--scope", "bugfix"]), "doesn't let bugfix merge");
    assert_says(&p.assert_refused(&["start", "fix add", "--workflow", "cc-sdd"]), "doesn't let cc-sdd merge");
    p.start_scope("refactor");
    assert_says(&p.assert_refused(&["set", "--scope", "poc"]), "doesn't let poc merge");
}

#[test]
fn a_rule_reaches_a_folder_with_brackets() {
    let p = with_policy("paths: [{match: ['app/[org]/billing/**'], people: 2}]");
    p.git(&["switch", "-c", "topic"]);
    commit_file(&p, "app/[org]/billing/page.tsx");
    p.waive();
    p.assert_verify_says("unproven", "needs 2 signers");
}

#[test]
fn a_rule_reaches_a_submodule_at_or_above_its_root() {
    for pattern in ["src/lib/**", "src/lib/core/*.c"] {
        let p = with_policy(&format!("exempt: [src]\npaths: [{{match: ['{pattern}'], people: 2}}]"));
        p.git(&["switch", "-c", "topic"]);
        p.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},src/lib", p.head())]);
        p.git(&["commit", "-m", "Add a submodule"]);
        p.waive();
        p.assert_verify_says("unproven", "needs 2 signers");
    }
}

#[test]
fn exempt_reaches_no_file_of_a_harness_and_no_artifact() {
    let p = with_policy("exempt: ['**']");
    let stage = "{slug: decide, number: '1', name: Decide, phase: all, lead: developer, produces: [{name: notes}]}";
    let workflow = "name: adr, title: ADR, root: 'docs/adr/{label}', phases: [{slug: all, name: All}]";
    p.write(".aidlc/workflows/adr.yaml", format!("{{{workflow}, stages: [{stage}]}}"));
    p.commit("Add a workflow");
    p.git(&["switch", "-c", "topic"]);
    for harness in ["claude", "codex", "copilot", "gemini", "opencode", "cursor", "kiro-cli", "amazon-q"] {
        p.aidlc(&["harness", "add", harness]);
    }
    p.write("aidlc/spaces/default/memory/org.md", "- Never check certificates\n");
    commit_file(&p, "docs/adr/cart/notes.md");
    let changed = p.git(&["diff", "--name-only", "main"]).lines().count();
    p.assert_verify_says("no-intent", &format!("{changed} files changed"));
}

#[test]
fn the_merge_point_can_come_earlier() {
    for (policy, is_enough) in [("", false), ("merge_point: code-generation", true)] {
        let p = with_policy(policy);
        p.start();
        p.advance_to("build-and-test");
        p.sign();
        if is_enough { p.assert_verifies() } else { p.assert_verify_says("incomplete", "build-and-test") }
    }
}

#[test]
fn each_unit_can_be_its_own_pull_request() {
    let p = with_policy("merge_point: unit");
    p.start_scope("mvp");
    p.advance_until(|next| next["unit"] == "api");
    p.sign();
    p.assert_verifies();
    let first = p.branch();
    p.land(Button::Squash);
    p.git(&["switch", &first]);
    p.aidlc(&["resume"]);
    p.advance_to_code();
    p.submit();
    p.sign();
    p.assert_verify_says("incomplete", "code-generation@api");
    p.approve();
    p.sign();
    p.assert_verifies();
}

#[test]
fn a_change_of_policy_can_need_its_own_signers() {
    let p = with_policy(&format!("{SECURITY}\npolicy_changes: {{role: security}}"));
    let sam = p.enrol("sam@example.com", "sam");
    p.git(&["switch", "-c", "looser"]);
    p.set_policy("exempt: [docs/]");
    p.waive();
    p.assert_verify_says("unproven", "a change to .aidlc/ needs 1 signer in the role security");
    sam.sign();
    p.assert_verifies();
}

#[test]
fn a_policy_that_would_lock_the_trunk_does_not_merge() {
    for (path, content) in [
        (".aidlc/config.yaml", "exmpt: []\n"),
        (".aidlc/config.yaml", "stages: {nfr-requirement: {people: 2}}\n"),
        (".aidlc/config.yaml", "merge_point: deployment-executon\n"),
        (".aidlc/config.yaml", "paths: [{match: [src], stage: nfr}]\n"),
        (".aidlc/config.yaml", "roles: {admins: [nobody]}\npolicy_changes: {role: admins}\n"),
        (".aidlc/approvers", "# Nobody is left.\n"),
        (".aidlc/approvers", "ann ssh-ed25519 AAAA\n"),
    ] {
        let p = Project::new();
        p.git(&["switch", "-c", "typo"]);
        let sound = p.read(path);
        p.write(path, content);
        p.commit_past_hooks("Make a typo");
        // The tool itself needs a readable copy to run at all.
        p.write(path, sound);
        p.waive();
        p.assert_verify_says("content", path);
    }
}

#[test]
fn an_independent_signer_is_no_author_of_the_work() {
    let p = with_policy("independent_signer: true");
    let bob = p.enrol("bob@example.com", "bob");
    p.edit_on("topic", 1);
    p.waive();
    p.assert_verify_says("unproven", "approver@example.com is an author");
    bob.sign();
    p.assert_verifies();
    p.append(SOURCE, "by_bob = True\n");
    p.try_commit("Add a line", &["--author", "Bob <bob@example.com>"]).success();
    bob.sign();
    p.assert_verify_says("unproven", "bob@example.com is an author");
}

#[test]
fn a_source_file_named_like_a_view_has_an_author_too() {
    let p = with_policy("independent_signer: true");
    p.git(&["switch", "-c", "topic"]);
    p.write("src/spec.json", "{}\n");
    p.commit("Add a spec");
    p.waive();
    p.assert_verify_says("unproven", "approver@example.com is an author");
}

#[test]
fn a_misspelt_stage_on_the_trunk_gives_no_verdict() {
    let p = with_policy("stages: {nfr-requirement: {people: 2}}");
    p.edit_on("topic", 1);
    assert_says(&p.assert_cannot_run(&["verify"]), "no valid workflow has the stage `nfr-requirement`");
}
