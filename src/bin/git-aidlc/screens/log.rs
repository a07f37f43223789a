//! The lines of the audit, in each of the forms that `log` prints.

use git_aidlc::model::engine::Ignored;
use git_aidlc::model::text;
use git_aidlc::ops::log::{LogLine, Standing};
use serde_json::{Value, json};

use super::out;

/// Says why a line has no effect, or that it is still to be committed.
pub fn remark(line: &LogLine) -> Option<String> {
    match &line.standing {
        Standing::Stands => None,
        Standing::Waiting => Some("waits for the next event".into()),
        Standing::Void(Ignored::Unlinked) => Some("ignored: an event before it is missing".into()),
        Standing::Void(Ignored::Illegal(illegal)) => Some(format!("ignored: {}", illegal.0)),
        Standing::Void(overruled @ Ignored::Overruled) => Some(overruled.to_string()),
    }
}

pub fn as_json(line: &LogLine) -> Value {
    let place = line.event().and_then(|event| event.action.place());
    json!({
        "id": line.id(),
        "time": line.time(),
        "event": line.name(),
        "what": line.what(),
        "stage": place.map(|at| &at.stage),
        "unit": place.and_then(|at| at.unit.as_ref()),
        "evidence": line.event().and_then(|event| event.evidence),
        "text": line.words(),
        "private": line.is_private,
        "writer": line.writer().as_str(),
        "remark": remark(line),
    })
}

pub fn as_one_line(line: &LogLine) -> String {
    let mut shown = out::styled(out::DIM, format!("{} {} ", line.id().short(), line.time()));
    shown += &out::styled(if line.event().is_some() { out::BOLD } else { out::DIM }, line.what());
    if let Some(evidence) = line.event().and_then(|event| event.evidence) {
        shown += &format!(" [{evidence}]");
    }
    if let Some(words) = line.words() {
        shown += &format!(": {}", text::printable(&words));
    }
    if line.is_private {
        shown += &out::styled(out::DIM, " (only in this clone)");
    }
    if let Some(remark) = remark(line) {
        shown += &out::styled(out::NOTICE, format!(" ({remark})"));
    }
    shown + "\n"
}

pub fn as_v2(line: &LogLine) -> String {
    out::styled(out::PLAIN, line.as_filed() + "\n\n")
}

pub fn as_v1(line: &LogLine) -> String {
    let words = text::printable(&line.words().unwrap_or_default());
    let input = if line.is_persons() { words.as_str() } else { "" };
    let response = if line.is_persons() { "" } else { words.as_str() };
    let title = text::capitalized(line.what());
    let time = line.time();
    let name = line.name();
    let entry = format!(
        "## {title}\n**Timestamp**: {time}\n**User Input**: \"{input}\"\n**AI Response**: \"{response}\"\n\
         **Context**: {name}\n\n---\n\n"
    );
    out::styled(out::PLAIN, entry)
}
