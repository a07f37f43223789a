use clap::Args;

use crate::cli::{Which, out};
use crate::engine::Action;
use crate::error::Result;
use crate::intent::Draft;
use crate::record::{layout, secrets};
use crate::repo::File;
use crate::text;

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
        let (mut workspace, mut intent) = self.which.write()?;
        let (given, corrections) = (self.rule.join(" "), &intent.state.corrections);
        if self.json {
            return out::json(corrections);
        }
        if given.trim().is_empty() {
            (1..)
                .zip(corrections)
                .for_each(|(number, correction)| out::line(format!("{number}. {}", text::printable(correction))));
            out::line(if corrections.is_empty() {
                "No correction is waiting."
            } else {
                "If the person wants one kept: `git aidlc learn NUMBER`, or reword it as `git aidlc learn TEXT`."
            });
            return Ok(());
        }
        let numbered = given.parse::<usize>().ok().map(|number| {
            corrections
                .get(number.wrapping_sub(1))
                .ok_or_else(|| intent.refusal(format!("there is no correction {number}")))
        });
        let rule = numbered.transpose()?.unwrap_or(&given).clone();
        let path = format!(
            "{}/memory/{}/{}.md",
            layout::space_folder(intent.record.space()),
            if self.team { "team" } else { "project" },
            intent.record.name()
        );
        let known = workspace
            .read_text(&path)?
            .unwrap_or_else(|| format!("# Learned during {}\n\n", intent.state.route.label))
            .replace("\r\n", "\n");
        let line = text::printable(&secrets::mask(&rule).split_whitespace().collect::<Vec<_>>().join(" "));
        let file = File::plain(workspace.repo.write_blob(format!("{known}- {line}\n").as_bytes())?);
        workspace.record(
            &mut intent,
            Draft { own_files: vec![(path.clone(), Some(file))], ..Draft::new(Action::Learn) }.saying(Some(rule)),
        )?;
        out::line(format!("Kept in {path}; every brief now carries it."));
        Ok(())
    }
}
