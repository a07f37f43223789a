//! `report`.

use crate::room::{Button, Project, assert_says, text, utf8};

fn page(p: &Project) -> String {
    p.aidlc(&["report", "--intent", "fix-add", "--output", "-"])
}

/// A finished bugfix whose first gate took two rounds.
fn revised(p: &Project, feedback: &str, addition: &str) {
    p.start();
    let document = p.artifact("document");
    p.submit();
    p.reject(feedback);
    p.append(&document, addition);
    p.advance();
}

#[test]
fn it_shows_rounds_steps_and_only_the_proof_that_verify_accepts() {
    let p = Project::new();
    revised(&p, "Name the cause", "The sign is wrong.\n");
    let unsigned = page(&p);
    let step = p.git(&["log", "--format=%H", "--grep", "Do step 1"]);
    for expected in
        ["Not ready", ">unproven<", "Round 2", "Name the cause", "+ The sign is wrong.", &format!("href=\"#{step}\"")]
    {
        assert_says(&unsigned, expected);
    }
    assert!(!unsigned.contains("proof: "));
    p.waive();
    let signed = page(&p);
    for expected in ["Ready to merge", "proof: approver@example.com", "small and urgent"] {
        assert_says(&signed, expected);
    }
    let path = text(&p.json(&["report"])["path"]);
    assert_eq!((std::fs::read_to_string(p.path(path)).unwrap(), p.dirty()), (signed, String::new()));
}

#[test]
fn after_a_squash_and_a_change_of_keys_it_still_names_the_approver() {
    let p = Project::new();
    revised(&p, "Name the cause", "The sign is wrong.\n");
    p.sign();
    p.land(Button::Squash);
    p.aidlc(&["keys", "remove", "approver@example.com"]);
    let page = page(&p);
    for expected in ["Landed on main", "proof: approver@example.com", "Changed: ", "a squash took the commits"] {
        assert_says(&page, expected);
    }
}

#[test]
fn the_branchs_text_stays_text_and_the_page_loads_nothing() {
    let p = Project::new();
    p.add_origin("https://me:secret@example.com/a/b.git");
    revised(&p, "<script>a</script> \u{202e}b", "<img src=x>\n");
    let page = page(&p);
    for expected in ["&lt;script&gt;a", "\\u{202e}b", "&lt;img src=x&gt;", "href=\"https://example.com/a/b/commit/"] {
        assert_says(&page, expected);
    }
    for absent in ["<script", "<img", "<link", "\u{202e}", "secret", &utf8(&p.root)] {
        assert!(!page.contains(absent), "{absent}");
    }
}
