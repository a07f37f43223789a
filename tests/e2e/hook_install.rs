//! The shims, beside a project's own hooks.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::room::{BINARY, Printed, Project, SOURCE, assert_says, utf8, write_script};

/// Every file and link under the folders that `init` touches.
fn snapshot(p: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let own = ["hooks", "hooks-before-aidlc", "info", "config", "aidlc"].map(|name| common_dir(p).join(name));
    let others = [p.path(".aidlc"), p.path(".githooks"), p.room.join("shared"), p.room.join("home/.gitconfig")];
    let roots = own.into_iter().chain(others).filter(|root| root.symlink_metadata().is_ok());
    let entries = roots.flat_map(|root| WalkDir::new(root).follow_root_links(false)).map(Result::unwrap);
    let content = |path: &Path| fs::read_link(path).map_or_else(|_| fs::read(path).unwrap(), |to| utf8(&to).into());
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| (entry.path().to_owned(), content(entry.path()))).collect()
}

fn common_dir(p: &Project) -> PathBuf {
    p.git(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).into()
}

fn logging_hook(p: &Project, path: &Path) {
    write_script(path, &format!("echo \"${{0##*/}}\" >>'{}'", utf8(&p.room.join("log"))));
}

fn take_log(p: &Project) -> String {
    let log = p.read(p.room.join("log"));
    fs::remove_file(p.room.join("log")).unwrap();
    log
}

/// `init` twice is `init` once, both sets of hooks run, and `uninstall` leaves no trace.
#[track_caller]
fn check_beside(p: &Project, folder: &Path) {
    for name in ["pre-commit", "commit-msg", "post-commit"] {
        logging_hook(p, &folder.join(name));
    }
    let before = snapshot(p);
    p.aidlc(&["init"]);
    let installed = snapshot(p);
    p.aidlc(&["init"]);
    assert_eq!(snapshot(p), installed);
    p.aidlc(&["uninstall"]);
    assert_eq!(snapshot(p), before);

    let p = p.clone().set_up();
    p.aidlc(&["doctor"]);
    p.try_commit("Empty", &["--allow-empty"]).success();
    assert!(take_log(&p).ends_with("pre-commit\ncommit-msg\npost-commit\n"));
    p.start();
    p.append(SOURCE, "early = True\n");
    p.assert_hook_refuses("code-before-gate");
}

#[test]
fn beside_hooks_of_its_own() {
    let p = Project::without_the_tool();
    p.write(p.git_path("info/attributes"), "*.png binary");
    check_beside(&p, &p.git_path("hooks"));
}

#[test]
fn beside_a_global_hooks_path() {
    let p = Project::without_the_tool();
    p.git(&["config", "--global", "core.hooksPath", "~/../shared/it's mine"]);
    check_beside(&p, &p.room.join("shared/it's mine"));
    assert_eq!(fs::read_dir(p.room.join("shared/it's mine")).unwrap().count(), 3);
}

#[test]
fn beside_a_tracked_hooks_folder() {
    let p = Project::without_the_tool();
    p.git(&["config", "core.hooksPath", ".githooks"]);
    check_beside(&p, &p.path(".githooks"));
}

#[cfg(unix)]
#[test]
fn beside_a_hooks_folder_that_is_a_link() {
    let p = Project::without_the_tool();
    let hooks = p.git_path("hooks");
    fs::remove_dir_all(&hooks).unwrap();
    std::os::unix::fs::symlink(p.room.join("shared"), &hooks).unwrap();
    check_beside(&p, &p.room.join("shared"));
}

#[test]
fn a_hook_still_finds_its_name_and_its_neighbours() {
    let p = Project::without_the_tool();
    let hooks = p.git_path("hooks");
    write_script(&hooks.join("pre-commit"), r#""$(dirname "$0")/run-$(basename "$0").sh" && "$0.d/second""#);
    logging_hook(&p, &hooks.join("run-pre-commit.sh"));
    logging_hook(&p, &hooks.join("pre-commit.d/second"));
    p.aidlc(&["init"]);
    p.commit("Set up");
    assert_eq!(take_log(&p), "run-pre-commit.sh\nsecond\n");
}

#[test]
fn their_refusal_stands_and_what_they_stage_is_judged() {
    let p = Project::new();
    p.start();
    let hook = p.git_path("hooks/pre-commit");
    write_script(&hook, "echo not today; exit 3");
    p.aidlc(&["init"]);
    p.write("aidlc/note.md", "harmless\n");
    assert_says(&p.try_commit("A note", &[]).failure().said(), "not today");

    write_script(&hook, &format!("echo more >>{SOURCE}; git add {SOURCE}"));
    assert_says(&p.aidlc(&["init"]), "pre-commit.replaced-1");
    p.assert_hook_refuses("code-before-gate");
    assert_says(&p.read(hook.with_extension("replaced-1")), "not today");
}

#[test]
fn both_pre_push_hooks_read_the_refs() {
    let p = Project::without_the_tool();
    write_script(&p.git_path("hooks/pre-push"), &format!("cat >'{}'", utf8(&p.room.join("log"))));
    let p = p.set_up();
    p.add_remote();
    let zero = "0".repeat(p.head().len());
    assert_eq!(take_log(&p), format!("refs/heads/main {} refs/heads/main {zero}\n", p.head()));
    p.start();
    p.submit();
    p.git(&["push", "origin", "HEAD"]);
    p.git(&["reset", "--hard", "HEAD~1"]);
    assert_says(&p.try_git(&["push", "--force", "origin", "HEAD"]).failure().said(), "audit-append-only");
}

#[cfg(unix)]
#[test]
fn the_shim_needs_no_path_and_fails_loudly_without_the_binary() {
    let p = Project::new();
    p.start();
    let copy = p.room.join("odd $place's @HOOK@/git-aidlc");
    fs::create_dir(copy.parent().unwrap()).unwrap();
    p.command("cp").arg(BINARY).arg(&copy).assert().success();
    p.command(&copy).arg("init").assert().success();
    assert_says(&p.try_aidlc(&["doctor"]).code(1).said(), "another copy");

    let gui = p.with_env("PATH", &format!("{}:/usr/bin:/bin", p.git(&["--exec-path"])));
    gui.append(SOURCE, "early = True\n");
    gui.assert_hook_refuses("code-before-gate");
    fs::remove_file(&copy).unwrap();
    assert_says(&gui.try_commit("A change", &[]).failure().said(), "needs git-aidlc");
    p.assert_hook_refuses("code-before-gate");
}

#[test]
fn uninstall_keeps_what_the_team_committed() {
    let p = Project::new();
    p.start();
    p.aidlc(&["uninstall"]);
    assert_eq!(p.dirty(), "");
    p.append(SOURCE, "early = True\n");
    p.commit("No hook objects");
}

#[test]
fn lines_added_to_a_shim_are_saved_before_it_is_replaced_or_deleted() {
    for command in ["init", "uninstall"] {
        let p = Project::without_the_tool();
        p.aidlc(&["init"]);
        let shim = p.git_path("hooks/pre-commit");
        let edited = fs::read_to_string(&shim).unwrap().replace("\nexec ", "\nmake lint || exit\nexec ");
        fs::write(&shim, &edited).unwrap();
        assert_says(&p.aidlc(&[command]), "pre-commit.1");
        assert_eq!(p.read(p.shared_path("saved/pre-commit.1")), edited);
        assert_eq!(fs::read_dir(p.shared_path("saved")).unwrap().count(), 1);
    }
}

#[test]
fn a_hook_that_was_put_into_our_folder_is_saved() {
    let p = Project::without_the_tool();
    logging_hook(&p, &p.path(".githooks/pre-commit"));
    p.git(&["config", "core.hooksPath", ".githooks"]);
    p.aidlc(&["init"]);
    write_script(&p.shared_path("hooks/post-checkout"), "echo mine");
    p.aidlc(&["uninstall"]);
    assert_says(&p.read(p.shared_path("saved/post-checkout.1")), "echo mine");
    assert_eq!(fs::read_dir(p.shared_path("saved")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_linked_script_of_huskys_stays_a_link() {
    let p = Project::without_the_tool();
    p.write("scripts/check", "make lint\n");
    p.write(".husky/_/h", "");
    std::os::unix::fs::symlink("../scripts/check", p.path(".husky/pre-commit")).unwrap();
    p.git(&["config", "core.hooksPath", ".husky/_"]);
    p.aidlc(&["init"]);
    assert_says(&p.read("scripts/check"), "git aidlc init");
    p.aidlc(&["uninstall"]);
    assert!(p.path(".husky/pre-commit").is_symlink());
    assert_eq!(p.read("scripts/check"), "make lint\n");
}
