//! An agent needs no second call to get its brief, or to have its text taken as text.

use crate::room::{Project, assert_omits, assert_says};

#[test]
fn start_can_end_with_the_brief() {
    let p = Project::new();
    let said = p.aidlc(&["start", "fix add", "--scope", "bugfix", "--next"]);
    assert_says(&said, "Started fix-add");
    assert!(said.ends_with(&p.aidlc(&["next"])), "{said}");
    assert_omits(&said, "Next      git aidlc next");
}

#[test]
fn text_may_begin_with_a_hyphen() {
    let p = Project::new();
    p.aidlc(&["start", "--force is ignored", "--scope", "bugfix"]);
    assert_eq!(p.status()["intent"]["scope"], "bugfix");
    p.write_artifacts();
    assert_says(&p.aidlc(&["submit", "--summary", "- read the parser"]), "| - read the parser");
    assert_says(&p.aidlc(&["submit", "-m", "--force"]), "| --force");
    p.aidlc(&["park", "- until Monday", "--intent", "force-is-ignored"]);
    assert_says(&p.aidlc(&["log"]), "- until Monday");
    p.aidlc_command(&["start", "fix add", "--scoep", "bugfix"]).assert().code(2);
}
