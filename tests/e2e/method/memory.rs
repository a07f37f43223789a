//! Standing rules, what is learned at gates, and knowledge.

use crate::room::{Project, assert_omits, assert_says};

const SPACE: &str = "aidlc/spaces/default";

#[test]
fn rules_accumulate_from_the_widest_and_knowledge_is_offered() {
    let p = Project::new();
    for level in ["org", "team", "project", "phases/inception", "phases/construction"] {
        p.write(format!("{SPACE}/memory/{level}.md"), format!("# Rules\n\n## Mandated\n\n- Obey {level}.\n"));
    }
    p.write(format!("{SPACE}/knowledge/glossary.md"), "A sum is...\n");
    p.commit("Write down what we know");
    p.start();
    let brief = p.brief();
    let rules: Vec<_> = brief.lines().filter_map(|line| line.strip_prefix("- Obey ")).collect();
    assert_eq!(rules, ["org.", "team.", "project.", "phases/inception."]);
    assert_says(&brief, "knowledge/glossary.md");
}

#[test]
fn a_correction_is_offered_at_its_gate_and_once_kept_reaches_later_intents() {
    let p = Project::at_first_gate();
    p.reject("Always give line numbers");
    p.submit();
    assert_says(&p.brief(), "`git aidlc learn` lists their corrections");
    p.approve();
    assert_omits(&p.brief(), "Always give line numbers");
    p.submit();
    assert_omits(&p.brief(), "git aidlc learn");
    p.approve();
    p.aidlc(&["learn", "1", "--team"]);
    p.assert_completes();
    p.squash_onto_main();
    p.start();
    assert_says(&p.brief(), "- Always give line numbers");
}

#[test]
fn another_intents_scan_and_lessons_neither_conflict_nor_make_this_one_stale() {
    let p = Project::new();
    p.start();
    p.aidlc(&["learn", "Prefer integers"]);
    p.advance_to("build-and-test");
    let first = p.branch();
    p.aidlc(&["start", "survey", "--scope", "poc", "--stage", "2.1"]);
    p.submit_with("architecture.md", "# Quite different\n");
    p.approve();
    p.aidlc(&["learn", "Prefer short names"]);
    p.squash_onto_main();
    p.git(&["switch", &first]);
    p.git(&["merge", "--no-edit", "main"]);
    assert_eq!(p.state_of("requirements-analysis"), "done");
    assert_says(&p.brief(), "- Prefer integers\n- Prefer short names");
    p.assert_completes();
}
