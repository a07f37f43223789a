//! Questions with lettered options and an `[Answer]:` tag, in question files and in plans.

mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Serialize;

use self::syntax::Tag;
use super::Problem;
use super::markdown::{self, Document, Line};
use crate::model::text;

/// This follows an answer that the agent recorded although the person had said nothing.
pub const AGENTS_MARK: &str = "(answered by the agent)";

/// A question is what an agent asks above an answer tag, with whatever the person has written there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Question {
    /// Questions are numbered by their position, from 1.
    pub number: usize,
    pub line: usize,
    pub text: String,
    pub options: Vec<AnswerOption>,
    pub answer: Option<String>,
    /// The file says that the agent gave the answer, with no word from the person.
    pub is_agents_answer: bool,
    /// This is the line of the tag, even if the answer stands below it.
    pub answer_line: usize,
    /// The slot runs from the end of the tag to the end of the answer. A new answer replaces it.
    #[serde(skip)]
    slot: Range<usize>,
}

/// An option is a lettered answer on offer, such as `A) Redis`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AnswerOption {
    pub letter: char,
    pub text: String,
}

pub fn parse(text: &str) -> Vec<Question> {
    read(&Document::parse(text))
}

pub fn read(document: &Document) -> Vec<Question> {
    let lines = &document.prose;
    let mut questions = Vec::new();
    // The lines before this index belong to questions that have been read.
    let mut unread_from = 0;
    let mut follows_options = false;
    for (index, line) in lines.iter().enumerate() {
        if index < unread_from {
            continue;
        }
        if syntax::option(line).is_some() {
            follows_options = true;
        } else if line.heading().is_some() {
            follows_options = false;
        }
        let Some(tag) = Tag::of(line) else { continue };
        // Without brackets, "Answer:" is ordinary prose unless options lead up to it.
        if !tag.is_bracketed && !follows_options {
            continue;
        }
        let wording = last_question_in(&lines[unread_from..index]);
        let mut answer = syntax::filled(tag.value);
        let mut slot = line.range_of(tag.value);
        unread_from = index + 1;
        if answer.is_none()
            && let Some(distance) = answer_below(&lines[unread_from..])
        {
            let below = &lines[unread_from + distance];
            answer = match Tag::of(below) {
                Some(second_tag) => syntax::filled(second_tag.value),
                None => syntax::filled(below.content()),
            };
            slot.end = below.range_of(below.text).end;
            unread_from += distance + 1;
        }
        let agents_answer = answer.as_deref().and_then(|answer| answer.strip_suffix(AGENTS_MARK));
        let is_agents_answer = agents_answer.is_some();
        if let Some(unmarked) = agents_answer {
            answer = syntax::filled(unmarked);
        }
        questions.push(Question {
            number: questions.len() + 1,
            line: wording.first_line.unwrap_or(line.number),
            text: wording.text,
            options: wording.options,
            answer,
            is_agents_answer,
            answer_line: line.number,
            slot,
        });
        follows_options = false;
    }
    questions
}

/// This is the part of a question that stands above its tag.
struct QuestionWording {
    /// A tag may have no words above it, and then there is no such line.
    first_line: Option<usize>,
    text: String,
    options: Vec<AnswerOption>,
}

fn last_question_in(lines: &[Line]) -> QuestionWording {
    let last_label = lines.iter().rposition(syntax::is_question_label);
    let start = last_label.or_else(|| lines.iter().rposition(|line| line.heading().is_some()));
    let section = &lines[start.unwrap_or(0)..];
    let first_option = section.iter().rposition(|line| option_letter(line) == Some('A'));
    let (above_options, options) = section.split_at(first_option.unwrap_or(section.len()));
    let asking: Vec<&Line> = above_options.iter().filter(|line| !line.is_blank() && !line.is_rule()).collect();
    let sentences: Vec<String> = asking.iter().map(|line| line.content().replace("**", "")).collect();
    QuestionWording {
        first_line: asking.first().map(|line| line.number),
        text: sentences.join(" "),
        options: options.iter().filter_map(syntax::option).collect(),
    }
}

fn option_letter(line: &Line) -> Option<char> {
    syntax::option(line).map(|option| option.letter)
}

/// Finds the index of the line that answers a blank tag, among the `lines` below that tag.
fn answer_below(lines: &[Line]) -> Option<usize> {
    let index = lines.iter().position(|line| !line.is_blank())?;
    let line = &lines[index];
    if let Some(tag) = Tag::of(line) {
        // A tag in brackets belongs to the next question.
        return if tag.is_bracketed { None } else { Some(index) };
    }
    // "Question 1 covers this" is an answer: no tag of its own follows it.
    let mut own_lines = lines[index + 1..].iter().take_while(|line| !ends_question(line));
    let is_label = syntax::is_question_label(line) && own_lines.any(|line| Tag::of(line).is_some());
    if line.is_rule() || line.heading().is_some() || is_label || syntax::is_remark(line) {
        return None;
    }
    let next = lines[index + 1..].iter().find(|line| !line.is_blank());
    if next.is_some_and(|next| opens_question(line, next)) {
        return None;
    }
    Some(index)
}

/// Text that leads straight to options or to a tag is a question, and so is the start of a list of options.
fn opens_question(line: &Line, next: &Line) -> bool {
    match option_letter(next) {
        Some('A') => true,
        Some('B') if option_letter(line) == Some('A') => true,
        _ => Tag::of(next).is_some(),
    }
}

fn ends_question(line: &Line) -> bool {
    line.is_rule() || syntax::is_question_label(line)
}

/// Finds what makes a question file malformed. A blank answer doesn't.
pub fn problems(text: &str) -> Vec<Problem> {
    let document = Document::parse(text);
    let mut problems = untagged(&document.prose);
    for question in read(&document).iter().filter(|question| !question.options.is_empty()) {
        let offered: Vec<char> = question.options.iter().map(|option| option.letter).collect();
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
    let message = "this question has options but nowhere to answer; add a line `[Answer]:` below them";
    let mut problems = Vec::new();
    for section in lines.chunk_by(|_, next| !syntax::is_question_label(next)) {
        let offers_options =
            syntax::is_question_label(&section[0]) && section.iter().filter_map(syntax::option).count() > 1;
        if offers_options && section.iter().all(|line| Tag::of(line).is_none()) {
            problems.push(Problem::new(section[0].number, message));
        }
    }
    problems
}

/// Returns `text` with `answer`, on one line, in place of the question's present answer.
pub fn answer(text: &str, question: &Question, answer: &str) -> String {
    // Earlier answers may have moved the question since it was read.
    let slot = parse(text).into_iter().find(|found| found.number == question.number).map(|found| found.slot);
    let one_line: String = answer.split_whitespace().flat_map(|word| [" ", word]).collect();
    markdown::spliced(text, slot, &one_line)
}
