//! Puts the question of a new intent's scope, depth and test strategy to the person.

use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Slug;
use git_aidlc::model::workflow::Level;
use git_aidlc::model::{secrets, text};
use git_aidlc::ops::start::{AxisChoices, Basis, Cost, ScopeOffer, ScopeQuestion};

use super::terminal::Terminal;
use crate::cli::choices;
use crate::screens::out;

#[derive(Args, Default)]
pub struct AxisOptions {
    /// Which stages run; without it one is proposed, and a person confirms any but quick
    #[arg(long)]
    scope: Option<Slug>,
    /// The scope that the agent would propose
    #[arg(long, value_name = "SCOPE", requires = "reason")]
    pub recommend: Option<Slug>,
    /// Why the agent recommends that scope
    #[arg(long, value_name = "TEXT", requires = "recommend")]
    reason: Option<String>,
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

    /// Says why the intent has `scope`, where nobody named one.
    pub fn show_outcome(&self, scope: &Slug) {
        if self.scope.is_some() {
            return;
        }
        match self.reason_for(scope) {
            Some(reason) => out::field("Scope", format!("{scope}, as the agent recommends: {reason}")),
            None => out::field("Scope", format!("{scope}; `git aidlc set --scope NAME` changes it")),
        }
    }

    fn reason_for(&self, scope: &Slug) -> Option<String> {
        if self.recommend.as_ref() != Some(scope) {
            return None;
        }
        self.reason.as_deref().map(|reason| text::printable(&secrets::mask(reason)))
    }

    fn explain(&self, question: &ScopeQuestion) {
        let name = &question.proposed.scope.name;
        if let Some(reason) = self.reason_for(name) {
            out::line(format!("The agent recommends {name}: {reason}"));
            return;
        }
        if let Some(recommended) = &self.recommend {
            out::line(format!("Policy rules out {recommended}, which the agent recommends."));
        }
        out::line(match question.basis {
            Basis::Recommendation => format!("The agent recommends {name}."),
            Basis::Keywords => format!("Only keywords point to {name}, so another may fit better."),
            Basis::TeamDefault => format!("The team's default is {name}."),
            Basis::Usual => format!("Nothing in the request points to a scope, so {name} is proposed."),
            Basis::Policy => format!("{name} is proposed in place of a scope that policy rules out."),
        });
    }

    /// Asks at the terminal. Without one it refuses, so that the agent asks in chat.
    pub fn ask(&self, workspace: &Workspace, question: &ScopeQuestion) -> Result<AxisChoices> {
        list(question);
        self.explain(question);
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
        "show them the choices and why this one is proposed. Once they have replied, run this again with their \
         choice: `--scope {name}`, and --depth or --test-strategy if they change those"
    ))
}

fn list(question: &ScopeQuestion) {
    for ScopeOffer { scope, cost: Cost { gates, documents }, .. } in &question.offers {
        let is_proposed = scope.name == question.proposed.scope.name;
        let mark = if is_proposed { "*" } else { " " };
        let style = if is_proposed { out::BOLD } else { out::PLAIN };
        let gates = format!("{gates:>2} {:<5}", if *gates == 1 { "gate" } else { "gates" });
        let documents = format!("{documents:>3} {:<9}", if *documents == 1 { "document" } else { "documents" });
        out::row(&[
            (style, &format!("{mark} {:<15} {gates} {documents}  ", scope.name)),
            (out::DIM, &scope.description),
        ]);
    }
    out::line(
        "Stages that don't apply are skipped, and each further unit adds some. `git aidlc compose` changes a route later.",
    );
}
