//! No document panics a reader, a tick never changes the content, and an answer fills one question.
#![no_main]

use std::collections::HashSet;

use git_aidlc::model::documents::plan::{self, Plan};
use git_aidlc::model::documents::{
    diagrams, ears, questions, review, route, sections, traceability, units, without_ticks,
};

fn ticks_change_only_progress(text: &str) {
    let Ok(plan) = Plan::parse(text) else { return };
    let ids = |plan: &Plan| plan.steps.iter().map(|step| step.id.clone()).collect::<Vec<_>>();
    assert_eq!(ids(&plan).iter().collect::<HashSet<_>>().len(), plan.steps.len());
    for step in plan.steps.iter().take(3) {
        let ticked = plan::tick(text, &step.id).unwrap();
        let after = Plan::parse(&ticked).unwrap();
        assert_eq!(without_ticks(&ticked), without_ticks(text));
        assert_eq!(ids(&after), ids(&plan));
        assert!(after.find(step.id.as_str()).unwrap().done);
    }
}

fn an_answer_is_read_back(text: &str) {
    let Some(first) = questions::parse(text).into_iter().next() else { return };
    let answered = questions::parse(&questions::answer(text, &first, "B"));
    assert_eq!(answered[0].answer.as_deref(), Some("B"));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    ticks_change_only_progress(text);
    an_answer_is_read_back(text);
    let _ = (questions::problems(text), units::parse(text), diagrams::problems(text), diagrams::advice(text));
    let _ = (ears::advice(text), review::verdict(text), route::choices(text, &["NFR Design"]));
    let _ = (sections::missing(text, &["Goals".into()]), traceability::gaps(text));
    let _ = traceability::unmentioned(&traceability::requirement_ids(text), &[text]);
});
