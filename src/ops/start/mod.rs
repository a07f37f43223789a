//! Starts an intent, once a person has settled its scope.

mod names;
pub(super) mod outset;
mod project;
mod proposal;
mod scope;

use std::path::PathBuf;

use self::outset::{Begun, Branching, Sketch};
pub use self::proposal::Basis;
pub use self::scope::{AxisChoices, Cost, ScopeOffer, ScopeQuestion};
use self::scope::{Setting, Settlement};
use super::decide::{self, Presence, Response};
use crate::error::{Error, Result};
use crate::git::{Checkout, Repo};
use crate::model::engine::{Action, Autonomy, Evidence, words};
use crate::model::finding::Rule;
use crate::model::names::{Label, Slug};
use crate::model::remedy::Help;
use crate::model::workflow::{Gate, Workflow};
use crate::store::waiting_prompts::Inbox;
use crate::store::{Draft, Intent, Workspace};

/// Says what is to be started. Whatever is left out has a default.
#[derive(Default)]
pub struct StartOptions {
    /// This says what is to be done.
    pub description: String,
    /// This names the workflow to follow.
    pub workflow: Option<Slug>,
    /// These are the scope, the depth and the test strategy.
    pub axes: AxisChoices,
    /// The agent recommends this scope. It is proposed unless one is chosen, or policy rules it out.
    pub recommended: Option<Slug>,
    /// The intent begins at this stage or phase, and skips what comes before.
    pub stage: Option<String>,
    /// This names its record and its branch.
    pub label: Option<Label>,
    /// Its record goes into this space.
    pub space: Option<Slug>,
    /// This says where its branch comes from.
    pub branch: BranchChoice,
    /// The code is scanned even though the space has a scan.
    pub rescan: bool,
    /// The specification gates are to pass by themselves, which only a person can grant.
    pub autonomy: bool,
}

/// Says on which branch, and in which working tree, the intent is to begin.
pub enum BranchChoice {
    /// It stays on the current branch, and adopts any work that this has.
    Here,
    /// It gets a new branch.
    New {
        /// The branch is cut from this revision, or else from the trunk.
        from: Option<String>,
        /// Even with [`Checkout::ThisTree`], it gets a new tree where this one has another intent's uncommitted work.
        checkout: Checkout,
    },
}

impl Default for BranchChoice {
    fn default() -> Self {
        Self::New { from: None, checkout: Checkout::ThisTree }
    }
}

/// What came of asking for a new intent.
pub enum StartOutcome {
    /// It has begun.
    Started(Box<Started>),
    /// Nothing has begun, since a person must first confirm its scope. Ask them, and call again with their choice.
    NeedsScope(Box<ScopeQuestion>),
}

/// This is an intent that has just begun.
pub struct Started {
    /// This is how it stands after its first event.
    pub intent: Intent,
    /// Its branch was checked out in this new working tree.
    pub worktree: Option<PathBuf>,
    /// This grant of autonomy is still to be recorded, since it may need a signature.
    pub grant: Option<AutonomyGrant>,
}

/// A person has asked for the autonomy that this grants.
pub struct AutonomyGrant(Draft);

impl AutonomyGrant {
    /// Records the grant in the intent that was started with it, or has it signed if a signer is present.
    pub fn record<'a>(
        self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        decide::record_as_drafted(workspace, intent, self.0, presence)
    }
}

/// Starts an intent. Afterwards `workspace` is the working tree in which it goes on, which may be a new one.
pub fn start(workspace: &mut Workspace, options: &StartOptions, presence: &Presence) -> Result<StartOutcome> {
    let description = options.description.trim();
    if description.is_empty() {
        return Err(Error::refused("an intent needs a description").help(Help::DescribeIntent));
    }
    let catalog = workspace.catalog()?;
    let policy = proposal::policy_ahead(workspace)?;
    let workflow = proposal::workflow(&catalog, &policy, options.workflow.as_ref(), options.axes.scope.as_ref())?;
    let space = match &options.space {
        Some(space) => space.clone(),
        None => workspace.space()?,
    };
    let branching = branching(workspace, &options.branch)?;
    let setting =
        Setting { catalog: &catalog, policy: &policy, workflow: &workflow, space: &space, branching: &branching };
    let axes = match scope::settle(workspace, &setting, options)? {
        Settlement::Settled(axes) => axes,
        Settlement::Open(question) => return Ok(StartOutcome::NeedsScope(Box::new(question))),
    };
    // This comes before anything is written, since the prompt that grants autonomy goes into the first event.
    let grant =
        if options.autonomy { Some(AutonomyGrant(grant_of_autonomy(workspace, &workflow, presence)?)) } else { None };
    outset::commit_settings(workspace)?;
    let sketch = Sketch {
        description: description.to_owned(),
        workflow,
        axes,
        id: None,
        label: options.label.clone(),
        space,
        stage: options.stage.clone(),
        rescan: options.rescan,
        branching,
    };
    let outset = outset::prepare(workspace, sketch)?;
    let Begun { intent, worktree } = outset::begin(workspace, outset)?;
    if let Some(folder) = &worktree {
        *workspace = Workspace::of(Repo::at(folder)?)?.lock()?;
    }
    Ok(StartOutcome::Started(Box::new(Started { intent, worktree, grant })))
}

/// Another intent's uncommitted work stays where it is, so the new one then gets a working tree of its own.
fn branching(workspace: &Workspace, choice: &BranchChoice) -> Result<Branching> {
    let BranchChoice::New { from, checkout } = choice else { return Ok(Branching::Here) };
    let mut checkout = *checkout;
    if matches!(checkout, Checkout::ThisTree)
        && workspace.current_record()?.is_some()
        && !workspace.repo.uncommitted(&[])?.is_empty()
    {
        checkout = Checkout::NewWorktree;
    }
    Ok(Branching::NewBranch { from: from.clone(), checkout })
}

fn grant_of_autonomy(workspace: &Workspace, workflow: &Workflow, presence: &Presence) -> Result<Draft> {
    if workflow.stages.iter().all(|stage| stage.gate != Gate::PersonOrYes) {
        let error = Error::refused(format!("{} has no gate that {YES} passes", workflow.title));
        return Err(error.help(Help::AskForNoAutonomy));
    }
    let draft = Draft::new(Action::SetAutonomy(Autonomy::Yes));
    match presence {
        Presence::Signer(_) => Ok(draft.on(Evidence::Key)),
        Presence::Person => Ok(draft.on(Evidence::Terminal).saying(Some(YES.into()))),
        Presence::Nobody => {
            let latest = Inbox(&workspace.repo).leading_to_start()?.pop();
            if latest.is_some_and(|turn| asks_for_autonomy(&turn.text)) {
                return Ok(draft.on(Evidence::Chat).saying(Some(YES.into())));
            }
            let error = Error::refused(format!("only a person can grant {YES}")).by_rule(Rule::Unproven);
            Err(error.help(Help::PersonGrantsAutonomy))
        }
    }
}

/// This is cc-sdd's name for that kind of autonomy, which people type in chat and the record keeps.
const YES: &str = "-y";

fn asks_for_autonomy(said: &str) -> bool {
    words::says(said, ["grant autonomy"])
        || words::typed_options(said).iter().any(|option| [YES, "--yes"].contains(&option.as_str()))
}
