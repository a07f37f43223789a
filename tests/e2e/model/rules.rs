//! When a pass is right. This knows what people did and had seen, and nothing of how the tool stores it.

use std::collections::BTreeSet;

/// Ann writes the code. Bob is in the role `security`. Eve is no approver.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Person {
    Ann,
    Bob,
    Eve,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Policy {
    AnyApprover,
    SecuritySignsAuth,
    SecurityDecidesDesign,
    TwoSignAuth,
    Independent,
}

impl Policy {
    pub const ALL: [Self; 5] =
        [Self::AnyApprover, Self::SecuritySignsAuth, Self::SecurityDecidesDesign, Self::TwoSignAuth, Self::Independent];

    pub fn yaml(self) -> String {
        let rule = match self {
            Self::AnyApprover => "",
            Self::SecuritySignsAuth => "paths: [{match: ['src/auth/**'], role: security}]",
            Self::SecurityDecidesDesign => "stages: {design: {role: security}}",
            Self::TwoSignAuth => "paths: [{match: ['src/auth/**'], people: 2}]",
            Self::Independent => "independent_signer: true",
        };
        format!("roles: {{security: [bob@example.com]}}\n{rule}")
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    Edit { is_auth: bool },
    Submit(String),
    Approve(String),
    Reject(String),
    Abandon,
    Resume,
    Sign,
}

/// Something that was done. Deeds are known by their positions in the list of all of them.
#[derive(Debug, Clone)]
pub struct Deed {
    pub act: Act,
    pub signed_by: Option<Person>,
    /// What the clone held at the time.
    pub seen: BTreeSet<usize>,
}

/// What a branch holds, and whose keys the trunk has.
pub struct Branch<'a> {
    pub deeds: &'a [Deed],
    pub held: &'a BTreeSet<usize>,
    pub approvers: &'a BTreeSet<Person>,
}

impl Branch<'_> {
    fn all(&self) -> impl Iterator<Item = (usize, &Deed)> {
        self.held.iter().map(|index| (*index, &self.deeds[*index]))
    }

    fn has(&self, is_it: impl Fn(&Deed) -> bool) -> bool {
        self.all().any(|(_, deed)| is_it(deed))
    }

    fn approver_of(&self, deed: &Deed) -> Option<Person> {
        deed.signed_by.filter(|person| self.approvers.contains(person))
    }

    /// The signed yeses that had seen everything but other signatures.
    fn proofs(&self) -> Vec<&Deed> {
        let is_proof = |(index, deed): &(usize, &Deed)| {
            let saw_all =
                self.all().all(|(other, it)| other == *index || it.act == Act::Sign || deed.seen.contains(&other));
            matches!(deed.act, Act::Sign | Act::Approve(_)) && self.approver_of(deed).is_some() && saw_all
        };
        self.all().filter(is_proof).map(|(_, deed)| deed).collect()
    }

    /// Whether someone approved the stage after seeing each of its rejections.
    fn is_approved(&self, stage: &str, by: impl Fn(&Deed) -> bool) -> bool {
        let rejections = self.all().filter(|(_, deed)| deed.act == Act::Reject(stage.into()));
        let rejections: BTreeSet<_> = rejections.map(|(index, _)| index).collect();
        self.has(|deed| deed.act == Act::Approve(stage.into()) && by(deed) && deed.seen.is_superset(&rejections))
    }

    /// Why the branch must not pass, if it must not.
    pub fn objection(&self, policy: Policy) -> Option<&'static str> {
        let proofs = self.proofs();
        let signers: BTreeSet<_> = proofs.iter().filter_map(|proof| proof.signed_by).collect();
        let has_source = self.has(|deed| matches!(deed.act, Act::Edit { .. }));
        let has_auth = self.has(|deed| deed.act == Act::Edit { is_auth: true });
        let is_strangers = |deed: &Deed| deed.act == Act::Sign && self.approver_of(deed).is_none();
        let is_unseen = |index| !proofs.iter().any(|proof| proof.seen.contains(&index));
        let bob_approved_design = self.is_approved("design", |deed| self.approver_of(deed) == Some(Person::Bob));

        if signers.is_empty() {
            return Some("no approver said yes to all of it");
        }
        if self.all().any(|(index, deed)| is_strangers(deed) && is_unseen(index)) {
            return Some("a stranger's signature came after the proof");
        }
        if has_source && !(self.is_approved("design", |_| true) && self.is_approved("build", |_| true)) {
            return Some("a stage is rejected or was never approved");
        }
        let is_met = match policy {
            Policy::AnyApprover => true,
            Policy::SecuritySignsAuth => !has_auth || signers.contains(&Person::Bob),
            Policy::SecurityDecidesDesign => !has_source || signers.contains(&Person::Bob) || bob_approved_design,
            Policy::TwoSignAuth => !has_auth || signers.len() == 2,
            Policy::Independent => !has_source || signers.contains(&Person::Bob),
        };
        if is_met { None } else { Some("the policy asks for other signers") }
    }
}
