//! Each test runs the remedy as it was printed, in a state where the obvious one would fail.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use crate::room::{BINARY, GitSetup, Printed, Project, SOURCE, assert_omits, assert_says, utf8};

#[test]
#[cfg(target_os = "linux")]
fn an_amended_commit_keeps_its_step_under_a_new_message() {
    let p = Project::in_code();
    p.edit_line(1);
    p.aidlc(&["tick", "1"]);
    p.commit("Step one");
    p.edit_line(2);
    assert_says(&p.assert_hook_refuses("checkbox"), "--trailer \"AIDLC-Step: 1\"");
    p.try_commit("Step one, better", &["--amend"]).success();
    assert_eq!(p.trailers("AIDLC-Step", "-1"), ["1"]);

    p.edit_line(3);
    p.try_commit("Begin step two", &["--trailer", "AIDLC-Step: 2 wip"]).success();
    p.try_commit("Begin the second step", &["--amend"]).success();
    assert_eq!(p.trailers("AIDLC-Step", "-1"), ["2 wip"]);
    p.assert_completes().assert_is_spotless();
}

#[test]
fn a_sparse_checkout_without_the_records_still_works() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        // Git corrupts an index that is both sparse and split.
        if index == "--sparse-index" && GitSetup::SplitIndex.is_chosen() {
            continue;
        }
        let p = Project::in_code();
        p.aidlc(&["learn", "Round once"]);
        p.git(&["sparse-checkout", "set", index, "src"]);
        p.aidlc(&["learn", "Round late"]);
        assert_says(&p.git(&["grep", "Round", "HEAD", "--", ":/aidlc/spaces/default/memory"]), "Round once");

        p.edit_line(1);
        p.follow_advice(&p.assert_hook_refuses("checkbox"), "git aidlc tick");
        p.git(&["commit", "--message", "Step one"]);
        assert_eq!(p.trailers("AIDLC-Step", "-1"), ["1"]);

        p.write(format!("{}/helper.py", p.record()), "x = 1\n");
        p.follow_advice(&p.assert_hook_refuses("code-in-record"), "git rm");
        std::fs::remove_file(p.path(format!("{}/helper.py", p.record()))).unwrap();
        let advice = p.try_aidlc(&["status"]).success().err();
        p.assert_completes();
        p.follow_advice(&advice, "git sparse-checkout");
        assert_eq!(p.try_aidlc(&["status"]).success().err(), "");
    }
}

#[test]
fn a_stopped_am_is_not_taken_for_a_rebase() {
    let p = Project::at_first_gate();
    p.on_main(|| {
        p.edit_line(1);
        p.commit("One");
        p.replace(SOURCE, "'edited'", "'again'");
        p.commit("Two");
    });
    let patch = p.git(&["format-patch", "-1", "main", "--output-directory", &utf8(&p.room.join("patches"))]);
    p.try_git(&["am", &patch]).failure();
    assert_says(&p.try_aidlc(&["status"]).success().err(), "git am --continue");
    assert_says(&p.assert_refused(&["start", "another", "--scope", "bugfix"]), "git am --abort");
    p.follow_advice(&p.assert_refused(&["park"]), "git am --abort");
    p.aidlc(&["park"]);
}

#[test]
fn a_branch_that_another_working_tree_has_is_pointed_to() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--worktree"]);
    for command in [&["switch", "fix-add"][..], &["resume"], &["park", "--intent", "fix-add"]] {
        let said = p.assert_refused(command);
        assert_omits(&said, "stash");
        p.follow_advice(&said.replace('`', " && test -d aidlc`"), "cd ");
    }
    let listed = p.git(&["worktree", "list", "--porcelain"]);
    let folder = listed.lines().filter_map(|line| line.strip_prefix("worktree ")).find(|it| it.contains("fix-add"));
    std::fs::remove_dir_all(folder.unwrap()).unwrap();
    p.follow_advice(&p.assert_refused(&["switch", "fix-add"]), "git worktree prune");
    p.aidlc(&["switch", "fix-add"]);
}

fn latin_1(folder: &str, extension: &str) -> std::path::PathBuf {
    OsStr::from_bytes(&[folder.as_bytes(), b"/caf\xe9.", extension.as_bytes()].concat()).into()
}

#[test]
#[cfg(target_os = "linux")]
fn remedies_reach_a_file_with_a_latin_1_name() {
    let p = Project::at_stage("requirements-analysis");
    p.write(latin_1("src", "py"), "early = True\n");
    assert_says(&p.aidlc(&["diff"]), "+early = True");
    p.follow_advice(&p.assert_hook_refuses("code-before-gate"), "git restore");
    std::fs::remove_file(p.path(latin_1("src", "py"))).unwrap();

    p.write(latin_1(&p.record(), "py"), "x = 1\n");
    p.follow_advice(&p.assert_hook_refuses("code-in-record"), "git rm");
    std::fs::remove_file(p.path(latin_1(&p.record(), "py"))).unwrap();
    assert_eq!(p.dirty(), "");

    p.write_artifacts();
    p.write(latin_1(p.artifact("document").rsplit_once('/').unwrap().0, "md"), "# Notes\n");
    p.follow_advice(&p.assert_refused(&["submit"]), "mv -n");
    p.assert_completes();
}

#[test]
#[cfg(target_os = "linux")]
fn deleting_a_file_with_a_latin_1_name_is_a_source_change() {
    let p = Project::new();
    p.write(latin_1("src", "py"), "x = 1\n");
    p.commit("An old file");
    p.start();
    std::fs::remove_file(p.path(latin_1("src", "py"))).unwrap();
    p.follow_advice(&p.assert_hook_refuses("code-before-gate"), "git restore");
    assert_eq!(p.git(&["diff", "--cached", "--name-only"]), "");
}

#[test]
fn a_merge_in_which_a_formatter_touched_our_files_keeps_what_it_brings() {
    let p = Project::new();
    let sources: Vec<_> = (0..6).map(|number| format!("src/old_{number}.py")).collect();
    sources.iter().for_each(|path| p.write(path, "x=1\n"));
    p.commit("Old code");
    p.start();
    let document = p.artifact("document");
    p.advance_to("requirements-analysis");
    p.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'theirs'\n");
    p.git(&["merge", "--no-commit", "main"]);
    sources.iter().for_each(|path| p.write(path, "x = 1\n"));
    p.replace(&document, "# Notes", "Notes\n=====");
    let said = p.try_commit("Merge", &[]).failure().err();
    assert_says(&said, "approved-changed");
    for line in said.lines().filter(|line| line.contains("git restore")) {
        p.follow_advice(line, "git restore");
    }
    p.git(&["commit", "--no-edit"]);
    assert_eq!(p.git(&["diff", "--name-only", "HEAD^", "HEAD"]), SOURCE);
}

#[test]
fn a_merge_in_which_a_formatter_touched_the_trunks_record_is_repaired() {
    let p = Project::signed();
    let (merged, audit) = (p.branch(), p.audit_files().remove(0));
    p.aidlc(&["start", "another", "--scope", "bugfix"]);
    p.on_main(|| drop(p.git(&["merge", "--no-ff", "--no-edit", &merged])));
    p.git(&["merge", "--no-commit", "main"]);
    p.write(&audit, p.read(&audit).replace("**", "__"));
    p.follow_advice(&p.try_commit("Merge", &[]).failure().err(), "git aidlc repair");
    p.git(&["commit", "--no-edit"]);
    assert_eq!(p.git(&["diff", "main", "HEAD", "--", &format!(":/{audit}")]), "");
}

#[test]
fn a_command_that_waits_for_the_lock_says_so() {
    let p = Project::at_first_gate();
    let lock = File::open(p.git_path("aidlc/lock")).unwrap();
    lock.lock().unwrap();
    let mut waiting = p.process(BINARY).arg("park").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = String::new();
    BufReader::new(waiting.stderr.take().unwrap()).read_line(&mut said).unwrap();
    assert_says(&said, "waiting for another git-aidlc command");
    drop(lock);
    assert!(waiting.wait().unwrap().success());
}
