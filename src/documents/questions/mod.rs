//! Questions with lettered options and an `[Answer]:` tag, in question files and in plans.

mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Serialize;

use self::syntax::Tag;
use super::Problem;
use super::markdown::{self, Document, Line, plain};
use crate::text;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Question {
    /// Its position, from 1.
    pub number: usize,
    pub line: usize,
    pub text: String,
    pub options: Vec<Choice>,
    pub answer: Option<String>,
    /// The line of its tag.
    pub answer_line: usize,
    /// From the end of the tag to the end of the answer.
    #[serde(skip)]
    slot: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Choice {
    pub letter: char,
    pub text: String,
}

pub fn parse(text: &str) -> Vec<Question> {
    read(&Document::parse(text))
}

pub fn read(document: &Document) -> Vec<Question> {
    let lines = &document.prose;
    let (mut questions, mut from, mut has_options) = (Vec::new(), 0, false);
    for (index, line) in lines.iter().enumerate() {
        if index < from {
            continue;
        }
        has_options = syntax::choice(line).is_some() || (has_options && line.heading().is_none());
        // Without brackets, "Answer:" is ordinary prose unless options lead up to it.
        let Some(tag) = Tag::of(line).filter(|tag| tag.is_bracketed || has_options) else { continue };
        let (asked_at, text, options) = asked_in(&lines[from..index]);
        let mut answer = syntax::filled(tag.value);
        let mut slot = line.range_of(tag.value);
        from = index + 1;
        if let Some(below) = answer.is_none().then(|| answer_below(&lines[from..])).flatten() {
            from += below + 1;
            let written = &lines[from - 1];
            answer = syntax::filled(Tag::of(written).map_or(written.content(), |tag| tag.value));
            slot.end = written.range_of(written.text).end;
        }
        let (number, answer_line) = (questions.len() + 1, line.number);
        questions.push(Question {
            number,
            line: asked_at.unwrap_or(answer_line),
            text,
            options,
            answer,
            answer_line,
            slot,
        });
        has_options = false;
    }
    questions
}

/// The line, words and options of the last question in `lines`.
fn asked_in(lines: &[Line]) -> (Option<usize>, String, Vec<Choice>) {
    let labelled = lines.iter().rposition(syntax::is_question_label);
    let section = &lines[labelled.or_else(|| lines.iter().rposition(|line| line.heading().is_some())).unwrap_or(0)..];
    let first_option = section.iter().rposition(|line| syntax::choice(line).is_some_and(|c| c.letter == 'A'));
    let (lead, rest) = section.split_at(first_option.unwrap_or(section.len()));
    let lead: Vec<&Line> = lead.iter().filter(|line| !line.is_blank() && !line.is_rule()).collect();
    let words: Vec<String> = lead.iter().map(|line| line.content().replace("**", "")).collect();
    (lead.first().map(|line| line.number), words.join(" "), rest.iter().filter_map(syntax::choice).collect())
}

/// The index of the line that answers a blank tag, among the `lines` below that tag.
fn answer_below(lines: &[Line]) -> Option<usize> {
    let index = lines.iter().position(|line| !line.is_blank())?;
    let line = &lines[index];
    if let Some(tag) = Tag::of(line) {
        return (!tag.is_bracketed).then_some(index);
    }
    // "Question 1 covers this" is an answer: no tag of its own follows it.
    let mut own_lines = lines[index + 1..].iter().take_while(|line| !ends_question(line));
    let is_label = syntax::is_question_label(line) && own_lines.any(|line| Tag::of(line).is_some());
    if line.is_rule() || line.heading().is_some() || is_label || syntax::is_remark(line) {
        return None;
    }
    // Text that leads straight to options or to a tag is the next question.
    let next = lines[index + 1..].iter().find(|line| !line.is_blank());
    let asks = next.is_some_and(|next| {
        let letter = |line| syntax::choice(line).map(|choice| choice.letter);
        Tag::of(next).is_some() || letter(next) == Some('A') || (letter(line), letter(next)) == (Some('A'), Some('B'))
    });
    (!asks).then_some(index)
}

fn ends_question(line: &Line) -> bool {
    line.is_rule() || syntax::is_question_label(line)
}

/// What makes a question file malformed. A blank answer doesn't.
pub fn problems(text: &str) -> Vec<Problem> {
    let document = Document::parse(text);
    let mut problems = untagged(&document.prose);
    for question in read(&document).iter().filter(|question| !question.options.is_empty()) {
        let offered: Vec<char> = question.options.iter().map(|choice| choice.letter).collect();
        let letters = question.answer.as_deref().and_then(syntax::bare_letters).unwrap_or_default();
        if let Some(letter) = letters.iter().find(|letter| !offered.contains(letter)) {
            let message = format!("the answer {letter} is not among the options ({})", text::listed(offered));
            problems.push(Problem::new(question.answer_line, message));
        }
    }
    problems.sort_by_key(|problem| problem.line);
    problems
}

fn untagged(lines: &[Line]) -> Vec<Problem> {
    let sections = lines.chunk_by(|_, next| !syntax::is_question_label(next));
    let untagged = sections.filter(|section| {
        syntax::is_question_label(&section[0])
            && section.iter().filter_map(syntax::choice).count() > 1
            && section.iter().all(|line| Tag::of(line).is_none())
    });
    let message = "this question has options but nowhere to answer; add a line `[Answer]:` below them";
    untagged.map(|section| Problem::new(section[0].number, message)).collect()
}

/// `text` with `answer`, on one line, in place of the question's present answer.
pub fn answer(text: &str, question: &Question, answer: &str) -> String {
    // Earlier answers may have moved the question since it was read.
    let slot = parse(text).into_iter().find(|found| found.number == question.number).map(|found| found.slot);
    let one_line: String = answer.split_whitespace().flat_map(|word| [" ", word]).collect();
    markdown::spliced(text, slot, &one_line)
}

/// The start of a line's content: enough to classify it, however long the line is.
fn opening(line: &Line) -> String {
    plain(&text::shortened(line.content(), 40))
}
