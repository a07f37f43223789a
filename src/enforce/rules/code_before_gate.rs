//! A source change where none is allowed, or while parked.

use std::collections::BTreeSet;

use crate::git::Change;
use crate::model::engine::{State, Status};
use crate::model::finding::{Finding, Rule};
use crate::model::names::UnitName;
use crate::model::remedy::Remedy;
use crate::model::text;

/// One way in which a state lets source change: by working through a plan, or freely.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permit {
    Free,
    Plan(String),
}

/// On a unit's branch only that unit counts; elsewhere any place that can be worked on.
pub fn permits(state: &State, unit: Option<&UnitName>) -> BTreeSet<Permit> {
    let mut cursors: Vec<_> = match unit {
        Some(_) => vec![state.cursor(unit)],
        None => state.workable().map(Some).collect(),
    };
    if cursors.is_empty() {
        cursors.push(None);
    }
    let allowed = cursors.into_iter().filter(|cursor| state.started.is_some() && state.allows_code_at(cursor.as_ref()));
    allowed
        .map(|cursor| cursor.and_then(|(stage, at)| state.steps_path(stage, &at)).map_or(Permit::Free, Permit::Plan))
        .collect()
}

/// `state` is absent for a commit that came before the intent.
pub fn check(state: Option<&State>, permits: &BTreeSet<Permit>, source: &[&Change]) -> Option<Finding> {
    let first = source.first().filter(|_| permits.is_empty())?;
    let unstage = || match source {
        [_, _, _, _, _, ..] => Remedy::UnstageAll,
        _ => unstaging(source),
    };
    let (when, remedy) = match state.map(|state| (state.status(), state.cursor(None))) {
        Some((status @ (Status::Parked | Status::Abandoned), _)) => {
            (format!("while the intent is {status}"), Remedy::Resume)
        }
        Some((_, Some((stage, _)))) if stage.writes_code => {
            (format!("before the plan of {} is approved", stage.name), unstage())
        }
        Some((_, Some((stage, _)))) => (format!("during {}, which allows no code", stage.name), unstage()),
        _ => ("before the intent started".into(), unstage()),
    };
    let message = format!("{} changed {when}", text::counted(source.len(), "source file"));
    Some(Finding::new(Rule::CodeBeforeGate, message, remedy).in_file(&first.path))
}

/// Takes just these changes out of the index.
pub fn unstaging(changes: &[&Change]) -> Remedy {
    Remedy::Unstage(changes.iter().map(|change| change.raw_path.to_vec()).collect())
}
