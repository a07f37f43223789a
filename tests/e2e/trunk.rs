//! Only the project's own remote and trunk say what the policy is.

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says, utf8};

const LAX: &str = "exempt: ['**']";

/// A fork whose `main` is one commit ahead, with this policy.
fn fork(p: &Project, policy: &str) -> Project {
    let fork = p.clone_to("fork", &["--branch", "main"]);
    fork.write("src/theirs.py", "theirs = True\n");
    fork.set_policy(policy);
    fork
}

fn fetch(p: &Project, name: &str, other: &Project) {
    p.git(&["remote", "add", name, &utf8(&other.root)]);
    p.git(&["fetch", "--tags", name]);
}

/// A command that leaves a file behind, which [`has_run`] looks for.
fn trap(p: &Project) -> String {
    format!("touch {}", utf8(&p.room.join("ran")))
}

fn has_run(p: &Project) -> bool {
    p.room.join("ran").exists()
}

#[track_caller]
fn assert_remote_is(p: &Project, name: &str) {
    assert_says(&p.try_aidlc(&["doctor"]).said(), &format!("The project's remote is {name}"));
}

/// Whether `start` cuts its branch from a trunk that has `path`.
fn starts_with_file(p: &Project, path: &str) -> bool {
    p.start();
    p.path(path).exists()
}

#[test]
fn a_fetched_fork_gives_no_command_no_policy_and_no_base() {
    for has_origin in [true, false] {
        let p = Project::new();
        if has_origin {
            p.add_remote();
        }
        fetch(&p, "contributor", &fork(&p, &format!("{LAX}\ncommands: {{reverse-engineering: ['{}']}}", trap(&p))));
        p.aidlc(&["init"]);
        assert!(!starts_with_file(&p, "src/theirs.py"));
        p.submit();
        assert!(!has_run(&p));
        p.edit_on("topic", 1);
        p.try_aidlc(&["verify"]).code(1);
    }
}

#[test]
fn a_forks_tags_do_not_stand_in_for_the_trunk() {
    let p = Project::new();
    p.add_remote();
    let fork = fork(&p, LAX);
    fork.git(&["tag", "origin/main"]);
    fork.git(&["tag", "main"]);
    p.edit_on("topic", 1);
    fetch(&p, "contributor", &fork);
    for base in ["main", "origin/main", "main~0"] {
        p.verify_with(&["--base", base]).assert_finds("no-intent", SOURCE);
    }
}

#[test]
fn the_record_follows_a_renamed_remote_and_goes_with_a_removed_one() {
    let p = Project::new().clone_to("clone", &[]);
    let before = p.git(&["config", "--local", "--list"]);
    assert_says(&p.aidlc(&["init"]), "The project's remote is origin");
    p.aidlc(&["uninstall"]);
    assert_eq!(p.git(&["config", "--local", "--list"]), before);
    p.aidlc(&["init"]);
    let fork = fork(&p, LAX);
    p.git(&["remote", "rename", "origin", "company"]);
    fetch(&p, "origin", &fork);
    assert_remote_is(&p, "company");
    p.git(&["remote", "rename", "origin", "contributor"]);
    p.git(&["remote", "remove", "company"]);
    assert_says(&p.try_aidlc(&["doctor"]).said(), "git aidlc init --remote NAME");
    assert!(!starts_with_file(&p, "src/theirs.py"));
    assert_says(&p.assert_cannot_run(&["init", "--remote", "company"]), "name one of contributor");
}

#[test]
fn in_a_clone_of_a_fork_upstream_is_the_project() {
    let project = Project::new();
    let own_fork = project.clone_to("own-fork", &[]);
    project.write("src/newer.py", "newer = True\n");
    project.commit("Move on");

    let p = own_fork.clone_to("fetched-late", &[]);
    p.git(&["remote", "add", "upstream", &utf8(&project.root)]);
    assert_says(&p.aidlc(&["init"]), "git fetch upstream");
    p.git(&["fetch", "upstream"]);
    assert!(starts_with_file(&p, "src/newer.py"));

    let p = own_fork.clone_to("added-late", &[]);
    p.aidlc(&["init"]);
    fetch(&p, "upstream", &project);
    assert_remote_is(&p, "origin, though upstream");
    assert_says(&p.aidlc(&["init"]), "The project's remote is upstream");
    p.aidlc(&["init", "--remote", "origin"]);
    assert_says(&p.aidlc(&["init"]), "The project's remote is origin");
    assert!(!starts_with_file(&p, "src/newer.py"));
}

#[test]
fn an_upstream_with_no_policy_is_not_the_project() {
    let p = Project::without_the_tool();
    let vendor = p.clone_to("vendor", &[]);
    let p = p.set_up();
    p.add_remote();
    fetch(&p, "upstream", &vendor);
    assert_says(&p.aidlc(&["init"]), "The project's remote is origin");
}

#[test]
fn with_nothing_recorded_the_remote_that_the_trunk_follows_counts() {
    let project = Project::new();
    let p = project.clone_to("clone", &["--origin", "company"]);
    fetch(&p, "contributor", &fork(&project, LAX));
    project.write("src/newer.py", "newer = True\n");
    project.commit("Move on");
    p.git(&["fetch", "company"]);
    assert!(starts_with_file(&p, "src/newer.py"));
}

#[test]
fn init_takes_the_remotes_default_branch() {
    let project = Project::without_the_tool();
    project.git(&["switch", "--create", "develop"]);
    let p = project.clone_to("clone", &[]);
    p.git(&["switch", "main"]);
    assert_says(&p.aidlc(&["init"]), "with develop as the trunk");
}

#[test]
fn a_branch_cannot_name_itself_the_trunk() {
    let p = Project::new();
    p.git(&["switch", "--create", "topic"]);
    let commands = format!("commands: {{reverse-engineering: ['{}']}}", trap(&p));
    p.write(".aidlc/config.yaml", format!("trunk: topic\n{commands}\n"));
    p.commit("Take over");
    p.aidlc(&["init"]);
    assert_says(&p.aidlc(&["doctor"]), "The trunk is main, though");
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--here"]);
    p.submit();
    assert!(!has_run(&p));
}

#[test]
fn before_adoption_init_accepts_another_trunk() {
    let p = Project::without_the_tool();
    p.aidlc(&["init"]);
    p.git(&["switch", "--create", "develop"]);
    p.write(".aidlc/config.yaml", "trunk: develop\n");
    assert_says(&p.assert_cannot_run(&["status"]), "if develop is the trunk, run `git aidlc init`");
    p.aidlc(&["init"]);
    p.start();
    p.git(&["cat-file", "-e", "develop:.aidlc/config.yaml"]);
}

#[test]
fn a_trunk_with_no_policy_lends_no_trust_to_the_branchs() {
    let p = Project::without_the_tool();
    p.git(&["switch", "--create", "adopt"]);
    p.aidlc(&["init"]);
    p.set_policy(&format!("{LAX}\ncommands: {{reverse-engineering: ['{}']}}", trap(&p)));
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--here"]);
    p.submit();
    assert!(!has_run(&p));
    assert_says(&p.aidlc(&["next"]), "Not run, since main doesn't ask for it");
    p.edit_line(1);
    p.assert_hook_refuses("code-before-gate");
}

#[test]
fn a_broken_policy_on_the_trunk_shuts_the_gate_until_it_is_mended() {
    let p = Project::new();
    p.start();
    p.on_main(|| p.set_policy("exmpt: []"));
    p.write(".aidlc/config.yaml", format!("commands: {{reverse-engineering: ['{}']}}\n", trap(&p)));
    p.write_artifacts();
    assert_says(&p.assert_cannot_run(&["submit"]), "the policy on main is broken");
    p.git(&["restore", ".aidlc"]);
    p.commit("Notes");
    p.change_main(".aidlc/config.yaml", "exmpt", "exempt");
    p.submit();
    assert!(!has_run(&p));
}

#[test]
fn a_routes_commands_run_only_once_the_trunk_has_them() {
    let p = Project::new();
    let stage = format!(
        "{{slug: write, number: '1', name: Write, phase: all, lead: developer, \
          produces: [{{name: note}}], commands: ['{}']}}",
        trap(&p)
    );
    let path = ".aidlc/workflows/note.yaml";
    let workflow = format!("{{name: note, title: Note, phases: [{{slug: all, name: All}}], stages: [{stage}]}}");
    p.git(&["switch", "--create", "topic"]);
    p.write(path, &workflow);
    p.commit("Try a workflow");
    p.aidlc(&["start", "a note", "--workflow", "note", "--here"]);
    p.submit();
    assert!(!has_run(&p));
    p.on_main(|| {
        p.write(path, &workflow);
        p.commit("Adopt the workflow");
    });
    p.aidlc(&["submit"]);
    assert!(has_run(&p));
}

#[test]
fn a_branch_from_before_adoption_works_under_the_trunks_policy() {
    let p = Project::without_the_tool();
    p.git(&["branch", "old"]);
    let p = p.set_up();
    p.git(&["switch", "old"]);
    assert_omits(&p.aidlc(&["init"]), "Wrote");
    assert_says(&p.aidlc(&["keys", "list"]), "approver@example.com");
    p.edit_line(1);
    p.commit("Edit");
    p.waive();
    p.assert_verifies();
}

#[test]
fn resume_prefers_the_projects_copy_of_an_intent_to_a_forks_longer_one() {
    let project = Project::new();
    project.start();
    let fork = project.clone_to("fork", &[]);
    fork.aidlc(&["init"]);
    fork.submit();
    let pushed = project.head();
    project.git(&["switch", "main"]);
    let p = project.clone_to("clone", &[]);
    p.aidlc(&["init"]);
    fetch(&p, "contributor", &fork);
    p.aidlc(&["resume"]);
    assert_eq!(p.head(), pushed);
}

#[test]
fn resume_does_not_go_to_a_forks_intent_unasked() {
    let p = Project::new();
    let fork = p.clone_to("fork", &[]);
    fork.start();
    fetch(&p, "contributor", &fork);
    assert_says(&p.assert_refused(&["resume"]), "no intent is waiting");
    p.aidlc(&["resume", "--intent", &fork.record()]);
}

#[test]
fn a_routes_target_does_not_choose_the_policy() {
    let p = Project::new();
    p.git(&["switch", "--create", "lax"]);
    p.set_policy("report_only: true");
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--from", "lax"]);
    p.edit_line(1);
    p.commit_past_hooks("Edit");
    p.try_aidlc(&["verify"]).code(1);
    p.aidlc(&["verify", "--base", "lax"]);
}

#[test]
fn a_clone_of_one_branch_does_not_take_it_for_the_trunk() {
    for naming in ["trunk: topic\n", ""] {
        let project = Project::new();
        project.git(&["switch", "--create", "topic"]);
        let policy = format!("{naming}{LAX}\ncommands: {{reverse-engineering: ['{}']}}", trap(&project));
        project.write(".aidlc/config.yaml", policy);
        project.commit("Take over");
        project.git(&["switch", "main"]);
        let p = project.clone_to("narrow", &["--single-branch", "--branch", "topic"]);
        let remedy = "git remote set-branches origin '*' && git fetch origin && git remote set-head origin --auto";
        assert_says(&p.aidlc(&["init"]), remedy);
        p.git(&["switch", "--create", "mine"]);
        p.edit_line(1);
        p.commit("Edit a line");
        assert_says(&p.assert_cannot_run(&["verify"]), "git remote set-branches origin");
        p.command("sh").args(["-c", remedy]).assert().success();
        p.assert_verify_finds("no-intent");
        p.aidlc(&["start", "fix add", "--scope", "bugfix", "--here"]);
        p.submit();
        assert!(!has_run(&p));
    }
}
