//! A cc-sdd or Kiro spec. Kiro writes no `spec.json`, so its documents must speak for themselves.

use serde_json::Value;

use super::{Files, Quote, Reading, RecordSite, StatedSettings};
use crate::model::documents::markdown;
use crate::model::documents::plan::{Plan, StepProgress};

/// Each document is a stage, and they are approved in this order.
const DOCUMENTS: [&str; 3] = ["requirements", "design", "tasks"];
const KIRO: &str = "Kiro";
const CC_SDD: &str = "cc-sdd";

pub fn read(site: &RecordSite, files: &Files) -> Reading {
    let file = |name: &str| files.get_key_value(&format!("{}/{name}", site.root));
    let mut plan = Plan::default();
    let mut unread_plan = None;
    if let Some((path, tasks)) = file("tasks.md") {
        match Plan::parse(tasks) {
            Ok(parsed) => plan = parsed,
            Err(problem) => {
                unread_plan = Some(Quote::of_file(path, format!("its ticks were not read: {}", problem.message)));
            }
        }
    }
    let has_begun = plan.steps.iter().any(|step| plan.progress(step) != StepProgress::Pending);
    let mut reading = match file("spec.json").or(file("init.json")) {
        Some((path, json)) => match serde_json::from_str(json) {
            Ok(spec) => stated(path, json, &spec, &plan),
            Err(error) => {
                Reading { written_by: CC_SDD, ..inferred(site, files, format!("{path} is invalid ({error})")) }
            }
        },
        None => inferred(site, files, "Kiro records no approvals".into()),
    };
    if let Some(quote) = unread_plan {
        reading.ambiguities.push(quote);
    }
    // Kiro records no approval of the tasks, but nobody works on them before it.
    if has_begun && reading.written_by == KIRO {
        reading.stages_done.push("tasks".into());
        reading.stage = "implementation".into();
    }
    let unapproved = DOCUMENTS.into_iter().find(|name| !reading.stages_done.iter().any(|done| done == name));
    reading.continues_at = Some(unapproved.unwrap_or("implementation").into());
    reading.id = file(".config.kiro").and_then(|(_, json)| kiro_id(json));
    reading
}

/// Nothing rests on the id: where Kiro's file is damaged, an import gives the intent a new one.
fn kiro_id(json: &str) -> Option<uuid::Uuid> {
    let config: Value = serde_json::from_str(json).ok()?;
    config["specId"].as_str()?.parse().ok()
}

/// Reads what cc-sdd's `spec.json` states, and notes where the plan's ticks contradict it.
fn stated(path: &str, json: &str, spec: &Value, plan: &Plan) -> Reading {
    let is_approved = |name: &str| spec["approvals"][name]["approved"] == true;
    let stage = spec["phase"].as_str().or(spec["status"].as_str()).unwrap_or("initialized");
    let has_done_step = plan.steps.iter().any(|step| step.done);
    let is_finished = has_done_step && plan.open().next().is_none();
    let mut ambiguities = Vec::new();
    if has_done_step && !is_approved("tasks") {
        ambiguities.push(quote_phase(path, json, "tasks are ticked, though their list is not approved"));
    } else if is_finished && stage.ends_with("generated") {
        ambiguities.push(quote_phase(path, json, "every task is ticked, so this phase is out of date"));
    }
    let description = spec["description"].as_str().map(String::from);
    Reading {
        written_by: CC_SDD,
        stage: stage.into(),
        stages_done: DOCUMENTS.into_iter().filter(|name| is_approved(name)).map(String::from).collect(),
        ambiguities,
        settings: StatedSettings { description, ..StatedSettings::default() },
        ..Reading::default()
    }
}

fn quote_phase(path: &str, json: &str, message: &str) -> Quote {
    match markdown::lines(json).find(|line| line.text.contains("\"phase\"")) {
        Some(line) => Quote::of_line(path, &line, message),
        None => Quote::of_file(path, message),
    }
}

/// Each document that a later one follows is taken as approved.
fn inferred(site: &RecordSite, files: &Files, why: String) -> Reading {
    let exists = |name: &str| files.contains_key(&format!("{}/{name}.md", site.root));
    let latest = DOCUMENTS.iter().rposition(|name| exists(name)).unwrap_or(0);
    let earlier =
        DOCUMENTS[..latest].iter().filter(|&&name| exists(name) || (name == "requirements" && exists("bugfix")));
    Reading {
        written_by: KIRO,
        stage: DOCUMENTS[latest].into(),
        stages_done: earlier.map(|&name| name.into()).collect(),
        ambiguities: vec![Quote::of_file(&site.root, format!("{why}, so the stage is inferred from the documents"))],
        ..Reading::default()
    }
}
