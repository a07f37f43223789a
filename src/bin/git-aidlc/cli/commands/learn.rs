use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::memory::{self, Lesson, Reach, RuleHome};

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
            return self.list();
        }
        let lesson = match given.parse() {
            Ok(number) => Lesson::Correction(number),
            Err(_) => Lesson::Rule(given),
        };
        let reach = if self.team { Reach::Team } else { Reach::Project };
        let (mut workspace, mut intent) = self.which.write()?;
        match memory::learn(&mut workspace, &mut intent, lesson, reach)? {
            RuleHome::File(path) => out::line(format!("Kept in {path}; every brief now carries it.")),
            RuleHome::ThisClone => out::line(
                "Kept in this clone alone, since policy says `prompts: digest`; every brief here now carries it. \
                 To share a rule, write it into the space's memory/project.md and commit that.",
            ),
        }
        Ok(())
    }

    fn list(&self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let corrections = memory::corrections(&workspace, &intent)?;
        if self.json {
            return out::json(&corrections);
        }
        for (number, correction) in (1..).zip(&corrections) {
            out::line(format!("{number}. {}", text::printable(correction)));
        }
        if corrections.is_empty() {
            out::line("No correction is waiting.");
        } else {
            out::line(
                "If the person wants one kept: `git aidlc learn NUMBER`, or reword it as `git aidlc learn TEXT`.",
            );
        }
        Ok(())
    }
}
