use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::BranchRef;
use git_aidlc::model::names::Branch;
use git_aidlc::ops::waiting::{self, Wait};
use git_aidlc::store::Workspace;
use git_aidlc::store::registry::{self, Summary};
use serde::Serialize;
use serde_json::{Value, json};

use crate::screens::out;
use crate::screens::remedies;

/// List the intents on every local or fetched branch, and what waits for you there
#[derive(Args)]
pub struct Intents {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    branch: Option<String>,
    current: bool,
    waits_for_me: Vec<Value>,
}

impl Intents {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open()?;
        let sightings = registry::sightings(&workspace)?;
        let (listed, current) = (registry::list(&workspace, &sightings)?, workspace.current_record()?);
        let waits = waiting::list(&workspace, &sightings, &listed)?;
        let rows = listed.iter().map(|(seen, summary)| Row {
            summary,
            branch: seen.branch.as_ref().map(BranchRef::to_string).or(workspace.branch.as_ref().map(Branch::to_string)),
            current: current.as_ref() == Some(&summary.record),
            waits_for_me: waits.iter().filter(|wait| wait.record == summary.record).map(wait_as_json).collect(),
        });
        if self.json {
            return out::json(&rows.collect::<Vec<_>>());
        }
        let width = listed.iter().map(|(_, summary)| summary.record.name().len()).max().unwrap_or(0);
        out::raw(&rows.map(|row| line(&row, width)).collect::<String>());
        if listed.is_empty() {
            out::line("There is no intent yet: run `git aidlc start \"TEXT\"`.");
        }
        if !waits.is_empty() {
            out::row(&[(out::NOTICE, &"\nWaiting for you")]);
            waits.iter().for_each(show_wait);
        }
        Ok(())
    }
}

fn wait_as_json(wait: &Wait) -> Value {
    json!({"gate": wait.gate, "branch": wait.branch, "command": remedies::command(&wait.remedy)})
}

fn show_wait(wait: &Wait) {
    let what = wait.gate.as_ref().map_or("your signature".into(), |place| format!("the gate of {place}"));
    out::row(&[(out::BOLD, &format!("  {}", wait.record.name())), (out::PLAIN, &format!("  {what}"))]);
    out::row(&[(out::COMMAND, &format!("    {}", remedies::command(&wait.remedy)))]);
}

fn line(Row { summary, branch, current, .. }: &Row<'_>, width: usize) -> String {
    let stage = summary
        .stage
        .as_ref()
        .map(|stage| format!(" at {stage}{}", if summary.awaiting { " (gate open)" } else { "" }));
    let standing = format!("{:>2}/{:<2} {}{}", summary.done, summary.total, summary.status, stage.unwrap_or_default());
    let name = format!("{} {:<width$}  ", if *current { '*' } else { ' ' }, summary.record.name());
    [
        out::styled(out::BOLD, name),
        out::styled(out::PLAIN, standing),
        out::styled(out::DIM, format!("  {}\n", branch.as_deref().unwrap_or_default())),
    ]
    .concat()
}
