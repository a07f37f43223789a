//! Signatures that are forged, or made with the wrong key or for something else.

use git_aidlc::internals::{Entry, signature, trailers};

use super::{attempts, latest_audit, waived};
use crate::room::{Project, SOURCE, write_file};

/// Rewrites the waiver at HEAD as a well-formed entry, after `change` has had its way with it.
fn rewrite_waiver(p: &Project, change: impl FnOnce(&mut git_aidlc::model::engine::Event)) {
    let (audit, content) = (latest_audit(p), p.read(latest_audit(p)));
    let block = content[content.find("## ").unwrap()..].trim_end();
    let Ok(Entry::Event(_, mut event)) = Entry::parse(block) else { panic!("no event in {block}") };
    change(&mut event);
    let message = trailers::message(&event, "waive");
    p.replace(&audit, block, &Entry::from(*event).render());
    p.try_commit(&message, &["--amend", "--no-verify"]).success();
}

attempts! {
    a_key_that_the_branch_enrols: "unproven", "not among the trunk's approvers", |p| {
        p.edit_on("topic", 1);
        p.enrol("approver@example.com", "stranger").waive();
    }
    a_key_that_the_trunk_has_removed: "unproven", "not among the trunk's approvers", |p| {
        p.enrol("bob@example.com", "bob");
        waived(p);
        p.on_main(|| drop(p.aidlc(&["keys", "remove", "approver@example.com"])));
    }
    a_key_that_has_expired: "unproven", "not among the trunk's approvers", |p| {
        waived(p);
        p.change_main(".aidlc/approvers", "namespaces=", "valid-before=20200101,namespaces=");
    }
    a_key_that_is_listed_only_for_commits: "unproven", "not among the trunk's approvers", |p| {
        waived(p);
        p.change_main(".aidlc/approvers", "\"git-aidlc\"", "\"git\"");
    }
    a_commit_signed_with_the_approvers_key: "unproven", "no approver has signed", |p| {
        p.start();
        p.advance();
        let key = format!("--gpg-sign={}", p.key);
        p.person().git(&["-c", "gpg.format=ssh", "commit", "--allow-empty", &key, "-m", "Approve"]);
    }
    a_signature_in_the_namespace_of_commits: "bad-signature", "", |p| {
        waived(p);
        rewrite_waiver(p, |event| {
            let file = p.room.join("message");
            write_file(&file, signature::message(event));
            p.person().command("ssh-keygen").args(["-Y", "sign", "-n", "git", "-f", &p.key]).arg(&file).assert().success();
            let armor = std::fs::read(p.room.join("message.sig")).unwrap();
            event.seal.as_mut().unwrap().signature = signature::from_armor(&armor).unwrap();
        });
    }
    a_signature_pointed_at_another_branch: "bad-signature", "", |p| {
        p.git(&["branch", "sandbox"]);
        p.edit_on("topic", 1);
        p.with_key(&["waive", "an experiment", "--yes", "--target", "sandbox"]);
        rewrite_waiver(p, |event| event.seal.as_mut().unwrap().target = "main".parse().unwrap());
    }
    key_evidence_claimed_with_no_signature: "unproven", "no approver has signed", |p| {
        waived(p);
        rewrite_waiver(p, |event| (event.seal, event.evidence) = (None, Some(git_aidlc::model::engine::Evidence::Chat)));
    }
    a_signature_for_another_branch: "unproven", "signed for the branch sandbox", |p| {
        p.git(&["branch", "sandbox"]);
        p.edit_on("topic", 1);
        p.with_key(&["waive", "an experiment", "--yes", "--target", "sandbox"]);
    }
    a_change_planted_in_the_signers_own_copy_of_the_trunk: "unproven", "a commit of main that the base doesn't have", |p| {
        let trunk = p.head();
        p.append(SOURCE, "planted = True\n");
        p.commit("Plant a line");
        waived(p);
        p.git(&["branch", "--force", "main", &trunk]);
    }
}
