use itertools::Itertools;

use super::*;
use crate::model::documents::{as_saved, without_ticks};
use crate::model::limits;

/// `expected` shows each step as its id, `<parent`, and `x` if done, `~` if in progress, `*` if optional.
fn check(text: &str, expected: &str) {
    for text in as_saved(text) {
        let plan = Plan::parse(&text).unwrap();
        let mut shown = plan.steps.iter().map(|step| {
            let parent = step.parent.as_ref().map(|parent| format!("<{parent}")).unwrap_or_default();
            let progress = match plan.progress(step) {
                StepProgress::Pending => "",
                StepProgress::InProgress => "~",
                StepProgress::Done => "x",
            };
            format!("{}{parent}{progress}{}", step.id, if step.optional { "*" } else { "" })
        });
        assert_eq!(shown.join(" "), expected, "{text:?}");
    }
}

#[test]
fn a_step_goes_by_its_number_or_else_its_position() {
    check("- [ ] 1. a\n- [x] 2) b\n- [ ] **Step 7**: c\n- [ ] T004 [P] d\n- [ ] ステップ９：e", "1 2x 7 T004 9");
    check("* [X] a\n+ [ ] 3 retries\n- [ ] 10:30 meeting", "1x 2 3");
    check("4. [ ] a\n5. [ ] b", "4 5");
    check("1. [ ] a\n1. [ ] b", "1 2");
    check("- [ ] a\n- [ ] 1. b\n- [ ] 1. c", "1-2 1 3");
}

#[test]
fn steps_nest_by_indentation_or_by_number() {
    check("- [ ] a\n  - [x] b\n\t- [ ] c\n- [ ] d", "1~ 1.1<1x 1.1.1<1.1 2");
    check("- [ ] 2. a\n- [x] 2.1 b\n- [ ]* 2.2 c\n  - [ ] d", "2~ 2.1<2x 2.2<2* 2.2.1<2.2*");
    check("- [ ] a\n- A note\n  - [ ] b", "1 2");
}

#[test]
fn only_a_tick_is_done() {
    check("- [~] a\n- [-] b\n- [?] c\n- [] d\n- [ ] ~~e~~ dropped", "1~ 2~ 3~ 4 5*");
    check("```\n- [ ] a\n```\n<!--\n- [ ] b\n-->\nMark it `[x]`", "");
}

#[test]
fn headings_can_be_tasks() {
    check("## Task 1: a\n- [x] b\n- [ ] c\n## タスク2: d\n### 受け入れ基準\n- [x] e\n## Notes\n- [ ] f", "1~ 2x 3");
    check("## Task 1. a\n- [ ] 1.1 b\n## Step 2\nNo boxes", "1.1");
    check("## Task 1\n### Sub-task 1.1\n- [x] a\n- [ ]* b", "1.1x");
    check("### 1.1 a `[x]`\n### [ ] Step 2", "1.1x 2");
}

#[test]
fn details_belong_to_the_step_above() {
    let text = "- [ ] 2.1 (P) Store\n  - _Requirements: 1.1, 1.2_\n  - _Depends: 1.3_\n  - _Blocked: no key_\n";
    let plan = Plan::parse(text).unwrap();
    let step = plan.find("Task 2.1.").unwrap();
    assert_eq!((step.title.as_str(), step.parallel, step.group.as_str()), ("Store", true, "2"));
    assert_eq!(step.requirements, ["1.1", "1.2"]);
    assert_eq!((step.depends_on[0].as_str(), step.blocked.as_deref()), ("1.3", Some("no key")));
}

#[test]
fn a_title_keeps_its_symbols() {
    let plan = Plan::parse("- [ ] **ﾀｽｸ２：** Show `a * b` and x² in ㎡").unwrap();
    assert_eq!((plan.steps[0].id.as_str(), plan.steps[0].title.as_str()), ("2", "Show a * b and x² in ㎡"));
}

#[test]
fn a_tick_reaches_children_and_finished_parents() {
    let nested = "- [ ] 1. a\n- [~] 1.1 b\n- [ ] 1.2 c\n- [ ]* 1.3 d\n## Task 2\n- [ ] e\n- [ ] f\n";
    for (ids, expected) in [
        (&["1.1"][..], "1~ 1.1<1x 1.2<1 1.3<1* 2"),
        (&["1.1", "1.2"], "1x 1.1<1x 1.2<1x 1.3<1* 2"),
        (&["1"], "1x 1.1<1x 1.2<1x 1.3<1* 2"),
        (&["2", "2"], "1~ 1.1<1~ 1.2<1 1.3<1* 2x"),
    ] {
        let ticked = ids.iter().fold(nested.to_owned(), |text, id| tick(&text, &StepId::typed(id)).unwrap());
        check(&ticked, expected);
        assert_eq!(without_ticks(&ticked), without_ticks(nested));
    }
    assert_eq!(tick(nested, &StepId::typed("9")), None);
}

#[test]
fn a_plan_past_the_limit_is_refused() {
    let plan = |steps| Plan::parse(&"- [ ] a\n".repeat(steps));
    assert!(plan(limits::STEPS).is_ok());
    assert!(plan(limits::STEPS + 1).unwrap_err().message.contains("10000"));
}
