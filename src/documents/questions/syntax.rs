//! The forms that tags, options and question labels take.

use super::{Choice, opening};
use crate::documents::checkbox::Checkbox;
use crate::documents::markdown::{Line, plain};
use crate::documents::pattern;

const ANSWER_WORDS: [&str; 11] =
    ["answer", "回答", "答え", "答案", "답변", "resposta", "respuesta", "réponse", "antwort", "risposta", "ответ"];

pub(super) struct Tag<'a> {
    pub is_bracketed: bool,
    /// The rest of the line.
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
        if word.len() > 40 || rest.starts_with("(http") || rest.starts_with("(#") {
            return None;
        }
        let word = plain(word).to_lowercase();
        let word =
            word.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ' ' | '-' | '.' | ':' | 'q' | '\\'));
        if !ANSWER_WORDS.contains(&word) {
            return None;
        }
        let rest = rest.trim_start_matches(is_emphasis);
        let value = rest.trim_start().strip_prefix([':', '：']).unwrap_or(rest).trim_start_matches('*');
        let value = &line.text[line.range_of(value).start - line.start..];
        Some(Self { is_bracketed: inside.is_some(), value })
    }
}

/// The answer in `value`, unless that is only a placeholder.
pub(super) fn filled(value: &str) -> Option<String> {
    let value = value.split("<!--").next().unwrap_or_default().trim();
    let is_filler = |c: char| c.is_whitespace() || "_＿*`\\.…[]()\u{200b}".contains(c);
    let words = value.trim_matches(|c| is_filler(c) || "<>".contains(c)).to_lowercase();
    let placeholders = ["", "tbd", "todo", "pending", "letter", "your answer", "your answer here", "未回答"];
    (!placeholders.contains(&words.as_str())).then(|| value.to_owned())
}

/// An option such as `A) Redis`, `- B. Postgres` or `**C:** Files`.
pub(super) fn choice(line: &Line) -> Option<Choice> {
    let content = Checkbox::of(line).map_or(line.content(), |checkbox| checkbox.label);
    let (label, text) = content.split_at(content.char_indices().take(7).find(|(_, c)| ").:）．：".contains(*c))?.0);
    let letter = single_letter(plain(label).trim_start_matches('('))?;
    let mut rest = text.chars();
    // "e.g." starts no option, and "Q:" asks a question.
    let is_abbreviation = rest.next() == Some('.') && rest.as_str().starts_with(|c: char| c.is_ascii_alphanumeric());
    (!is_abbreviation && letter != 'Q')
        .then(|| Choice { letter, text: rest.as_str().replace("**", "").trim().to_owned() })
}

fn single_letter(text: &str) -> Option<char> {
    text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase())
}

/// The letters of an answer that is nothing but letters, such as `b` or `A, C`.
pub(super) fn bare_letters(answer: &str) -> Option<Vec<char>> {
    plain(answer).split([',', '、', '+', ' ', ')', '.']).filter(|part| !part.is_empty()).map(single_letter).collect()
}

/// A line such as `## Question 2` or `**Q2: ...**`.
pub(super) fn is_question_label(line: &Line) -> bool {
    let label = pattern!(r"(?i)^(?:q|(?:[a-z-]+ )?question|質問|問|问题|질문|pregunta|pergunta|Вопрос)[ #-]*[a-z]?\d");
    let is_set_apart = line.heading().is_some() || line.content().starts_with("**");
    let may_be_label = is_set_apart || line.content().starts_with(['Q', 'Ｑ', '質', '問', '问', '질']);
    (may_be_label && label.is_match(&opening(line)))
        || (line.heading().is_some() && line.content().ends_with(['?', '？']))
}

/// Text that the asker left under a tag: a recommendation, a note, an instruction, another question.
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
