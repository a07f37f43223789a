//! A plan: steps with checkboxes.

mod id;
mod reader;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

pub use self::id::StepId;
use super::checkbox::Count;
use super::{Problem, markdown};

/// A plan is the steps of a document such as `tasks.md`, with how far each has come.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// The steps are in the order written, so a parent comes before its children.
    pub steps: Vec<Step>,
}

/// A step is a list item with a checkbox, or a task heading with at least one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Step {
    pub id: StepId,
    pub title: String,
    pub done: bool,
    /// A step is optional if it is written `[ ]*`, is struck out, or is part of such a step.
    pub optional: bool,
    /// A step that is marked `(P)` or `[P]` may be worked on beside others.
    pub parallel: bool,
    pub line: usize,
    pub parent: Option<StepId>,
    /// The group is the step's top-level task, which may be a mere heading rather than a step.
    pub group: StepId,
    pub depends_on: Vec<StepId>,
    pub requirements: Vec<String>,
    pub blocked: Option<String>,
    /// This counts the step's own box or, for a task written as a heading, its acceptance criteria.
    #[serde(skip)]
    pub boxes: Count,
    /// These are the marks in the document that must be ticked for the step to be done.
    #[serde(skip)]
    open_marks: Vec<Range<usize>>,
    /// These are the marks in the document that are ticked already.
    #[serde(skip)]
    ticks: Vec<Range<usize>>,
    /// A step has begun once it, or a step within it, has any mark.
    #[serde(skip)]
    begun: bool,
    #[serde(skip)]
    parent_index: Option<usize>,
}

/// This is how far one step has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum StepProgress {
    #[strum(to_string = "pending")]
    Pending,
    #[strum(to_string = "in progress")]
    InProgress,
    #[strum(to_string = "done")]
    Done,
}

impl Plan {
    /// Any text is a plan, so this fails only past the limit on steps.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Ok(Self { steps: reader::steps(text)? })
    }

    /// Finds the step that a person means by `3`, `3.`, `Step 3` or `t004`.
    pub fn find(&self, name: &str) -> Option<&Step> {
        let wanted = StepId::typed(name);
        self.steps.iter().find(|step| step.id.as_str().eq_ignore_ascii_case(wanted.as_str()))
    }

    /// Returns the steps that must still be done.
    pub fn open(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_open())
    }

    pub fn progress(&self, step: &Step) -> StepProgress {
        if step.done {
            StepProgress::Done
        } else if step.begun {
            StepProgress::InProgress
        } else {
            StepProgress::Pending
        }
    }

    /// Tells for each step whether a tick of the one at `target` finishes it.
    fn finished_with(&self, target: usize) -> Vec<bool> {
        let mut finished = vec![false; self.steps.len()];
        finished[target] = true;
        for (index, step) in self.steps.iter().enumerate().skip(target + 1) {
            let has_finished_parent = step.parent_index.is_some_and(|parent| finished[parent]);
            finished[index] = has_finished_parent && step.is_required_by(&self.steps[target]);
        }
        let mut child = target;
        while let Some(parent) = self.steps[child].parent_index {
            // A heading's own criteria are work too, which its children don't finish.
            let has_own_criteria = self.steps[parent].boxes.total > 1;
            if has_own_criteria || self.waits_for_child(parent, &finished) {
                break;
            }
            finished[parent] = true;
            child = parent;
        }
        finished
    }

    /// Tells whether the step at `parent` needs a child that is neither done nor about to be `finished`.
    fn waits_for_child(&self, parent: usize, finished: &[bool]) -> bool {
        self.steps.iter().enumerate().any(|(index, step)| {
            let is_child = step.parent_index == Some(parent);
            is_child && !step.done && !finished[index] && step.is_required_by(&self.steps[parent])
        })
    }
}

impl Step {
    /// Every part of an optional step is optional too, yet that step isn't done without its parts.
    fn is_required_by(&self, ancestor: &Self) -> bool {
        !self.optional || ancestor.optional
    }

    fn is_open(&self) -> bool {
        !self.done && !self.optional
    }
}

/// Returns `text` with the step ticked, along with its required children and any parent that this
/// finishes. Only marks change. The step must come from a [`Plan::parse`] of this text, or else there is no result.
pub fn tick(text: &str, id: &StepId) -> Option<String> {
    let plan = Plan::parse(text).ok()?;
    let target = plan.steps.iter().position(|step| step.id == *id)?;
    let finished = plan.finished_with(target);
    let mut marks = Vec::new();
    for (step, is_finished) in plan.steps.into_iter().zip(finished) {
        if is_finished {
            marks.extend(step.open_marks);
        }
    }
    marks.sort_by_key(|mark| mark.start);
    Some(markdown::spliced(text, marks, "x"))
}

/// Takes back the ticks of the steps that are done in `after` and had no tick `before`. Returns the text
/// without them, and the steps concerned. A plan past the limit has no steps to compare, so it stays as it is.
pub fn untick_since(before: &str, after: &str) -> (String, Vec<StepId>) {
    let earlier = Plan::parse(before).unwrap_or_default();
    let later = Plan::parse(after).unwrap_or_default();
    let untouched: HashSet<&StepId> =
        earlier.steps.iter().filter(|step| step.ticks.is_empty()).map(|step| &step.id).collect();
    let mut unticked_steps = Vec::new();
    let mut ticks = Vec::new();
    for step in later.steps {
        if step.done && untouched.contains(&step.id) {
            unticked_steps.push(step.id);
            ticks.extend(step.ticks);
        }
    }
    ticks.sort_by_key(|tick| tick.start);
    (markdown::spliced(after, ticks, " "), unticked_steps)
}
