use std::time::Duration;

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::Autonomy;
use git_aidlc::model::text;

use crate::agents::runner::{self, Agent, RunOptions, StopReason};
use crate::cli::Which;
use crate::cli::terminal::Terminal;
use crate::screens::{out, progress};

/// Drive a headless agent through the stages, as far as the next gate that needs a person
#[derive(Args)]
pub struct Run {
    /// A shell command that reads its prompt on standard input, such as "claude -p"
    #[arg(long, value_name = "COMMAND", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    agent: String,
    /// Build only these steps or groups of the plan, such as 1.1,2
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    tasks: Vec<String>,
    /// How long one call of the agent may take
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// How often a stage or task group is tried again before the run gives up
    #[arg(long, value_name = "COUNT", default_value_t = 2)]
    retries: usize,
    #[command(flatten)]
    which: Which,
}

impl Run {
    pub fn run(self) -> Result<()> {
        if let Some(draft) = self.unfinished_draft()? {
            out::line(format!("Write your own draft of the requirements in {draft}, or leave it as it is."));
            out::next_command(format!("git aidlc run --agent {}", text::shell_word(&self.agent)));
            return Ok(());
        }
        let agent = Agent::new(self.agent, Duration::from_secs(self.timeout))?;
        let options = RunOptions { intent: self.which.intent.clone(), tasks: self.tasks, retries: self.retries };
        match runner::run(&agent, &options, &|line| out::line(line))? {
            StopReason::Questions(path) => {
                out::line(format!("The agent has questions in {path}. Answer them, then run this again."));
                out::next_command("git aidlc questions");
            }
            StopReason::TasksDone => out::line(format!("Done: {}.", text::listed(&options.tasks))),
            StopReason::NoWork => progress::after(&self.which.read()?.1, None),
        }
        Ok(())
    }

    /// Gives the person the first word, and returns their file if the run must stop for it.
    fn unfinished_draft(&self) -> Result<Option<String>> {
        let (workspace, intent) = self.which.read()?;
        let is_gated = intent.state.autonomy == Autonomy::Gated;
        let Some(draft) = runner::open_draft(workspace, intent)? else { return Ok(None) };
        match Terminal::attended() {
            Some(terminal) => {
                terminal.ask(&format!("Draft the requirements in {draft}, then press Enter.")).map(|_| None)
            }
            None => Ok(is_gated.then_some(draft)),
        }
    }
}
