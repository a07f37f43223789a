use clap::Args;
use git_aidlc::Intent;
use git_aidlc::error::Result;
use git_aidlc::ops::pause::{self, Arrival, ResumePoint};

use super::start::Start;
use crate::cli::decide::{self, Decision};
use crate::cli::terminal::Terminal;
use crate::cli::{Which, open_for_work};
use crate::screens::{out, progress};

/// Take an intent up again: where it stood, from the top of its stage, elsewhere, or afresh
#[derive(Args)]
pub struct Resume {
    /// Begin the current stage again
    #[arg(long, group = "choice")]
    redo: bool,
    /// Go to this stage or phase
    #[arg(long, group = "choice", value_name = "STAGE")]
    jump: Option<String>,
    /// Leave it as it is, and start another intent beside it
    #[arg(long, group = "choice", value_name = "TEXT")]
    fresh: Option<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

enum Choice {
    GoOn(ResumePoint),
    /// Another intent, with this description, starts beside it.
    StartFresh(String),
}

impl Resume {
    pub fn run(self) -> Result<()> {
        let mut workspace = open_for_work()?;
        let Arrival { mut intent, compaction_warning } = pause::arrive(&mut workspace, self.which.intent.as_deref())?;
        if let Some(warning) = compaction_warning {
            out::warn(warning);
        }
        let point = match self.choice(&intent)? {
            Choice::GoOn(point) => point,
            Choice::StartFresh(description) => return Start::like(&intent, description).run_in(workspace),
        };
        let resumption = pause::resume(&mut workspace, &mut intent, point)?;
        if resumption.is_on_new_branch {
            let branch = workspace.branch_name();
            out::line(format!("Part of this intent is on {}, so it goes on in {branch}.", workspace.trunk));
        }
        let jump = resumption.jump()?;
        if let Some(jump) = &jump {
            progress::jump(jump);
        }
        decide::settle(resumption.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
        progress::after(&intent, None);
        if jump.is_none() {
            out::line("Instead of going on: `git aidlc resume --redo`, `--jump STAGE` or `--fresh TEXT`.");
        }
        Ok(())
    }

    fn choice(&self, intent: &Intent) -> Result<Choice> {
        if self.redo {
            return Ok(Choice::GoOn(ResumePoint::TopOfStage));
        }
        if let Some(stage) = &self.jump {
            return Ok(Choice::GoOn(ResumePoint::Stage(stage.clone())));
        }
        if let Some(description) = &self.fresh {
            return Ok(Choice::StartFresh(description.clone()));
        }
        match Terminal::attended() {
            Some(terminal) => ask(&terminal, intent),
            None => Ok(Choice::GoOn(ResumePoint::WhereItStood)),
        }
    }
}

fn ask(terminal: &Terminal, intent: &Intent) -> Result<Choice> {
    out::line(progress::line(intent));
    out::line("  1. Resume\n  2. Redo this stage\n  3. Jump to another\n  4. Start fresh, beside this one");
    let parse = |answer: &str| match answer.parse() {
        Ok(number @ 1..=4) => Ok(number),
        _ => Err("type 1, 2, 3 or 4".into()),
    };
    Ok(match terminal.choose("Choice", 1, parse)? {
        2 => Choice::GoOn(ResumePoint::TopOfStage),
        3 => Choice::GoOn(ResumePoint::Stage(terminal.ask("To which stage or phase?")?)),
        4 => Choice::StartFresh(terminal.ask("What is to be done?")?),
        _ => Choice::GoOn(ResumePoint::WhereItStood),
    })
}
