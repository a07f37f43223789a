use clap::{Args, ValueEnum};
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::log::{self, Line};
use serde_json::json;

use crate::cli::Which;
use crate::screens::out;

/// Print the audit of every clone, merged into one order
#[derive(Args)]
pub struct Log {
    /// Print whole entries in the layout of AI-DLC v2 or v1
    #[arg(long, conflicts_with = "json")]
    layout: Option<Layout>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    V2,
    V1,
}

impl Log {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let lines = log::read_with_private(&workspace, &intent)?;
        if self.json {
            return out::json(&lines.iter().map(as_json).collect::<Vec<_>>());
        }
        let render = |line: &Line| match self.layout {
            None => summary(line),
            Some(Layout::V2) => out::styled(out::PLAIN, line.entry.render() + "\n\n"),
            Some(Layout::V1) => out::styled(out::PLAIN, as_v1(line)),
        };
        out::raw(&lines.iter().map(render).collect::<String>());
        Ok(())
    }
}

fn as_json(line: &Line) -> serde_json::Value {
    let place = line.event().and_then(|event| event.action.place());
    json!({
        "id": line.entry.id(),
        "time": line.time(),
        "event": line.name(),
        "what": line.what(),
        "stage": place.map(|at| &at.stage),
        "unit": place.and_then(|at| at.unit.as_ref()),
        "evidence": line.event().and_then(|event| event.evidence),
        "text": line.words(),
        "private": line.is_private,
        "writer": line.entry.writer().as_str(),
        "remark": line.remark,
    })
}

fn summary(line: &Line) -> String {
    let evidence = line.event().and_then(|event| event.evidence).map(|evidence| format!(" [{evidence}]"));
    let words = line.words().map(|words| format!(": {}", text::printable(&words)));
    [
        out::styled(out::DIM, format!("{} {} ", line.entry.id().short(), line.time())),
        out::styled(if line.event().is_some() { out::BOLD } else { out::DIM }, line.what()),
        out::styled(out::PLAIN, evidence.unwrap_or_default() + &words.unwrap_or_default()),
        out::styled(out::DIM, if line.is_private { " (only in this clone)" } else { "" }),
        out::styled(out::NOTICE, line.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default() + "\n"),
    ]
    .concat()
}

fn as_v1(line: &Line) -> String {
    let words = text::printable(&line.words().unwrap_or_default());
    let (input, response) = if line.entry.is_persons() { (words.as_str(), "") } else { ("", words.as_str()) };
    let (title, time, name) = (text::capitalized(line.what()), line.time(), line.name());
    format!(
        "## {title}\n**Timestamp**: {time}\n**User Input**: \"{input}\"\n**AI Response**: \"{response}\"\n\
         **Context**: {name}\n\n---\n\n"
    )
}
