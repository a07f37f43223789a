//! A space's standing rules. What an intent learns is a file of its own in its level's folder, so
//! that two intents never conflict.

use std::fmt::Display;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::git::Edit;
use crate::model::engine::{Action, Prose, State};
use crate::model::names::{RecordPath, layout};
use crate::model::policy::Prompts;
use crate::model::remedy::Help;
use crate::model::workflow::Stage;
use crate::model::{secrets, text};
use crate::store::recording::private::{self, Kind, PrivateTexts};
use crate::store::{Draft, Intent, Workspace};

/// Whose rules a learned one joins.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Reach {
    /// The team's.
    Team,
    /// The project's.
    Project,
}

/// What is to be kept as a rule.
pub enum Lesson {
    /// One of the person's [`corrections`], by its number from 1.
    Correction(usize),
    /// These words.
    Rule(String),
}

/// Where a learned rule is kept.
pub enum RuleHome {
    /// In the committed file at this path.
    File(String),
    /// In this clone alone, because policy commits none of a person's words.
    ThisClone,
}

fn folder(record: &RecordPath, level: impl Display) -> String {
    format!("{}/memory/{level}", layout::space_folder(record.space()))
}

/// The file of the rules that were learned during `record`.
fn learned_file(record: &RecordPath, reach: Reach) -> String {
    format!("{}/{}.md", folder(record, reach), record.name())
}

fn list_item(rule: &str) -> String {
    format!("- {}", text::printable(&text::on_one_line(rule)))
}

/// The person's corrections during this intent that could become rules.
pub fn corrections(workspace: &Workspace, intent: &Intent) -> Result<Vec<String>> {
    Ok(workspace.with_private_words(intent)?.state.corrections)
}

/// Keeps a rule for every later brief in the intent's space.
pub fn learn(workspace: &mut Workspace, intent: &mut Intent, lesson: Lesson, reach: Reach) -> Result<RuleHome> {
    let rule = match lesson {
        Lesson::Rule(rule) => rule,
        Lesson::Correction(number) => {
            let corrections = corrections(workspace, intent)?;
            let correction = number.checked_sub(1).and_then(|index| corrections.get(index));
            correction.ok_or_else(|| intent.refusal(format!("there is no correction {number}")))?.clone()
        }
    };
    if rule.starts_with(Prose::PRIVATE) || rule == Prose::REDACTED {
        return Err(Error::refused("this clone doesn't have the words of that correction").help(Help::GiveRuleItself));
    }
    let added = list_item(&secrets::mask(&rule));
    let mut draft = Draft::new(Action::Learn).saying(Some(rule));
    if workspace.policy().prompts == Prompts::Digest {
        workspace.record(intent, draft)?;
        return Ok(RuleHome::ThisClone);
    }
    let path = learned_file(&intent.record, reach);
    let title = || format!("# Learned during {}\n\n", intent.state.route.label);
    let known = workspace.read_text(&path)?.unwrap_or_else(title);
    let file = workspace.repo.store(known.lines().chain([added.as_str(), ""]).join("\n"))?;
    draft.own_files.push((path.clone(), Some(file)));
    workspace.record(intent, draft)?;
    Ok(RuleHome::File(path))
}

/// The edits that take `rules` out of what was learned during `record`.
pub(super) fn without_rules(workspace: &Workspace, record: &RecordPath, rules: &[&str]) -> Result<Vec<Edit>> {
    let unwanted: Vec<_> = rules.iter().map(|rule| list_item(rule)).collect();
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
        let mut rules = Vec::new();
        for file in [format!("{folder}.md")].into_iter().chain(learned) {
            if let Some(content) = workspace.read_text(&file)? {
                rules.extend(content.lines().filter_map(line_for_brief));
            }
        }
        if !rules.is_empty() {
            memory.push((path, rules.join("\n")));
        }
    }
    let mut kept = PrivateTexts(&workspace.repo).words()?;
    kept.retain(|text| text.kind == Kind::Rule && text.record.space() == state.route.record.space());
    if !kept.is_empty() {
        let lines = kept.iter().map(|rule| list_item(&rule.body.text)).unique().join("\n");
        memory.push((format!(".git/aidlc/{}", private::WORDS), lines));
    }
    Ok(memory)
}

/// A brief has headings of its own, so a file's title is left out and its sections become labels.
fn line_for_brief(line: &str) -> Option<String> {
    let line = line.trim_end();
    if line.is_empty() || line.starts_with("# ") {
        return None;
    }
    match line.strip_prefix("## ") {
        Some(heading) => Some(format!("{heading}:")),
        None => Some(line.to_owned()),
    }
}
