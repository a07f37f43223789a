//! Tailors a route stage by stage, and can save it as a scope of the team's own.

use itertools::Itertools;

use super::decide::{self, Presence, Response};
use super::replies;
use crate::error::{Context, Error, Result};
use crate::git::Edit;
use crate::model::engine::{Action, Evidence, Inclusion, RouteChange, RoutePart, State, Wish};
use crate::model::names::{Slug, layout};
use crate::model::remedy::Help;
use crate::model::workflow::{Scope, Stage};
use crate::store::{Draft, Intent, Workspace};

/// What someone wants for one stage or a whole phase.
#[derive(Clone)]
pub struct NamedWish {
    /// Whether it should run.
    pub inclusion: Inclusion,
    /// The name of the stage or phase. A stage that is named by itself overrides its phase.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// A tailored route that is yet to be decided.
pub struct Composition {
    /// Each wish with its reason on a line, as the audit will have them.
    pub reasons: String,
    /// The stages that would still be ahead.
    pub stages_ahead: Vec<Slug>,
    draft: Draft,
}

/// Works out the route that the `wishes` make, and refuses one on which a stage would lack an input. With `save_as`,
/// deciding it also commits the route as a scope of that name.
pub fn compose(
    workspace: &Workspace,
    intent: &Intent,
    wishes: &[NamedWish],
    save_as: Option<Slug>,
) -> Result<Composition> {
    let state = &intent.state;
    let wishes: Vec<_> = wishes.iter().map(|wish| resolve(state, wish)).try_collect()?;
    let change = state.compose(&wishes)?;
    require_inputs(state, &change)?;

    let mut carried_files = Vec::new();
    if let Some(name) = save_as {
        carried_files.push(scope_file(workspace, state, &change, name)?);
    }
    let is_ahead = |stage: &&Stage| state.is_open(stage) && state.runs_after(&change, stage);
    let stages_ahead = state.route.stages().iter().filter(is_ahead).map(|stage| stage.slug.clone()).collect();
    let reasons = wishes.iter().join("\n");
    let draft = Draft { carried_files, ..Draft::new(Action::Recompose { change }) }.saying(Some(reasons.clone()));
    Ok(Composition { reasons, stages_ahead, draft })
}

impl Composition {
    /// Refuses if the intent couldn't take this route. It records nothing, and so takes no person, but
    /// their next turn may say yes to the route.
    pub fn check(&self, workspace: &Workspace, intent: &Intent) -> Result<()> {
        workspace.require_legal(intent, &self.draft.action, Some(Evidence::Terminal))?;
        replies::propose(workspace, intent, &self.draft.action)
    }

    /// Takes the route.
    pub fn decide<'a>(
        self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        decide::decide(workspace, intent, self.draft, presence, ())
    }
}

fn resolve<'a>(state: &'a State, wish: &'a NamedWish) -> Result<Wish<'a>> {
    let workflow = &state.route.workflow;
    let part = match workflow.phase_called(&wish.name) {
        Some(phase) => RoutePart::Phase(&phase.slug),
        None => RoutePart::Stage(&workflow.find(&wish.name, |_| true)?.slug),
    };
    Ok(Wish { inclusion: wish.inclusion, part, reason: &wish.reason })
}

fn require_inputs(state: &State, change: &RouteChange) -> Result<()> {
    let lost = state.inputs_lost_by(change);
    if lost.is_empty() {
        return Ok(());
    }
    let needs =
        lost.iter().map(|lost| format!("{} needs {} from {}", lost.stage, lost.input, lost.producer)).join("\n");
    let error = Error::refused(format!("the route would lose inputs:\n{needs}"));
    Err(error.help("keep the stage that makes each, or skip the one that needs it too"))
}

fn scope_file(workspace: &Workspace, state: &State, change: &RouteChange, name: Slug) -> Result<Edit> {
    let route = &state.route;
    let path = format!("{}/scopes/{name}.yaml", layout::SETTINGS);
    let is_taken = workspace.catalog()?.scopes(&route.workflow)?.iter().any(|scope| scope.name == name);
    if is_taken || workspace.repo.exists(&path) {
        return Err(Error::refused(format!("there is already a scope {name}")).help(Help::ChooseAnotherScopeName));
    }
    // What this project ruled out may suit the next one.
    let belongs = |stage: &&Stage| {
        !stage.is_automatic() && (state.runs_after(change, stage) || route.dropped.contains(&stage.slug))
    };
    let scope = Scope {
        name,
        workflow: route.workflow.name.clone(),
        description: format!("Composed for {}", route.label),
        depth: state.depth,
        test_strategy: Some(state.test_strategy),
        keywords: Vec::new(),
        stages: route.stages().iter().filter(belongs).map(|stage| stage.slug.clone()).collect(),
        overrides: Default::default(),
        overrides_if_adopted: Default::default(),
    };
    let yaml = serde_yaml::to_string(&scope).could_not("write the scope")?;
    Ok((path, Some(workspace.repo.store(yaml)?)))
}
