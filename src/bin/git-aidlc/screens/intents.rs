//! The list of intents, for a person and as JSON.

use git_aidlc::ops::intents::{ListedIntent, Summary, Wait};
use serde::Serialize;
use serde_json::{Value, json};

use super::{out, progress, remedies};

/// One intent as JSON.
#[derive(Serialize)]
pub struct IntentJson<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    branch: Option<&'a str>,
    current: bool,
    waits_for_me: Vec<Value>,
}

pub fn as_json(intent: &ListedIntent) -> IntentJson<'_> {
    IntentJson {
        summary: &intent.summary,
        branch: intent.branch.as_deref(),
        current: intent.is_current,
        waits_for_me: intent.waits.iter().map(wait_as_json).collect(),
    }
}

fn wait_as_json(wait: &Wait) -> Value {
    json!({"gate": wait.gate, "branch": wait.branch, "command": remedies::command(&wait.remedy)})
}

pub fn show(intents: &[ListedIntent]) {
    let Some(width) = intents.iter().map(|intent| intent.summary.record.name().len()).max() else {
        out::line("There is no intent yet: run `git aidlc start \"TEXT\"`.");
        return;
    };
    out::raw(&intents.iter().map(|intent| line(intent, width)).collect::<String>());
    if intents.iter().any(|intent| !intent.waits.is_empty()) {
        out::row(&[(out::NOTICE, &"\nWaiting for you")]);
    }
    for intent in intents {
        for wait in &intent.waits {
            show_wait(intent.summary.record.name(), wait);
        }
    }
}

fn line(intent: &ListedIntent, width: usize) -> String {
    let summary = &intent.summary;
    let mark = if intent.is_current { '*' } else { ' ' };
    let mut standing = format!("{:>2}/{:<2} {}", summary.done - summary.skipped, summary.total, summary.status);
    if let Some(stage) = &summary.stage {
        standing += &format!(" at {stage}");
        if summary.awaiting {
            standing += " (gate open)";
        }
    }
    standing += &progress::skipped(summary.skipped);
    [
        out::styled(out::BOLD, format!("{mark} {:<width$}  ", summary.record.name())),
        out::styled(out::PLAIN, standing),
        out::styled(out::DIM, format!("  {}\n", intent.branch.as_deref().unwrap_or_default())),
    ]
    .concat()
}

fn show_wait(name: &str, wait: &Wait) {
    let what = match &wait.gate {
        Some(place) => format!("the gate of {place}"),
        None => "your signature".into(),
    };
    out::row(&[(out::BOLD, &format!("  {name}")), (out::PLAIN, &format!("  {what}"))]);
    out::row(&[(out::COMMAND, &format!("    {}", remedies::command(&wait.remedy)))]);
}
