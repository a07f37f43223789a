//! A space's standing rules. What an intent learns is a file of its own in its level's folder, so
//! that two intents never conflict.

use std::fmt::Display;

use itertools::Itertools;

use crate::error::Result;
use crate::git::Edit;
use crate::model::engine::{Action, State};
use crate::model::names::{RecordPath, layout};
use crate::model::policy::Prompts;
use crate::model::workflow::Stage;
use crate::model::{secrets, text};
use crate::store::recording::private::{self, Kind, PrivateTexts};
use crate::store::{Draft, Intent, Workspace};

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Reach {
    Team,
    Project,
}

fn folder(record: &RecordPath, level: impl Display) -> String {
    format!("{}/memory/{level}", layout::space_folder(record.space()))
}

/// The file of the rules that were learned during `record`.
fn learned_file(record: &RecordPath, reach: Reach) -> String {
    format!("{}/{}.md", folder(record, reach), record.name())
}

fn line(rule: &str) -> String {
    format!("- {}", text::printable(&text::on_one_line(rule)))
}

/// Returns the file that now holds the rule, or none where policy keeps it in this clone.
pub fn learn(workspace: &mut Workspace, intent: &mut Intent, reach: Reach, rule: String) -> Result<Option<String>> {
    let added = line(&secrets::mask(&rule));
    let mut draft = Draft::new(Action::Learn).saying(Some(rule));
    if workspace.policy().prompts == Prompts::Digest {
        workspace.record(intent, draft)?;
        return Ok(None);
    }
    let path = learned_file(&intent.record, reach);
    let title = || format!("# Learned during {}\n\n", intent.state.route.label);
    let known = workspace.read_text(&path)?.unwrap_or_else(title);
    let file = workspace.repo.store(known.lines().chain([added.as_str(), ""]).join("\n"))?;
    draft.own_files.push((path.clone(), Some(file)));
    workspace.record(intent, draft)?;
    Ok(Some(path))
}

/// The edits that take `rules` out of what was learned during `record`.
pub(super) fn without_rules(workspace: &Workspace, record: &RecordPath, rules: &[&str]) -> Result<Vec<Edit>> {
    let unwanted: Vec<_> = rules.iter().map(|rule| line(rule)).collect();
    let is_unwanted = |line: &str| unwanted.iter().any(|rule| rule == line.trim_end());
    let mut edits = Vec::new();
    for reach in [Reach::Team, Reach::Project] {
        let path = learned_file(record, reach);
        let known = workspace.read_text(&path)?.unwrap_or_default();
        if known.lines().any(is_unwanted) {
            let rest = known.lines().filter(|line| !is_unwanted(line)).chain([""]).join("\n");
            edits.push((path, Some(workspace.repo.store(rest)?)));
        }
    }
    Ok(edits)
}

/// The rules that apply, widest first, each with its path. None overrides another.
pub fn rules(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Vec<(String, String)>> {
    let mut memory = Vec::new();
    for level in ["org", "team", "project", &format!("phases/{}", stage.phase)] {
        let folder = folder(&state.route.record, level);
        let learned = workspace.repo.list_files(&folder)?;
        let path = if learned.is_empty() { format!("{folder}.md") } else { format!("{folder}.md and {folder}/") };
        let files = [format!("{folder}.md")].into_iter().chain(learned).map(|path| workspace.read_text(&path));
        let content: Vec<_> = files.filter_map(Result::transpose).collect::<Result<_>>()?;
        let lines = content
            .iter()
            .flat_map(|content| content.lines())
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !line.starts_with("# "));
        let rules: Vec<_> = lines
            .map(|line| line.strip_prefix("## ").map_or_else(|| line.to_owned(), |heading| format!("{heading}:")))
            .collect();
        memory.extend((!rules.is_empty()).then(|| (path, rules.join("\n"))));
    }
    let mut kept = PrivateTexts(&workspace.repo).words()?;
    kept.retain(|text| text.kind == Kind::Rule && text.record.space() == state.route.record.space());
    if !kept.is_empty() {
        let lines = kept.iter().map(|rule| line(&rule.body.text)).unique().join("\n");
        memory.push((format!(".git/aidlc/{}", private::WORDS), lines));
    }
    Ok(memory)
}
