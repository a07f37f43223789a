//! Loosening a rule takes the signers that it names. Otherwise one approver could remove the rule in
//! one pull request, and do what it forbade in the next.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use itertools::Itertools;

use super::{Proposal, Trust};
use crate::enforce::rules::unproven::{Proof, Standard};
use crate::error::Result;
use crate::model::approvers::{Approvers, Person};
use crate::model::finding::Finding;
use crate::model::names::{Slug, layout};
use crate::model::policy::{Globs, PathRule, Policy, QUICK, Signers};

/// A rule that the pull request loosens.
struct Loosened {
    /// Its name in a sentence, such as "the rule for src/auth/**".
    rule: String,
    /// What the pull request does to it, such as "removes or narrows it".
    how: String,
    signers: Signers,
}

/// A policy with its approvers.
#[derive(Clone, Copy)]
struct Settings<'a> {
    policy: &'a Policy,
    approvers: &'a Approvers,
}

/// The settings on the base, and as they would be merged.
struct Comparison<'a> {
    before: Settings<'a>,
    after: Settings<'a>,
}

/// Whom a key or a login would stand for once the change has merged, and whom it stands for on the base.
struct Holder {
    before: Option<Person>,
    after: Person,
}

/// Finds each rule that the pull request loosens without the signers that the rule names.
pub fn check(proposal: &Proposal<'_>, trust: &Trust, standard: &Standard<'_>, fresh: &[Proof]) -> Result<Vec<Finding>> {
    let Some(changed) = proposal.changes.iter().find(|change| layout::is_setting(&change.path)) else {
        return Ok(Vec::new());
    };
    let repo = proposal.repo;
    let on_base = Trust::if_set_up(repo, proposal.base)?;
    let merged = Trust::read(repo.snapshot(proposal.tree))?;
    let nothing = Settings { policy: &Policy::default(), approvers: &Approvers::default() };
    let before = Settings::of(on_base.as_ref().unwrap_or(trust));
    let after = merged.as_ref().map_or(nothing, Settings::of);
    let loosened = Comparison { before, after }.loosened();
    if loosened.is_empty() {
        return Ok(Vec::new());
    }
    let people_ever = trust.people_ever(repo)?;
    let mut findings = Vec::new();
    for Loosened { rule, how, signers } in loosened {
        // A rule may be written before its people have keys, and somebody must be able to enrol them.
        let enrolled = people_ever.iter().filter(|person| Settings::of(trust).counts_for(&signers, person)).count();
        let Some(people) = NonZeroUsize::new(signers.count().min(enrolled)) else { continue };
        let needed = Signers { role: signers.role.clone(), people: Some(people) };
        if let Some(finding) = standard.check(&format!("loosening {rule} (this {how})"), &needed, fresh) {
            findings.push(finding.in_file(&changed.path));
        }
    }
    Ok(findings)
}

/// Why nobody could change the settings again once `after` had merged, if that is this change's doing.
pub fn lockout(before: &Trust, after: &Trust) -> Option<String> {
    if shortfall(before).is_some() {
        return None;
    }
    shortfall(after)
}

/// Says so if too few people could sign a change to these settings.
fn shortfall(trust: &Trust) -> Option<String> {
    let signers = trust.policy.policy_changes.clone().unwrap_or_default();
    let able = Settings::of(trust).people_for(&signers).len();
    if able >= signers.count() {
        return None;
    }
    Some(format!("the next change to .aidlc/ would need {signers}, and {able} could sign"))
}

impl<'a> Settings<'a> {
    fn of(trust: &'a Trust) -> Self {
        Self { policy: &trust.policy, approvers: &trust.approvers }
    }

    /// Each login whose review is proof, with its person.
    fn reviewers(self) -> Vec<(&'a str, Person)> {
        self.policy.proving_reviewers().map(|(login, name)| (login.as_str(), self.approvers.person(name))).collect()
    }

    fn counts_for(self, signers: &Signers, person: &Person) -> bool {
        signers.role.as_ref().is_none_or(|role| person.names.iter().any(|name| self.policy.has_role(role, name)))
    }

    /// Those who could be among these signers.
    fn people_for(self, signers: &Signers) -> BTreeSet<Person> {
        let reviewers = self.reviewers().into_iter().map(|(_, person)| person);
        self.approvers.people().into_iter().chain(reviewers).filter(|person| self.counts_for(signers, person)).collect()
    }

    fn members(self, role: &Slug) -> BTreeSet<String> {
        self.policy.roles.get(role).into_iter().flatten().map(|name| name.to_lowercase()).collect()
    }
}

impl Comparison<'_> {
    fn loosened(&self) -> Vec<Loosened> {
        let policy = self.before.policy;
        let mut loosened = Vec::new();
        for (slug, signers) in &policy.stages {
            let name = format!("the rule for the stage {slug}");
            loosened.extend(self.judge_rule(&name, signers, self.weakens_stage_rule(slug, signers)));
        }
        for rule in &policy.paths {
            let name = format!("the rule for {}", rule.paths);
            let weakening = self.weakens_path_rule(rule);
            loosened.extend(self.judge_rule(&name, &rule.signers(), weakening));
            // The rule asks for its stage's signers too.
            if weakening.is_some()
                && let Some(slug) = &rule.stage
                && let Some(signers_of_stage) = policy.stages.get(slug)
            {
                loosened.extend(self.judge_rule(&name, signers_of_stage, weakening));
            }
        }
        loosened
    }

    /// A rule is loosened by a change to the rule itself (`own_weakening`), by one that weakens every
    /// rule, or by a change in who counts for its signers.
    fn judge_rule(&self, name: &str, signers: &Signers, own_weakening: Option<&str>) -> Option<Loosened> {
        let how = match own_weakening.or_else(|| self.weakens_every_rule()) {
            Some(how) => how.to_owned(),
            None => self.changes_who_counts(signers)?,
        };
        Some(Loosened { rule: name.into(), how, signers: signers.clone() })
    }

    fn weakens_every_rule(&self) -> Option<&'static str> {
        let before = self.before.policy;
        let after = self.after.policy;
        if after.report_only && !before.report_only {
            Some("turns on `report_only`")
        } else if after.least_proof() < before.least_proof() {
            Some("accepts weaker proof")
        } else if before.independent_signer && !after.independent_signer {
            Some("turns off `independent_signer`")
        } else if before.independent_signer && self.forgets_a_login() {
            Some("hides a reviewer's own pull requests from `independent_signer`")
        } else if before.trunk.is_some() && after.trunk != before.trunk {
            Some("changes the trunk")
        } else {
            None
        }
    }

    /// Whether someone who can still sign would no longer be known by their forge login.
    fn forgets_a_login(&self) -> bool {
        let mut logins = self.before.policy.reviewers.iter();
        logins.any(|(login, name)| {
            let can_still_sign = self.after.approvers.0.iter().any(|line| line.is_called(name));
            can_still_sign && self.after.policy.reviewer(login.trim_start_matches('@')) != Some(name)
        })
    }

    fn weakens_path_rule(&self, rule: &PathRule) -> Option<&'static str> {
        let asks_as_much = |new: &&PathRule| {
            (rule.stage.is_none() || new.stage == rule.stage) && new.signers().ask_as_much_as(&rule.signers())
        };
        // The rule may have been split or joined with another, so its paths may be under several now.
        let successors: Vec<_> = self.after.policy.paths.iter().filter(asks_as_much).collect();
        if !rule.paths.iter().all(|pattern| successors.iter().any(|new| new.paths.include(pattern))) {
            Some("removes or narrows it")
        } else if rule.stage.is_some() && self.changes_workflows() {
            Some("changes the workflows")
        } else {
            None
        }
    }

    /// A stage's rule applies to source, along the routes that there are, so all that defines either counts.
    fn weakens_stage_rule(&self, slug: &Slug, signers: &Signers) -> Option<&'static str> {
        let before = self.before.policy;
        let after = self.after.policy;
        let is_new_shortcut = |name: &Slug| {
            let has_stage = |policy: &Policy| policy.routes.stages_of(name).is_some_and(|stages| stages.contains(slug));
            !before.shortcuts.contains(name) || (has_stage(before) && !has_stage(after))
        };
        let allows_more_scopes = match &after.scopes {
            Some(scopes) => scopes.iter().any(|scope| !before.allows_route(scope)),
            None => before.scopes.is_some(),
        };
        if !after.stages.get(slug).is_some_and(|new| new.ask_as_much_as(signers)) {
            Some("removes it or asks for other signers")
        } else if is_wider(&after.exempt, &before.exempt) {
            Some("exempts more paths")
        } else if self.lets_a_bot_change_more() {
            Some("lets a bot change more")
        } else if after.shortcuts.iter().any(is_new_shortcut) {
            Some("opens a shortcut")
        } else if allows_more_scopes {
            Some("allows more scopes")
        } else if self.lets_a_scope_do_without(slug) {
            Some("lets a scope do without the stage")
        } else if after.merge_point != before.merge_point {
            Some("moves the merge point")
        } else if self.changes_workflows() {
            Some("changes the workflows")
        } else {
            None
        }
    }

    /// Source doesn't wait for a stage that its scope lacks, so adding, overriding or restoring a scope
    /// can open a way round. `quick` is none by itself: only `shortcuts` makes it one.
    fn lets_a_scope_do_without(&self, slug: &Slug) -> bool {
        let before = self.before.policy;
        let after = self.after.policy;
        let lacks_stage =
            |policy: &Policy, name: &Slug| policy.routes.stages_of(name).is_some_and(|stages| !stages.contains(slug));
        let mut may_merge = after.routes.names().filter(|name| after.allows_route(name) && name.as_str() != QUICK);
        // A new workflow has a name here too, and is reported as what it is.
        !self.changes_workflows() && may_merge.any(|name| lacks_stage(after, name) && !lacks_stage(before, name))
    }

    fn lets_a_bot_change_more(&self) -> bool {
        let no_paths = Globs::default();
        self.after.policy.bots.iter().any(|(login, paths)| {
            let paths_before = self.before.policy.bots.get(login).unwrap_or(&no_paths);
            is_wider(paths, paths_before)
        })
    }

    fn changes_workflows(&self) -> bool {
        self.before.policy.routes.workflows != self.after.policy.routes.workflows
    }

    /// Taking a key away is no loosening, so that a stolen one can be revoked at once.
    fn changes_who_counts(&self, signers: &Signers) -> Option<String> {
        let Self { before, after } = *self;
        if let Some(role) = &signers.role
            && before.members(role) != after.members(role)
        {
            return Some(format!("changes the members of {role}"));
        }
        let holders = self.holders_among(signers);
        for holder in &holders {
            let counted_before = holder.before.as_ref().is_some_and(|person| before.counts_for(signers, person));
            if !counted_before {
                return Some(format!("lets another key or login stand for {}", holder.after.name()));
            }
        }
        // Two people under one name would count once, and so lower what the next loosening takes.
        for holder in &holders {
            let was_theirs = |name: &str| holder.before.as_ref().is_some_and(|person| person.is_called(name));
            if let Some(name) = holder.after.names.iter().find(|name| !was_theirs(name)) {
                return Some(format!("gives a signer the further name {name}"));
            }
        }
        for [one, other] in holders.iter().array_combinations() {
            if one.before == other.before && one.after != other.after {
                return Some(format!("counts {} as two people", one.after.name()));
            }
        }
        None
    }

    /// The holder of each key and login that would count for these signers.
    fn holders_among(&self, signers: &Signers) -> Vec<Holder> {
        let Self { before, after } = *self;
        let mut holders = Vec::new();
        for line in &after.approvers.0 {
            let person = after.approvers.holder(line);
            if after.counts_for(signers, &person) {
                let line_before = before.approvers.0.iter().find(|earlier| earlier.allows_all_of(line));
                holders.push(Holder { before: line_before.map(|line| before.approvers.holder(line)), after: person });
            }
        }
        for (login, person) in after.reviewers() {
            if after.counts_for(signers, &person) {
                let earlier = before.reviewers().into_iter().find(|(earlier, _)| earlier.eq_ignore_ascii_case(login));
                holders.push(Holder { before: earlier.map(|(_, person)| person), after: person });
            }
        }
        holders
    }
}

fn is_wider(new: &Globs, old: &Globs) -> bool {
    new.iter().any(|pattern| !old.include(pattern))
}
