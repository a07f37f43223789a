use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::Prose;
use git_aidlc::model::text;
use git_aidlc::ops::memory::{self, Reach};

use crate::cli::Which;
use crate::screens::out;

/// List the person's corrections, or keep one as a rule for every later brief
#[derive(Args)]
pub struct Learn {
    /// The rule to keep, or the number of a correction
    #[arg(value_name = "TEXT")]
    rule: Vec<String>,
    /// Keep it among the team's rules rather than the project's
    #[arg(long, requires = "rule")]
    team: bool,
    /// Print the corrections as JSON
    #[arg(long, conflicts_with = "rule")]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let given = self.rule.join(" ");
        if given.trim().is_empty() {
            let (workspace, intent) = self.which.read()?;
            let corrections = workspace.with_private_words(&intent)?.state.corrections;
            return if self.json { out::json(&corrections) } else { list(&corrections) };
        }
        let (mut workspace, mut intent) = self.which.write()?;
        let rule = match given.parse::<usize>() {
            Ok(number) => {
                let corrections = workspace.with_private_words(&intent)?.state.corrections;
                let correction = corrections.get(number.wrapping_sub(1));
                correction.ok_or_else(|| intent.refusal(format!("there is no correction {number}")))?.clone()
            }
            Err(_) => given,
        };
        if rule.starts_with(Prose::PRIVATE) || rule == Prose::REDACTED {
            let error = Error::refused("this clone doesn't have the words of that correction");
            return Err(error.help("give the rule itself, as in `git aidlc learn \"Prefer integers\"`"));
        }
        let reach = if self.team { Reach::Team } else { Reach::Project };
        match memory::learn(&mut workspace, &mut intent, reach, rule)? {
            Some(path) => out::line(format!("Kept in {path}; every brief now carries it.")),
            None => out::line(
                "Kept in this clone alone, since policy says `prompts: digest`; every brief here now carries it. \
                 To share a rule, write it into the space's memory/project.md and commit that.",
            ),
        }
        Ok(())
    }
}

fn list(corrections: &[String]) -> Result<()> {
    for (number, correction) in (1..).zip(corrections) {
        out::line(format!("{number}. {}", text::printable(correction)));
    }
    out::line(match corrections {
        [] => "No correction is waiting.",
        _ => "If the person wants one kept: `git aidlc learn NUMBER`, or reword it as `git aidlc learn TEXT`.",
    });
    Ok(())
}
