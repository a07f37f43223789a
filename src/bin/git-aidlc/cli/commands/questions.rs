use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::questions::{self, Asked};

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
        let terminal = Terminal::attended();
        for Asked { number, question, .. } in &all {
            let asked = question.text.strip_prefix(&format!("Q{number}. ")).unwrap_or(&question.text);
            out::row(&[(out::BOLD, &format!("{number}. {asked}"))]);
            question.options.iter().for_each(|option| out::line(format!("   {}. {}", option.letter, option.text)));
            match (&question.answer, &terminal) {
                (Some(answer), _) => out::row(&[(out::GOOD, &format!("   Answer: {answer}"))]),
                (None, None) => out::row(&[
                    (out::NOTICE, &"   Unanswered: "),
                    (out::COMMAND, &format!("git aidlc answer {number} TEXT")),
                ]),
                // Each answer is saved at once, so leaving for the file or the chat loses nothing.
                (None, Some(terminal)) => loop {
                    let answer = terminal.ask("   Answer (empty to leave it open):")?;
                    match Some(answer)
                        .filter(|answer| !answer.is_empty())
                        .map(|answer| questions::answer(&workspace, &intent, *number, &answer))
                    {
                        Some(Err(refusal)) => out::warn(refusal),
                        _ => break,
                    }
                },
            }
        }
        if all.is_empty() {
            out::line("This stage has no questions yet.");
        }
        Ok(())
    }
}
