//! A source change that names no step while the plan has open ones; a step named as done but not
//! ticked; a step unticked.

use std::collections::HashSet;

use crate::format::trailers;
use crate::model::documents::plan::{Plan, Step, StepId};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::{Hint, Remedy};

/// An approved plan, before and after one commit.
pub struct PlanChange {
    pub path: String,
    pub before: Plan,
    pub after: Plan,
}

impl PlanChange {
    fn done_only_in<'a>(plan: &'a Plan, other: &Plan) -> Vec<&'a Step> {
        let done: HashSet<_> = other.steps.iter().filter(|step| step.done).map(|step| &step.id).collect();
        plan.steps.iter().filter(|step| step.done && !done.contains(&step.id)).collect()
    }

    /// Without the parents that were ticked along with them.
    pub fn ticked(&self) -> Vec<&StepId> {
        let ticked = Self::done_only_in(&self.after, &self.before);
        let parents: HashSet<_> = ticked.iter().filter_map(|step| step.parent.as_ref()).collect();
        ticked.iter().map(|step| &step.id).filter(|id| !parents.contains(id)).collect()
    }

    /// Whether a box was ticked, if only one of a task's acceptance criteria.
    fn has_advanced(&self) -> bool {
        let ticks = |plan: &Plan| plan.steps.iter().map(|step| step.boxes.done).sum::<usize>();
        !self.ticked().is_empty() || ticks(&self.after) > ticks(&self.before)
    }

    /// The commit is a squash that brings the plan along with its work.
    fn is_new(&self) -> bool {
        self.before.steps.is_empty()
    }

    fn unticked(&self) -> Option<Finding> {
        let undone = Self::done_only_in(&self.before, &self.after);
        let step = undone.into_iter().find_map(|step| self.after.find(step.id.as_str()))?;
        Some(tick_it(&self.path, step, format!("step {} was unticked", step.id)))
    }
}

fn tick_it(path: &str, step: &Step, message: String) -> Finding {
    Finding::new(Rule::Checkbox, message, Remedy::Tick(step.id.clone())).in_file(path).on_line(step.line)
}

/// A step that a commit's trailers name.
pub struct Named<'a> {
    pub step: &'a str,
    pub is_wip: bool,
}

/// From anywhere in the message, since a squash strings several together.
pub fn named(message: &str) -> Vec<Named<'_>> {
    let fields = message.lines().filter_map(|line| line.trim().split_once(':'));
    let values =
        fields.filter(|(key, _)| key.eq_ignore_ascii_case(trailers::STEP)).flat_map(|(_, value)| value.split(','));
    let parse = |value| {
        let value = str::trim(value);
        let wip = value.rsplit_once(' ').filter(|(_, last)| last.eq_ignore_ascii_case("wip"));
        Named { step: wip.map_or(value, |(step, _)| step.trim()), is_wip: wip.is_some() }
    };
    values.map(parse).collect()
}

/// Whether a commit has to say which step its work belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Required,
    Optional,
}

pub fn check(message: &str, plans: &[PlanChange], naming: Naming) -> Vec<Finding> {
    if ["fixup! ", "squash! ", "amend! "].iter().any(|start| message.starts_with(start)) {
        return Vec::new();
    }
    let named = named(message);
    let mut findings: Vec<_> = plans.iter().filter_map(PlanChange::unticked).collect();
    findings.extend(named.iter().filter_map(|named| check_named(named, plans)));
    let is_told = !named.is_empty()
        || plans.iter().any(|plan| plan.has_advanced() || plan.is_new() || plan.after.open().next().is_none());
    let open =
        plans.first().and_then(|plan| Some((plan, plan.after.open().find(|step| !has_children(&plan.after, step))?)));
    if let (Naming::Required, false, Some((plan, step))) = (naming, is_told, open) {
        let done = plan.after.steps.iter().rfind(|step| step.done).map(|done| done.id.clone());
        let hint = Hint::NameAStep { open: step.id.clone(), done };
        findings.push(tick_it(&plan.path, step, "this source change names no step".into()).with_hint(hint));
    }
    findings
}

fn has_children(plan: &Plan, step: &Step) -> bool {
    plan.open().any(|other| other.parent.as_ref() == Some(&step.id))
}

fn check_named(named: &Named<'_>, plans: &[PlanChange]) -> Option<Finding> {
    let found: Vec<_> = plans.iter().filter_map(|plan| Some((&plan.path, plan.after.find(named.step)?))).collect();
    let Some((path, step)) = found.first() else {
        let message = format!("the plan has no step {}", named.step);
        return Some(Finding::new(Rule::Checkbox, message, Remedy::ReadBrief).in_file(&plans.first()?.path));
    };
    let message = format!("step {} is named as done but isn't ticked; tick it, or add `wip` to the trailer", step.id);
    (!named.is_wip && found.iter().all(|(_, step)| !step.done)).then(|| tick_it(path, step, message))
}
