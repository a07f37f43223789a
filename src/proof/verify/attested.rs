//! What the forge vouches for: the pull request's author, its reviews, and a bot's pushes.

use std::collections::BTreeSet;

use super::{Trust, VerifyRequest, merged_tree};
use crate::enforce::rules::unproven::Proof;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::policy::{Policy, Strength};
use crate::proof::forge::{Account, Address, ForgeClient, Pull, ReviewApproval};

#[derive(Default)]
pub struct Attested {
    /// Approving reviews of this very work.
    pub proofs: Vec<Proof>,
    /// Why the other reviews, or a bot's work, don't count.
    pub set_aside: Vec<String>,
    /// Names of the pull request's author, besides those that its commits claim.
    pub authors: BTreeSet<String>,
    /// The login of the policy's bot that opened the pull request and made every push to it.
    pub bot: Option<String>,
}

impl Attested {
    /// Uses the network only where the policy names reviewers or bots. Any failure is an error.
    pub fn ask(repo: &Repo, trust: &Trust, request: &VerifyRequest, address: &Address) -> Result<Self> {
        let policy = &trust.policy;
        if policy.reviewers.is_empty() && policy.bots.is_empty() {
            return Ok(Self::default());
        }
        let merged = merged_tree(repo, request.base, request.head)?;
        let is_this_work = |commit: &str| {
            let known = commit.parse().ok().filter(|commit| repo.has_commit(*commit));
            known.is_some_and(|commit| merged_tree(repo, request.base, commit).is_ok_and(|tree| tree == merged))
        };
        let client = ForgeClient::new(address, |name| std::env::var(name).ok())?;
        let pull = client.pull()?;
        if request.target.as_ref().is_some_and(|target| *target != pull.target) {
            return Err(Error::cannot_run(format!("the pull request now goes into {}", pull.target))
                .help("start a new run of the job"));
        }
        let name = pull.author.as_ref().and_then(|author| policy.reviewer(&author.login));
        let mut attested = Self { authors: name.into_iter().map(String::from).collect(), ..Self::default() };
        if policy.least_proof() == Strength::Review {
            let is_listed = |by: &Account| policy.reviewer(&by.login).is_some() && policy.bot(&by.login).is_none();
            let tally = client.reviews()?.tally(pull.author.as_ref(), is_listed, is_this_work);
            attested.set_aside = tally.set_aside;
            tally.approvals.into_iter().for_each(|approval| attested.add_review(trust, approval));
        }
        attested.add_bot(policy, &client, &pull, is_this_work)?;
        Ok(attested)
    }

    fn add_review(&mut self, trust: &Trust, ReviewApproval { login, time }: ReviewApproval) {
        let Some(name) = trust.policy.reviewer(&login) else { return };
        let person = trust.approvers.person(name);
        if self.authors.iter().any(|author| person.is_called(author)) {
            self.set_aside.push(format!("{login} is the author under another login"));
        } else {
            self.proofs.push(Proof { person, strength: Strength::Review, time: Some(time.into()) });
        }
    }

    fn add_bot(
        &mut self,
        policy: &Policy,
        client: &ForgeClient,
        pull: &Pull,
        is_this_work: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Some(author) = pull.author.as_ref().filter(|author| policy.bot(&author.login).is_some()) else {
            return Ok(());
        };
        if is_this_work(&pull.head) && client.only_the_author_pushed(pull)? {
            self.bot = Some(author.login.clone());
        } else {
            self.set_aside.push(format!("the forge doesn't show that {} alone pushed this work", author.login));
        }
        Ok(())
    }
}
