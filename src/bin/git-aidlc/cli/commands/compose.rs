use clap::{ArgGroup, Args};
use git_aidlc::error::Result;
use git_aidlc::model::engine::Inclusion;
use git_aidlc::model::names::Slug;
use git_aidlc::model::text;
use git_aidlc::ops::compose::{self, NamedWish};

use crate::agents::brief;
use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::{out, progress};

/// Tailor the route, with a reason for each stage; it takes a person. Without stages, print the composer's brief
#[derive(Args)]
#[command(group = ArgGroup::new("stages").multiple(true))]
pub struct Compose {
    /// A stage or a whole phase to run, and why
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = wish_to_execute)]
    execute: Vec<NamedWish>,
    /// A stage or a whole phase to leave out, and why; a stage named by itself overrides its phase
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = wish_to_skip)]
    skip: Vec<NamedWish>,
    /// Also save the route as a team scope in .aidlc/scopes/
    #[arg(long, value_name = "NAME", requires = "stages")]
    save: Option<Slug>,
    /// Only check the route and print it, which takes no person
    #[arg(long, requires = "stages")]
    dry_run: bool,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Compose {
    pub fn run(self) -> Result<()> {
        let wishes = [self.execute, self.skip].concat();
        if wishes.is_empty() {
            let (workspace, intent) = self.which.read()?;
            let intent = workspace.with_private_words(&intent)?;
            out::line(brief::composer(&workspace, &intent.state)?.trim_end());
            return Ok(());
        }
        let (mut workspace, mut intent) = self.which.write()?;
        let composition = compose::compose(&workspace, &intent, &wishes, self.save)?;
        out::line(&composition.reasons);
        out::field("Route", text::listed(&composition.stages_ahead));
        if self.dry_run {
            composition.check(&workspace, &intent)?;
            out::line("This route works. Nothing was recorded.");
            return Ok(());
        }
        decide::settle(composition.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
        progress::after(&intent, None);
        Ok(())
    }
}

fn wish_to_execute(argument: &str) -> Result<NamedWish, &'static str> {
    parse_wish(Inclusion::Execute, argument)
}

fn wish_to_skip(argument: &str) -> Result<NamedWish, &'static str> {
    parse_wish(Inclusion::Skip, argument)
}

fn parse_wish(inclusion: Inclusion, argument: &str) -> Result<NamedWish, &'static str> {
    match argument.split_once('=') {
        Some((name, reason)) if !reason.trim().is_empty() => {
            Ok(NamedWish { inclusion, name: name.into(), reason: reason.trim().into() })
        }
        _ => Err("write the stage, then =, then the reason"),
    }
}
