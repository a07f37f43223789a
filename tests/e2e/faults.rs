//! A machine that misbehaves: each fault gives a clear error, changes nothing, and passes once it is mended.
#![cfg(unix)]

use std::fs;

use crate::room::{BINARY, Printed, Project, SOURCE, assert_says, utf8, write_script};

fn approved_in_chat() -> Project {
    let p = Project::at_first_gate();
    p.say("approve");
    p
}

#[track_caller]
fn assert_goes_on(p: &Project) {
    p.aidlc(&["approve"]);
    assert_eq!((p.state_of("reverse-engineering"), p.dirty()), ("done".into(), String::new()));
}

/// Runs the tool at the end of a shell command, which must exit 2 and change nothing.
#[track_caller]
fn fails_under(p: &Project, shell: &str, args: &[&str]) -> String {
    let before = (p.head(), p.dirty());
    let said =
        p.command("sh").args(["-c", &format!("{shell} \"$@\""), "sh", BINARY]).args(args).assert().code(2).said();
    assert_eq!((p.head(), p.dirty()), before);
    said
}

#[test]
fn no_room_for_files() {
    let p = approved_in_chat();
    let said = fails_under(&p, "trap '' XFSZ; ulimit -f 0;", &["approve"]);
    assert_eq!(said.matches("File too large").count(), 1, "{said}");
    assert_goes_on(&p);
}

#[test]
fn a_read_only_git_folder() {
    let p = approved_in_chat();
    let folders = [p.git_path("."), p.git_path("objects")].map(|folder| utf8(&folder));
    let chmod = |mode| p.command("chmod").args(["-R", mode]).args(&folders).assert().success();
    // root writes anywhere until it gives that up.
    let is_root = p.command("id").arg("-u").assert().out().trim() == "0";
    let unprivileged = if is_root { "setpriv --bounding-set -dac_override --inh-caps -dac_override" } else { "" };
    fs::remove_dir_all(p.git_path("aidlc/cache")).unwrap();
    chmod("a-w");
    assert_says(&fails_under(&p, unprivileged, &["approve"]), "can be written to");
    let run = |command: &str| p.command("sh").args(["-c", &format!("{unprivileged} git aidlc {command}")]).assert();
    run("status").success();
    assert_says(&run("doctor").code(1).said(), "sandbox");
    chmod("u+w");
    assert_goes_on(&p);
}

#[test]
fn a_held_lock() {
    let p = approved_in_chat();
    let reftable = p.git_path("reftable/tables.list").exists();
    let branch = if reftable { "reftable/tables.list".into() } else { format!("refs/heads/{}", p.branch()) };
    for locked in ["index", &branch] {
        let lock = p.git_path(locked).with_added_extension("lock");
        fs::write(&lock, "").unwrap();
        assert_says(&p.assert_cannot_run(&["approve"]), "nothing was changed");
        fs::remove_file(lock).unwrap();
    }
    assert_goes_on(&p);
}

#[test]
fn a_missing_or_damaged_object() {
    let p = approved_in_chat();
    let blob = p.git(&["rev-parse", &format!("HEAD:{}", p.audit_files()[0])]);
    let file = p.git_path(&format!("objects/{}/{}", &blob[..2], &blob[2..]));
    let (content, head) = (fs::read(&file).unwrap(), p.head());
    for left in [None, Some(&content[..content.len() / 2]), Some(&[][..])] {
        let _ = fs::remove_file(&file);
        left.into_iter().for_each(|left| fs::write(&file, left).unwrap());
        assert_says(&p.try_aidlc(&["approve"]).code(2).said(), "git fsck");
        assert_eq!((p.verify().code, p.head()), (2, head.clone()));
    }
    fs::write(&file, content).unwrap();
    assert_goes_on(&p);
}

#[test]
fn a_wrong_passphrase() {
    let p = approved_in_chat();
    write_script(&p.room.join("wrong"), "echo guess");
    let forgetful = p.with_env("SSH_ASKPASS", &utf8(&p.room.join("wrong")));
    for args in [&["approve", "--sign"][..], &["sign", "--yes"], &["abandon", "why", "--sign"]] {
        assert_says(&forgetful.assert_refused(args), "passphrase");
    }
    assert_goes_on(&p);
}

#[test]
fn a_commit_key_that_cannot_sign() {
    let p = approved_in_chat();
    for (key, value) in [("commit.gpgSign", "true"), ("gpg.format", "ssh"), ("user.signingKey", &p.key)] {
        p.git(&["config", key, value]);
    }
    assert_says(&p.assert_cannot_run(&["approve"]), "passphrase");
    assert_goes_on(&p.person());
    assert_says(&p.git(&["cat-file", "commit", "HEAD"]), "BEGIN SSH SIGNATURE");
}

#[test]
fn commit_dates_that_run_backwards_change_nothing() {
    let p = Project::new();
    p.start();
    for year in (1990..2000).rev() {
        let p = p.with_env("GIT_COMMITTER_DATE", &format!("{year}-01-01T00:00:00Z"));
        p.submit();
        p.reject("Again");
        p.change_main(SOURCE, "line_3 = 3", &format!("line_3 = 3 # {year}"));
        p.git(&["merge", "--no-edit", "main"]);
    }
    p.assert_completes();
}

#[test]
#[ignore = "needs faketime"]
fn a_clock_set_back_changes_no_order() {
    let p = Project::new();
    let in_the_past = |args: &[&str]| {
        let mut run = p.command("faketime");
        run.args(["2001-01-01", BINARY]).args(args).write_stdin(r#"{"prompt": "approve"}"#).assert().success()
    };
    p.start();
    p.submit();
    p.say("No, wait");
    in_the_past(&["hook", "prompt"]);
    in_the_past(&["approve"]);
    assert!(p.trailers("AIDLC-Time", "-1")[0].starts_with("2001"));
    fs::remove_dir_all(p.git_path("aidlc/cache")).unwrap();
    assert_eq!(p.state_of("reverse-engineering"), "done");
    p.assert_completes();
}

#[test]
fn a_damaged_cache_changes_no_answer() {
    let p = approved_in_chat();
    let expected = p.status();
    type Damage = fn(&[u8]) -> Vec<u8>;
    let damages: [Damage; 3] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| bytes.iter().map(|byte| if *byte == b'1' { b'2' } else { *byte }).collect(),
    ];
    for damage in damages {
        let files: Vec<_> =
            fs::read_dir(p.git_path("aidlc/cache")).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!files.is_empty());
        files.iter().for_each(|file| fs::write(file, damage(&fs::read(file).unwrap())).unwrap());
        assert_eq!(p.status(), expected);
    }
    assert_goes_on(&p);
}
