//! An AI-DLC v2 record, of 32 or 33 stages. A program writes its state file, which barely varies.

use serde::Deserialize;

use super::{Files, Quote, Reading, RecordSite, StatedSettings, fields};
use crate::model::documents::checkbox::Checkbox;
use crate::model::documents::markdown::{Document, Line};

/// The state file has one row for each stage, such as `- [x] state-init — EXECUTE`.
struct StageRow<'a> {
    line: &'a Line<'a>,
    stage: &'a str,
    mark: &'a str,
    is_on_route: bool,
}

impl<'a> StageRow<'a> {
    /// A checklist that people add has no EXECUTE or SKIP, so it gives no rows.
    fn of(line: &'a Line<'a>) -> Option<Self> {
        let checkbox = Checkbox::of(line)?;
        let mut words = checkbox.label.split_whitespace();
        let stage = words.next()?;
        let _dash = words.next()?;
        let is_on_route = match words.next()?.trim_end_matches(':') {
            "EXECUTE" => true,
            "SKIP" => false,
            _ => return None,
        };
        Some(Self { line, stage, mark: checkbox.mark, is_on_route })
    }

    fn is_done(&self) -> bool {
        self.mark.eq_ignore_ascii_case("x")
    }

    fn is_skipped(&self) -> bool {
        self.mark == "S"
    }

    fn is_open(&self) -> bool {
        self.is_on_route && !self.is_done() && !self.is_skipped()
    }
}

pub fn read(site: &RecordSite, files: &Files) -> Reading {
    let lines = Document::parse(files.get(&site.state).map_or("", String::as_str)).prose;
    let field = |key| fields::value(&lines, key);
    let rows: Vec<StageRow> = lines.iter().filter_map(StageRow::of).collect();
    let is_complete = field("status").is_some_and(|status| status.eq_ignore_ascii_case("completed"));
    let named_stage = field("current stage").filter(|stage| rows.iter().any(|row| row.stage == stage));
    let first_open = rows.iter().find(|row| row.is_open());

    let mut ambiguities = Vec::new();
    if rows.is_empty() {
        ambiguities.push(Quote::of_file(&site.state, "it lists no stages"));
    } else if let Some(row) = first_open {
        if is_complete {
            ambiguities.push(Quote::of_line(&site.state, row.line, "the status is Completed, but this stage is open"));
        } else if named_stage.is_none() {
            let message = "no current stage is named; this is the first open one";
            ambiguities.push(Quote::of_line(&site.state, row.line, message));
        }
    }

    let current = named_stage.or(first_open.map(|row| row.stage.to_owned()));
    let stage = match &current {
        Some(stage) => stage.clone(),
        None if rows.is_empty() => "unknown".to_owned(),
        None => "complete".to_owned(),
    };
    let continues_at = if rows.is_empty() {
        Some("state-init".to_owned())
    } else if is_complete {
        None
    } else {
        current
    };
    let has_32_stages = rows.iter().any(|row| row.stage == "application-design");
    Reading {
        written_by: if has_32_stages { "AI-DLC v2, 32 stages" } else { "AI-DLC v2" },
        stage,
        continues_at,
        stages_done: stages_where(&rows, |row| row.is_done()),
        stages_skipped: stages_where(&rows, |row| row.is_skipped()),
        ambiguities,
        id: registered_id(site, files),
        settings: StatedSettings {
            description: field("project"),
            scope: field("scope"),
            depth: field("depth"),
            test_strategy: field("test strategy"),
            off_route: stages_where(&rows, |row| !row.is_on_route && !row.is_done()),
        },
    }
}

fn stages_where(rows: &[StageRow], is_wanted: impl Fn(&StageRow) -> bool) -> Vec<String> {
    rows.iter().filter(|row| is_wanted(row)).map(|row| row.stage.to_owned()).collect()
}

/// Nothing rests on the id: where the registry is missing or damaged, an import gives the intent a new one.
fn registered_id(site: &RecordSite, files: &Files) -> Option<uuid::Uuid> {
    #[derive(Deserialize)]
    struct RegisteredIntent {
        #[serde(default)]
        uuid: String,
        #[serde(default, rename = "dirName")]
        folder: String,
    }
    let entries: Vec<RegisteredIntent> = serde_json::from_str(files.get(&site.registry())?).ok()?;
    entries.iter().find(|entry| entry.folder == site.name())?.uuid.parse().ok()
}
