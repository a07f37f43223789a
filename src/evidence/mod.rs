//! One intent's evidence, as a page that needs no network and runs no script.

mod commits;
mod gates;
mod page;
mod picture;

use self::commits::{Commits, Steps};
use self::gates::Gate;
use crate::engine::State;
use crate::error::Result;
use crate::intent::log::{self, Line};
use crate::intent::{Intent, Workspace};
use crate::names::{Branch, ObjectId};
use crate::verify::report::Report;
use crate::verify::{self, Request, Trust, merged};

struct Dossier<'a> {
    state: &'a State,
    commit: ObjectId,
    target: Branch,
    /// Of what has landed on the target. Names of approvers come only from this and from `pending`.
    landed: Report,
    /// Of what the branch would still add.
    pending: Option<Result<Report>>,
    timeline: Vec<Line>,
    gates: Vec<Gate>,
    plans: Vec<Steps>,
    commits: Commits,
}

pub fn page(workspace: &Workspace, intent: &Intent) -> Result<String> {
    let (repo, target) = (&workspace.repo, workspace.target(Some(intent))?);
    verify::require_whole_history(repo)?;
    let base = repo.require_tip(&target)?;
    let record_at = |commit| repo.snapshot_at(commit)?.folder(intent.record.as_str());
    let is_merged = repo.is_ancestor(intent.commit, base)? || record_at(base)? == record_at(intent.commit)?;
    let pending = (!is_merged).then(|| {
        let trust = Trust::at(repo, repo.newest_tip(&workspace.trunk)?.unwrap_or(base), &workspace.trunk)?;
        verify::verify(repo, &trust, &Request::new(base, intent.commit, Some(target.clone())))
    });
    let timeline = log::read(workspace, intent)?;
    let commits = Commits::of(repo, intent)?;
    let evidence = Dossier {
        state: &intent.state,
        commit: intent.commit,
        landed: merged::audit_record(repo, base, &target, &intent.record)?,
        gates: gates::of(repo, &intent.state, &timeline, &commits)?,
        plans: commits.by_step(repo, intent)?,
        target,
        pending,
        timeline,
        commits,
    };
    Ok(page::render(&evidence).into_string())
}
