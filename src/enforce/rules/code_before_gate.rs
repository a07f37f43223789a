//! Finds a source change where none is allowed, or while the intent is parked.

use std::collections::BTreeSet;

use crate::enforce::per_commit::JudgedCommit;
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::names::UnitName;
use crate::model::remedy::Remedy;
use crate::model::text;

/// With more files at fault than this, the advice is to unstage everything.
const MOST_UNSTAGED_BY_NAME: usize = 4;

pub fn check(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    // A branch with no intent has no gates.
    if commit.states.is_empty() || !commit.permits.is_empty() {
        return Ok(Vec::new());
    }
    let new_work = commit.new_work()?;
    let Some(first) = new_work.first() else { return Ok(Vec::new()) };
    let latest = commit.states.iter().copied().rfind(|state| state.started.is_some());
    let remedy = if latest.is_some_and(|state| state.status().is_paused()) {
        Remedy::Resume
    } else if new_work.len() > MOST_UNSTAGED_BY_NAME {
        Remedy::UnstageAll
    } else {
        unstaging(&new_work)
    };
    let message = format!("{} changed {}", text::counted(new_work.len(), "source file"), when(latest));
    Ok(vec![Finding::new(Rule::CodeBeforeGate, message, remedy).in_file(&first.path)])
}

/// `state` is absent for a commit that came before the intent.
fn when(state: Option<&State>) -> String {
    if let Some(status) = state.map(State::status)
        && status.is_paused()
    {
        return format!("while the intent is {status}");
    }
    match state.and_then(|state| state.cursor(None)) {
        Some((stage, _)) if stage.writes_code => format!("before the plan of {} is approved", stage.name),
        Some((stage, _)) => format!("during {}, which allows no code", stage.name),
        None => "before the intent started".into(),
    }
}

/// One way in which a state lets source change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permit {
    Free,
    /// By working through the plan at this path.
    Plan(String),
}

impl Permit {
    pub fn plan(&self) -> Option<&str> {
        match self {
            Self::Free => None,
            Self::Plan(path) => Some(path),
        }
    }
}

/// On a unit's branch only that unit counts. Elsewhere, any place counts that can be worked on.
pub fn permits(state: &State, unit: Option<&UnitName>) -> BTreeSet<Permit> {
    let mut permits = BTreeSet::new();
    if state.started.is_none() {
        return permits;
    }
    let cursors: Vec<_> = match unit {
        Some(_) => state.cursor(unit).into_iter().collect(),
        None => state.workable().collect(),
    };
    if cursors.is_empty() && state.allows_code_at(None) {
        permits.insert(Permit::Free);
    }
    for cursor in cursors.iter().filter(|cursor| state.allows_code_at(Some(cursor))) {
        let (stage, at) = cursor;
        permits.insert(match state.steps_path(stage, at) {
            Some(plan) => Permit::Plan(plan),
            None => Permit::Free,
        });
    }
    permits
}

/// Takes just these changes out of the index.
pub fn unstaging(changes: &[&Change]) -> Remedy {
    Remedy::Unstage(changes.iter().map(|change| change.raw_path.to_vec()).collect())
}
