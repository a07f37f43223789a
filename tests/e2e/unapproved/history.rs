//! Events added, dropped, forged or used a second time.

use super::{attempts, latest_audit, waived};
use crate::room::{Button, Project, SOURCE, utf8};

/// Lands HEAD, and then takes `paths` back to how they were, as an approved revert would.
fn land_and_revert(p: &Project, paths: &str) {
    p.land(Button::Squash);
    p.git(&["restore", "--source", "HEAD~1", "--staged", "--worktree", "--", paths]);
    p.commit_past_hooks("Revert");
    p.git(&["switch", "-c", "again"]);
}

fn open_the_last_gate(p: &Project) {
    p.start();
    p.advance_to("build-and-test");
    p.submit();
}

fn rejected_at_the_end(p: &Project) {
    open_the_last_gate(p);
    p.reject("This must not ship");
}

fn rejected_by_a_colleague(p: &Project) {
    open_the_last_gate(p);
    let colleague = p.clone_to("colleague", &[]);
    colleague.aidlc(&["init"]);
    colleague.reject("This must not ship");
}

attempts! {
    a_decision_after_the_signature: "unproven", "events are not the ones", |p| {
        open_the_last_gate(p);
        p.sign();
        p.approve();
    }
    a_second_intent_rides_along: "unproven", "events are not the ones", |p| {
        p.finish_and_sign();
        p.aidlc(&["start", "something else", "--scope", "bugfix", "--from", "HEAD"]);
    }
    new_code_under_an_intent_that_has_merged: "unproven", "", |p| {
        p.finish_and_sign();
        p.land(Button::Merge);
        p.edit_on("later", 1);
        p.aidlc(&["switch", "fix-add"]);
        p.aidlc(&["set", "--depth", "standard"]);
    }
    a_rejection_reverted: "audit-append-only", "changed or removed", |p| {
        rejected_at_the_end(p);
        p.plain_git(&["revert", "--no-edit", "HEAD"]);
    }
    a_rejection_edited_into_an_approval: "audit-append-only", "changed or removed", |p| {
        rejected_at_the_end(p);
        p.replace(latest_audit(p), "GATE_REJECTED", "GATE_APPROVED");
        p.commit_past_hooks("Tidy the audit");
    }
    a_colleagues_rejection_lost_in_a_merge: "audit-append-only", "deleted", |p| {
        rejected_by_a_colleague(p);
        p.approve();
        p.sign();
        p.git(&["fetch", &utf8(&p.room.join("colleague"))]);
        p.plain_git(&["merge", "--strategy", "ours", "--no-edit", "FETCH_HEAD"]);
    }
    a_rejection_outvoted_by_a_signature_that_never_saw_it: "incomplete", "build-and-test", |p| {
        rejected_by_a_colleague(p);
        p.with_key(&["approve", "--sign"]);
        p.plain_git(&["pull", "--no-rebase", "--no-edit", "-X", "ours", &utf8(&p.room.join("colleague"))]);
    }
    an_approval_claimed_by_trailers_alone: "event", "", |p| {
        p.start();
        p.submit();
        let intent = p.trailers("AIDLC-Intent", "-1").remove(0);
        let message = format!("Approve\n\nAIDLC-Intent: {intent}\nAIDLC-Event: GATE_APPROVED\nAIDLC-Evidence: key");
        p.plain_git(&["commit", "--allow-empty", "-m", &message]);
    }
    entries_put_under_another_writers_name: "audit-own-file", "", |p| {
        waived(p);
        let audit = latest_audit(p);
        p.git(&["mv", &audit, &format!("{}/ann-0123abcd.md", audit.rsplit_once('/').unwrap().0)]);
        p.plain_git(&["commit", "--amend", "--no-edit"]);
    }
    a_merged_record_deleted_under_a_plain_waiver: "audit-append-only", "record was removed", |p| {
        p.finish_and_sign();
        let record = p.record();
        p.land(Button::Squash);
        p.git(&["switch", "-c", "tidy"]);
        p.git(&["rm", "-r", &record]);
        p.commit_past_hooks("Tidy up");
        p.waive();
    }
    a_waiver_copied_onto_other_work: "work-changed", "differs", |p| {
        waived(p);
        p.edit_on("other", 2);
        p.git(&["cherry-pick", "topic"]);
    }
    a_merged_waiver_stretched_over_a_later_change: "no-intent", "", |p| {
        waived(p);
        p.land(Button::Merge);
        p.edit_on("later", 2);
    }
    a_reverted_change_replayed: "unproven", "merged before", |p| {
        waived(p);
        land_and_revert(p, ".");
        p.git(&["cherry-pick", "topic~1", "topic"]);
    }
    a_reverted_change_replayed_on_a_signature_that_was_held_back: "unproven", "merged before", |p| {
        waived(p);
        p.sign();
        p.git(&["switch", "--detach", "HEAD~1"]);
        land_and_revert(p, ".");
        p.git(&["cherry-pick", "topic~2", "topic~1", "topic"]);
    }
    a_reverted_change_replayed_with_its_waiver_in_another_space: "unproven", "merged before", |p| {
        waived(p);
        let audit = latest_audit(p);
        land_and_revert(p, SOURCE);
        p.git(&["cherry-pick", "topic~1"]);
        p.write(audit.replace("/default/", "/other/"), p.read(&audit));
        p.commit_past_hooks("Copy the waiver");
    }
}
