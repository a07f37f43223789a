//! Finds a decision, an event or a change that no fresh, sufficient proof covers.

use std::collections::BTreeSet;

use crate::model::approvers::Person;
use crate::model::engine::Time;
use crate::model::finding::{Finding, Rule};
use crate::model::policy::{Policy, Signers, Strength};
use crate::model::remedy::Remedy;
use crate::model::text;

/// Someone's word for the whole pull request as it stands, or for one gate of it.
#[derive(Debug, Clone)]
pub struct Proof {
    pub person: Person,
    pub strength: Strength,
    pub time: Option<Time>,
}

pub fn finding(message: impl Into<String>) -> Finding {
    Finding::new(Rule::Unproven, message, Remedy::Sign)
}

/// Decides which proofs count.
pub struct Standard<'a> {
    pub policy: &'a Policy,
    /// The names of those who wrote the pull request.
    pub authors: &'a BTreeSet<String>,
    /// The signatures that don't cover the pull request as it now stands.
    pub outdated: &'a [Proof],
}

impl Standard<'_> {
    pub fn is_met_by(&self, proofs: &[Proof]) -> bool {
        proofs.iter().any(|proof| self.objection(proof).is_none())
    }

    /// Why a proof doesn't count, if it doesn't.
    pub fn objection(&self, proof: &Proof) -> Option<String> {
        let name = proof.person.name();
        let least = self.policy.least_proof();
        if proof.strength < least {
            return Some(format!("{name} gave `{}` evidence, and policy asks for `{least}`", proof.strength));
        }
        let is_author =
            self.policy.independent_signer && self.authors.iter().any(|author| proof.person.is_called(author));
        if is_author {
            return Some(format!("{name} is an author, and policy asks for someone else"));
        }
        None
    }

    /// `subject` is what needs these signers, such as "a change to src/auth/**".
    pub fn check<'p>(
        &self,
        subject: &str,
        signers: &Signers,
        proofs: impl IntoIterator<Item = &'p Proof>,
    ) -> Option<Finding> {
        let has_role = |person: &&Person| {
            signers.role.as_ref().is_none_or(|role| person.names.iter().any(|name| self.policy.has_role(role, name)))
        };
        let counted = proofs.into_iter().filter(|proof| self.objection(proof).is_none());
        let people: BTreeSet<_> = counted.map(|proof| &proof.person).filter(has_role).collect();
        if people.len() >= signers.count() {
            return None;
        }
        let mut message = format!("{subject} needs {signers}, and has {}", people.len());
        let outdated = self.outdated.iter().filter(|proof| self.objection(proof).is_none());
        let willing = outdated.map(|proof| &proof.person).filter(has_role).filter(|person| !people.contains(person));
        let names: BTreeSet<_> = willing.map(Person::name).collect();
        if !names.is_empty() {
            message += &format!("; {} signed only part of this, and must sign again", text::listed(names));
        }
        Some(finding(message))
    }
}
