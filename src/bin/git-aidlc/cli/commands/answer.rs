use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::decide::Presence;
use git_aidlc::ops::questions;

use crate::cli::Which;
use crate::cli::terminal::Terminal;
use crate::screens::out;

/// Write an answer into the stage's question file
#[derive(Args)]
pub struct Answer {
    /// The question's number, as `questions` lists it
    #[arg(value_parser = number)]
    number: usize,
    /// An option's letter, several letters, or free text
    #[arg(value_name = "TEXT", required = true)]
    answer: Vec<String>,
    #[command(flatten)]
    which: Which,
}

fn number(text: &str) -> Result<usize, &'static str> {
    text.trim_start_matches(['Q', 'q']).parse().map_err(|_| "give its number, such as 2 or Q2")
}

impl Answer {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.write()?;
        let presence = if Terminal::attended().is_some() { Presence::Person } else { Presence::Nobody };
        let answered = questions::answer(&workspace, &intent, self.number, &self.answer.join(" "), &presence)?;
        if answered.is_agents {
            out::warn("the person has said nothing since the last event, so this is marked as the agent's answer");
        }
        out::line(format!("Answered. {} still open.", text::counted(answered.open_questions, "question")));
        Ok(())
    }
}
