//! A broken policy on the trunk gives no verdict on anything but its own repair.

use super::{SECURITY, with_policy};
use crate::room::{Project, assert_says};

#[test]
fn a_misspelt_name_stops_all_but_the_repair() {
    let p = with_policy("merge_point: deployment-executon");
    p.edit_on("topic", 1);
    p.waive();
    assert_says(&p.assert_cannot_run(&["verify"]), "git aidlc waive \"mend the policy\"");
    p.git(&["switch", "-c", "mend", "main"]);
    p.set_policy("merge_point: deployment-execution");
    p.assert_verify_finds("no-intent");
    p.waive();
    p.assert_verifies();
}

#[test]
fn the_repair_of_an_unreadable_policy_answers_to_the_last_readable_one() {
    let rules = format!("{SECURITY}\npaths: [{{match: [src], role: security}}]");
    let p = with_policy(&rules);
    p.enrol("sam@example.com", "sam");
    p.set_policy("exmpt: []");
    p.git(&["switch", "-c", "mend"]);
    p.set_policy("");
    p.waive();
    p.assert_verify_says("unproven", "loosening the rule for src");
    p.set_policy(&rules);
    p.sign();
    p.assert_verifies();
}

#[test]
fn the_sound_lines_of_approvers_can_sign_away_a_damaged_one() {
    let p = Project::new();
    let sound = p.read(".aidlc/approvers");
    p.append(".aidlc/approvers", "ann ssh-ed25519 AAAA\n");
    p.commit_past_hooks("Damage a key");
    p.git(&["switch", "-c", "mend"]);
    p.write(".aidlc/approvers", sound);
    p.commit("Remove the damaged key");
    p.waive();
    p.assert_verifies();
}
