//! The commits that name an intent, and the steps that they name.

use std::collections::HashMap;

use crate::checks::checkbox;
use crate::documents::plan::{Plan, Step};
use crate::engine::EventId;
use crate::error::Result;
use crate::intent::Intent;
use crate::limits::TEXT_ARTIFACT;
use crate::names::{ObjectId, Place, paths};
use crate::record::trailers;
use crate::repo::{Commit, Repo};

pub struct Commits {
    /// Oldest first. A squash leaves few or none.
    pub all: Vec<Commit>,
    /// The position of each event's own commit.
    pub of_event: HashMap<EventId, usize>,
    /// What goes before a commit's id in its address on the forge.
    pub address: Option<String>,
}

pub struct Steps {
    pub place: Place,
    pub steps: Vec<(Step, Vec<ObjectId>)>,
}

impl Commits {
    pub fn of(repo: &Repo, intent: &Intent) -> Result<Self> {
        let all =
            repo.commits_saying(intent.commit, &format!("{}: {}", trailers::INTENT, intent.state.route.intent))?;
        let event_of = |commit: &Commit| Some(trailers::event(&commit.message)?.ok()?.0);
        let of_event = all.iter().enumerate().filter_map(|(index, commit)| Some((event_of(commit)?, index))).collect();
        Ok(Self { all, of_event, address: repo.remote_for(None).and_then(|remote| remote.commit_address()) })
    }

    pub fn by_step(&self, repo: &Repo, intent: &Intent) -> Result<Vec<Steps>> {
        let (state, snapshot) = (&intent.state, repo.snapshot_at(intent.commit)?);
        let mut plans = Vec::new();
        for (stage, place) in state.places() {
            let Some(path) = state.steps_path(stage, &place) else { continue };
            let Ok(plan) = Plan::parse(&snapshot.read_text(&path, TEXT_ARTIFACT)?.unwrap_or_default()) else {
                continue;
            };
            let mut commits = self.naming(repo, &path, &plan)?;
            let steps =
                plan.steps.iter().map(|step| (step.clone(), commits.remove(step.id.as_str()).unwrap_or_default()));
            plans.push(Steps { place, steps: steps.collect() });
        }
        Ok(plans)
    }

    /// Every unit has a step 1. A commit belongs to this plan if it ticks it, or else if this is
    /// the plan that the commits before it last touched.
    fn naming(&self, repo: &Repo, path: &str, plan: &Plan) -> Result<HashMap<String, Vec<ObjectId>>> {
        let name = paths::name(path);
        let (mut by_step, mut is_current) = (HashMap::<_, Vec<_>>::new(), false);
        for commit in &self.all {
            let [parent] = commit.parents[..] else { continue };
            let changes = repo.diff(repo.tree_of(parent)?, commit.tree)?;
            if changes.iter().any(|change| change.path.ends_with(name)) {
                is_current = changes.iter().any(|change| change.path == path);
            }
            for step in
                checkbox::named(&commit.message).iter().filter(|_| is_current).filter_map(|named| plan.find(named.step))
            {
                by_step.entry(step.id.to_string()).or_default().push(commit.id);
            }
        }
        Ok(by_step)
    }
}
