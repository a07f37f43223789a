//! Corrections, pauses and side branches in the middle of an intent.

use crate::room::{Button, Project, SOURCE, assert_says, items, text};

#[test]
fn amending_a_plan_leaves_a_waiting_tick_for_the_commit_of_its_work() {
    let p = Project::new();
    p.start();
    let plan = text(&p.advance_to_code()["plan"]);
    p.aidlc(&["tick", "1"]);
    p.append(&plan, "- [ ] 3. Document it\n");
    p.say("amend");
    p.aidlc(&["amend", &plan]);
    assert_says(&p.git(&["show", &format!("HEAD:{plan}")]), "- [ ] 1. Fix the sign\n- [ ] 2. Test it\n- [ ] 3.");
    p.append(SOURCE, "fixed = True\n");
    p.commit("Fix the sign");
    assert_eq!(p.trailers("AIDLC-Step", "-1"), ["1"]);
}

#[test]
fn words_on_a_branch_with_no_intent_amend_a_merged_one_once() {
    let p = Project::at_stage("requirements-analysis");
    let requirements = p.artifact("document");
    p.advance();
    p.sign();
    p.land(Button::Squash);
    p.git(&["switch", "-c", "correction", "main"]);
    p.append(&requirements, "A correction.\n");
    p.say("is that right?");
    p.assert_refused(&["amend", &requirements]);
    p.say("amend");
    p.aidlc(&["amend", &requirements]);
    assert_eq!(p.trailers("AIDLC-Evidence", "-1"), ["chat"]);
    p.append(&requirements, "Another.\n");
    p.assert_refused(&["amend", &requirements]);
}

#[test]
fn a_unit_stays_with_its_branch_through_a_rename() {
    let p = Project::new();
    p.start_scope("mvp");
    let unit = text(&p.advance_until(|next| next["unit"].is_string())["unit"]);
    let own = p.branch();
    p.aidlc(&["unit", &unit]);
    p.git(&["branch", "--move", "renamed"]);
    p.git(&["switch", &own]);
    p.aidlc(&["unit", &unit]);
    assert_eq!(p.branch(), "renamed");
    let end = p.advance_until(|next| next["action"] == "done" || next["unit"] != *unit);
    assert_eq!([&end["action"], &end["unit"]], ["done", &unit]);
}

#[test]
fn diff_of_an_intent_on_another_branch_shows_that_branch() {
    let p = Project::new();
    p.start();
    let scan = p.artifact("document");
    p.submit();
    let here = p.json(&["diff"]);
    assert!(items(&here["files"]).iter().any(|file| file["path"] == *scan));
    p.git(&["switch", "main"]);
    p.append(SOURCE, "unrelated = True\n");
    assert_eq!(p.json(&["diff", "--intent", "fix-add"]), here);
}

#[test]
fn of_two_scans_on_one_day_the_later_is_offered() {
    let p = Project::new();
    let mut scans = Vec::new();
    for label in ["zebra", "aardvark"] {
        p.aidlc(&["start", label, "--scope", "bugfix", "--rescan"]);
        scans.push(p.artifact("document"));
        p.submit();
        p.approve();
        p.git(&["switch", "--force-create", "main"]);
    }
    p.start();
    let brief = text(&p.next()["brief"]);
    let offered = scans.iter().map(|scan| brief.contains(scan.rsplit_once('/').unwrap().0));
    assert_eq!(offered.collect::<Vec<_>>(), [false, true], "{brief}");
}
