use clap::Args;

use crate::cli::{Which, out};
use crate::documents::plan::{self, Plan};
use crate::error::{Error, Result};
use crate::intent::{Intent, Workspace};
use crate::limits::TEXT_ARTIFACT;
use crate::text;

/// Tick a step of the approved plan and stage it, for the commit that finishes the step
#[derive(Args)]
pub struct Tick {
    /// The step's number, such as 2.1 or T004, or else its position
    #[arg(value_name = "ID", required = true)]
    steps: Vec<String>,
    #[command(flatten)]
    which: Which,
}

impl Tick {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.write()?;
        let (path, plan) = plan_to_tick(&workspace, &intent)?;
        let bytes = workspace.repo.read_file(&path, TEXT_ARTIFACT)?.ok_or_else(|| {
            Error::refused(format!("{path} is gone")).help(format!("run `git restore {}`", text::shell_word(&path)))
        })?;
        // Read as it is, so that a byte order mark and the line ends stay.
        let mut content = String::from_utf8(bytes)
            .map_err(|_| Error::refused(format!("{path} is not UTF-8")).help("save it as UTF-8"))?;
        for name in &self.steps {
            let open = || text::shortened(&text::listed(plan.open().map(|step| &step.id)), 200).into_owned();
            let step = plan.find(name).ok_or_else(|| {
                Error::refused(format!("{path} has no step {name}")).help(format!("its open steps are: {}", open()))
            })?;
            content = plan::tick(&content, &step.id).unwrap_or(content);
        }
        workspace.repo.write_file(&path, &content)?;
        workspace.repo.stage(&[path])?;
        let open = Plan::parse(&content).map_or(0, |plan| plan.open().count());
        out::line(format!(
            "Ticked and staged {}; commit it with the work. {} open.",
            text::listed(&self.steps),
            text::counted(open, "step")
        ));
        Ok(())
    }
}

/// The current stage's plan, or else the latest approved one.
fn plan_to_tick(workspace: &Workspace, intent: &Intent) -> Result<(String, Plan)> {
    let state = &intent.state;
    let latest = || state.places().filter(|(stage, at)| state.steps_path(stage, at).is_some()).last();
    let current = state
        .cursor(intent.unit.as_ref())
        .filter(|(stage, at)| state.route.steps_path(stage, at.unit.as_ref()).is_some());
    let plan = current.or_else(latest).map(|(stage, at)| workspace.steps(state, stage, &at)).transpose()?.flatten();
    plan.ok_or_else(|| intent.refusal("[checkbox] no plan is approved yet, so there is nothing to tick"))
}
