//! A plan: steps with checkboxes.

mod id;
mod reader;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

pub use self::id::StepId;
use super::checkbox::Count;
use super::{Problem, markdown};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// In the order written, so a parent comes before its children.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Step {
    pub id: StepId,
    pub title: String,
    pub done: bool,
    /// Written `[ ]*`, struck out, or part of such a step.
    pub optional: bool,
    pub parallel: bool,
    pub line: usize,
    pub parent: Option<StepId>,
    /// Its top-level task, which may be a mere heading rather than a step.
    pub group: StepId,
    pub depends_on: Vec<StepId>,
    pub requirements: Vec<String>,
    pub blocked: Option<String>,
    /// Its own box or, for a task written as a heading, its acceptance criteria.
    #[serde(skip)]
    pub boxes: Count,
    #[serde(skip)]
    open_marks: Vec<Range<usize>>,
    #[serde(skip)]
    ticks: Vec<Range<usize>>,
    /// It or a step within it has some mark.
    #[serde(skip)]
    begun: bool,
    #[serde(skip)]
    parent_index: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    #[strum(to_string = "pending")]
    Pending,
    #[strum(to_string = "in progress")]
    InProgress,
    #[strum(to_string = "done")]
    Done,
}

impl Plan {
    /// Fails only past the limit on steps.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Ok(Self { steps: reader::steps(text)? })
    }

    /// The step that a person means by `3`, `3.`, `Step 3` or `t004`.
    pub fn find(&self, name: &str) -> Option<&Step> {
        let wanted = StepId::typed(name);
        self.steps.iter().find(|step| step.id.as_str().eq_ignore_ascii_case(wanted.as_str()))
    }

    /// The steps that must still be done.
    pub fn open(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_open())
    }

    pub fn progress(&self, step: &Step) -> Progress {
        match (step.done, step.begun) {
            (true, _) => Progress::Done,
            (false, true) => Progress::InProgress,
            (false, false) => Progress::Pending,
        }
    }

    /// Which steps a tick of the one at `target` finishes.
    fn finished_with(&self, target: usize) -> Vec<bool> {
        let mut finished = vec![false; self.steps.len()];
        finished[target] = true;
        for (index, step) in self.steps.iter().enumerate().skip(target + 1) {
            let is_owed = !step.optional || self.steps[target].optional;
            finished[index] = is_owed && step.parent_index.is_some_and(|parent| finished[parent]);
        }
        let mut child = target;
        while let Some(parent) = self.steps[child].parent_index {
            let mut steps = self.steps.iter().zip(&finished);
            let is_owed = |step: &Step| !step.done && (!step.optional || self.steps[parent].optional);
            let has_open_child = steps.any(|(step, done)| step.parent_index == Some(parent) && !done && is_owed(step));
            // A heading's own criteria are work too, which its children don't finish.
            if has_open_child || self.steps[parent].boxes.total > 1 {
                break;
            }
            finished[parent] = true;
            child = parent;
        }
        finished
    }
}

impl Step {
    fn is_open(&self) -> bool {
        !self.done && !self.optional
    }
}

/// `text` with the step ticked, along with its required children and any parent that this
/// finishes. Only marks change. `None` where there is no such step.
pub fn tick(text: &str, id: &StepId) -> Option<String> {
    let plan = Plan::parse(text).ok()?;
    let finished = plan.finished_with(plan.steps.iter().position(|step| step.id == *id)?);
    let steps = plan.steps.into_iter().zip(finished).filter(|(_, finished)| *finished);
    let mut marks: Vec<_> = steps.flat_map(|(step, _)| step.open_marks).collect();
    marks.sort_by_key(|mark| mark.start);
    Some(markdown::spliced(text, marks, "x"))
}

/// `after` without the ticks of the steps that are done there and were untouched `before`, and those steps.
pub fn untick_since(before: &str, after: &str) -> (String, Vec<StepId>) {
    let [earlier, now] = [before, after].map(|text| Plan::parse(text).unwrap_or_default().steps);
    let untouched: HashSet<_> = earlier.iter().filter(|step| step.ticks.is_empty()).map(|step| &step.id).collect();
    let ticked = now.into_iter().filter(|step| step.done && untouched.contains(&step.id));
    let (steps, ticks): (_, Vec<_>) = ticked.map(|step| (step.id, step.ticks)).unzip();
    (markdown::spliced(after, ticks.into_iter().flatten().sorted_by_key(|tick| tick.start), " "), steps)
}
