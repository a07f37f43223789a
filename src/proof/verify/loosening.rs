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
use crate::model::policy::{Globs, PathRule, Policy, Signers};

/// A rule that the pull request loosens.
struct Loosened<'a> {
    /// Such as "the rule for src/auth/**".
    rule: String,
    /// Such as "removes or narrows it".
    how: String,
    signers: &'a Signers,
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

pub fn check(proposal: &Proposal<'_>, trust: &Trust, standard: &Standard<'_>, fresh: &[Proof]) -> Result<Vec<Finding>> {
    let Some(changed) = proposal.changes.iter().find(|change| layout::is_setting(&change.path)) else {
        return Ok(Vec::new());
    };
    let repo = proposal.repo;
    let on_base = Trust::if_set_up(repo, proposal.base)?;
    let merged = Trust::read(repo.snapshot(proposal.tree))?;
    let nothing = Settings { policy: &Policy::default(), approvers: &Approvers::default() };
    let before = Settings::of(on_base.as_ref().unwrap_or(trust));
    let comparison = Comparison { before, after: merged.as_ref().map_or(nothing, Settings::of) };
    let path_signers: Vec<_> = before.policy.paths.iter().map(PathRule::signers).collect();
    let loosened = comparison.loosened(&path_signers);
    if loosened.is_empty() {
        return Ok(Vec::new());
    }
    let ever = trust.people_ever(repo)?;
    let mut findings = Vec::new();
    for Loosened { rule, how, signers } in loosened {
        // A rule may be written before its people have keys, and somebody must be able to enrol them.
        let enrolled = ever.iter().filter(|person| Settings::of(trust).counts_for(signers, person)).count();
        let Some(people) = NonZeroUsize::new(signers.count().min(enrolled)) else { continue };
        let needed = Signers { role: signers.role.clone(), people: Some(people) };
        let finding = standard.check(&format!("loosening {rule} (this {how})"), &needed, fresh);
        findings.extend(finding.map(|finding| finding.in_file(&changed.path)));
    }
    Ok(findings)
}

/// Why nobody could change the settings again once `after` had merged, if that is this change's doing.
pub fn lockout(before: &Trust, after: &Trust) -> Option<String> {
    let shortfall = |trust: &Trust| {
        let signers = trust.policy.policy_changes.clone().unwrap_or_default();
        let able = Settings::of(trust).people_for(&signers).len();
        if able >= signers.count() {
            return None;
        }
        Some(format!("the next change to .aidlc/ would need {signers}, and {able} could sign"))
    };
    if shortfall(before).is_some() { None } else { shortfall(after) }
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

impl<'a> Comparison<'a> {
    /// `path_signers` are those of each of the base's path rules.
    fn loosened(&self, path_signers: &'a [Signers]) -> Vec<Loosened<'a>> {
        let policy = self.before.policy;
        let mut loosened = Vec::new();
        let mut add = |rule: &str, signers, own_way: Option<&str>| {
            let general_way = own_way.or_else(|| self.weakens_every_rule()).map(String::from);
            if let Some(how) = general_way.or_else(|| self.changes_who_counts(signers)) {
                loosened.push(Loosened { rule: rule.into(), how, signers });
            }
        };
        for (slug, signers) in &policy.stages {
            add(&format!("the rule for the stage {slug}"), signers, self.weakens_stage_rule(slug, signers));
        }
        for (rule, signers) in policy.paths.iter().zip(path_signers) {
            let name = format!("the rule for {}", rule.paths);
            let how = self.weakens_path_rule(rule);
            add(&name, signers, how);
            // The rule asks for its stage's signers too.
            if let Some(of_stage) = rule.stage.as_ref().and_then(|slug| policy.stages.get(slug))
                && how.is_some()
            {
                add(&name, of_stage, how);
            }
        }
        loosened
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
        let heirs: Vec<_> = self.after.policy.paths.iter().filter(asks_as_much).collect();
        if !rule.paths.iter().all(|pattern| heirs.iter().any(|heir| heir.paths.include(pattern))) {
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
        let no_paths = Globs::default();
        let is_wider = |new: &Globs, old: &Globs| new.iter().any(|pattern| !old.include(pattern));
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
        } else if after.bots.iter().any(|(login, paths)| is_wider(paths, before.bots.get(login).unwrap_or(&no_paths))) {
            Some("lets a bot change more")
        } else if after.shortcuts.iter().any(is_new_shortcut) {
            Some("opens a shortcut")
        } else if allows_more_scopes {
            Some("allows more scopes")
        } else if after.merge_point != before.merge_point {
            Some("moves the merge point")
        } else if self.changes_workflows() {
            Some("changes the workflows")
        } else {
            None
        }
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
        // Whom each key and login stood for, and whom it would stand for.
        let mut holders = Vec::new();
        for line in &after.approvers.0 {
            let person = after.approvers.holder(line);
            if after.counts_for(signers, &person) {
                let earlier = before.approvers.0.iter().find(|earlier| earlier.allows_all_of(line));
                holders.push((earlier.map(|earlier| before.approvers.holder(earlier)), person));
            }
        }
        for (login, person) in after.reviewers() {
            if after.counts_for(signers, &person) {
                let earlier = before.reviewers().into_iter().find(|(earlier, _)| earlier.eq_ignore_ascii_case(login));
                holders.push((earlier.map(|(_, person)| person), person));
            }
        }
        let counted_before = |earlier: &Option<Person>| earlier.iter().any(|person| before.counts_for(signers, person));
        if let Some((_, person)) = holders.iter().find(|(earlier, _)| !counted_before(earlier)) {
            return Some(format!("lets another key or login stand for {}", person.name()));
        }
        // Two people under one name would count once, and so lower what the next loosening takes.
        for (earlier, person) in &holders {
            if let Some(name) = person.names.iter().find(|name| earlier.iter().all(|known| !known.is_called(name))) {
                return Some(format!("gives a signer the further name {name}"));
            }
        }
        let [split, _] = holders.iter().array_combinations().find(|[a, b]| a.0 == b.0 && a.1 != b.1)?;
        Some(format!("counts {} as two people", split.1.name()))
    }
}
