//! What the forge vouches for: the pull request's author, its reviews, and a bot's pushes.

use std::collections::BTreeSet;

use super::{Trust, VerifyRequest, merged_tree};
use crate::enforce::rules::unproven::Proof;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::names::ObjectId;
use crate::model::policy::{Policy, Strength};
use crate::proof::forge::{Account, Address, ForgeClient, Pull, ReviewApproval};

/// What a forge has said of one pull request. It is empty where no forge was asked.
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
        let is_this_work = |commit: &str| merges_to(repo, request.base, commit, merged);
        let client = ForgeClient::new(address, |name| std::env::var(name).ok())?;
        let pull = client.pull()?;
        if request.target.as_ref().is_some_and(|target| *target != pull.target) {
            return Err(Error::cannot_run(format!("the pull request now goes into {}", pull.target))
                .help("start a new run of the job"));
        }

        let mut attested = Self::default();
        if let Some(author) = &pull.author
            && let Some(name) = policy.reviewer(&author.login)
        {
            attested.authors.insert(name.to_owned());
        }
        if policy.least_proof() == Strength::Review {
            let is_listed = |by: &Account| policy.reviewer(&by.login).is_some() && policy.bot(&by.login).is_none();
            let tally = client.reviews()?.tally(pull.author.as_ref(), is_listed, is_this_work);
            attested.set_aside = tally.set_aside;
            for approval in tally.approvals {
                attested.add_review(trust, approval);
            }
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

    /// A bot counts only if the forge shows that nobody else pushed to its pull request.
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

/// Whether merging the commit that a forge names into `base` gives the tree `merged`.
///
/// A commit that this clone lacks, or can't merge, is not known to be this work. That is no error: a
/// review of it is set aside, which can only make the verdict stricter.
fn merges_to(repo: &Repo, base: ObjectId, commit: &str, merged: ObjectId) -> bool {
    let Ok(commit) = commit.parse() else { return false };
    repo.has_commit(commit) && merged_tree(repo, base, commit).is_ok_and(|tree| tree == merged)
}
