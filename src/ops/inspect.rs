//! Reads the records that other tools wrote, and what history did to them. It needs no set-up and no working tree.

use serde::Serialize;

use crate::error::Result;
pub use crate::foreign::history::{Incident, Incidents, ProgressCallback};
pub use crate::foreign::{PlanCount, Quote, Reading, Record};
use crate::foreign::{Survey, history};
use crate::git::Repo;

/// All that can be told of other tools' records at one commit.
#[derive(Default, Serialize)]
pub struct Inspection {
    /// These are the records that the commit holds, in any folder.
    pub records: Vec<Record>,
    /// This is the harm that earlier commits did to them.
    #[serde(flatten)]
    pub history: Incidents,
    /// The clone lacks earlier commits, so there may be more to find.
    pub shallow: bool,
}

/// Inspects `revision`, or else HEAD. A repository with no commit yet has nothing to find.
pub fn inspect(repo: &mut Repo, revision: Option<&str>, progress: ProgressCallback<'_>) -> Result<Inspection> {
    repo.cache_objects();
    let mut inspection = Inspection { shallow: repo.is_shallow(), ..Inspection::default() };
    let tip = match revision {
        Some(revision) => Some(repo.require(revision)?),
        None => repo.head()?,
    };
    let Some(tip) = tip else { return Ok(inspection) };
    let survey = Survey::whole(repo, repo.tree_of(tip)?)?;
    for site in &survey.sites {
        inspection.records.push(survey.record(repo, site)?);
    }
    inspection.history = history::read(repo, tip, &survey.sites, progress)?;
    Ok(inspection)
}
