//! The commits that name an intent, and the steps that they name.

use std::collections::{HashMap, HashSet};

use crate::enforce::rules::checkbox;
use crate::error::Result;
use crate::format::trailers;
use crate::git::{Commit, Repo};
use crate::model::documents::plan::{Plan, Step};
use crate::model::engine::EventId;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{ObjectId, Place, paths};
use crate::store::Intent;

/// The commits whose trailers name one intent.
pub struct IntentCommits {
    /// The oldest comes first. A squash leaves few or none.
    pub all: Vec<Commit>,
    /// This gives the position in `all` of each event's own commit.
    pub of_event: HashMap<EventId, usize>,
    /// This goes before a commit's id to make its address on the forge.
    pub address: Option<String>,
}

/// The steps of one plan, each with the commits that built it.
pub struct PlanCommits {
    /// The plan belongs to this stage and unit.
    pub place: Place,
    /// They are in the plan's order.
    pub steps: Vec<StepCommits>,
}

/// One step, and the commits that name it.
pub struct StepCommits {
    /// This is the step as the plan has it.
    pub step: Step,
    /// The oldest comes first.
    pub commits: Vec<ObjectId>,
}

impl IntentCommits {
    pub(crate) fn of(repo: &Repo, intent: &Intent) -> Result<Self> {
        let trailer = format!("{}: {}", trailers::INTENT, intent.state.route.intent);
        let all = repo.commits_saying(intent.commit, &trailer)?;
        let mut of_event = HashMap::new();
        for (index, commit) in all.iter().enumerate() {
            // A commit with malformed trailers is listed as ordinary work.
            if let Some(Ok((event, _))) = trailers::event(&commit.message) {
                of_event.insert(event, index);
            }
        }
        let address = repo.remote_for(None).and_then(|remote| remote.commit_address());
        Ok(Self { all, of_event, address })
    }

    /// Returns the commits that hold work, as opposed to those that record an event.
    pub fn without_events(&self) -> Vec<&Commit> {
        let events: HashSet<usize> = self.of_event.values().copied().collect();
        let mut work = Vec::new();
        for (index, commit) in self.all.iter().enumerate() {
            if !events.contains(&index) {
                work.push(commit);
            }
        }
        work
    }

    /// Returns the commits from one event's to another's, inclusive, unless a squash took either.
    pub(super) fn between(&self, first: &EventId, last: &EventId) -> Option<&[Commit]> {
        let first = *self.of_event.get(first)?;
        let last = *self.of_event.get(last)?;
        self.all.get(first..=last)
    }

    pub(crate) fn by_step(&self, repo: &Repo, intent: &Intent) -> Result<Vec<PlanCommits>> {
        let state = &intent.state;
        let snapshot = repo.snapshot_at(intent.commit)?;
        let mut plans = Vec::new();
        for (stage, place) in state.places() {
            let Some(path) = state.steps_path(stage, &place) else { continue };
            let text = snapshot.read_text(&path, TEXT_ARTIFACT)?.unwrap_or_default();
            // A plan that is still being written may not parse, and has no steps to show yet.
            let Ok(plan) = Plan::parse(&text) else { continue };
            let mut by_step = self.naming_steps_of(repo, &path, &plan)?;
            let mut steps = Vec::new();
            for step in plan.steps {
                let commits = by_step.remove(step.id.as_str()).unwrap_or_default();
                steps.push(StepCommits { step, commits });
            }
            plans.push(PlanCommits { place, steps });
        }
        Ok(plans)
    }

    /// Every unit has a step 1. A commit belongs to this plan if it ticks it, or else if this is
    /// the plan that the commits before it last touched.
    fn naming_steps_of(&self, repo: &Repo, path: &str, plan: &Plan) -> Result<HashMap<String, Vec<ObjectId>>> {
        let name = paths::name(path);
        let mut by_step: HashMap<String, Vec<ObjectId>> = HashMap::new();
        let mut is_current = false;
        for commit in &self.all {
            let [parent] = commit.parents[..] else { continue };
            let changes = repo.diff(repo.tree_of(parent)?, commit.tree)?;
            if changes.iter().any(|change| change.path.ends_with(name)) {
                is_current = changes.iter().any(|change| change.path == path);
            }
            if !is_current {
                continue;
            }
            for named in checkbox::named(&commit.message) {
                if let Some(step) = plan.find(named.step) {
                    by_step.entry(step.id.to_string()).or_default().push(commit.id);
                }
            }
        }
        Ok(by_step)
    }
}
