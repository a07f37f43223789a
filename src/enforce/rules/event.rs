//! A malformed, illegal or unlinked event; trailers that disagree with the audit.

use crate::model::engine::{Event, Ignored};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;

fn finding(message: String) -> Finding {
    Finding::new(Rule::Event, message, Remedy::Repair)
}

pub fn malformed(why: &str) -> Finding {
    finding(format!("this entry is not a valid event: {why}"))
}

pub fn unnamed_note() -> Finding {
    finding("no event names this entry".into())
}

/// An event that another clone's decision overruled is nobody's fault.
pub fn ignored(event: &Event, why: &Ignored) -> Option<Finding> {
    match why {
        Ignored::Unlinked => Some(finding(format!("\"{}\" follows an event that is missing", event.action))),
        Ignored::Illegal(illegal) => Some(finding(format!("\"{}\" is not allowed: {}", event.action, illegal.0))),
        Ignored::Overruled => None,
    }
}

pub fn trailers(why: impl std::fmt::Display) -> Finding {
    let message =
        format!("the commit's trailers claim an event, but {why}; only git-aidlc records events, so leave them out");
    Finding::new(Rule::Event, message, Remedy::ShowStatus)
}
