//! Puts the question of a new intent's scope, depth and test strategy to the person.

use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Slug;
use git_aidlc::model::workflow::Level;
use git_aidlc::ops::start::{AxisChoices, ScopeOffer, ScopeQuestion};

use super::terminal::Terminal;
use crate::cli::choices;
use crate::screens::out;

#[derive(Args, Default)]
pub struct AxisOptions {
    /// Which stages run; without it one is proposed, for a person to confirm
    #[arg(long)]
    scope: Option<Slug>,
    /// How deep the documents go; by default the scope's
    #[arg(long, ignore_case = true, value_parser = choices::level())]
    depth: Option<Level>,
    /// How much is tested; by default the scope's, or else the same as the depth
    #[arg(long, ignore_case = true, value_parser = choices::level())]
    test_strategy: Option<Level>,
}

impl AxisOptions {
    pub fn of_scope(scope: Option<Slug>) -> Self {
        Self { scope, ..Self::default() }
    }

    pub fn choices(&self) -> AxisChoices {
        AxisChoices { scope: self.scope.clone(), depth: self.depth, test_strategy: self.test_strategy }
    }

    /// Asks at the terminal. Without one it refuses, so that the agent asks in chat.
    pub fn ask(&self, workspace: &Workspace, question: &ScopeQuestion) -> Result<AxisChoices> {
        list(question);
        let Some(terminal) = Terminal::attended() else {
            question.put_in_chat(workspace)?;
            return Err(unconfirmed(&question.proposed));
        };
        let parse = |answer: &str| match question.offer_named(answer) {
            Some(offer) => Ok(&offer.scope.name),
            None => Err("that is not in the list".into()),
        };
        let name = terminal.choose("Scope", &question.proposed.scope.name, parse)?;
        let offer = question.offer_named(name.as_str()).unwrap_or(&question.proposed);
        let mut choices = self.choices();
        choices.scope = Some(name.clone());
        if choices.depth.is_none() {
            choices.depth = Some(ask_level(&terminal, "Depth", offer.depth)?);
        }
        if choices.test_strategy.is_none() {
            choices.test_strategy = Some(ask_level(&terminal, "Test strategy", offer.test_strategy)?);
        }
        Ok(choices)
    }
}

fn ask_level(terminal: &Terminal, setting: &str, default: Level) -> Result<Level> {
    terminal.choose(&format!("{setting} (minimal, standard, comprehensive)"), default, str::parse)
}

fn unconfirmed(ScopeOffer { scope, depth, test_strategy, .. }: &ScopeOffer) -> Error {
    let name = &scope.name;
    let proposal = format!("{name}, depth {depth}, test strategy {test_strategy}");
    Error::refused(format!("a person confirms the scope; proposed: {proposal}")).help(format!(
        "the proposal rests on keywords, so say if another fits better. Ask them, then run this again with their \
         choice: `--scope {name}`, and --depth or --test-strategy if they change those"
    ))
}

fn list(question: &ScopeQuestion) {
    for ScopeOffer { scope, stages, .. } in &question.offers {
        let is_proposed = scope.name == question.proposed.scope.name;
        let mark = if is_proposed { "*" } else { " " };
        let style = if is_proposed { out::BOLD } else { out::PLAIN };
        out::row(&[
            (style, &format!("{mark} {:<15} {stages:>2} stages  ", scope.name)),
            (out::DIM, &scope.description),
        ]);
    }
    out::line("Once it has started, `git aidlc compose` can shorten the route or add to it.");
}
