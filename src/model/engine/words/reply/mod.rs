//! Reads a person's reply. It is understood only if every word of it is known to agree or to be polite, so a
//! negation, a condition, a question or any other matter needs no list of its own: it is simply not understood.

mod lexicon;
#[cfg(test)]
mod tests;

use unicode_normalization::UnicodeNormalization;

/// Nobody takes more bytes than this just to say yes.
const LONGEST_REPLY: usize = 400;

/// In plain text this stands for any punctuation that ends a clause.
const CLAUSE_END: char = '\n';

/// What a reply says, when it says nothing else.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reply {
    /// It has one of the names that the caller gave for the decision, such as "skip it" or an option's number.
    pub names_decision: bool,
    /// It approves in so many words, as "lgtm" does.
    pub approves: bool,
    /// It says yes, without saying to what.
    pub assents: bool,
    /// It says that things may go on as they are. That is a yes at a gate, but may be a no to a detour.
    pub moves_on: bool,
}

/// What one phrase adds to a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Name,
    Approval,
    Assent,
    MovingOn,
    Courtesy,
    /// It leads to more, so a reply that ends in it was cut short.
    Link,
}

impl Reply {
    /// Reads `message`, given the `names` of the decision at hand and the team's own `approving` phrases. A message
    /// that says anything else, or is nothing but courtesy, gives none.
    pub fn read(message: &str, names: &[String], approving: &[String]) -> Option<Self> {
        let text = plain_reply(message)?;
        let names = names.iter().map(|name| (plain_phrase(name), Role::Name));
        let approving = approving.iter().map(|phrase| (plain_phrase(phrase), Role::Approval));
        let given: Vec<_> = names.chain(approving).collect();

        let mut reply = Self::default();
        let mut has_number = false;
        let mut last_role = None;
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (phrase, role) = longest_phrase(rest, &given)?;
            match role {
                Role::Name => reply.names_decision = true,
                Role::Approval => reply.approves = true,
                Role::Assent => reply.assents = true,
                Role::MovingOn => reply.moves_on = true,
                Role::Courtesy | Role::Link => {}
            }
            let is_number = phrase.starts_with(|c: char| c.is_ascii_digit());
            if has_number && is_number {
                // "1.1" is a stage or a step, not the first option twice.
                return None;
            }
            if has_number && role == Role::Assent {
                // "1. yes" may answer the first of several questions, so it is no more than a yes.
                reply.names_decision = false;
            }
            has_number |= is_number;
            last_role = Some(role);
            rest = without_ending(&rest[phrase.len()..]).trim_start();
        }
        if last_role == Some(Role::Link) || reply == Self::default() { None } else { Some(reply) }
    }
}

/// Of two phrases of one length the built-in one wins, so that a team's "ok" stays a bare assent.
fn longest_phrase<'a>(text: &str, given: &'a [(String, Role)]) -> Option<(&'a str, Role)> {
    // A built-in phrase stays within its clause, since "no, problem" isn't "no problem". A given one may hold
    // punctuation of its own, as "jump to 3.5" does.
    let unbroken = text.replace(CLAUSE_END, " ");
    let given = given.iter().map(|(phrase, role)| (phrase.as_str(), *role));
    let given = given.filter(|(phrase, _)| begins_with(&unbroken, phrase));
    let built_in = lexicon::PHRASES.iter().filter(|(phrase, _)| begins_with(text, phrase));
    given.chain(built_in.map(|(phrase, role)| (phrase.as_str(), *role))).max_by_key(|(phrase, _)| phrase.len())
}

/// Whether `text` begins with the whole of `phrase`, and not with a longer word. Japanese has no spaces to tell by.
fn begins_with(text: &str, phrase: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() && !is_japanese(c);
    let Some(rest) = text.strip_prefix(phrase) else { return false };
    let word_goes_on = phrase.ends_with(is_in_word) && rest.starts_with(is_in_word);
    !phrase.is_empty() && !word_goes_on
}

/// Takes off the one Japanese ending that may follow a phrase, such as です.
fn without_ending(text: &str) -> &str {
    let text = text.trim_start_matches(' ');
    let ending = lexicon::endings().filter(|ending| text.starts_with(ending)).max_by_key(|ending| ending.len());
    let Some(ending) = ending else { return text };
    // The で of では and the よ of よろしく begin a phrase of their own.
    match longest_phrase(text, &[]) {
        Some((phrase, _)) if phrase.len() > ending.len() => text,
        _ => &text[ending.len()..],
    }
}

pub(super) fn is_japanese(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
}

/// The message as plain text, unless its punctuation alone shows doubt or says the opposite.
fn plain_reply(message: &str) -> Option<String> {
    const DOUBTS: [&str; 13] = ["..", ". .", "。。", "・・", "~~", ":(", ":-(", ":'(", "):", ":/", ":-/", "[ ]", "-1"];
    if message.len() > LONGEST_REPLY {
        return None;
    }
    let folded = message.nfkc().collect::<String>().to_lowercase();
    let folded = folded.trim();
    if folded.starts_with('!') || DOUBTS.iter().any(|doubt| shows_doubt(folded, doubt)) {
        return None;
    }
    let typed = folded.strip_prefix("/aidlc ").or(folded.strip_prefix("$aidlc ")).unwrap_or(folded);
    match typed.strip_prefix("+1") {
        Some(rest) => Some(plain(&format!("👍{rest}"))),
        None => Some(plain(typed)),
    }
}

/// The "-1" of a name such as `phase-1` is no vote against.
fn shows_doubt(text: &str, doubt: &str) -> bool {
    text.match_indices(doubt).any(|(at, _)| doubt != "-1" || !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
}

fn plain_phrase(phrase: &str) -> String {
    plain(&phrase.nfkc().collect::<String>().to_lowercase()).replace(CLAUSE_END, " ")
}

/// Leaves one space or [`CLAUSE_END`] between words. A question mark stays, as does any other sign that may carry
/// meaning, and no phrase will match it.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut gap = None;
    for c in text.chars() {
        // These are apostrophes, a byte order mark, and what only changes the look of an emoji.
        if matches!(c, '\'' | '‘' | '’' | '\u{feff}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}') {
            continue;
        }
        if "\n.,;:!¡-–—~〜()[]/。、・【】".contains(c) {
            gap = Some(CLAUSE_END);
        } else if c.is_whitespace() || "*_`\"“”«»「」『』&+#".contains(c) {
            gap = gap.or(Some(' '));
        } else {
            if let Some(gap) = gap.take()
                && !plain.is_empty()
            {
                plain.push(gap);
            }
            plain.push(c);
        }
    }
    plain
}
