use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Evidence, Next};
use git_aidlc::model::finding::Rule;
use git_aidlc::store::Draft;
use git_aidlc::store::waiting_prompts::Inbox;

use crate::cli::Which;
use crate::cli::decide::Decision;
use crate::cli::terminal::Terminal;
use crate::screens::{out, progress};

/// Request changes at the open gate, with the person's latest words as the feedback
#[derive(Args)]
pub struct Reject {
    /// What should change
    #[arg(value_name = "FEEDBACK")]
    feedback: Vec<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Reject {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let (name, action) = match intent.next() {
            Next::Gate { stage, at, gate } => (stage.name.clone(), Action::Reject { at, gate: gate.id }),
            Next::Stale { stage, at, .. } => (stage.name.clone(), Action::JumpBack { to: at }),
            _ => return Err(super::approve::no_gate(&intent)),
        };
        let given = self.feedback.join(" ");
        let draft = Draft::new(action);
        let draft = match (Inbox(&workspace.repo).turn(&intent)?, Terminal::attended()) {
            _ if self.decision.sign => draft.on(Evidence::Key).saying(Some(given)),
            (_, Some(_)) if !given.is_empty() => draft.on(Evidence::Terminal).saying(Some(given)),
            (Some(turn), _) if turn.contains(&given) => draft.on(Evidence::Chat).saying(Some(turn)),
            (Some(turn), _) => draft.on(Evidence::Chat).saying(Some(given)).decided_with(turn),
            (None, Some(terminal)) => {
                progress::gate(&intent);
                draft.on(Evidence::Terminal).saying(Some(terminal.ask("What should change?")?))
            }
            (None, None) => {
                let error = Error::refused(
                    "only a person can request changes, and they have said nothing since the gate opened",
                )
                .by_rule(Rule::Unproven);
                return Err(error.help(
                    "put the gate to them; to revise the work yourself, edit it and run `git aidlc submit` again",
                ));
            }
        };
        self.decision.record(&mut workspace, &mut intent, draft)?;
        out::line(format!("Changes requested to {name}."));
        out::next_move(&intent.next_move());
        Ok(())
    }
}
