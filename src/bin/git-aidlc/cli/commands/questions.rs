use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::decide::Presence;
use git_aidlc::ops::questions::{self, StageQuestion};
use git_aidlc::{Intent, Workspace};

use crate::cli::Which;
use crate::cli::terminal::Terminal;
use crate::screens::out;

/// List the stage's questions; at a terminal, ask the open ones
#[derive(Args)]
pub struct Questions {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Questions {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let all = questions::of_stage(&workspace, &intent)?;
        if self.json {
            return out::json(&all);
        }
        if all.is_empty() {
            out::line("This stage has no questions yet.");
        }
        let terminal = Terminal::attended();
        for asked in &all {
            show(asked);
            if let Some(answer) = &asked.question.answer {
                let label = if asked.question.is_agents_answer { "The agent's answer" } else { "Answer" };
                out::row(&[(out::GOOD, &format!("   {label}: {answer}"))]);
            } else if let Some(terminal) = &terminal {
                ask(terminal, &workspace, &intent, asked.number)?;
            } else {
                let command = format!("git aidlc answer {} TEXT", asked.number);
                out::row(&[(out::NOTICE, &"   Unanswered: "), (out::COMMAND, &command)]);
            }
        }
        Ok(())
    }
}

fn show(StageQuestion { number, question, .. }: &StageQuestion) {
    let text = question.text.strip_prefix(&format!("Q{number}. ")).unwrap_or(&question.text);
    out::row(&[(out::BOLD, &format!("{number}. {text}"))]);
    for option in &question.options {
        out::line(format!("   {}. {}", option.letter, option.text));
    }
}

/// Asks until an answer is taken or none is given. It is saved at once, so leaving for the file or the chat loses
/// nothing.
fn ask(terminal: &Terminal, workspace: &Workspace, intent: &Intent, number: usize) -> Result<()> {
    loop {
        let answer = terminal.ask("   Answer (empty to leave it open):")?;
        if answer.is_empty() {
            return Ok(());
        }
        match questions::answer(workspace, intent, number, &answer, &Presence::Person) {
            Ok(_) => return Ok(()),
            Err(refusal) => out::warn(refusal),
        }
    }
}
