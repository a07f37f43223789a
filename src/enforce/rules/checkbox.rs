//! Finds a source change that names no step while the plan has open ones, a step that is named as
//! done but not ticked, and a step that was unticked.

use std::collections::HashSet;

use super::code_before_gate::{self, Permit};
use crate::enforce::per_commit::JudgedCommit;
use crate::error::Result;
use crate::format::trailers;
use crate::git::Snapshot;
use crate::model::documents::plan::{Plan, Step, StepId};
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::remedy::{Hint, Remedy};
use crate::model::workflow::ArtifactKind;

/// git folds a commit with such a subject into an earlier one, which has named the step.
const FOLDED_LATER: [&str; 3] = ["fixup! ", "squash! ", "amend! "];

pub fn check(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    if FOLDED_LATER.iter().any(|start| commit.message.starts_with(start)) {
        return Ok(Vec::new());
    }
    let plans = commit.plans()?;
    let mut named = named(commit.message);
    named.extend(&commit.kept_steps);
    let mut findings: Vec<_> = plans.iter().filter_map(PlanChange::first_unticked).collect();
    findings.extend(named.iter().filter_map(|named| check_named(named, plans)));

    let works_by_plan = !commit.permits.is_empty() && !commit.permits.contains(&Permit::Free);
    let is_accounted_for = !named.is_empty() || plans.iter().any(PlanChange::needs_no_named_step);
    if works_by_plan
        && !is_accounted_for
        && let Some(mut finding) = plans.first().and_then(names_no_step)
    {
        // Telling new work from a path that is only put back costs more, so it is asked last.
        let new_work = commit.new_work()?;
        if !new_work.is_empty() {
            // What a formatter did in passing during a merge is no step's work.
            if commit.diff.is_merge() && findings.is_empty() {
                finding.remedy = code_before_gate::unstaging(&new_work);
            }
            findings.push(finding);
        }
    }
    Ok(findings)
}

/// The finding points at the first open step that has no open steps of its own.
fn names_no_step(change: &PlanChange) -> Option<Finding> {
    let plan = &change.after;
    let has_open_children = |step: &Step| plan.open().any(|other| other.parent.as_ref() == Some(&step.id));
    let open = plan.open().find(|step| !has_open_children(step))?;
    let last_done = plan.steps.iter().rfind(|step| step.done);
    let hint = Hint::NameAStep { open: open.id.clone(), done: last_done.map(|step| step.id.clone()) };
    Some(to_tick(&change.path, open, "this source change names no step".into()).with_hint(hint))
}

fn check_named(named: &NamedStep<'_>, plans: &[PlanChange]) -> Option<Finding> {
    // Several units' plans may each have a step with this id.
    let found: Vec<_> = plans.iter().filter_map(|plan| Some((&plan.path, plan.after.find(named.step)?))).collect();
    let Some((path, step)) = found.first() else {
        let message = format!("the plan has no step {}", named.step);
        return Some(Finding::new(Rule::Checkbox, message, Remedy::ReadBrief).in_file(&plans.first()?.path));
    };
    if named.is_wip || found.iter().any(|(_, step)| step.done) {
        return None;
    }
    let message = format!("step {} is named as done but isn't ticked; tick it, or add `wip` to the trailer", step.id);
    Some(to_tick(path, step, message))
}

fn to_tick(path: &str, step: &Step, message: String) -> Finding {
    Finding::new(Rule::Checkbox, message, Remedy::Tick(step.id.clone())).in_file(path).on_line(step.line)
}

/// A step that a commit's trailers name.
#[derive(Clone, Copy)]
pub struct NamedStep<'a> {
    pub step: &'a str,
    /// Whether the commit says that the step is still in progress.
    pub is_wip: bool,
}

/// Reads the steps from anywhere in the message, since a squash strings several messages together.
pub fn named(message: &str) -> Vec<NamedStep<'_>> {
    let mut named = Vec::new();
    for (key, values) in message.lines().filter_map(|line| line.trim().split_once(':')) {
        if !key.eq_ignore_ascii_case(trailers::STEP) {
            continue;
        }
        for value in values.split(',').map(str::trim) {
            named.push(match value.rsplit_once(' ') {
                Some((step, last)) if last.eq_ignore_ascii_case("wip") => NamedStep { step: step.trim(), is_wip: true },
                _ => NamedStep { step: value, is_wip: false },
            });
        }
    }
    named
}

/// An approved plan, before and after one commit.
pub struct PlanChange {
    pub path: String,
    pub before: Plan,
    pub after: Plan,
}

impl PlanChange {
    /// The steps that the commit ticks, without the parents that were ticked along with them.
    pub fn ticked(&self) -> Vec<&StepId> {
        let ticked = done_only_in(&self.after, &self.before);
        let parents: HashSet<_> = ticked.iter().filter_map(|step| step.parent.as_ref()).collect();
        ticked.iter().map(|step| &step.id).filter(|id| !parents.contains(id)).collect()
    }

    /// Whether the commit ticks the step that a trailer calls `name`.
    pub fn ticks(&self, name: &str) -> bool {
        self.after.find(name).is_some_and(|step| self.ticked().contains(&&step.id))
    }

    fn needs_no_named_step(&self) -> bool {
        // A box counts even if it is only one of a task's acceptance criteria.
        let ticked_boxes = |plan: &Plan| plan.steps.iter().map(|step| step.boxes.done).sum::<usize>();
        let has_advanced = !self.ticked().is_empty() || ticked_boxes(&self.after) > ticked_boxes(&self.before);
        // A squash brings the plan along with its work.
        let is_new = self.before.steps.is_empty();
        let is_finished = self.after.open().next().is_none();
        has_advanced || is_new || is_finished
    }

    fn first_unticked(&self) -> Option<Finding> {
        let undone = done_only_in(&self.before, &self.after);
        let step = undone.into_iter().find_map(|step| self.after.find(step.id.as_str()))?;
        Some(to_tick(&self.path, step, format!("step {} was unticked", step.id)))
    }
}

fn done_only_in<'a>(plan: &'a Plan, other: &Plan) -> Vec<&'a Step> {
    let done_in_other: HashSet<_> = other.steps.iter().filter(|step| step.done).map(|step| &step.id).collect();
    plan.steps.iter().filter(|step| step.done && !done_in_other.contains(&step.id)).collect()
}

/// Reads the plans that permit the commit's work, and then any other approved plan that it changes.
pub fn read_plans(commit: &JudgedCommit<'_>) -> Result<Vec<PlanChange>> {
    let mut paths: Vec<_> = commit.permits.iter().filter_map(Permit::plan).collect();
    for path in commit.diff.own.iter().map(|change| change.path.as_str()) {
        if !paths.contains(&path) && commit.states.iter().any(|state| is_approved_plan(state, path)) {
            paths.push(path);
        }
    }
    let mut plans = Vec::new();
    for path in paths {
        if let Some(before) = read_plan(commit.diff.before(), path)?
            && let Some(after) = read_plan(commit.diff.after(), path)?
        {
            plans.push(PlanChange { path: path.to_owned(), before, after });
        }
    }
    Ok(plans)
}

fn is_approved_plan(state: &State, path: &str) -> bool {
    state.route.holds(path)
        && state.route.kind_of(path) == ArtifactKind::Plan
        && state.approved_artifacts().contains_key(path)
}

/// A file that is absent or too large reads as a plan with no steps, and one with too many steps as
/// no plan at all. What is past a limit is for the rule about content to report.
fn read_plan(files: Snapshot<'_>, path: &str) -> Result<Option<Plan>> {
    let text = match files.read_text(path, TEXT_ARTIFACT) {
        Ok(text) => text.unwrap_or_default(),
        Err(error) => match files.file(path)? {
            Some(file) if !TEXT_ARTIFACT.allows(files.repo.size(file.id)?) => String::new(),
            _ => return Err(error),
        },
    };
    Ok(Plan::parse(&text).ok())
}
