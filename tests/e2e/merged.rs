//! `verify --merged`: the audit of what has landed.

use crate::room::{Button, Printed, Project, SOURCE, Verdict, assert_says, items, utf8};

fn audit(p: &Project) -> Verdict {
    p.verify_with(&["--merged"])
}

/// Whether each landing passes, oldest first.
#[track_caller]
fn assert_landings(p: &Project, expected: &[bool]) {
    let verdict = audit(p);
    let found: Vec<_> = items(&verdict.report["landings"]).iter().map(|landing| landing["ok"] == true).collect();
    assert_eq!((found.as_slice(), verdict.code), (expected, i32::from(expected.contains(&false))), "{}", verdict.said);
}

fn land_waived(p: &Project, line: usize, button: Button) {
    p.edit_on(&format!("edit-{line}"), line);
    p.waive();
    p.land(button);
}

#[test]
fn each_button_gives_one_landing_after_the_trunk_has_moved() {
    for button in Button::ALL {
        let p = Project::new();
        p.finish_and_sign();
        let branch = p.branch();
        land_waived(&p, 3, button);
        p.git(&["switch", &branch]);
        p.land(button);
        assert_landings(&p, &[true, true]);
    }
}

#[test]
fn an_unsigned_or_altered_intent_is_one_failed_landing() {
    for button in Button::ALL {
        let p = Project::new();
        p.start();
        p.advance();
        p.land(button);
        assert_landings(&p, &[false]);
        audit(&p).assert_finds("unproven", "git log --patch");

        p.edit_on("altered", 1);
        p.waive();
        p.append(SOURCE, "extra = True\n");
        p.try_commit("Amend", &["--no-verify", "--amend"]).success();
        p.land(button);
        audit(&p).assert_finds("work-changed", "differs");
    }
}

#[test]
fn a_direct_push_is_not_taken_for_part_of_its_neighbours() {
    let p = Project::new();
    land_waived(&p, 1, Button::Rebase);
    p.edit_on("open", 20);
    p.waive();
    p.change_main(SOURCE, "line_10 = 10", "line_10 = 0");
    let pushed = p.git(&["rev-parse", "main"]);
    p.land(Button::Rebase);
    assert_landings(&p, &[true, false, true]);
    audit(&p).assert_finds("no-intent", &pushed);
    p.verify_with(&["--merged", &format!("{pushed}..main")]).assert_passes();
}

#[test]
fn a_rebased_landing_may_begin_with_an_exempt_commit_and_end_with_two_signatures() {
    let p = Project::new();
    p.git(&["switch", "-c", "set-up"]);
    let bob = p.enrol("bob@example.com", "bob");
    p.set_policy("exempt: [docs/]\npaths: [{match: [src/], people: 2}]");
    p.waive();
    p.land(Button::Rebase);
    p.git(&["switch", "-c", "topic"]);
    for path in ["docs/a.md", "src/a.py"] {
        p.write(path, "new\n");
        p.commit("Add a file");
    }
    p.waive();
    bob.sign();
    p.on_main(|| {
        p.write("docs/b.md", "new\n");
        p.commit("Add a page");
    });
    p.land(Button::Rebase);
    assert_landings(&p, &[true, true, true]);
}

#[test]
fn a_branch_that_merged_the_trunk_can_land_by_a_fast_forward() {
    for (signs_last, slips_in_an_edit) in [(true, false), (false, false), (false, true)] {
        let p = Project::new();
        p.edit_on("topic", 30);
        if !signs_last {
            p.waive();
        }
        land_waived(&p, 1, Button::Squash);
        land_waived(&p, 10, Button::Squash);
        p.git(&["switch", "topic"]);
        p.git(&["merge", "--no-commit", "main"]);
        if slips_in_an_edit {
            p.write("unsigned.py", "unsigned = True\n");
        }
        p.commit("Merge the trunk");
        if signs_last {
            p.waive();
        }
        p.on_main(|| drop(p.git(&["merge", "--ff-only", "topic"])));
        assert_landings(&p, if slips_in_an_edit { &[true, false] } else { &[true, true, true] });
    }
}

#[test]
fn removing_a_key_voids_its_open_approvals_and_leaves_history_valid() {
    for button in Button::ALL {
        let p = Project::new();
        p.git(&["switch", "-c", "join"]);
        let bob = p.enrol("bob@example.com", "bob");
        p.waive();
        p.land(button);
        land_waived(&bob, 1, button);
        bob.edit_on("open", 10);
        bob.waive();
        p.git(&["switch", "-c", "leave", "main"]);
        p.aidlc(&["keys", "remove", "bob@example.com"]);
        p.waive();
        p.land(button);
        assert_landings(&p, &[true, true, true]);
        p.git(&["switch", "open"]);
        p.assert_verify_says("unproven", "not among the trunk's approvers");
        p.land(button);
        assert_landings(&p, &[true, true, true, false]);
    }
}

#[test]
fn an_expired_key_counts_for_what_landed_before_but_not_for_a_backdated_commit() {
    let p = Project::new();
    let in_year = |year: u32| p.with_env("GIT_COMMITTER_DATE", &format!("{year}-06-01T00:00:00Z"));
    p.edit_on("early", 1);
    p.waive();
    p.edit_on("late", 10);
    p.waive();
    p.git(&["switch", "main"]);
    p.replace(".aidlc/approvers", "namespaces=", "valid-before=20210101,namespaces=");
    in_year(2019).commit("Limit the key");
    let limited = format!("{}..main", p.head());
    p.git(&["switch", "early"]);
    in_year(2020).land(Button::Squash);
    p.verify_with(&["--merged", &limited]).assert_passes();
    in_year(2022).git(&["commit", "--allow-empty", "-m", "Time passes"]);
    p.git(&["switch", "late"]);
    in_year(2020).land(Button::Squash);
    p.verify_with(&["--merged", &limited]).assert_finds("unproven", "not among the trunk's approvers");
}

#[test]
fn deleting_the_policy_does_not_end_the_audit() {
    let p = Project::new();
    p.git(&["rm", "-r", ".aidlc"]);
    p.commit_past_hooks("Remove the policy");
    p.append(SOURCE, "extra = True\n");
    p.commit_past_hooks("Add a line");
    assert_landings(&p, &[false, false]);
    p.verify_with(&["--merged", "main~1..main"]).assert_finds("unproven", "has no policy");
}

#[test]
fn it_runs_in_a_bare_clone_and_refuses_a_history_that_it_cannot_judge() {
    let p = Project::new();
    land_waived(&p, 1, Button::Merge);
    assert_landings(&p.clone_to("bare.git", &["--bare"]), &[true]);
    assert_eq!(audit(&p.clone_to("shallow", &["--depth", "1"])).code, 2);
    assert_eq!(audit(&Project::without_the_tool()).code, 2);
}

/// Cuts `old` from the commit before the set-up, with a new file.
fn branch_from_before_adoption(p: &Project) {
    p.git(&["switch", "--create", "old", &p.git(&["rev-list", "--max-parents=0", "main"])]);
    p.write("src/old.py", "old = True\n");
    p.commit("Old work");
}

fn push_unsigned(p: &Project) -> String {
    p.append(SOURCE, "extra = True\n");
    p.commit_past_hooks("Straight in");
    p.head()
}

fn merge_the_trunk_and_fast_forward(p: &Project) {
    p.plain_git(&["merge", "--no-edit", "-X", "ours", "main"]);
    p.git(&["branch", "--force", "main"]);
}

#[test]
fn a_fast_forward_from_before_adoption_does_not_erase_the_audit() {
    let p = Project::new();
    let pushed = push_unsigned(&p);
    land_waived(&p, 1, Button::Squash);
    branch_from_before_adoption(&p);
    merge_the_trunk_and_fast_forward(&p);
    assert_landings(&p, &[false, true, false]);
    audit(&p).assert_finds("no-intent", &pushed);
}

#[test]
fn a_line_with_a_set_up_of_its_own_does_not_replace_the_trunks() {
    let p = Project::new();
    branch_from_before_adoption(&p);
    let stranger = p.with_new_key("stranger");
    p.git(&["checkout", "main", "--", "*aidlc/*"]);
    p.write(".aidlc/approvers", format!("stranger {}", p.read(format!("{}.pub", stranger.key))));
    p.commit_past_hooks("Set up again");
    p.plain_git(&["merge", "--no-edit", "-X", "ours", "main"]);
    p.append(SOURCE, "extra = True\n");
    p.commit_past_hooks("Add a line");
    stranger.with_key(&["waive", "mine now", "--yes", "--base", "HEAD~1"]);
    p.git(&["branch", "--force", "main"]);
    audit(&p).assert_finds("unproven", "set up apart");
}

/// The project on a day long past, so that commits fall in a known order.
fn on_day(p: &Project, day: u32) -> Project {
    p.with_env("GIT_COMMITTER_DATE", &format!("2020-01-{day:02}T00:00:00Z"))
}

fn land_on_release(p: &Project, line: usize) {
    p.git(&["switch", "--create", &format!("hotfix-{line}"), "release"]);
    p.edit_line(line);
    p.commit("Fix it");
    p.with_key(&["waive", "a hotfix", "--yes", "--target", "release"]);
    p.git(&["switch", "release"]);
    p.plain_git(&["merge", "--no-ff", "--no-edit", &format!("hotfix-{line}")]);
}

fn release_landings(p: &Project, range: &str) -> Vec<bool> {
    let verdict = p.verify_with(&["--merged", range]);
    items(&verdict.report["landings"]).iter().map(|landing| landing["ok"] == true).collect()
}

#[test]
fn a_release_answers_to_the_trunks_keys_of_the_time_and_passes_for_what_it_inherited() {
    let p = on_day(&Project::without_the_tool(), 1).set_up();
    land_waived(&p, 1, Button::Merge);
    p.git(&["branch", "release"]);
    p.git(&["switch", "--create", "join"]);
    let bob = on_day(&p, 3).enrol("bob@example.com", "bob");
    p.waive();
    on_day(&p, 3).land(Button::Merge);
    for (day, line) in [(2, 10), (4, 20), (6, 30)] {
        land_on_release(&on_day(&bob, day), line);
    }
    p.git(&["switch", "--create", "leave", "main"]);
    p.aidlc(&["keys", "remove", "bob@example.com"]);
    p.waive();
    on_day(&p, 5).land(Button::Merge);

    assert_eq!(release_landings(&p, "release"), [true, false, true, false]);
    assert_eq!(release_landings(&p, "main..release"), [false, true, false]);
}

#[test]
fn a_release_that_went_back_into_the_trunk_keeps_its_own_landings() {
    let p = Project::new();
    land_waived(&p, 1, Button::Rebase);
    p.git(&["branch", "release"]);
    land_on_release(&p, 10);
    p.git(&["switch", "--create", "back"]);
    p.with_key(&["waive", "bring the hotfix back", "--yes", "--target", "main"]);
    p.land(Button::Merge);
    assert_eq!(release_landings(&p, "release"), [true, true]);
}

#[test]
fn a_release_from_before_adoption_is_audited_from_the_adoption_on() {
    let p = Project::without_the_tool();
    p.git(&["switch", "--create", "release"]);
    on_day(&p, 1).git(&["commit", "--amend", "--no-edit"]);
    p.git(&["branch", "--force", "main"]);
    push_unsigned(&on_day(&p, 2));
    p.git(&["switch", "main"]);
    let p = on_day(&p, 3).set_up();
    p.git(&["switch", "release"]);
    push_unsigned(&on_day(&p, 4));
    assert_eq!(release_landings(&p, "release"), [false]);
}

#[test]
fn a_pull_request_from_before_adoption_can_be_waived_and_lands_like_any_other() {
    for button in Button::ALL {
        let p = Project::new();
        land_waived(&p, 1, button);
        branch_from_before_adoption(&p);
        p.assert_verify_says("no-intent", "git aidlc waive");
        p.waive();
        p.assert_verifies();
        p.land(button);
        assert_landings(&p, &[true, true]);
    }
}

/// Written by 0.1.0, under a policy that exempts `*.md` and asks a role for Code Generation. An unsigned
/// `AGENTS.md` landed, and then `typo`, whose waiver is by someone outside that role.
fn with_format_1_landings() -> Project {
    let p = Project::without_the_tool();
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1-landings.bundle");
    let old = p.at(p.room.join("old"));
    p.git(&["clone", bundle, &utf8(&old.root)]);
    old
}

#[test]
fn a_format_1_landing_that_fails_only_a_newer_rule_is_a_note() {
    let p = with_format_1_landings();
    assert_landings(&p, &[true, true]);
    let notes = audit(&p).report["notes"].to_string();
    for words in ["rules of its day", "AGENTS.md", "security"] {
        assert_says(&notes, words);
    }
    push_unsigned(&p);
    assert_landings(&p, &[true, true, false]);
}

#[test]
fn only_the_audit_allows_for_format_1() {
    let p = with_format_1_landings();
    assert_eq!(p.verify_with(&["--base", "main~1", "--head", "origin/typo"]).code, 1);
    let server = p.clone_to("server.git", &["--bare", "--no-filter"]);
    server.git(&["update-ref", "refs/heads/main", "main~1"]);
    server.aidlc(&["init"]);
    let refusal = p.try_git(&["push", &utf8(&server.root), "main"]).failure();
    assert_says(&refusal.said(), "security");
}

#[test]
fn a_project_that_never_used_format_1_gets_no_allowance() {
    let p = Project::new();
    p.git(&["switch", "--create", "exempt"]);
    p.set_policy("exempt: ['*.md']");
    p.waive();
    p.land(Button::Merge);
    p.write("AGENTS.md", "Keep functions short.\n");
    p.commit_past_hooks("Instruct the agents");
    assert_landings(&p, &[true, false]);
}

#[test]
fn a_lost_copy_of_the_first_approvers_does_not_shorten_the_audit() {
    let p = Project::new();
    let first_approvers = p.git(&["rev-parse", "main:.aidlc/approvers"]);
    p.change_main(SOURCE, "line_10 = 10", "line_10 = 0");
    p.change_main(".aidlc/approvers", "approver@example.com", "# The team\napprover@example.com");
    assert_landings(&p, &[false, false]);

    let (folder, file) = first_approvers.split_at(2);
    std::fs::remove_file(p.git_path(&format!("objects/{folder}/{file}"))).unwrap();
    assert_says(&p.assert_cannot_run(&["verify", "--merged"]), "git fsck");
}
