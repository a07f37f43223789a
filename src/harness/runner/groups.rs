//! Which steps of a plan are built next.

use std::collections::{HashMap, HashSet};

use crate::documents::plan::{Plan, Step, StepId};
use crate::error::{Error, Result};
use crate::text;

/// The first group's steps that can be built now; none once all that is wanted is done. With
/// `names`, only those steps and groups are wanted.
pub fn next_group<'a>(plan: &'a Plan, names: &[String]) -> Result<Vec<&'a Step>> {
    let wanted = wanted(plan, names)?;
    let by_id: HashMap<_, _> = plan.steps.iter().map(|step| (&step.id, step)).collect();
    let open: HashSet<_> = plan.open().flat_map(|step| [&step.id, &step.group]).collect();
    for group in wanted.chunk_by(|one, next| one.group == next.group) {
        let mut taken: HashSet<&StepId> = HashSet::new();
        let mut ready = Vec::new();
        for step in group {
            let parent = step.parent.as_ref().and_then(|parent| by_id.get(parent));
            let is_met = |id: &StepId| !open.contains(id) || taken.contains(id);
            if [step].into_iter().chain(parent).all(|it| it.blocked.is_none() && it.depends_on.iter().all(is_met)) {
                taken.insert(&step.id);
                ready.push(*step);
            }
        }
        if !ready.is_empty() {
            return Ok(ready);
        }
    }
    let stuck = text::listed(wanted.iter().map(|step| &step.id));
    let error = Error::refused(format!("blocked, or waiting for an open step: {}", text::shortened(&stuck, 200)));
    let help = "name what they depend on in --tasks too, or correct the plan and run `git aidlc amend PATH`";
    if wanted.is_empty() { Ok(wanted) } else { Err(error.help(help)) }
}

/// A parent is left out while it has open children, since ticking it would tick them all.
fn wanted<'a>(plan: &'a Plan, names: &[String]) -> Result<Vec<&'a Step>> {
    let find = |name: &String| {
        let group = || plan.steps.iter().map(|step| &step.group).find(|group| group.as_str() == name.trim());
        let unknown = || Error::refused(format!("the plan has no step {name}")).help("`git aidlc next` lists them");
        plan.find(name).map(|step| &step.id).or_else(group).ok_or_else(unknown)
    };
    let named = names.iter().map(find).collect::<Result<HashSet<_>>>()?;
    let parents: HashSet<_> = plan.open().filter_map(|step| step.parent.as_ref()).collect();
    let is_within =
        |step: &Step| named.is_empty() || step.parent.iter().chain([&step.group]).any(|id| named.contains(id));
    let is_wanted = |step: &Step| named.contains(&step.id) || (!step.optional && is_within(step));
    Ok(plan.steps.iter().filter(|step| !step.done && !parents.contains(&step.id) && is_wanted(step)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "- [ ] 1. Cart\n- [ ] 1.1 Store\n- [ ] 1.2 Total\n  - _Depends: 1.1_\n- [ ]* 1.3 Extra\n\
                        - [ ] 2. Pay\n- [ ] 2.1 Card\n  - _Depends: 1.2_\n- [ ] 3. Ship\n";

    fn check(plan: &str, names: &[&str], expected: &str) {
        let (plan, names) = (Plan::parse(plan).unwrap(), names.iter().map(|name| name.to_string()).collect::<Vec<_>>());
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
