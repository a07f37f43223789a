use super::*;
use crate::model::documents::as_saved;

const ASKED: &str = "## Q1. Where?\nA) Redis\n- **B.** Postgres\nX) Other (describe after [Answer]: below)\n\n";

fn check(below_options: &str, expected: &[Option<&str>]) {
    for text in as_saved(&format!("{ASKED}{below_options}")) {
        let questions = parse(&text);
        assert_eq!(questions.iter().map(|q| q.answer.as_deref()).collect::<Vec<_>>(), expected, "{text:?}");
    }
}

#[test]
fn tags_as_people_write_them() {
    for tag in [
        "[Answer]: B",
        "[answer]:B  ",
        "[Answer]B",
        "**[Answer]**: B",
        "- **[Answer]:** B",
        "\\[Answer\\]: B",
        "［Ａｎｓｗｅｒ］：B",
        "[Resposta]: B",
        "> 回答: B",
        "[Answer]: B\n---",
        "[Answer]:\nB",
        "[Answer]:\n\nB\n\n## Notes",
        "[Answer]:\n> 回答: B",
    ] {
        check(tag, &[Some("B")]);
    }
}

#[test]
fn text_under_a_blank_tag_is_not_always_an_answer() {
    for below in ["", "___", "---", "## Next", "**Recommendation: A.**", "<!-- a letter -->", "Let me know when done."]
    {
        check(&format!("[Answer]: \n\n{below}"), &[None]);
    }
    for placeholder in ["<your answer>", "_(pending)_", "TBD"] {
        check(&format!("[Answer]: {placeholder}"), &[None]);
    }
    for next in ["**Q2: Why**", "2. And why?", "Pick a port\nA) 80\nB) 443"] {
        check(&format!("[Answer]: ___\n{next}\n[Answer]: A"), &[None, Some("A")]);
    }
}

#[test]
fn an_answer_may_point_to_another_question() {
    check("[Answer]:\nQ3 covers it\n\n## Q2\n[Answer]:", &[Some("Q3 covers it"), None]);
}

#[test]
fn a_mention_of_the_tag_is_no_question() {
    assert_eq!(parse("Fill each [Answer]: tag.\n`[Answer]:` is it.\n```\n[Answer]:\n```\nAnswer:\n"), []);
}

#[test]
fn a_question_has_its_words_and_options() {
    let question = &parse(&format!("# Title\n\nIntro\n\n{ASKED}[Answer]:"))[0];
    assert_eq!((question.line, question.text.as_str()), (5, "Q1. Where?"));
    assert_eq!(question.options[1], AnswerOption { letter: 'B', text: "Postgres".into() });
}

#[test]
fn malformed_files() {
    for (below, lines) in [
        ("", &[1][..]),
        ("[Answer]: D", &[6]),
        ("[Answer]: a, Ｄ", &[6]),
        ("[Answer]: ｂ", &[]),
        ("[Answer]: I prefer files", &[]),
        ("[Answer]:", &[]),
    ] {
        assert_eq!(problems(&format!("{ASKED}{below}")).iter().map(|p| p.line).collect::<Vec<_>>(), lines, "{below}");
    }
}

#[test]
fn answering_changes_only_the_answer() {
    let before = "Q1\r\n**[Answer]**: ___\r\nQ2\r\n[Answer]:\r\nold\r\n";
    let after = parse(before).iter().fold(before.to_owned(), |text, question| answer(&text, question, "A\n## b"));
    assert_eq!(after, "Q1\r\n**[Answer]**: A ## b\r\nQ2\r\n[Answer]: A ## b\r\n");
}
