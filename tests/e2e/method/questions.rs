//! Every way of answering fills the same file.

use super::example;
use crate::room::{Project, assert_says, items};

const TWO: &str = "## Q1. Where?\nA. Here\nB. There\nX. Other (please specify)\n\n[Answer]:\n\n\
                   ## Q2. When?\nA. Now\nB. Later\nX. Other (please specify)\n\n[Answer]:\n";

fn asking(questions: &str) -> (Project, String) {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--stage", "2.3"]);
    let file = p.artifact("questions");
    p.write(&file, questions);
    p.write_artifacts();
    (p, file)
}

#[test]
fn answers_from_the_file_and_from_the_chat_meet() {
    let (p, file) = asking(TWO);
    assert_says(&p.aidlc(&["questions"]), "2. When?");
    p.replace(&file, "[Answer]:", "[Answer]: B, for now");
    assert_says(&p.assert_refused(&["submit"]), "When?\" is unanswered");
    assert_says(&p.assert_refused(&["answer", "2", "D"]), "not among the options");
    p.aidlc(&["answer", "Q2", "明日"]);
    let listed = p.json(&["questions"]);
    let answers: Vec<_> = items(&listed).iter().map(|asked| &asked["question"]["answer"]).collect();
    assert_eq!(answers, ["B, for now", "明日"]);
    p.aidlc(&["submit"]);
}

#[test]
fn the_form_that_the_brief_teaches_is_a_question() {
    let (p, _) = asking(&example("brief/questions"));
    p.assert_refused(&["submit"]);
    p.aidlc(&["answer", "1", "A"]);
    p.aidlc(&["submit"]);
}

#[test]
fn an_answer_with_no_turn_from_the_person_is_marked_as_the_agents() {
    let (p, file) = asking(TWO);
    p.aidlc(&["answer", "1", "A"]);
    assert_says(&p.read(&file), "[Answer]: A (answered by the agent)\n");
    assert_says(&p.aidlc(&["questions"]), "The agent's answer: A\n");
    p.say("B for both");
    p.aidlc(&["answer", "1", "B"]);
    p.aidlc(&["answer", "2", "B"]);
    assert_eq!(p.read(&file), TWO.replace("[Answer]:", "[Answer]: B"));
}
