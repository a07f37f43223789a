use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::Action;
use git_aidlc::store::{Draft, Intent, Workspace, compaction, registry};

use super::start::Start;
use super::{jump, redo};
use crate::cli::decide::Decision;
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

impl Resume {
    pub fn run(mut self) -> Result<()> {
        let mut workspace = open_for_work()?;
        let mut intent = self.arrive(&mut workspace)?;
        compaction::take_warning(&workspace.repo, &intent).into_iter().for_each(out::warn);
        if let (false, None, None, Some(terminal)) = (self.redo, &self.jump, &self.fresh, Terminal::attended()) {
            self.ask(&terminal, &intent)?;
        }
        if let Some(description) = self.fresh {
            return Start::like(&intent, description).run_in(workspace);
        }
        if workspace.leave_merged_part(&mut intent)? {
            out::line(format!(
                "Part of this intent is on {}, so it goes on in {}.",
                workspace.trunk,
                workspace.branch_name()
            ));
        }
        // Asked for before anything is recorded, so that a refusal leaves the intent as it was.
        let resumed = Intent { state: intent.state.clone().resumed(), ..intent.clone() };
        let stage = self.jump.or(self.redo.then(|| redo::latest_stage(&resumed)));
        let obtain =
            |stage: &String| self.decision.obtain(&workspace, &resumed, jump::announce(&resumed, stage, None)?);
        let jump = stage.as_ref().map(obtain).transpose()?;
        if intent.state.status().is_paused() {
            workspace.record(&mut intent, Draft::new(Action::Resume))?;
        }
        if let Some(jump) = jump {
            self.decision.commit(&mut workspace, &mut intent, jump)?;
        }
        progress::after(&intent, None);
        if stage.is_none() {
            out::line("Instead of going on: `git aidlc resume --redo`, `--jump STAGE` or `--fresh TEXT`.");
        }
        Ok(())
    }

    /// Gets onto the intent's branch, unless this is it.
    fn arrive(&self, workspace: &mut Workspace) -> Result<Intent> {
        let current = workspace.current_record()?;
        let wanted = match (&self.which.intent, &current) {
            (Some(name), _) => registry::find(workspace, name)?.record,
            (None, Some(record)) => record.clone(),
            (None, None) => workspace.only_unfinished()?,
        };
        if current.as_ref() == Some(&wanted) {
            workspace.load(&workspace.head, &wanted)
        } else {
            workspace.go_to(&wanted)
        }
    }

    fn ask(&mut self, terminal: &Terminal, intent: &Intent) -> Result<()> {
        out::line(format!(
            "{}\n  1. Resume\n  2. Redo this stage\n  3. Jump to another\n  4. Start fresh, beside this one",
            progress::line(intent)
        ));
        match terminal.choose("Choice", 1, |answer| {
            answer.parse().ok().filter(|choice| (1..=4).contains(choice)).ok_or("type 1, 2, 3 or 4".into())
        })? {
            2 => self.redo = true,
            3 => self.jump = Some(terminal.ask("To which stage or phase?")?),
            4 => self.fresh = Some(terminal.ask("What is to be done?")?),
            _ => {}
        }
        Ok(())
    }
}
