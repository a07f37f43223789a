//! A space's standing rules. What an intent learns is a file of its own in its level's folder, so
//! that two intents never conflict.

use std::fmt::Display;

use itertools::Itertools;

use super::{Draft, Intent, Workspace};
use crate::engine::{Action, State};
use crate::error::Result;
use crate::names::layout;
use crate::record::secrets;
use crate::text;
use crate::workflow::Stage;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Reach {
    Team,
    Project,
}

fn folder(state: &State, level: impl Display) -> String {
    format!("{}/memory/{level}", layout::space_folder(state.route.record.space()))
}

/// Returns the file that now holds the rule.
pub fn learn(workspace: &mut Workspace, intent: &mut Intent, reach: Reach, rule: String) -> Result<String> {
    let path = format!("{}/{}.md", folder(&intent.state, reach), intent.record.name());
    let title = || format!("# Learned during {}\n\n", intent.state.route.label);
    let known = workspace.read_text(&path)?.unwrap_or_else(title);
    let line = format!("- {}", text::printable(&text::on_one_line(&secrets::mask(&rule))));
    let file = workspace.repo.store(known.lines().chain([line.as_str(), ""]).join("\n"))?;
    let draft = Draft { own_files: vec![(path.clone(), Some(file))], ..Draft::new(Action::Learn) };
    workspace.record(intent, draft.saying(Some(rule))).map(|()| path)
}

/// The rules that apply, widest first, each with its path. None overrides another.
pub fn rules(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Vec<(String, String)>> {
    let mut memory = Vec::new();
    for level in ["org", "team", "project", &format!("phases/{}", stage.phase)] {
        let folder = folder(state, level);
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
    Ok(memory)
}
