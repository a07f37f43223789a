use clap::{ArgGroup, Args};
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Evidence, Subject, Wish};
use git_aidlc::model::names::Slug;
use git_aidlc::model::text;
use git_aidlc::ops::compose;
use git_aidlc::store::Draft;
use itertools::Itertools;

use crate::agents::brief;
use crate::cli::Which;
use crate::cli::decide::Decision;
use crate::screens::{out, progress};

/// Tailor the route, with a reason for each stage; it takes a person. Without stages, print the composer's brief
#[derive(Args)]
#[command(group = ArgGroup::new("stages").multiple(true))]
pub struct Compose {
    /// A stage or a whole phase to run, and why
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = with_reason)]
    execute: Vec<(String, String)>,
    /// A stage or a whole phase to leave out, and why; a stage named by itself overrides its phase
    #[arg(long, value_name = "STAGE=REASON", group = "stages", value_parser = with_reason)]
    skip: Vec<(String, String)>,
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

fn with_reason(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(_, reason)| !reason.trim().is_empty());
    pair.map(|(stage, reason)| (stage.into(), reason.trim().into())).ok_or("write the stage, then =, then the reason")
}

impl Compose {
    pub fn run(self) -> Result<()> {
        if self.execute.is_empty() && self.skip.is_empty() {
            let (workspace, intent) = self.which.read()?;
            let intent = workspace.with_private_words(&intent)?;
            out::line(brief::composer(&workspace, &intent.state)?.trim_end());
            return Ok(());
        }
        let (mut workspace, mut intent) = self.which.write()?;
        let state = &intent.state;
        let (workflow, mut wishes) = (&state.route.workflow, Vec::new());
        for (runs, named) in [(true, &self.execute), (false, &self.skip)] {
            for (name, reason) in named {
                let subject = match workflow.phase_called(name) {
                    Some(phase) => Subject::Phase(&phase.slug),
                    None => Subject::Stage(&workflow.find(name, |_| true)?.slug),
                };
                wishes.push(Wish { runs, subject, reason });
            }
        }
        let (change, reasons) = (state.compose(&wishes)?, wishes.iter().join("\n"));
        let lost = state.inputs_lost_by(&change);
        if !lost.is_empty() {
            let mut needs =
                lost.iter().map(|(stage, input, from)| format!("{} needs {input} from {}", stage.slug, from.slug));
            let error = Error::refused(format!("the route would lose inputs:\n{}", needs.join("\n")));
            return Err(error.help("keep the stage that makes each, or skip the one that needs it too"));
        }
        let carried_files =
            Vec::from_iter(self.save.map(|name| compose::file(&workspace, state, &change, name)).transpose()?);
        out::line(&reasons);
        let ahead =
            state.route.stages().iter().filter(|stage| state.is_open(stage) && state.runs_after(&change, stage));
        out::field("Route", text::listed(ahead.map(|stage| &stage.slug)));
        let draft = Draft { carried_files, ..Draft::new(Action::Recompose { change }) }.saying(Some(reasons));
        if self.dry_run {
            workspace.require_legal(&intent, &draft.action, Some(Evidence::Terminal))?;
            out::line("This route works. Nothing was recorded.");
            return Ok(());
        }
        self.decision.record(&mut workspace, &mut intent, draft)?;
        progress::after(&intent, None);
        Ok(())
    }
}
