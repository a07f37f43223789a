//! Where an intent stands, and what is wrong with its record.

use crate::error::{Error, Result};
pub use crate::foreign::Record as ForeignRecord;
use crate::foreign::{RecordSite, Survey};
pub use crate::format::ledger::{Damage, DamagedPlace};
use crate::git::Repo;
use crate::model::documents::plan::Plan;
use crate::model::engine::Next;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::layout::SETTINGS;
use crate::model::remedy::Remedy;
pub use crate::proof::delivery::Delivery;
use crate::store::{Intent, Workspace};

/// What there is to give a status of.
pub enum Subject {
    /// This intent was named, or is the branch's own.
    Intent(Box<Workspace>, Box<Intent>),
    /// The branch has no intent, though it may hold other tools' records.
    NoIntent(Box<Repo>),
}

/// What a status adds to an intent's state, from the working tree and from the trunk.
pub struct Overview {
    /// This is the plan whose steps are being carried out.
    pub plan: Option<Plan>,
    /// The work in hand still owes its gate these files.
    pub missing: Vec<String>,
    /// A complete intent has come this far towards its target.
    pub delivery: Option<Delivery>,
    /// This moves the intent on.
    pub next_move: Remedy,
}

/// Finds the intent called `name` in the current folder's repository, or else the branch's own.
pub fn find(name: Option<&str>) -> Result<Subject> {
    let workspace = match Workspace::open() {
        Ok(workspace) => workspace,
        Err(error) if name.is_some() => return Err(error),
        Err(error) => return before_set_up(error),
    };
    match workspace.find_intent(name)? {
        Some(intent) => Ok(Subject::Intent(Box::new(workspace), Box::new(intent))),
        None => Ok(Subject::NoIntent(Box::new(workspace.repo))),
    }
}

/// Another tool's record needs no set-up to be shown. Without one, `error` stands.
fn before_set_up(error: Error) -> Result<Subject> {
    let repo = Repo::discover()?;
    if repo.exists(SETTINGS) || read_foreign(&repo, |_, _, _| Ok(()))?.is_empty() {
        return Err(error);
    }
    Ok(Subject::NoIntent(Box::new(repo)))
}

/// Works out where `intent` stands.
pub fn overview(workspace: &Workspace, intent: &Intent) -> Result<Overview> {
    let plan = match intent.cursor() {
        Some((stage, at)) => workspace.steps(&intent.state, stage, &at)?.map(|(_, plan)| plan),
        None => None,
    };
    let delivery = Delivery::of(workspace, intent)?;
    let next_move = Delivery::next_move(delivery.as_ref(), intent);
    Ok(Overview { plan, missing: missing_artifacts(workspace, intent), delivery, next_move })
}

/// Lists the paths of the artifacts that the work in hand still owes its gate.
fn missing_artifacts(workspace: &Workspace, intent: &Intent) -> Vec<String> {
    let Next::Work { stage, at, part } = intent.next() else { return Vec::new() };
    let state = &intent.state;
    let owed = stage.artifacts_of(part).filter(|artifact| state.owes(stage, &at, artifact));
    let paths = owed.map(|artifact| state.route.path(stage, artifact, at.unit.as_ref()));
    paths.filter(|path| !workspace.repo.exists(path)).collect()
}

/// The other tools' records, in the usual folders of HEAD, that no intent has taken over.
pub fn foreign_records(repo: &Repo) -> Result<Vec<ForeignRecord>> {
    read_foreign(repo, Survey::summary)
}

/// Only the stage of each of [`foreign_records`], which a status bar can afford.
pub fn foreign_stages(repo: &Repo) -> Result<Vec<String>> {
    read_foreign(repo, Survey::stage)
}

fn read_foreign<T>(repo: &Repo, read: fn(&Survey, &Repo, &RecordSite) -> Result<T>) -> Result<Vec<T>> {
    let Some(head) = repo.head()? else { return Ok(Vec::new()) };
    let survey = Survey::quick(repo, repo.tree_of(head)?)?;
    let waiting = survey.sites.iter().filter(|site| site.imported_as.is_none());
    waiting.map(|site| read(&survey, repo, site)).collect()
}

/// The text in which `damage` lies. It is only for quoting, so there is none if it can't be read.
pub fn damaged_text(workspace: &Workspace, damage: &Damage) -> Option<String> {
    match &damage.place {
        DamagedPlace::Message(commit) => Some(workspace.repo.commit(*commit).ok()?.message),
        DamagedPlace::File(path) => workspace.committed().read_text(path, AUDIT_FILE).ok()?,
    }
}
