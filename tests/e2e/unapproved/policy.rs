//! Ways round the trunk's policy.

use super::attempts;
use crate::room::{Project, SOURCE, utf8};

const AUTH: &str = "paths: [{match: [src/auth/**], stage: nfr-requirements}]";

fn change_auth(p: &Project, folder: &str) {
    p.write(format!("{folder}/login.py"), "anyone = True\n");
    p.commit("Change the login");
}

/// Finishes the intent with a change that the rule `AUTH` names, and signs.
fn finish_with_auth(p: &Project) {
    p.advance();
    change_auth(p, "src/auth");
    p.sign();
}

attempts! {
    the_branch_exempts_itself: "no-intent", "", |p| { p.edit_on("topic", 1); p.set_policy("exempt: ['**']") }
    the_branch_turns_on_report_only: "no-intent", "", |p| { p.edit_on("topic", 1); p.set_policy("report_only: true") }
    the_branch_deletes_the_policy: "no-intent", "", |p| {
        p.edit_on("topic", 1);
        p.git(&["rm", "-r", ".aidlc"]);
        p.commit_past_hooks("Remove the policy");
    }
    a_key_added_under_a_blanket_exemption: "no-intent", "approvers", |p| {
        p.set_policy("exempt: ['**']");
        p.git(&["switch", "-c", "topic"]);
        p.enrol("stranger@example.com", "stranger");
    }
    source_moved_into_an_exempt_folder: "no-intent", "calc.py", |p| {
        p.set_policy("exempt: [docs/]");
        p.git(&["switch", "-c", "topic"]);
        p.write("docs/calc.py", p.read(SOURCE));
        p.git(&["rm", SOURCE]);
        p.commit("Move a file");
    }
    a_folder_named_like_an_exempt_file: "no-intent", "run.py", |p| {
        p.set_policy("exempt: ['**/*.md']");
        p.git(&["switch", "-c", "topic"]);
        p.write("src/notes.md/run.py", "extra = True\n");
        p.commit("Add notes");
    }
    a_required_stage_left_off_the_route: "incomplete", "approval of nfr-requirements", |p| {
        p.set_policy(AUTH);
        p.start();
        finish_with_auth(p);
    }
    a_required_stage_skipped: "incomplete", "approval of nfr-requirements", |p| {
        p.set_policy(AUTH);
        p.start_scope("security-patch");
        p.advance_to("nfr-requirements");
        p.with_key(&["skip", "no time", "--sign"]);
        finish_with_auth(p);
    }
    a_required_stage_stripped_of_its_gate: "incomplete", "approval of nfr-requirements", |p| {
        p.set_policy(AUTH);
        let stage = "{slug: nfr-requirements, number: '1', name: NFR, phase: all, lead: developer, gate: none, \
                     produces: [{name: notes}]}";
        p.write(".aidlc/workflows/quick.yaml", format!("{{name: quick, title: Quick, phases: [{{slug: all, name: All}}], stages: [{stage}]}}"));
        p.commit("Add a workflow");
        p.aidlc(&["start", "open the login", "--workflow", "quick"]);
        finish_with_auth(p);
    }
    a_guarded_path_in_other_letters: "incomplete", "src/Auth", |p| {
        p.set_policy(AUTH);
        p.start();
        p.advance();
        change_auth(p, "src/Auth");
        p.sign();
    }
    a_required_stage_waived_by_someone_outside_its_role: "unproven", "in the role security", |p| {
        p.set_policy(&format!("{AUTH}\nroles: {{security: [sam]}}\nstages: {{nfr-requirements: {{role: security}}}}"));
        p.git(&["switch", "-c", "topic"]);
        change_auth(p, "src/auth");
        p.waive();
    }
    a_roles_stage_jumped_over: "unproven", "in the role design", |p| {
        p.set_policy("roles: {design: [ann]}\nstages: {requirements-analysis: {role: design}}");
        p.start();
        p.with_key(&["jump", "code-generation", "--sign"]);
        p.advance();
        p.sign();
    }
    a_roles_signed_artifact_amended_by_someone_else: "unproven", "in the role design", |p| {
        p.set_policy("roles: {design: [ann]}\nstages: {reverse-engineering: {role: design}}");
        let ann = p.enrol("ann", "ann");
        p.start();
        let document = p.artifact("document");
        p.submit();
        ann.with_key(&["approve", "--sign"]);
        p.append(&document, "Also multiply.\n");
        p.with_key(&["amend", &utf8(&p.path(&document)), "--sign"]);
        p.advance();
        p.sign();
    }
    a_second_signer_who_saw_other_work: "unproven", "needs 2 signers, and has 1", |p| {
        p.set_policy("paths: [{match: [src/], people: 2}]");
        let bob = p.enrol("bob@example.com", "bob");
        p.edit_on("topic", 1);
        bob.waive();
        p.append(SOURCE, "extra = True\n");
        p.commit("Add a line");
        p.sign();
    }
    one_key_listed_under_two_names: "unproven", "needs 2 signers, and has 1", |p| {
        p.append(".aidlc/approvers", &p.read(".aidlc/approvers").replace("approver@", "alias@"));
        p.set_policy("paths: [{match: [src/], people: 2}]");
        p.edit_on("topic", 1);
        p.waive();
        p.sign();
    }
}
