use clap::{ArgGroup, Args};
use git_aidlc::error::Result;
use git_aidlc::model::engine::{Action, Autonomy};
use git_aidlc::model::names::Slug;
use git_aidlc::model::workflow::Level;
use git_aidlc::store::Draft;

use crate::cli::Which;
use crate::cli::choices;
use crate::cli::decide::Decision;
use crate::screens::{out, progress};

/// Change the scope, depth, test strategy or autonomy; scope and autonomy take a person
#[derive(Args)]
#[command(group = ArgGroup::new("axis").required(true).multiple(true))]
pub struct Set {
    /// Which stages run; approved ones stay
    #[arg(long, group = "axis")]
    scope: Option<Slug>,
    /// How deep the documents go
    #[arg(long, group = "axis", ignore_case = true, value_parser = choices::level())]
    depth: Option<Level>,
    /// How much is tested
    #[arg(long, group = "axis", ignore_case = true, value_parser = choices::level())]
    test_strategy: Option<Level>,
    /// Which gates pass without a person
    #[arg(long, group = "axis", conflicts_with = "scope", num_args = 0..=1, default_missing_value = "units", value_parser = choices::autonomy())]
    autonomy: Option<Autonomy>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Set {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let scope =
            self.scope.map(|name| workspace.catalog()?.scope(&intent.state.route.workflow, &name)).transpose()?;
        if let Some(scope) = &scope {
            workspace.policy().require_route(&scope.name)?;
        }
        let scope = scope.map(|scope| Action::SetScope { change: intent.state.change_to(&scope), scope: scope.name });
        // The decision comes first, since any event uses up the person's turn.
        let actions = [
            scope,
            self.autonomy.map(Action::SetAutonomy),
            self.depth.map(Action::SetDepth),
            self.test_strategy.map(Action::SetTestStrategy),
        ];
        let mut actions = actions.into_iter().flatten().peekable();
        while let Some(action) = actions.next() {
            if let Action::SetScope { change, .. } = &action {
                let change = if change.is_empty() { "stay as it is".into() } else { change.to_string() };
                out::line(format!("The route would {change}."));
            }
            let sign = self.decision.sign && (action.is_decision() || actions.peek().is_none());
            let done = format!("Done: {action}.");
            Decision { sign, ..self.decision.clone() }.record(&mut workspace, &mut intent, Draft::new(action))?;
            out::line(done);
        }
        progress::after(&intent, None);
        Ok(())
    }
}
