use clap::{ArgGroup, Args};
use itertools::Itertools;

use crate::brief;
use crate::cli::decide::Decision;
use crate::cli::{Which, out, progress};
use crate::engine::{Action, RouteChange};
use crate::error::{Error, Result};
use crate::intent::{Draft, scopes};
use crate::names::Slug;

/// Tailor the route, with a reason for each stage; it takes a person. Without stages, print the composer's brief
#[derive(Args)]
#[command(group = ArgGroup::new("stages").multiple(true))]
pub struct Compose {
    /// A stage to run, and why
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = with_reason)]
    execute: Vec<(String, String)>,
    /// A stage to leave out, and why
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = with_reason)]
    skip: Vec<(String, String)>,
    /// Also save the route as a team scope in .aidlc/scopes/
    #[arg(long, value_name = "NAME", requires = "stages")]
    save: Option<Slug>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

fn with_reason(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(_, reason)| !reason.trim().is_empty());
    pair.map(|(stage, reason)| (stage.into(), reason.trim().into())).ok_or("write the stage, then =, then the reason")
}

impl Compose {
    pub fn run(self) -> Result<()> {
        if self.execute.is_empty() && self.skip.is_empty() {
            let (workspace, intent) = self.which.read()?;
            out::line(brief::composer(&workspace, &intent.state)?.trim_end());
            return Ok(());
        }
        let (mut workspace, mut intent) = self.which.write()?;
        let state = &intent.state;
        let (mut change, mut reasons) = (RouteChange::default(), Vec::new());
        for (choice, runs, named, list) in
            [("EXECUTE", true, &self.execute, &mut change.add), ("SKIP", false, &self.skip, &mut change.drop)]
        {
            for (name, reason) in named {
                let stage = state.route.workflow.find(name, |_| true)?;
                reasons.push(format!("{choice} {}: {reason}", stage.slug));
                list.extend((runs != state.is_on_route(stage)).then(|| stage.slug.clone()));
            }
        }
        let lost = state.inputs_lost_by(&change);
        if !lost.is_empty() {
            let mut needs =
                lost.iter().map(|(stage, input, from)| format!("{} needs {input} from {}", stage.slug, from.slug));
            let error = Error::refused(format!("the route would lose inputs:\n{}", needs.join("\n")));
            return Err(error.help("keep the stage that makes each, or skip the one that needs it too"));
        }
        let carried_files =
            Vec::from_iter(self.save.map(|name| scopes::file(&workspace, state, &change, name)).transpose()?);
        reasons.iter().for_each(out::line);
        let draft =
            Draft { carried_files, ..Draft::new(Action::Recompose { change }) }.saying(Some(reasons.join("\n")));
        self.decision.record(&mut workspace, &mut intent, draft)?;
        progress::after(&intent, None);
        Ok(())
    }
}
