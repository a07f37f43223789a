//! A signature on a no, and a signature that is no approver's.

use super::attempts;
use crate::room::{Button, Project, items};

/// Past the merge point, so that only the lack of a proof keeps the work out.
fn at_a_deployment_gate(p: &Project) {
    p.start_scope("security-patch");
    p.advance_to("deployment-pipeline");
    p.submit();
}

/// Signs with a key that only the working tree's approvers have.
fn sign_as_a_stranger(p: &Project, options: &[&str]) {
    let stranger = p.with_new_key("stranger");
    p.append(".aidlc/approvers", &format!("eve {}", p.read(format!("{}.pub", stranger.key))));
    stranger.with_key(&[&["sign", "--yes"], options].concat());
    p.git(&["restore", ".aidlc"]);
}

attempts! {
    a_signed_rejection: "unproven", "no approver has signed", |p| {
        at_a_deployment_gate(p);
        p.with_key(&["reject", "Do not merge", "--sign"]);
    }
    a_signed_rejection_after_a_signature: "unproven", "events are not the ones", |p| {
        at_a_deployment_gate(p);
        p.sign();
        p.assert_verifies();
        p.with_key(&["reject", "Do not merge after all", "--sign"]);
    }
    a_signed_rejection_in_a_role: "unproven", "in the role security", |p| {
        let bob = p.enrol("bob@example.com", "bob");
        p.set_policy("roles: {security: [bob@example.com]}\npaths: [{match: ['src/**'], role: security}]");
        at_a_deployment_gate(p);
        bob.with_key(&["reject", "Unsafe", "--sign"]);
        p.sign();
    }
    a_signed_redaction_of_a_rejection: "unproven", "which is no yes", |p| {
        at_a_deployment_gate(p);
        p.with_key(&["reject", "Kenji's key is in it", "--sign"]);
        let screen = p.with_key(&["redact", "--containing", "Kenji", "--sign"]);
        crate::room::assert_says(&screen, "which is no yes");
    }
    a_signed_redaction_of_an_abandonment: "unproven", "which is no yes", |p| {
        p.start();
        p.submit();
        p.reject("Kenji's key is in it");
        p.submit();
        p.approve();
        p.with_key(&["abandon", "--sign"]);
        p.with_key(&["redact", "--containing", "Kenji", "--sign"]);
    }
    a_signed_abandonment: "unproven", "no approver has signed", |p| {
        p.start();
        p.submit();
        p.with_key(&["abandon", "--sign"]);
    }
    an_earlier_signature_swapped_for_other_text: "unproven", "events are not the ones", |p| {
        p.start();
        p.submit();
        p.with_key(&["approve", "--sign"]);
        p.assert_completes();
        p.replace(&p.audit_files()[0], "**Signature**: U1NIU0lH", "**Signature**: AnyWords");
        p.git(&["reset", "--soft", "main"]);
        p.commit_past_hooks("Squash");
    }
    a_strangers_signature_after_the_proof: "unproven", "no approver's", |p| {
        p.finish_and_sign();
        sign_as_a_stranger(p, &["--target", "any-words-at-all", "--base", "main"]);
    }
}

#[test]
fn a_signed_rejection_names_who_objected_and_fails_the_audit_if_it_lands() {
    let p = Project::new();
    at_a_deployment_gate(&p);
    p.with_key(&["reject", "Do not merge", "--sign"]);
    let report = p.verify().report;
    let rejection = items(&report["decisions"]).last().unwrap();
    assert_eq!(rejection["who"][0], "approver@example.com");
    assert!(items(&report["proofs"]).is_empty());
    p.land(Button::Merge);
    p.verify_with(&["--merged"]).assert_finds("unproven", "no approver has signed");
}

#[test]
fn an_approver_who_signs_after_a_stranger_covers_their_event() {
    let p = Project::signed();
    sign_as_a_stranger(&p, &[]);
    p.assert_verify_finds("unproven");
    p.sign();
    p.assert_verifies();
}

#[test]
fn an_approvers_signature_for_another_target_does_not_void_the_first() {
    let p = Project::signed();
    p.git(&["branch", "release", "main"]);
    p.with_key(&["sign", "--yes", "--target", "release"]);
    p.assert_verifies();
}

#[test]
fn a_signed_redaction_is_a_yes_once_the_rejection_is_answered() {
    let p = Project::new();
    p.start();
    p.submit();
    p.reject("Kenji's key is in it");
    p.advance();
    p.with_key(&["redact", "--containing", "Kenji", "--sign"]);
    p.assert_verifies();
    assert_eq!(p.status()["delivery"], "signed");
}
