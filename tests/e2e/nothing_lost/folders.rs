//! Two clones pick the same folder for a method's documents, and the second to merge renames its own.

use crate::room::{Printed, Project, assert_omits, assert_says, items, text, utf8};

const ORIGIN: [&str; 2] = ["--base", "origin/main"];

/// Ann and Bob each start "cart" and write a first document of their own. Ann's reaches the trunk.
/// Returns Bob's clone, which has fetched it, and the path of that document.
fn clash(workflow: &str, bobs_work: impl Fn(&Project)) -> (Project, String) {
    let p = Project::new();
    let [ann, bob] = ["ann", "bob"].map(|name| {
        let clone = p.clone_to(name, &[]);
        clone.aidlc(&["init"]);
        clone.aidlc(&["start", "cart", "--workflow", workflow]);
        clone.write_artifacts();
        clone.append(clone.artifact("document"), &format!("\nBy {name}.\n"));
        clone
    });
    let document = ann.artifact("document");
    pass_a_stage(&ann);
    ann.sign();
    p.git(&["pull", &utf8(&ann.root), "HEAD"]);
    bobs_work(&bob);
    bob.git(&["fetch"]);
    (bob, document)
}

fn pass_a_stage(p: &Project) {
    let stage = p.next()["stage"].clone();
    p.advance_until(|next| next["stage"] != stage);
}

/// Both documents survive the merge, and the rest of Bob's intent passes.
fn assert_both_stand(bob: &Project, document: &str) {
    assert_omits(&bob.try_aidlc(&["status"]).success().err(), "rename");
    bob.advance();
    bob.sign();
    bob.verify_with(&ORIGIN).assert_passes();
    bob.git(&["merge", "--no-edit", "origin/main"]);
    bob.verify_with(&ORIGIN).assert_passes();
    assert_says(&bob.read(document), "By ann.");
    assert_omits(&bob.read(document), "By bob.");
    assert_eq!(bob.git(&["grep", "--files-with-matches", "By bob."]).lines().count(), 1);
    assert_eq!(bob.dirty(), "");
}

#[test]
fn each_methods_folder_is_renamed_through_to_a_pass() {
    for workflow in ["cc-sdd", "openspec", "spec-kit"] {
        let (bob, document) = clash(workflow, pass_a_stage);
        bob.follow_advice(&bob.try_aidlc(&["status"]).success().err(), "git aidlc rename");
        assert_both_stand(&bob, &document);
        bob.verify_with(&ORIGIN).assert_is_spotless();
    }
}

#[test]
fn a_v1_intent_moves_into_a_subfolder_with_its_plans_and_its_open_gate() {
    let (bob, document) = clash("aidlc-v1", |bob| {
        bob.advance_to("workflow-planning");
        bob.submit();
    });
    bob.follow_advice(&bob.verify_with(&ORIGIN).said, "git aidlc rename");
    let name = bob.record().rsplit('/').next().unwrap().to_owned();
    assert!(bob.path(format!("aidlc-docs/{name}/inception/plans/execution-plan.md")).exists());
    bob.approve();
    assert_both_stand(&bob, &document);
    bob.verify_with(&ORIGIN).assert_is_spotless();
}

#[test]
fn drafts_move_too_and_a_taken_name_is_refused() {
    let (bob, document) = clash("cc-sdd", |_| ());
    assert_says(&bob.assert_refused(&["rename", "cart"]), "is taken");
    bob.aidlc(&["rename", "かご"]);
    assert_eq!(bob.artifact("document"), ".kiro/specs/かご/requirements.md");
    bob.aidlc(&["rename", "basket"]);
    assert_both_stand(&bob, &document);
    bob.verify_with(&ORIGIN).assert_is_spotless();
}

#[test]
fn a_merge_that_met_the_clash_is_given_up_or_undone() {
    let (bob, document) = clash("cc-sdd", pass_a_stage);
    bob.try_git(&["merge", "origin/main"]).failure();
    bob.follow_advice(&bob.try_aidlc(&["status"]).success().err(), "git merge --abort");
    assert_both_stand(&bob, &document);

    for side in ["--strategy-option=ours", "--strategy-option=theirs"] {
        let (bob, document) = clash("cc-sdd", pass_a_stage);
        bob.plain_git(&["merge", "--no-edit", side, "origin/main"]);
        bob.follow_advice(&bob.try_aidlc(&["status"]).success().err(), "git aidlc rename");
        assert_both_stand(&bob, &document);
    }
}

#[test]
fn a_renamed_document_is_still_guarded_and_has_one_owner() {
    let (bob, _) = clash("cc-sdd", pass_a_stage);
    bob.aidlc(&["rename", "basket"]);
    bob.append(".kiro/specs/basket/requirements.md", "\nMore.\n");
    bob.assert_hook_refuses("approved-changed");
    bob.say("amend");
    bob.aidlc(&["amend", ".kiro/specs/basket/requirements.md"]);
    let events: Vec<_> = items(&bob.json(&["log"])).iter().map(|line| text(&line["event"])).collect();
    assert!(events.contains(&"FOLDER_RENAMED".to_owned()), "{events:?}");
}

#[test]
fn an_intent_whose_documents_are_in_its_record_has_nothing_to_rename() {
    assert_says(&Project::at_first_gate().assert_refused(&["rename"]), "no folder of its own");
}
