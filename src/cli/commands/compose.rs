use clap::{ArgGroup, Args};

use crate::brief;
use crate::cli::decide::Decision;
use crate::cli::{Which, out, progress};
use crate::engine::{Action, RouteChange, State};
use crate::error::{Context, Error, Result};
use crate::intent::{Draft, Workspace};
use crate::repo::{Edit, File};
use crate::workflow::{Scope, Slug, Stage};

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
        for (runs, (name, reason)) in
            self.execute.iter().map(|pair| (true, pair)).chain(self.skip.iter().map(|pair| (false, pair)))
        {
            let stage = state.route.workflow.find(name, |_| true)?;
            reasons.push(format!("{} {}: {reason}", if runs { "EXECUTE" } else { "SKIP" }, stage.slug));
            if runs != state.is_on_route(stage) {
                if runs { &mut change.add } else { &mut change.drop }.push(stage.slug.clone());
            }
        }
        let runs = |stage: &Stage| {
            change.add.contains(&stage.slug) || (state.is_on_route(stage) && !change.drop.contains(&stage.slug))
        };
        let lost = state.route.workflow.lost_inputs(runs, |stage| change.drop.contains(&stage.slug));
        if !lost.is_empty() {
            let needs =
                lost.iter().map(|(stage, input, from)| format!("{} needs {input} from {}", stage.slug, from.slug));
            let error =
                Error::refused(format!("the route would lose inputs:\n{}", needs.collect::<Vec<_>>().join("\n")));
            return Err(error.help("keep the stage that makes each, or skip the one that needs it too"));
        }
        let carried_files =
            Vec::from_iter(self.save.map(|name| scope_file(&workspace, state, name, runs)).transpose()?);
        reasons.iter().for_each(out::line);
        let draft =
            Draft { carried_files, ..Draft::new(Action::Recompose { change }) }.saying(Some(reasons.join("\n")));
        self.decision.record(&mut workspace, &mut intent, draft, |_| ())?;
        progress::after(&intent, None);
        Ok(())
    }
}

fn scope_file(workspace: &Workspace, state: &State, name: Slug, runs: impl Fn(&Stage) -> bool) -> Result<Edit> {
    let (route, path) = (&state.route, format!(".aidlc/scopes/{name}.yaml"));
    if workspace.catalog()?.scope(&route.workflow, &name).is_ok() || workspace.repo.exists(&path) {
        return Err(Error::refused(format!("there is already a scope {name}")).help("pass another name to --save"));
    }
    let stages = route
        .stages()
        .iter()
        .filter(|stage| !stage.is_automatic() && (runs(stage) || route.dropped.contains(&stage.slug)));
    let scope = Scope {
        name,
        workflow: route.workflow.name.clone(),
        description: format!("Composed for {}", route.label),
        depth: state.depth,
        test_strategy: Some(state.test_strategy),
        keywords: Vec::new(),
        stages: stages.map(|stage| stage.slug.clone()).collect(),
    };
    Ok((
        path,
        Some(File::plain(
            workspace.repo.write_blob(serde_yaml::to_string(&scope).could_not("write the scope")?.as_bytes())?,
        )),
    ))
}
