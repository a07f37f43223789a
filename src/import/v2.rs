//! An AI-DLC v2 record, of 32 or 33 stages. A program writes its state file, which barely varies.

use serde::Deserialize;

use super::{Files, Quote, Reading, Settings, Site, fields};
use crate::documents::checkbox::Checkbox;
use crate::documents::markdown::{Document, Line};

struct Row<'a> {
    line: &'a Line<'a>,
    stage: &'a str,
    mark: &'a str,
    is_on_route: bool,
}

impl<'a> Row<'a> {
    /// `- [x] state-init — EXECUTE`. Checklists that people add have no such ending.
    fn of(line: &'a Line<'a>) -> Option<Self> {
        let checkbox = Checkbox::of(line)?;
        let mut words = checkbox.label.split_whitespace();
        let (stage, plan) = (words.next()?, words.nth(1)?.trim_end_matches(':'));
        ["EXECUTE", "SKIP"].contains(&plan).then_some(Self {
            line,
            stage,
            mark: checkbox.mark,
            is_on_route: plan == "EXECUTE",
        })
    }

    fn is_done(&self) -> bool {
        self.mark.eq_ignore_ascii_case("x")
    }

    fn is_open(&self) -> bool {
        self.is_on_route && !self.is_done() && self.mark != "S"
    }
}

pub fn read(site: &Site, files: &Files) -> Reading {
    let lines = Document::parse(files.get(&site.state).map_or("", String::as_str)).prose;
    let field = |key| fields::value(&lines, key);
    let rows: Vec<Row> = lines.iter().filter_map(Row::of).collect();
    let stages = |wanted: fn(&Row) -> bool| rows.iter().filter(|row| wanted(row)).map(|r| r.stage.to_owned()).collect();
    let is_complete = field("status").is_some_and(|status| status.eq_ignore_ascii_case("completed"));
    let named = field("current stage").filter(|stage| rows.iter().any(|row| row.stage == stage));
    let open = rows.iter().find(|row| row.is_open());
    let current = named.clone().or(open.map(|row| row.stage.to_owned()));
    let ambiguity = match open {
        Some(row) if is_complete => {
            Some(Quote::of_line(&site.state, row.line, "the status is Completed, but this stage is open"))
        }
        Some(row) if named.is_none() => {
            Some(Quote::of_line(&site.state, row.line, "no current stage is named; this is the first open one"))
        }
        _ if rows.is_empty() => Some(Quote::of_file(&site.state, "it lists no stages")),
        _ => None,
    };
    let has_32_stages = rows.iter().any(|row| row.stage == "application-design");
    Reading {
        written_by: if has_32_stages { "AI-DLC v2, 32 stages" } else { "AI-DLC v2" },
        stage: current.clone().unwrap_or_else(|| if rows.is_empty() { "unknown" } else { "complete" }.into()),
        continues_at: if rows.is_empty() { Some("state-init".into()) } else { current.filter(|_| !is_complete) },
        stages_done: stages(|row| row.is_done()),
        stages_skipped: stages(|row| row.mark == "S"),
        ambiguities: ambiguity.into_iter().collect(),
        id: registered_id(site, files),
        settings: Settings {
            description: field("project"),
            scope: field("scope"),
            depth: field("depth"),
            test_strategy: field("test strategy"),
            off_route: stages(|row| !row.is_on_route && !row.is_done()),
        },
    }
}

fn registered_id(site: &Site, files: &Files) -> Option<uuid::Uuid> {
    #[derive(Deserialize)]
    struct Entry {
        #[serde(default)]
        uuid: String,
        #[serde(default, rename = "dirName")]
        folder: String,
    }
    let entries: Vec<Entry> = serde_json::from_str(files.get(&site.registry())?).ok()?;
    entries.iter().find(|entry| entry.folder == site.name())?.uuid.parse().ok()
}
