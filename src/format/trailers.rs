//! Commit messages: reading and adding trailers as git does, and an event in that form.

use itertools::Itertools;

use super::decode::{Malformed, RawFields, decode};
use super::fields;
use crate::model::engine::{Event, EventId};
use crate::model::text;

const PREFIX: &str = "AIDLC-";
pub const INTENT: &str = "AIDLC-Intent";
pub const STAGE: &str = "AIDLC-Stage";
pub const STEP: &str = "AIDLC-Step";
/// Lines are folded at this width, since commitlint allows 100 characters.
const WIDTH: usize = 96;
const SIGNED_OFF: &str = "Signed-off-by: ";
const CHERRY_PICKED: &str = "(cherry picked from commit ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trailer {
    pub key: String,
    /// A value that was folded over several lines is on one line here.
    pub value: String,
}

impl Trailer {
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.into(), value: value.to_string() }
    }

    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

fn split(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end_matches([' ', '\t']);
    let is_token = !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
    if is_token { Some((key, value.trim_ascii())) } else { None }
}

/// The trailers of a message that has no comments left in it.
pub fn parse(message: &str) -> Vec<Trailer> {
    let lines: Vec<_> = message.trim_ascii_end().lines().collect();
    // The first paragraph is the subject.
    let Some(blank) = lines.iter().rposition(|line| line.trim_ascii().is_empty()) else { return Vec::new() };
    let block = &lines[blank + 1..];
    let mut trailers: Vec<Trailer> = Vec::new();
    let mut trailer_count = 0;
    let mut other_lines = 0;
    // A line that starts with a space goes with the one above it.
    for folded in block.chunk_by(|_, line| line.starts_with([' ', '\t'])) {
        if let Some((key, value)) = split(folded[0]) {
            let mut parts = std::iter::once(value).chain(folded[1..].iter().map(|line| line.trim_ascii()));
            trailers.push(Trailer { key: key.into(), value: parts.join(" ").trim_ascii().into() });
            trailer_count += 1;
        } else if folded[0].starts_with(CHERRY_PICKED) {
            trailer_count += 1;
        } else {
            other_lines += folded.len();
        }
    }
    // Git allows other lines in the block if it wrote one of the trailers, and a quarter of the lines are trailers.
    let has_gits_own = block.iter().any(|line| line.starts_with(SIGNED_OFF) || line.starts_with(CHERRY_PICKED));
    let is_trailer_block = other_lines == 0 || (has_gits_own && trailer_count * 3 >= other_lines);
    if is_trailer_block { trailers } else { Vec::new() }
}

/// The event that the message's trailers hold, if they name one.
pub fn event(message: &str) -> Option<Result<(EventId, Event), Malformed>> {
    let trailers = parse(message);
    if !trailers.iter().any(|trailer| trailer.is("AIDLC-Event")) {
        return None;
    }
    let mut ours = Vec::new();
    for trailer in &trailers {
        if let Some((prefix, key)) = trailer.key.split_at_checked(PREFIX.len())
            && prefix.eq_ignore_ascii_case(PREFIX)
            && !trailer.is(STEP)
        {
            // This joins the words that `push_folded` had to break.
            ours.push((key, trailer.value.replace("\\ ", "")));
        }
    }
    let found = RawFields(ours.iter().map(|(key, value)| (*key, value.as_str())).collect());
    Some(decode(&found).map(|(event, fields)| (EventId(fields.digest()), event)))
}

/// The message of the commit that records `event`.
pub fn message(event: &Event, subject: &str) -> String {
    let mut message = format!("chore(aidlc): {}\n\n", text::shortened(subject, 72));
    for (key, value) in fields::encode(event).0 {
        push_folded(&mut message, key, &value);
    }
    message
}

/// Adds one trailer, on as many lines as it takes.
fn push_folded(message: &mut String, key: &str, value: &str) {
    let mut line = format!("{PREFIX}{key}:");
    for (index, word) in value.split(' ').enumerate() {
        if index > 0 && line.len() + 1 + word.len() > WIDTH {
            message.extend([line.as_str(), "\n"]);
            line.clear();
        }
        line.extend([" ", word]);
        // Values are ASCII. A backslash marks a break inside a word.
        while line.len() > WIDTH {
            let (fitting, rest) = line.split_at(WIDTH - 1);
            message.extend([fitting, "\\\n"]);
            line = format!(" {rest}");
        }
    }
    message.extend([line.as_str(), "\n"]);
}

/// A message as git hands it to the commit-msg hook.
pub struct RawMessage<'a> {
    text: &'a str,
    /// What starts a comment line. It is absent where git will keep comment lines, as it does when no editor ran.
    comment: Option<&'a str>,
}

impl<'a> RawMessage<'a> {
    const SCISSORS: &'static str = " ------------------------ >8 ------------------------";

    pub fn new(text: &'a str, comment: Option<&'a str>) -> Self {
        Self { text, comment }
    }

    /// The lines that will be committed, each with the offset of its end.
    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let mut end = 0;
        let lines = self.text.split_inclusive('\n').take_while(|line| !line.trim_ascii_end().ends_with(Self::SCISSORS));
        let lines = lines.map(move |line| {
            end += line.len();
            (end, line)
        });
        lines.filter(|(_, line)| !self.comment.is_some_and(|comment| line.starts_with(comment)))
    }

    pub fn message(&self) -> String {
        self.lines().map(|(_, line)| line).skip_while(|line| line.trim_ascii().is_empty()).collect()
    }

    /// The offset at which to insert text that adds the trailers, and that text. An empty message
    /// gets none, so that it still aborts the commit.
    pub fn insertion(&self, added: &[Trailer]) -> Option<(usize, String)> {
        if added.is_empty() {
            return None;
        }
        let (end, last) = self.lines().filter(|(_, line)| !line.trim_ascii().is_empty()).last()?;
        let mut text = String::from(if last.ends_with('\n') { "" } else { "\n" });
        if parse(&self.message()).is_empty() {
            text.push('\n');
        }
        text.extend(added.iter().map(|trailer| format!("{}: {}\n", trailer.key, trailer.value)));
        Some((end, text))
    }
}
