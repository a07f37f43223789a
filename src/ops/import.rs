//! Turns another tool's record into an intent. The intent gets a record of its own and goes on in
//! the original's folder, so no original file is rewritten.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::start::outset::{self, Axes, Branching, Outset, Sketch};
use crate::error::{Error, Result};
use crate::foreign::claims::Source;
pub use crate::foreign::claims::{Claim, ClaimedOutcome};
use crate::foreign::{Reading, RecordSite, Survey};
use crate::git::{Checkout, Repo};
use crate::model::engine::{Action, Evidence, State, Submission};
use crate::model::names::{IntentId, Label, Place, RecordPath, Slug};
use crate::model::remedy::Help;
use crate::model::workflow::{ArtifactKind, Gate, Level, Part, Route, Stage};
use crate::model::{secrets, text};
use crate::store::registry::{self, Sighting};
use crate::store::{Draft, Intent, Workspace, submission};

/// Says which record is to be imported, and how.
pub struct ImportOptions {
    /// This is the record's folder or its name. It is needed only where there are several.
    pub root: Option<PathBuf>,
    /// Work goes on at this stage, whatever the record says.
    pub stage: Option<String>,
    /// This names the intent's record and branch, in place of the original's name.
    pub label: Option<Label>,
    /// Nothing is written, and the result says what would be.
    pub dry_run: bool,
}

/// What came of an import.
pub enum ImportOutcome {
    /// This is what a dry run would have recorded.
    Previewed(Takeover),
    /// The record was taken over, and this is its intent.
    Recorded(Takeover, Box<Intent>),
    /// An earlier import took the record over, so nothing was changed.
    AlreadyDone {
        /// This is the original's folder.
        root: String,
        /// This intent has it.
        intent: Box<Intent>,
        /// That intent is the one of the branch at hand.
        is_current: bool,
    },
}

/// Describes how an intent takes a record over.
pub struct Takeover {
    /// This is the original's folder.
    pub root: String,
    /// This is what its files say.
    pub reading: Reading,
    /// This is the route that was fitted to it.
    pub route: Arc<Route>,
    /// The intent goes on in this branch.
    pub branch: String,
    /// These are the past decisions that it claims.
    pub claims: Vec<Claim>,
}

impl Takeover {
    fn new(source: &Source<'_>, route: Arc<Route>, branch: String, claims: Vec<Claim>) -> Self {
        Self { root: source.site.root.clone(), reading: source.reading.clone(), route, branch, claims }
    }
}

/// Takes over a record that HEAD holds, as an intent at the same stage. Importing it again changes nothing, unless
/// the first import was cut short.
pub fn import(workspace: &mut Workspace, options: &ImportOptions) -> Result<ImportOutcome> {
    let survey = Survey::whole(&workspace.repo, workspace.head.tree)?;
    let site = choose_site(&workspace.repo, &survey.sites, options.root.as_deref())?;
    let files = survey.load(&workspace.repo, site)?;
    let mut reading = site.read(&files);
    if let Some(stage) = &options.stage {
        reading.continues_at = Some(stage.clone());
    }
    let source = Source { site, files: &files, reading: &reading };
    match holder_of(workspace, &site.root)? {
        Some(holder) => import_again(workspace, &source, &holder, options),
        None => import_anew(workspace, &source, options),
    }
}

fn choose_site<'a>(repo: &Repo, sites: &'a [RecordSite], typed: Option<&Path>) -> Result<&'a RecordSite> {
    if sites.is_empty() {
        let error = Error::refused("no record of AI-DLC v1 or v2, cc-sdd or Kiro is committed here");
        return Err(error.help(Help::CommitRecordOrStart));
    }
    let mut meant: Vec<_> = sites.iter().collect();
    if let Some(typed) = typed {
        // What doesn't lead into the repository may still be a record's name, or its path from the top.
        let from_top = repo.relative_path(typed).unwrap_or_default();
        meant.retain(|site| site.root == from_top || typed == Path::new(&site.root) || typed == Path::new(site.name()));
    }
    let cause = match meant[..] {
        [site] => return Ok(site),
        [] => "no record is committed in that folder",
        _ => "there are several records",
    };
    let roots = sites.iter().map(|site| site.root.clone()).collect();
    Err(Error::refused(cause).help(Help::ImportOneOf(roots)))
}

/// Finds the intent, on any branch, that keeps its artifacts in `root`.
fn holder_of(workspace: &Workspace, root: &str) -> Result<Option<Sighting>> {
    for sighting in registry::sightings(workspace)? {
        let Some(route) = registry::route_head(&workspace.repo, sighting.tree)? else { continue };
        if registry::root_now(&workspace.repo, &sighting.record, sighting.tree, route.root)? == root {
            return Ok(Some(sighting));
        }
    }
    Ok(None)
}

fn import_anew(workspace: &mut Workspace, source: &Source<'_>, options: &ImportOptions) -> Result<ImportOutcome> {
    let root = &source.site.root;
    if !workspace.repo.uncommitted(std::slice::from_ref(root))?.is_empty() {
        let error = Error::refused(format!("{root} has uncommitted changes"));
        return Err(error.help(Help::CommitRecordFirst { root: root.clone() }));
    }
    if !options.dry_run {
        outset::commit_settings(workspace)?;
    }
    let outset = fitted_outset(workspace, source, options.label.clone())?;
    let claims = source.claims(&outset.route)?;
    require_recordable(workspace, &outset.route, &claims)?;
    if options.dry_run {
        let branch = match &outset.new_branch {
            Some(new) => new.name.to_string(),
            None => workspace.branch_name().to_owned(),
        };
        return Ok(ImportOutcome::Previewed(Takeover::new(source, Arc::new(outset.route), branch, claims)));
    }
    let mut intent = outset::begin(workspace, outset)?.intent;
    record_claims(workspace, &mut intent, &claims)?;
    Ok(recorded(workspace, source, intent, claims))
}

fn import_again(
    workspace: &mut Workspace,
    source: &Source<'_>,
    holder: &Sighting,
    options: &ImportOptions,
) -> Result<ImportOutcome> {
    let is_current = workspace.current_record()?.as_ref() == Some(&holder.record);
    let mut intent = workspace.load(&workspace.repo.commit(holder.commit)?, &holder.record)?;
    if is_current && !options.dry_run && options.stage.is_none() && is_untouched(workspace, &intent)? {
        let claims = source.claims(&intent.state.route)?;
        let head_before = workspace.head.id;
        record_claims(workspace, &mut intent, &claims)?;
        if workspace.head.id != head_before {
            return Ok(recorded(workspace, source, intent, claims));
        }
    }
    Ok(ImportOutcome::AlreadyDone { root: source.site.root.clone(), intent: Box::new(intent), is_current })
}

fn recorded(workspace: &Workspace, source: &Source<'_>, intent: Intent, claims: Vec<Claim>) -> ImportOutcome {
    let takeover = Takeover::new(source, Arc::clone(&intent.state.route), workspace.branch_name().into(), claims);
    ImportOutcome::Recorded(takeover, Box::new(intent))
}

/// Works out the intent that goes on with the record. A setting that the record states in words that mean nothing
/// here is taken as not stated.
fn fitted_outset(workspace: &Workspace, source: &Source<'_>, label: Option<Label>) -> Result<Outset> {
    let catalog = workspace.catalog()?;
    let settings = &source.reading.settings;
    let mut workflow = catalog.workflow(&Slug::built_in(source.site.workflow()))?;
    // The original's folder is not one that `start` should make way for.
    workflow.root = "{record}".into();
    let scope_name = settings.scope.as_ref().and_then(|name| name.parse::<Slug>().ok());
    let scope = catalog.scopes(&workflow)?.into_iter().find(|scope| Some(&scope.name) == scope_name.as_ref());
    let depth = stated_level(settings.depth.as_deref()).unwrap_or(Level::Standard);
    let test_strategy = stated_level(settings.test_strategy.as_deref()).unwrap_or(depth);
    let description = settings.description.clone().unwrap_or_else(|| source.site.name().to_owned());
    let name = if source.site.name() == "aidlc-docs" { &description } else { source.site.name() };
    let label = label.unwrap_or_else(|| Label::for_description(&secrets::mask(name)));
    let space = match space_of(source.site) {
        Some(space) => space,
        None => workspace.space()?,
    };
    let sketch = Sketch {
        id: source.reading.id.map(IntentId),
        label: Some(label),
        description,
        workflow,
        axes: Axes { scope, depth, test_strategy },
        space,
        stage: None,
        rescan: false,
        branching: branching_for(workspace, source)?,
    };
    let mut outset = outset::prepare(workspace, sketch)?;
    source.fit(&mut outset.route)?;
    outset.route.adopted = outset.new_branch.is_none() && outset::holds_source(workspace, &outset.route)?;
    Ok(outset)
}

fn stated_level(stated: Option<&str>) -> Option<Level> {
    stated?.parse().ok()
}

/// Only a record of AI-DLC v2 lies in a space.
fn space_of(site: &RecordSite) -> Option<Slug> {
    let record: RecordPath = site.root.parse().ok()?;
    record.space().parse().ok()
}

/// A topic branch is adopted as it is. The trunk, and a branch that has an intent, get a new one.
fn branching_for(workspace: &Workspace, source: &Source<'_>) -> Result<Branching> {
    if workspace.branch.is_some() && !workspace.is_on(&workspace.trunk) && workspace.current_record()?.is_none() {
        return Ok(Branching::Here);
    }
    let record_in = |commit| workspace.repo.snapshot_at(commit)?.folder(&source.site.root);
    let is_on_trunk = record_in(workspace.trunk_tip()?)? == record_in(workspace.head.id)?;
    let from = if is_on_trunk { None } else { Some("HEAD".into()) };
    Ok(Branching::NewBranch { from, checkout: Checkout::ThisTree })
}

/// Tells whether nothing but the import has happened to the intent, so that the import can be taken up again.
fn is_untouched(workspace: &Workspace, intent: &Intent) -> Result<bool> {
    let (_, history) = workspace.load_history(&workspace.head, &intent.record)?;
    let mut events = history.iter().map(|(_, event)| event);
    Ok(events.all(|event| event.evidence == Some(Evidence::Import) || matches!(event.action, Action::Start { .. })))
}

/// Fails where a claim could not be recorded, so that no import stops halfway for that.
fn require_recordable(workspace: &Workspace, route: &Route, claims: &[Claim]) -> Result<()> {
    let state = State::new(Arc::new(route.clone()));
    for claim in claims {
        if claim.outcome != ClaimedOutcome::Skipped
            && let Some(stage) = route.stage(&claim.at.stage)
        {
            submission_as_found(workspace, &state, stage, &claim.at, Part::Result)?;
        }
    }
    Ok(())
}

/// Records those of the claims that the intent lacks. One claim may take several events.
fn record_claims(workspace: &mut Workspace, intent: &mut Intent, claims: &[Claim]) -> Result<()> {
    let route = Arc::clone(&intent.state.route);
    for claim in claims {
        let at = &claim.at;
        let stage = route.stage(&at.stage).ok_or_else(|| Error::cannot_run(format!("the route has no {at}")))?;
        while !is_recorded(&intent.state, stage, claim) {
            let action = match claim.outcome {
                ClaimedOutcome::Skipped => Action::Skip { at: at.clone() },
                _ => step_towards_approval(workspace, &intent.state, stage, at)?,
            };
            let mut draft = Draft::new(action).on(Evidence::Import);
            if draft.action.is_decision() {
                draft = draft.saying(Some(format!("read from {}", text::printable(&route.root))));
            }
            workspace.record(intent, draft)?;
        }
    }
    Ok(())
}

fn is_recorded(state: &State, stage: &Stage, claim: &Claim) -> bool {
    if state.stage_state(stage, &claim.at, None).is_passed() {
        return true;
    }
    claim.outcome == ClaimedOutcome::PlanApproved && state.part(stage, &claim.at) == Part::Result
}

fn step_towards_approval(workspace: &Workspace, state: &State, stage: &Stage, at: &Place) -> Result<Action> {
    if let Some(gate) = &state.progress(at).gate {
        return Ok(gate.approval(at.clone()));
    }
    let part = state.part(stage, at);
    let submission = submission_as_found(workspace, state, stage, at, part)?;
    if stage.gate == Gate::None {
        return Ok(Action::Finish { at: at.clone(), submission });
    }
    let source = submission::source_digest(workspace, state)?;
    Ok(Action::Submit { at: at.clone(), part, submission, source, replaces: None })
}

/// Takes the artifacts as they are, without reading them: the route already has the units and stages that they
/// would set.
fn submission_as_found(
    workspace: &Workspace,
    state: &State,
    stage: &Stage,
    at: &Place,
    part: Part,
) -> Result<Submission> {
    let mut unread = stage.clone();
    let mut units = Vec::new();
    for artifact in &mut unread.produces {
        artifact.uses.clear();
        if artifact.kind == ArtifactKind::Units {
            artifact.kind = ArtifactKind::Document;
            units = state.units.clone();
        }
    }
    Ok(Submission { units, ..submission::of(workspace.committed(), state, &unread, at, part)? })
}
