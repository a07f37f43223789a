use clap::{ArgGroup, Args};
use git_aidlc::error::Result;
use git_aidlc::model::engine::Autonomy;
use git_aidlc::model::names::Slug;
use git_aidlc::model::text;
use git_aidlc::model::workflow::Level;
use git_aidlc::ops::steer::{self, Settings};

use crate::cli::Which;
use crate::cli::choices;
use crate::cli::decide::{self, Decision};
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
        let settings = Settings {
            scope: self.scope,
            autonomy: self.autonomy,
            depth: self.depth,
            test_strategy: self.test_strategy,
        };
        for change in steer::set(&workspace, &intent, settings)? {
            match change.action().route_change() {
                Some(route_change) if route_change.is_empty() => out::line("The route would stay as it is."),
                Some(route_change) => out::line(format!("The route would {route_change}.")),
                None => {}
            }
            if !change.passed_stages().is_empty() {
                out::line(format!(
                    "The code has begun, so these are left out: {}. To run one after all: `git aidlc add-stage STAGE`.",
                    text::listed(change.passed_stages())
                ));
            }
            decide::settle(change.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
            out::line(format!("Done: {}.", change.action()));
        }
        progress::after(&intent, None);
        Ok(())
    }
}
