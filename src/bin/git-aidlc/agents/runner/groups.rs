//! Which steps of a plan are built next.

use std::collections::{HashMap, HashSet};

use git_aidlc::error::{Error, Result};
use git_aidlc::model::documents::plan::{Plan, Step, StepId};
use git_aidlc::model::text;

/// Returns the steps that can be built now, from the first group that has any. The list is empty once all that is
/// wanted is done. With `names`, only those steps and groups are wanted.
pub fn next_group<'a>(plan: &'a Plan, names: &[String]) -> Result<Vec<&'a Step>> {
    let wanted = wanted_steps(plan, names)?;
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let by_id: HashMap<_, _> = plan.steps.iter().map(|step| (&step.id, step)).collect();
    let open: HashSet<_> = plan.open().flat_map(|step| [&step.id, &step.group]).collect();
    for group in wanted.chunk_by(|one, next| one.group == next.group) {
        let mut taken = HashSet::new();
        let mut ready = Vec::new();
        for &step in group {
            let parent = step.parent.as_ref().and_then(|parent| by_id.get(parent));
            if can_start(step, &open, &taken) && parent.is_none_or(|parent| can_start(parent, &open, &taken)) {
                taken.insert(&step.id);
                ready.push(step);
            }
        }
        if !ready.is_empty() {
            return Ok(ready);
        }
    }
    let stuck = text::listed(wanted.iter().map(|step| &step.id));
    Err(Error::refused(format!("blocked, or waiting for an open step: {}", text::shortened(&stuck, 200)))
        .help("name what they depend on in --tasks too, or correct the plan and run `git aidlc amend PATH`"))
}

/// A step may depend on an open one, as long as that one is `taken` into the same job before it.
fn can_start(step: &Step, open: &HashSet<&StepId>, taken: &HashSet<&StepId>) -> bool {
    step.blocked.is_none() && step.depends_on.iter().all(|id| !open.contains(id) || taken.contains(id))
}

/// A parent is left out while it has open children, since ticking it would tick them all.
fn wanted_steps<'a>(plan: &'a Plan, names: &[String]) -> Result<Vec<&'a Step>> {
    let mut named = HashSet::new();
    for name in names {
        named.insert(step_or_group(plan, name)?);
    }
    let parents: HashSet<_> = plan.open().filter_map(|step| step.parent.as_ref()).collect();
    let mut wanted = Vec::new();
    for step in &plan.steps {
        if step.done || parents.contains(&step.id) {
            continue;
        }
        let is_parent_named = step.parent.as_ref().is_some_and(|parent| named.contains(parent));
        let is_included = named.is_empty() || is_parent_named || named.contains(&step.group);
        // An optional step is built only when it is named itself.
        if named.contains(&step.id) || (is_included && !step.optional) {
            wanted.push(step);
        }
    }
    Ok(wanted)
}

fn step_or_group<'a>(plan: &'a Plan, name: &str) -> Result<&'a StepId> {
    if let Some(step) = plan.find(name) {
        return Ok(&step.id);
    }
    match plan.steps.iter().find(|step| step.group.as_str() == name.trim()) {
        Some(step) => Ok(&step.group),
        None => Err(Error::refused(format!("the plan has no step {name}")).help("`git aidlc next` lists them")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "- [ ] 1. Cart\n- [ ] 1.1 Store\n- [ ] 1.2 Total\n  - _Depends: 1.1_\n- [ ]* 1.3 Extra\n\
                        - [ ] 2. Pay\n- [ ] 2.1 Card\n  - _Depends: 1.2_\n- [ ] 3. Ship\n";

    fn check(plan: &str, names: &[&str], expected: &str) {
        let plan = Plan::parse(plan).unwrap();
        let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
        let found = next_group(&plan, &names).map(|steps| text::listed(steps.iter().map(|step| &step.id)));
        assert_eq!(found.unwrap_or_else(|error| error.to_string()), expected, "{names:?}");
    }

    #[test]
    fn groups_come_in_order_and_wait_for_what_they_need() {
        check(PLAN, &[], "1.1, 1.2");
        check(PLAN, &["1"], "1.1, 1.2");
        check(PLAN, &["3", "1.3"], "1.3");
        check(PLAN, &["2"], "blocked, or waiting for an open step: 2.1");
        check(PLAN, &["9"], "the plan has no step 9");
        check(&PLAN.replace("Store\n", "Store\n  - _Blocked: no database_\n"), &[], "3");
        check(&PLAN.replace("[ ] ", "[x] "), &[], "");
    }
}
