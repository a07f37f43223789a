//! The tree that is judged is the one that git merges, whatever the clone's settings.

use std::fs;

use crate::room::{Project, SOURCE, Verdict, utf8, write_file};

fn verify_topic(p: &Project) -> Verdict {
    p.verify_with(&["--base", "main", "--head", "topic"])
}

/// A waived edit on `topic`, after which `main` edits another line of the same file.
fn with_both_sides_edited() -> Project {
    let p = Project::new();
    p.edit_on("topic", 1);
    p.waive();
    p.change_main(SOURCE, "line_30 = 30", "line_30 = 0");
    p
}

fn numbered_lines(label: &str) -> String {
    (0..50).map(|n| format!("{label}_{n}: {n}\n")).collect()
}

#[test]
fn an_edit_to_one_of_two_moved_twins_passes_only_where_git_puts_it_in_the_right_one() {
    for (edited, other) in [("staging", "prod"), ("prod", "staging")] {
        for moves_both in [true, false] {
            let p = Project::new();
            for name in [edited, other] {
                p.write(format!("src/env/{name}/values"), numbered_lines("value"));
            }
            p.commit("Add the environments");
            p.git(&["switch", "--create", "topic"]);
            p.append(format!("src/env/{edited}/values"), "debug: true\n");
            p.commit("Debug");
            p.waive();
            p.git(&["switch", "main"]);
            if moves_both {
                p.git(&["mv", "src/env", "src/deploy"]);
            } else {
                fs::create_dir(p.path("src/deploy")).unwrap();
                p.git(&["mv", &format!("src/env/{edited}"), "src/deploy"]);
            }
            p.commit("Move");
            let verdict = verify_topic(&p);
            p.plain_git(&["merge", "--no-edit", "topic"]);
            let is_in_place = p.read(format!("src/deploy/{edited}/values")).contains("debug");
            assert_eq!(verdict.code, i32::from(!is_in_place), "{}", verdict.said);
        }
    }
}

#[test]
fn a_file_may_join_a_folder_that_the_base_has_since_moved_others_into() {
    let p = Project::new();
    p.write("src/kept.py", "kept = True\n");
    p.commit("Add a file");
    p.git(&["switch", "--create", "topic"]);
    p.write("src/lib/new.py", "new = True\n");
    p.commit("Add another");
    p.waive();
    p.git(&["switch", "main"]);
    fs::create_dir_all(p.path("src/lib")).unwrap();
    p.git(&["mv", SOURCE, "src/lib"]);
    p.commit("Move the calculator");
    verify_topic(&p).assert_passes();
}

#[test]
fn changes_that_share_no_file_may_still_conflict() {
    let bases: [&[&str]; 2] = [&["mv", "src/lib", "src/moved"], &["mv", SOURCE, "src/lib/new"]];
    for base_change in bases {
        let p = Project::new();
        p.write("src/lib/old.py", numbered_lines("old"));
        p.commit("Add a folder");
        p.git(&["switch", "--create", "topic"]);
        p.write("src/lib/new.py", "new = True\n");
        p.write("src/lib/new/inner.py", "inner = True\n");
        p.commit("Add to it");
        p.waive();
        p.git(&["switch", "main"]);
        p.git(base_change);
        p.commit("Move");
        p.try_git(&["merge-tree", "--write-tree", "main", "topic"]).code(1);
        let verdict = verify_topic(&p);
        assert!(verdict.code == 2 && verdict.said.contains("conflicts with the base"), "{}", verdict.said);
    }
}

#[test]
fn no_attribute_driver_setting_or_replacement_reaches_the_merge() {
    let p = with_both_sides_edited();
    let attributes = "* merge=marking\n";
    p.on_main(|| {
        p.write(".gitattributes", attributes);
        p.commit("Name a driver");
    });
    p.write(".gitattributes", attributes);
    write_file(&p.git_path("info/attributes"), attributes);
    write_file(&p.room.join("xdg/git/attributes"), "* -merge\n");
    let mark = p.room.join("driver-ran");
    let driver = format!("touch '{}'", utf8(&mark));
    for scope in ["--local", "--global"] {
        p.git(&["config", scope, "merge.marking.driver", &driver]);
        p.git(&["config", scope, "merge.default", "marking"]);
    }
    let [ours, theirs] = ["main", "topic"].map(|branch| p.git(&["rev-parse", &format!("{branch}:{SOURCE}")]));
    p.git(&["replace", &ours, &theirs]);
    let p = p
        .with_env("XDG_CONFIG_HOME", &utf8(&p.room.join("xdg")))
        .with_env("GIT_ATTR_SOURCE", "main")
        .with_env("GIT_CONFIG_PARAMETERS", "'merge.default=binary'");
    verify_topic(&p).assert_passes();
    assert!(!mark.exists());
}

#[test]
fn a_merge_leaves_nothing_behind_even_where_the_path_is_odd() {
    let p = with_both_sides_edited().clone_to("a:\"b\" é.git", &["--bare", "--no-filter"]);
    let temporary = p.room.join("temporary");
    fs::create_dir(&temporary).unwrap();
    let objects = p.git(&["count-objects", "-v"]);
    verify_topic(&p.with_env("TMPDIR", &utf8(&temporary))).assert_passes();
    assert_eq!(p.git(&["count-objects", "-v"]), objects);
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}

#[test]
fn the_server_merges_what_is_still_in_quarantine() {
    let p = with_both_sides_edited();
    p.add_remote().aidlc(&["init"]);
    p.git(&["rebase", "main"]);
    p.git(&["push", "--no-verify", "origin", "HEAD:main"]);
}

#[test]
fn branches_that_merged_each_other_are_merged_on_both_their_ancestors() {
    let p = with_both_sides_edited();
    p.git(&["reset", "--hard", "HEAD~1"]);
    let [main, topic] = ["main", "topic"].map(|branch| p.git(&["rev-parse", branch]));
    p.on_main(|| drop(p.plain_git(&["merge", "--no-edit", &topic])));
    p.plain_git(&["merge", "--no-edit", &main]);
    p.edit_line(15);
    p.commit("Edit again");
    assert_eq!(p.git(&["merge-base", "--all", "main", "topic"]).lines().count(), 2);
    p.with_key(&["waive", "small", "--yes"]);
    verify_topic(&p).assert_passes();
}

#[test]
fn a_blobless_clone_fetches_in_batches() {
    let p = Project::new();
    let paths: Vec<_> = (0..20).map(|n| format!("src/old/{n}.py")).collect();
    for path in &paths {
        p.write(path, numbered_lines(path));
    }
    p.commit("Add many files");
    p.git(&["switch", "--create", "topic"]);
    for path in &paths {
        p.append(path, "last = True\n");
    }
    p.commit("Edit their ends");
    p.waive();
    p.git(&["switch", "main"]);
    p.git(&["mv", "src/old", "src/new"]);
    for path in &paths {
        p.replace(path.replace("old", "new"), "_0: 0", "_0: first");
    }
    p.commit("Move them, and edit their beginnings");

    p.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", utf8(&p.root));
    let clone = p.at(p.room.join("blobless.git"));
    p.git(&["clone", "--bare", "--filter=blob:none", &origin, &utf8(&clone.root)]);
    verify_topic(&clone).assert_passes();
    let packs = fs::read_dir(clone.path("objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    let fetches = packs.filter(|path| path.extension().is_some_and(|extension| extension == "pack")).count() - 1;
    assert!(fetches <= 3, "{fetches} fetches");
}
