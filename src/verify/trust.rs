//! The policy and the approvers. They never come from the branch under test.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::limits::CONFIGURATION;
use crate::names::ObjectId;
use crate::names::layout::{APPROVERS, CONFIG};
use crate::policy::Policy;
use crate::proof::approvers::Approvers;
use crate::repo::{Repo, Snapshot};
use crate::workflow::Catalog;

pub struct Trust {
    pub policy: Policy,
    pub approvers: Approvers,
}

impl Trust {
    /// `name` is how the person knows `commit`.
    pub fn at(repo: &Repo, commit: ObjectId, name: &str) -> Result<Self> {
        Self::read(repo.snapshot_at(commit)?)?.ok_or_else(|| {
            Error::cannot_run(format!("{name} has no policy yet, so nothing can be proven against it")).help(format!(
                "an administrator runs `git aidlc init` and `git aidlc keys add` on {name}, and pushes the result"
            ))
        })
    }

    /// None where the tool is not set up.
    pub(super) fn read(snapshot: Snapshot<'_>) -> Result<Option<Self>> {
        let read = |path| snapshot.read(path, CONFIGURATION).map_err(Error::cannot_run);
        let (config, approvers) = match (read(CONFIG)?, read(APPROVERS)?) {
            (None, None) => return Ok(None),
            (config, approvers) => (config.unwrap_or_default(), approvers.unwrap_or_default()),
        };
        let policy = Policy::parse(&config)?;
        require_known_stages(&policy, snapshot)?;
        Ok(Some(Self { policy, approvers: Approvers::parse(&approvers)? }))
    }

    /// Fails where nobody could sign anything.
    pub fn with_approvers(self, name: &str) -> Result<Self> {
        if self.approvers.0.is_empty() {
            let error = Error::cannot_run(format!("{name} has no approver, so nothing can be signed"));
            let help = format!("an administrator runs `git aidlc keys add` on {name}, and pushes the result");
            return Err(error.help(help));
        }
        Ok(self)
    }
}

/// A misspelt name under `stages` would ask nothing of anybody.
fn require_known_stages(policy: &Policy, snapshot: Snapshot<'_>) -> Result<()> {
    let mut unknown: Vec<_> = policy.stages.keys().collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let paths: Vec<_> = Catalog::FOLDERS.iter().map(|folder| snapshot.files_under(folder)).collect::<Result<_>>()?;
    let paths = paths.into_iter().flat_map(BTreeMap::into_keys).collect();
    let catalog = Catalog::read(paths, |path| snapshot.read(path, CONFIGURATION))?;
    for workflow in catalog.workflow_names().iter().filter_map(|name| catalog.workflow(&name.parse().ok()?).ok()) {
        unknown.retain(|slug| workflow.stage(slug).is_none());
        if unknown.is_empty() {
            return Ok(());
        }
    }
    Err(Error::cannot_run(format!("{CONFIG}: no valid workflow has the stage `{}`", unknown[0]))
        .help("under `stages:`, name each stage by its slug, as `git aidlc status --json` shows it"))
}
