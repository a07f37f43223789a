//! A cc-sdd or Kiro spec. Kiro writes no `spec.json`, so its documents must speak for themselves.

use serde_json::Value;

use super::{Files, Quote, Reading, Settings, Site};
use crate::documents::markdown;
use crate::documents::plan::{Plan, Progress};

const DOCUMENTS: [&str; 3] = ["requirements", "design", "tasks"];

pub fn read(site: &Site, files: &Files) -> Reading {
    let file = |name: &str| files.get_key_value(&format!("{}/{name}", site.root));
    let plan = file("tasks.md").and_then(|(_, tasks)| Plan::parse(tasks).ok()).unwrap_or_default();
    let has_begun = plan.steps.iter().any(|step| plan.progress(step) != Progress::Pending);
    let mut reading = match file("spec.json").or(file("init.json")) {
        Some((path, json)) => match serde_json::from_str(json) {
            Ok(spec) => stated(path, json, &spec, &plan),
            Err(error) => {
                Reading { written_by: "cc-sdd", ..inferred(site, files, format!("{path} is invalid ({error})")) }
            }
        },
        None => inferred(site, files, "Kiro records no approvals".into()),
    };
    if has_begun && reading.written_by == KIRO {
        reading.stages_done.push("tasks".into());
        reading.stage = "implementation".into();
    }
    let unapproved = DOCUMENTS.into_iter().find(|name| !reading.stages_done.iter().any(|done| done == name));
    reading.continues_at = Some(unapproved.unwrap_or("implementation").into());
    let config = file(".config.kiro").and_then(|(_, json)| serde_json::from_str::<Value>(json).ok());
    reading.id = config.and_then(|config| config["specId"].as_str()?.parse().ok());
    reading
}

const KIRO: &str = "Kiro";

fn stated(path: &str, json: &str, spec: &Value, plan: &Plan) -> Reading {
    let is_approved = |name: &&str| spec["approvals"][name]["approved"] == true;
    let stage = spec["phase"].as_str().or(spec["status"].as_str()).unwrap_or("initialized");
    let done = plan.steps.iter().filter(|step| step.done).count();
    let is_finished = done > 0 && plan.open().next().is_none();
    let doubt = if done > 0 && !is_approved(&"tasks") {
        Some("tasks are ticked, though their list is not approved")
    } else {
        (is_finished && stage.ends_with("generated")).then_some("every task is ticked, so this phase is out of date")
    };
    let phase_line = markdown::lines(json).find(|line| line.text.contains("\"phase\""));
    let quote = |doubt| phase_line.map_or(Quote::of_file(path, doubt), |line| Quote::of_line(path, &line, doubt));
    Reading {
        written_by: "cc-sdd",
        stage: stage.into(),
        stages_done: DOCUMENTS.into_iter().filter(is_approved).map(String::from).collect(),
        ambiguities: doubt.map(quote).into_iter().collect(),
        settings: Settings { description: spec["description"].as_str().map(String::from), ..Settings::default() },
        ..Reading::default()
    }
}

/// Each document that a later one follows is taken as approved.
fn inferred(site: &Site, files: &Files, why: String) -> Reading {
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
