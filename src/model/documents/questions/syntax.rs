//! The forms that tags, options and question labels take.

use super::AnswerOption;
use crate::model::documents::checkbox::{Checkbox, text_without_box};
use crate::model::documents::markdown::{Line, plain};
use crate::model::documents::pattern;
use crate::model::text;

const ANSWER_WORDS: [&str; 11] =
    ["answer", "回答", "答え", "答案", "답변", "resposta", "respuesta", "réponse", "antwort", "risposta", "ответ"];

/// A tag, such as `[Answer]:`, marks the place for a person's answer.
pub(super) struct Tag<'a> {
    pub is_bracketed: bool,
    /// The value is the rest of the line.
    pub value: &'a str,
}

impl<'a> Tag<'a> {
    /// A tag counts only at the start of a line: elsewhere it is part of an instruction.
    pub fn of(line: &Line<'a>) -> Option<Self> {
        let is_emphasis = |c| matches!(c, '*' | '_' | '\\');
        let content = line.content().trim_start_matches(is_emphasis);
        let inside = content.strip_prefix(['[', '［', '【']);
        let (word, rest) = match inside {
            Some(inside) => inside.split_once([']', '］', '】'])?,
            None => content.split_at(content.find([':', '：'])?),
        };
        let is_link = rest.starts_with("(http") || rest.starts_with("(#");
        if is_link || !is_answer_word(word) {
            return None;
        }
        let rest = rest.trim_start_matches(is_emphasis);
        let value = rest.trim_start().strip_prefix([':', '：']).unwrap_or(rest).trim_start_matches('*');
        // The value takes in trailing spaces too, so that a new answer replaces them.
        let value_start = line.range_of(value).start - line.start;
        let value = &line.text[value_start..];
        Some(Self { is_bracketed: inside.is_some(), value })
    }
}

/// The word may carry its question's number, as in `[Answer Q2]`.
fn is_answer_word(word: &str) -> bool {
    const MOST_BYTES: usize = 40;
    if word.len() > MOST_BYTES {
        return false;
    }
    let is_numbering = |c: char| c.is_ascii_digit() || matches!(c, ' ' | '-' | '.' | ':' | 'q' | '\\');
    ANSWER_WORDS.contains(&plain(word).to_lowercase().trim_end_matches(is_numbering))
}

/// Returns the answer in `value`, unless that is only a placeholder.
pub(super) fn filled(value: &str) -> Option<String> {
    let value = value.split("<!--").next().unwrap_or_default().trim();
    let is_filler = |c: char| c.is_whitespace() || "_＿*`\\.…[]()\u{200b}".contains(c);
    let words = value.trim_matches(|c| is_filler(c) || "<>".contains(c)).to_lowercase();
    let placeholders = ["", "tbd", "todo", "pending", "letter", "your answer", "your answer here", "未回答"];
    if placeholders.contains(&words.as_str()) {
        return None;
    }
    Some(value.to_owned())
}

/// Reads an option such as `A) Redis`, `- B. Postgres` or `**C:** Files`.
pub(super) fn option(line: &Line) -> Option<AnswerOption> {
    const LONGEST_LABEL: usize = 7;
    let content = text_without_box(line);
    let (label_end, separator) = content.char_indices().take(LONGEST_LABEL).find(|(_, c)| ").:）．：".contains(*c))?;
    let letter = single_letter(plain(&content[..label_end]).trim_start_matches('('))?;
    let text = &content[label_end + separator.len_utf8()..];
    // "e.g." starts no option, and "Q:" asks a question.
    let is_abbreviation = separator == '.' && text.starts_with(|c: char| c.is_ascii_alphanumeric());
    if is_abbreviation || letter == 'Q' {
        return None;
    }
    Some(AnswerOption { letter, text: text.replace("**", "").trim().to_owned() })
}

fn single_letter(text: &str) -> Option<char> {
    text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase())
}

/// Returns the letters of an answer that is nothing but letters, such as `b` or `A, C`.
pub(super) fn bare_letters(answer: &str) -> Option<Vec<char>> {
    plain(answer).split([',', '、', '+', ' ', ')', '.']).filter(|part| !part.is_empty()).map(single_letter).collect()
}

/// Tells whether this is a line such as `## Question 2` or `**Q2: ...**`.
pub(super) fn is_question_label(line: &Line) -> bool {
    let label = pattern!(r"(?i)^(?:q|(?:[a-z-]+ )?question|質問|問|问题|질문|pregunta|pergunta|Вопрос)[ #-]*[a-z]?\d");
    let is_set_apart = line.heading().is_some() || line.content().starts_with("**");
    let may_be_label = is_set_apart || line.content().starts_with(['Q', 'Ｑ', '質', '問', '问', '질']);
    let is_numbered_label = may_be_label && label.is_match(&opening(line));
    let is_asking_heading = line.heading().is_some() && line.content().ends_with(['?', '？']);
    is_numbered_label || is_asking_heading
}

/// Returns the start of a line's content, which is enough to classify it, however long the line is.
fn opening(line: &Line) -> String {
    plain(&text::shortened(line.content(), 40))
}

/// A remark is text that the asker left under a tag: a recommendation, a note, an instruction or another question.
pub(super) fn is_remark(line: &Line) -> bool {
    let remark = pattern!(concat!(
        r"(?i)^\(?(?:recommend|suggest|rationale|note\b|default:|hint|example|context:|why:|推奨|推荐|권장|※|<|\||",
        r"please (?:answer|fill|let|reply|tell)|let me know|(?:once|when|after) (?:you|all|done|finished|answer))"
    ));
    let content = line.content();
    let is_label = content.starts_with("**") && (content.contains(":**") || content.contains("**:"));
    remark.is_match(&opening(line))
        || is_label
        || Checkbox::of(line).is_some()
        || content.trim_end_matches('*').ends_with(['?', '？'])
}
