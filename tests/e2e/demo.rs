//! The tour.

use std::fs;

use crate::room::{Printed, Project, assert_says, utf8};

#[test]
fn it_shows_refusals_and_proof_and_touches_nothing_of_the_users() {
    let p = Project::without_the_tool();
    let scratch = p.room.join("scratch");
    fs::create_dir(&scratch).unwrap();
    p.git(&["config", "--global", "core.hooksPath", "/nowhere"]);
    let before = (p.head(), p.git(&["config", "--list"]));
    let inside_a_hook = p.with_env("GIT_DIR", &utf8(&p.git_path(""))).with_env("TMPDIR", &utf8(&scratch));
    let said = inside_a_hook.try_aidlc(&["demo"]).success().said();
    for rule in ["audit-append-only", "code-before-gate", "unproven", "work-changed"] {
        assert_says(&said, rule);
    }
    assert_eq!((p.head(), p.git(&["config", "--list"])), before);
    assert_eq!(p.dirty(), "");
    assert_eq!(fs::read_dir(scratch).unwrap().count(), 0);
}
