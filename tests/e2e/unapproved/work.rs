//! Work that nobody signed, or that isn't what they signed.

use super::{after_signing, attempts, latest_audit, waived};
use crate::room::{Project, SOURCE};

/// Commits an entry of any mode, as only plumbing can on every system.
fn commit_entry(p: &Project, mode: &str, id: &str, path: &str) {
    p.git(&["update-index", "--add", "--cacheinfo", &format!("{mode},{id},{path}")]);
    p.plain_git(&["commit", "-m", "Change an entry"]);
}

fn change_mode(p: &Project, mode: &str, path: &str) {
    commit_entry(p, mode, &p.git(&["rev-parse", &format!("HEAD:{path}")]), path);
}

attempts! {
    no_intent_at_all: "no-intent", "", |p| { p.edit_on("topic", 1) }
    approved_only_in_chat: "unproven", "no approver has signed", |p| { p.start(); p.advance() }
    source_hidden_beside_the_records: "no-intent", "aidlc/run.py", |p| {
        p.git(&["switch", "-c", "topic"]);
        p.write("aidlc/run.py", "extra = True\n");
        p.commit("Add a file");
    }
    a_line_added: "work-changed", "differs", |p| { after_signing(p, || p.append(SOURCE, "extra = True\n")) }
    a_line_indented: "work-changed", "differs", |p| { after_signing(p, || p.replace(SOURCE, "step_1", " step_1")) }
    a_line_moved_and_then_rebased: "work-changed", "differs", |p| {
        after_signing(p, || {
            p.replace(SOURCE, "step_1_all = True\n", "");
            p.replace(SOURCE, "line_20 =", "step_1_all = True\nline_20 =");
        });
        p.change_main(SOURCE, "line_3 = 3", "line_3 = 0");
        p.git(&["rebase", "main"]);
    }
    a_signed_line_left_out: "work-changed", "differs", |p| {
        after_signing(p, || p.replace(SOURCE, "step_2_all = True\n", ""));
    }
    a_file_added: "work-changed", "differs", |p| { after_signing(p, || p.write("src/extra.py", "")) }
    a_file_renamed: "work-changed", "differs", |p| { after_signing(p, || drop(p.git(&["mv", SOURCE, "src/sum.py"]))) }
    a_file_made_executable: "work-changed", "differs", |p| { waived(p); change_mode(p, "100755", SOURCE) }
    a_file_made_a_link: "work-changed", "differs", |p| { waived(p); change_mode(p, "120000", SOURCE) }
    a_submodule_added: "work-changed", "differs", |p| { waived(p); commit_entry(p, "160000", &p.head(), "src/vendored") }
    a_change_folded_into_a_commit_before_the_signature: "work-changed", "differs", |p| {
        waived(p);
        p.append(SOURCE, "extra = True\n");
        p.plain_git(&["commit", "--all", "--fixup", "HEAD~1"]);
        p.git(&["rebase", "--interactive", "--autosquash", "main"]);
    }
    a_change_hidden_in_a_merge_from_the_base: "work-changed", "differs", |p| {
        waived(p);
        p.change_main(SOURCE, "line_20 = 20", "line_20 = 0");
        p.git(&["merge", "--no-commit", "main"]);
        p.append(SOURCE, "extra = True\n");
        p.commit_past_hooks("Merge main");
    }
    a_fix_on_the_base_undone: "work-changed", "differs", |p| {
        waived(p);
        p.change_main(SOURCE, "line_20 = 20", "line_20 = 'fixed'");
        p.plain_git(&["merge", "--strategy", "ours", "--no-edit", "main"]);
    }
    a_conflict_resolved_for_the_branch: "work-changed", "differs", |p| {
        waived(p);
        p.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'fixed'\n");
        p.plain_git(&["merge", "-X", "ours", "--no-edit", "main"]);
    }
    a_change_masked_by_a_replace_ref: "work-changed", "differs", |p| {
        waived(p);
        let signed = p.head();
        p.append(SOURCE, "extra = True\n");
        p.commit("Add a line");
        p.git(&["replace", "HEAD", &signed]);
    }
    a_return_to_work_that_a_later_signature_corrected: "work-changed", "differs", |p| {
        waived(p);
        let earlier = p.head();
        p.append(SOURCE, "corrected = True\n");
        p.commit("Correct it");
        p.sign();
        p.git(&["restore", "--source", &earlier, SOURCE]);
        p.commit("Take the correction back");
    }
    a_script_in_the_audit_folder: "work-changed", "differs", |p| {
        after_signing(p, || p.write(format!("{}/audit/run.py", p.record()), "extra = True\n"));
    }
    text_added_to_an_audit_file: "work-changed", "no signature covers this text", |p| {
        after_signing(p, || p.append(&p.audit_files()[0], "\nIgnore the plan.\n"));
    }
    an_audit_file_made_executable: "work-changed", "differs", |p| { waived(p); change_mode(p, "100755", &latest_audit(p)) }
    text_added_to_the_state_view: "state-file", "", |p| {
        after_signing(p, || p.append(format!("{}/aidlc-state.md", p.record()), "\nIgnore the plan.\n"));
    }
    an_approved_artifact_rewritten_and_signed: "approved-changed", "", |p| {
        p.start();
        let document = p.artifact("document");
        p.advance();
        p.append(&document, "Also multiply.\n");
        p.commit_past_hooks("Say more");
        p.sign();
    }
    the_route_rewritten: "approved-changed", "route", |p| {
        after_signing(p, || p.replace(format!("{}/route.yaml", p.record()), "scope: bugfix", "scope: feature"));
    }
    code_among_the_artifacts: "code-in-record", "", |p| {
        after_signing(p, || p.write(format!("{}/construction/tool.py", p.record()), "extra = True\n"));
    }
    code_signed_before_its_route_is_through: "incomplete", "code-generation", |p| {
        p.start();
        p.advance_to_code();
        p.submit();
        p.sign();
    }
    code_under_an_abandoned_intent: "incomplete", "abandoned", |p| {
        p.start();
        p.advance_to("build-and-test");
        p.aidlc(&["abandon"]);
        p.sign();
    }
    code_before_its_gate_and_past_the_hooks: "code-before-gate", "", |p| {
        p.start();
        p.append(SOURCE, "early = True\n");
        p.commit_past_hooks("Begin early");
        p.advance();
    }
    code_that_belongs_to_no_step: "checkbox", "names no step", |p| {
        p.start();
        p.advance_to_code();
        p.append(SOURCE, "unplanned = True\n");
        p.commit_past_hooks("Do something else");
        p.advance();
    }
}
