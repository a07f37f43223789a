//! Settles a new intent's scope, depth and test strategy with the person.

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::words;
use git_aidlc::model::names::Slug;
use git_aidlc::model::workflow::{Catalog, Level, Scope, Workflow, propose_scope};
use git_aidlc::store::Workspace;
use git_aidlc::store::waiting_prompts::Inbox;

use super::terminal::Terminal;
use crate::cli::choices;
use crate::screens::out;

#[derive(Args, Default)]
pub struct AxisChoice {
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

pub struct Axes {
    pub scope: Option<Scope>,
    pub depth: Level,
    pub test_strategy: Level,
}

impl AxisChoice {
    pub fn of_scope(scope: Option<Slug>) -> Self {
        Self { scope, ..Self::default() }
    }

    pub fn settle(
        &self,
        workspace: &Workspace,
        catalog: &Catalog,
        workflow: &Workflow,
        description: &str,
    ) -> Result<Axes> {
        let policy = workspace.policy();
        if let Some(name) = &self.scope {
            let scope = catalog.scope(workflow, name)?;
            policy.require_route(name)?;
            return Ok(self.within(Some(&scope)));
        }
        let mut scopes = catalog.scopes(workflow)?;
        let Some(suggested) = propose_scope(workflow, &scopes, description).cloned() else {
            policy.require_route(&workflow.name)?;
            return Ok(self.within(None));
        };
        scopes.retain(|scope| policy.allows_route(&scope.name));
        let favoured: Vec<_> = scopes.iter().filter(|scope| policy.favours_route(&scope.name)).cloned().collect();
        let Some(proposed) = propose_scope(workflow, &favoured, description).or(favoured.first()).or(scopes.first())
        else {
            return Err(policy.refusal_of_route(&suggested.name));
        };
        if let Some(scope) = chosen_in_chat(workspace, &scopes, proposed)? {
            return Ok(self.within(Some(scope)));
        }
        list(workflow, &scopes, proposed);
        match Terminal::attended() {
            Some(terminal) => self.ask(&terminal, &scopes, proposed),
            None => Inbox(&workspace.repo).pin_latest().and(Err(self.unconfirmed(proposed))),
        }
    }

    fn within(&self, scope: Option<&Scope>) -> Axes {
        let depth = self.depth.or(scope.map(|scope| scope.depth)).unwrap_or(Level::Standard);
        let test_strategy = self.test_strategy.or(scope.and_then(|scope| scope.test_strategy)).unwrap_or(depth);
        Axes { scope: scope.cloned(), depth, test_strategy }
    }

    fn ask(&self, terminal: &Terminal, scopes: &[Scope], proposed: &Scope) -> Result<Axes> {
        let parse =
            |answer: &str| named(scopes, answer).map(|scope| &scope.name).ok_or("that is not in the list".into());
        let name = terminal.choose("Scope", &proposed.name, parse)?;
        let Axes { scope, depth, test_strategy } = self.within(named(scopes, name.as_str()));
        let level = |question, given: Option<Level>, default| {
            let ask =
                || terminal.choose(&format!("{question} (minimal, standard, comprehensive)"), default, str::parse);
            given.map_or_else(ask, Ok)
        };
        let depth = level("Depth", self.depth, depth)?;
        Ok(Axes { scope, depth, test_strategy: level("Test strategy", self.test_strategy, test_strategy)? })
    }

    fn unconfirmed(&self, proposed: &Scope) -> Error {
        let (name, Axes { depth, test_strategy, .. }) = (&proposed.name, self.within(Some(proposed)));
        let proposal = format!("{name}, depth {depth}, test strategy {test_strategy}");
        Error::refused(format!("a person confirms the scope; proposed: {proposal}")).help(format!(
            "the proposal rests on keywords, so say if another fits better. Ask them, then run this again with their \
             choice: `--scope {name}`, and --depth or --test-strategy if they change those"
        ))
    }
}

fn named<'a>(scopes: &'a [Scope], answer: &str) -> Option<&'a Scope> {
    scopes.iter().find(|scope| words::says(answer, [scope.name.as_str()]))
}

/// By their answer to an earlier proposal.
fn chosen_in_chat<'a>(workspace: &Workspace, scopes: &'a [Scope], proposed: &'a Scope) -> Result<Option<&'a Scope>> {
    let [_, answer] = &Inbox(&workspace.repo).leading_to_start()?[..] else { return Ok(None) };
    let assent = workspace.policy().approving_phrases().into_iter().chain(["yes".into(), "はい".into()]);
    Ok(named(scopes, &answer.text).or(words::says(&answer.text, assent).then_some(proposed)))
}

fn list(workflow: &Workflow, scopes: &[Scope], proposed: &Scope) {
    for scope in scopes {
        let (mark, style) = if scope == proposed { ("*", out::BOLD) } else { (" ", out::PLAIN) };
        let stages = workflow.stages_in(Some(scope)).count();
        out::row(&[
            (style, &format!("{mark} {:<15} {stages:>2} stages  ", scope.name)),
            (out::DIM, &scope.description),
        ]);
    }
    out::line("Once it has started, `git aidlc compose` can shorten the route or add to it.");
}
