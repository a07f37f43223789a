//! Going another way than the route says: skipping and adding stages, jumping, and changing the intent's settings.

use super::decide::{self, Presence, Response};
use crate::error::{Error, Result};
use crate::model::engine::{Action, Autonomy, LostInput, RouteChange};
use crate::model::names::{Place, Slug, UnitName};
use crate::model::remedy::{Help, Remedy};
use crate::model::workflow::{Level, Stage};
use crate::store::{Draft, Intent, Workspace};

/// What a skip passed over.
pub struct Skipped {
    /// The stage.
    pub stage: Stage,
    /// The stage with its unit, if it runs for each.
    pub at: Place,
    /// What later stages will have to do without.
    pub lost_inputs: Vec<LostInput>,
}

/// Skips the current stage. Unless the stage is conditional, that takes a person.
pub fn skip<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    reason: String,
    presence: &Presence,
) -> Result<Response<'a, Skipped>> {
    let Some((stage, at)) = intent.cursor() else { return Err(intent.refusal("no stage is left to skip")) };
    if reason.trim().is_empty() {
        return Err(Error::refused("a skip needs a reason").help(Help::GiveSkipReason));
    }
    let draft = Draft::new(Action::Skip { at: at.clone() }).saying(Some(reason));
    let lost_inputs = intent.state.inputs_lost_by_passing(std::slice::from_ref(&at));
    let skipped = Skipped { stage: stage.clone(), at, lost_inputs };
    decide::decide(workspace, intent, draft, presence, skipped)
}

/// Puts the stage called `name`, which was left out or skipped, on the route. The result is that stage.
pub fn add_stage<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    name: &str,
    presence: &Presence,
) -> Result<Response<'a, Stage>> {
    let state = &intent.state;
    let stage = state.route.workflow.find(name, |stage| !state.is_on_route(stage))?.clone();
    if !state.can_add(&stage) {
        return Err(intent.refusal(format!("{} is already on the route", stage.name)));
    }
    let change = RouteChange::new(vec![stage.slug.clone()], Vec::new());
    decide::decide(workspace, intent, Draft::new(Action::Recompose { change }), presence, stage)
}

/// A jump that is yet to be decided. The person should see what it does first, even if it is then refused.
pub struct Jump {
    /// The stage that it leads to.
    pub stage: Stage,
    /// Which way it goes.
    pub direction: Direction,
    pub(super) action: Action,
}

/// The way that a jump goes.
pub enum Direction {
    /// Back, to do a stage again. Later stages keep their artifacts.
    Back,
    /// Forward, which takes a person.
    Forward {
        /// The unfinished places that it marks as skipped.
        skipped: Vec<Place>,
        /// What later stages will have to do without.
        lost_inputs: Vec<LostInput>,
    },
}

/// Works out a jump to the stage or phase called `name`. Without `unit` it is for the current unit, or else all.
pub fn jump(intent: &Intent, name: &str, unit: Option<UnitName>) -> Result<Jump> {
    let state = &intent.state;
    let stage = state.route.workflow.find(name, |stage| state.is_on_route(stage))?;
    if !state.is_on_route(stage) {
        let error = Error::refused(format!("{} is not on the route", stage.name));
        return Err(error.help(Remedy::AddStage(stage.slug.clone())));
    }
    let current_unit = intent.cursor().and_then(|(_, at)| at.unit);
    let action = state.jump_to(stage.place(unit.or(current_unit).as_ref()));
    let direction = match &action {
        Action::JumpForward { to } => {
            let skipped = state.passed_by_jump(to);
            Direction::Forward { lost_inputs: state.inputs_lost_by_passing(&skipped), skipped }
        }
        _ => Direction::Back,
    };
    Ok(Jump { stage: stage.clone(), direction, action })
}

/// Works out the jump that begins a stage again: the one called `name`, or else the current one, or the last one of
/// a complete intent.
pub fn redo(intent: &Intent, name: Option<&str>) -> Result<Jump> {
    if let Some(name) = name {
        return jump(intent, name, None);
    }
    let last = || intent.state.places().filter(|(stage, _)| !stage.is_automatic()).last();
    match intent.cursor().or_else(last) {
        Some((stage, _)) => jump(intent, stage.slug.as_str(), None),
        None => Err(intent.refusal("the route has no stage to redo")),
    }
}

impl Jump {
    /// Takes the jump.
    pub fn decide<'a>(
        self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        decide::decide(workspace, intent, Draft::new(self.action), presence, ())
    }
}

/// New values for an intent's settings. One that is left out stays as it is.
pub struct Settings {
    /// Which stages run. Approved ones stay.
    pub scope: Option<Slug>,
    /// Which gates pass without a person.
    pub autonomy: Option<Autonomy>,
    /// How deep the documents go.
    pub depth: Option<Level>,
    /// How much is tested.
    pub test_strategy: Option<Level>,
}

/// The change of one setting, which is an event of its own.
pub struct SettingChange {
    action: Action,
    passed: Vec<Slug>,
    is_last: bool,
}

/// Works out the changes that give an intent these `settings`. They are to be decided in the order given.
pub fn set(workspace: &Workspace, intent: &Intent, settings: Settings) -> Result<Vec<SettingChange>> {
    // The decisions come first, since any event uses up the person's turn.
    let mut actions = Vec::new();
    let mut passed = Vec::new();
    if let Some(name) = &settings.scope {
        let scope = workspace.catalog()?.scope(&intent.state.route.workflow, name)?;
        workspace.policy().require_route(&scope.name)?;
        let mut change = intent.state.change_to(&scope);
        passed = intent.state.leave_out_passed(&mut change);
        actions.push(Action::SetScope { change, scope: scope.name });
    }
    actions.extend(settings.autonomy.map(Action::SetAutonomy));
    actions.extend(settings.depth.map(Action::SetDepth));
    actions.extend(settings.test_strategy.map(Action::SetTestStrategy));

    let count = actions.len();
    let mut changes = Vec::new();
    for (action, number) in actions.into_iter().zip(1..) {
        // A change of scope comes first, so it takes the passed stages.
        changes.push(SettingChange { action, passed: std::mem::take(&mut passed), is_last: number == count });
    }
    Ok(changes)
}

impl SettingChange {
    /// What it does.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The stages of a new scope that the work has already passed. They stay off the route unless a person adds them.
    pub fn passed_stages(&self) -> &[Slug] {
        &self.passed
    }

    /// Makes the change. A signer signs each decision, and the last change, whose signature covers the others.
    pub fn decide<'a>(
        &self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        let presence = if self.action.is_decision() || self.is_last { presence } else { &Presence::Nobody };
        decide::decide(workspace, intent, Draft::new(self.action.clone()), presence, ())
    }
}
