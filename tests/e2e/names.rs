//! Clones that haven't met never pick the same name, and a label may be in any script.

use crate::room::{Project, assert_says, text};

fn set_up_clone(p: &Project, name: &str) -> Project {
    let clone = p.clone_to(name, &[]);
    clone.aidlc(&["init"]);
    clone
}

/// Completes the intent with a file of its own, so that only names could clash.
fn finish(p: &Project, file: &str) {
    p.advance_to_code();
    p.write(file, "x = 1\n");
    p.aidlc(&["tick", "1", "2"]);
    p.commit("Do the work");
    p.advance();
    p.sign();
}

#[test]
fn two_clones_that_start_the_same_thing_on_one_day_both_merge() {
    let p = Project::new();
    let [ann, bob] = ["ann", "bob"].map(|name| set_up_clone(&p, name));
    for (clone, file) in [(&ann, "src/one.py"), (&bob, "src/two.py")] {
        clone.aidlc(&["start", "在庫の丸め誤差を直す", "--scope", "bugfix"]);
        clone.aidlc(&["learn", "Round once"]);
        finish(clone, file);
    }
    p.git(&["pull", &ann.root.to_string_lossy(), "HEAD"]);
    bob.git(&["fetch"]);
    bob.git(&["merge", "--no-edit", "origin/main"]);
    bob.verify_with(&["--base", "origin/main"]).assert_is_spotless();

    assert_says(&bob.assert_refused(&["status", "--intent", "在庫の丸め誤差を直す"]), "name it by its folder");
    assert_eq!(text(&bob.json(&["status", "--intent", &ann.branch()])["intent"]["record"]), ann.record());
}

#[test]
fn the_record_and_the_branch_end_in_a_tag_that_the_label_lacks() {
    let p = Project::new();
    p.aidlc(&["start", "ログインを直す", "--scope", "bugfix"]);
    let (id, record) = (text(&p.status()["intent"]["id"]), p.record());
    let name = record.rsplit('/').next().unwrap();
    assert_eq!(name[6..], format!("-ログインを直す-{}", &id[30..]));
    assert_eq!(p.branch(), format!("aidlc/{name}"));
    assert_eq!(p.status()["intent"]["label"], "ログインを直す");

    for typed in ["ログインを直す", "ロク\u{3099}インを直す", &name[7..], name] {
        p.git(&["switch", "main"]);
        p.aidlc(&["switch", typed]);
        assert_eq!(p.record(), record);
    }
}

#[test]
fn a_label_that_ends_like_a_tag_is_another_label() {
    let p = Project::new();
    p.aidlc(&["start", "fix facade", "--scope", "bugfix"]);
    p.assert_refused(&["status", "--intent", "fix"]);
    p.aidlc(&["start", "fix", "--scope", "bugfix"]);
    assert_eq!(p.status()["intent"]["label"], "fix");
}
