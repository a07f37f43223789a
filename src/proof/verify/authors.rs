//! Which of the people who can sign wrote the pull request. Commits only claim their authors, so this
//! catches accidents; a forge's word for who opened it is in `Attested`.

use std::collections::BTreeSet;

use super::own_history::OwnHistory;
use super::proofs::Proofs;
use super::{Proposal, Trust};
use crate::enforce::branch_commits::{BranchCommit, BranchCommits};
use crate::error::Result;
use crate::format::spec_json;
use crate::git::Change;
use crate::model::approvers::Person;
use crate::model::names::{FormatVersion, RecordPath};
use crate::model::policy::{Edition, Policy};
use crate::proof::identity::Identity;

/// How the subject of an event's own commit begins.
const EVENT_SUBJECT: &str = "chore(aidlc):";
/// How `git merge --squash` begins its message, which names the author of each commit.
const SQUASH_SUBJECT: &str = "Squashed commit of the following:";

/// Names the authors as `approvers` and `reviewers` do. Nobody is named unless policy asks for an
/// independent signer.
pub fn among_signers(
    proposal: &Proposal<'_>,
    trust: &Trust,
    policy: &Policy,
    proofs: &Proofs,
) -> Result<BTreeSet<String>> {
    let mut authors = BTreeSet::new();
    if !policy.independent_signer {
        return Ok(authors);
    }
    let search = AuthorSearch::new(proposal, trust);
    for made in proposal.branch_commits.iter() {
        let is_work = made.diff.own.iter().any(|change| search.is_work(change));
        if policy.edition == Edition::First {
            if is_work {
                authors.insert(made.commit.author_email.clone());
            }
        } else if is_work || search.resolves_a_conflict(made)? {
            let mut writers = search.writers_of(made);
            writers.retain(|person| !signed_before_the_squash(made, person, proofs));
            authors.extend(writers.iter().map(|person| person.name().to_owned()));
        }
    }
    let mut admitted = Vec::new();
    for (_, id, event) in proposal.events() {
        let Some(proof) = proofs.by_event.get(&id) else { continue };
        let name = proof.person.name();
        match event.seal.as_ref().and_then(|seal| seal.is_by_author) {
            Some(true) => admitted.push(name.to_owned()),
            // A signature speaks only of the work that it covers.
            Some(false) if proofs.fresh_events.contains(&id) => {
                authors.remove(name);
            }
            Some(false) | None => {}
        }
    }
    authors.extend(admitted);
    Ok(authors)
}

/// What a signature is to say of whether its signer is an author. Only their own clone knows who
/// resolved a rebase's conflicts or whose commits were squashed, and a later squash would hide the rest.
pub fn to_attest(proposal: &Proposal<'_>, trust: &Trust, signer: &Person) -> Result<Option<bool>> {
    if !trust.policy.independent_signer {
        return Ok(None);
    }
    let search = AuthorSearch::new(proposal, trust);
    let history = OwnHistory::read(proposal.repo)?;
    let mut attestation = None;
    for made in proposal.branch_commits.iter() {
        if !search.is_written_by(made, signer, &history)? {
            continue;
        }
        if !search.is_squash_of_others(made, signer, &history)? {
            return Ok(Some(true));
        }
        attestation = Some(false);
    }
    Ok(attestation)
}

/// Matches the commits of a branch to the people who could sign it.
struct AuthorSearch<'a> {
    proposal: &'a Proposal<'a>,
    policy: &'a Policy,
    /// Every approver and reviewer.
    people: BTreeSet<Person>,
    /// The `spec.json` files, which the tool writes with each event.
    specs: Vec<String>,
    /// Everyone who made a commit on the branch, which ties people's full names to their addresses.
    committers: BTreeSet<Identity>,
}

impl<'a> AuthorSearch<'a> {
    fn new(proposal: &'a Proposal<'a>, trust: &'a Trust) -> Self {
        let reviewers = trust.policy.reviewers.values().map(|name| trust.approvers.person(name));
        Self {
            proposal,
            policy: &trust.policy,
            people: trust.approvers.people().into_iter().chain(reviewers).collect(),
            specs: proposal.intents().filter_map(|(_, state)| spec_json::path(state)).collect(),
            committers: proposal.branch_commits.iter().map(author_of).collect(),
        }
    }

    fn is_work(&self, change: &Change) -> bool {
        !self.proposal.is_left_out(change) && !self.specs.contains(&change.path)
    }

    fn is_written_by(&self, made: &BranchCommit<'_>, person: &Person, history: &OwnHistory<'_>) -> Result<bool> {
        let is_work = made.diff.own.iter().any(|change| self.is_work(change));
        if !is_work && !self.resolves_a_conflict(made)? {
            return Ok(false);
        }
        let mut writers = self.writers_of(made);
        for resolver in history.resolvers_of(&made.commit)? {
            writers.extend(self.people_behind(&resolver));
        }
        Ok(writers.contains(&person))
    }

    /// Whether the commit only gathers commits of which `person` wrote none.
    fn is_squash_of_others(&self, made: &BranchCommit<'_>, person: &Person, history: &OwnHistory<'_>) -> Result<bool> {
        let Some(former_tip) = history.squashed_into(&made.commit)? else { return Ok(false) };
        let bases = [&[self.proposal.base], made.commit.parents.as_slice()].concat();
        let gathered = BranchCommits::walk(self.proposal.repo, &bases, &[former_tip])?;
        for original in gathered.iter() {
            if self.is_written_by(original, person, history)? {
                return Ok(false);
            }
        }
        Ok(gathered.iter().next().is_some())
    }

    /// Whether the commit is a merge whose work differs from what git makes of its parents.
    fn resolves_a_conflict(&self, made: &BranchCommit<'_>) -> Result<bool> {
        let repo = self.proposal.repo;
        let [first, second, ..] = made.commit.parents[..] else { return Ok(false) };
        if made.commit.parents.len() == 2
            && let Some(clean) = repo.merge_commits(first, second)?
        {
            return Ok(repo.diff(clean, made.commit.tree)?.iter().any(|change| self.is_work(change)));
        }
        // The conflict may have been in the record alone, which two approvals at once can cause.
        let ours = repo.diff(made.diff.common, made.diff.parents[0])?;
        let ours: BTreeSet<_> = ours.iter().map(|change| &change.raw_path).collect();
        let theirs = repo.diff(made.diff.common, made.diff.parents[1])?;
        let is_view = |change: &Change| {
            RecordPath::containing(&change.path).is_some_and(|(record, _)| record.view() == change.path)
        };
        Ok(theirs.iter().any(|change| ours.contains(&change.raw_path) && self.is_work(change) && !is_view(change)))
    }

    /// The commit's author, or the authors that a squash lists, and its co-authors.
    fn writers_of(&self, made: &BranchCommit<'_>) -> Vec<&Person> {
        let message = &made.commit.message;
        let mut identities = Vec::new();
        if message.starts_with(SQUASH_SUBJECT) {
            identities.extend(Identity::named_in(message, "Author:"));
        }
        if identities.is_empty() {
            identities.push(author_of(made));
        }
        identities.extend(Identity::named_in(message, "Co-authored-by:"));
        identities.iter().flat_map(|identity| self.people_behind(identity)).collect()
    }

    /// An address that is listed is its owner's alone. Any other may be that of whoever it resembles.
    fn people_behind(&self, identity: &Identity) -> Vec<&Person> {
        let reviewer = identity.login().and_then(|login| self.policy.reviewer(login));
        let listed_as = reviewer.unwrap_or(&identity.address);
        if let Some(owner) = self.people.iter().find(|person| person.is_called(listed_as)) {
            return vec![owner];
        }
        self.people.iter().filter(|person| self.could_be(identity, person)).collect()
    }

    fn could_be(&self, identity: &Identity, person: &Person) -> bool {
        if person.names.iter().any(|name| identity.resembles(name)) {
            return true;
        }
        let mut their_commits = self.committers.iter().filter(|known| person.is_called(&known.address));
        their_commits.any(|known| identity.shares_name_with(known))
    }
}

fn author_of(made: &BranchCommit<'_>) -> Identity {
    Identity { name: made.commit.author_name.clone(), address: made.commit.author_email.clone() }
}

/// Whether the commit gathers work together with a signature that `person` gave it earlier. A squash
/// is credited to whoever made it, and forges name everyone who committed anything, signatures too.
fn signed_before_the_squash(made: &BranchCommit<'_>, person: &Person, proofs: &Proofs) -> bool {
    if made.commit.message.starts_with(EVENT_SUBJECT) {
        return false;
    }
    let entries = made.additions.values().flat_map(|additions| &additions.entries);
    let mut events = entries.filter_map(|(_, entry)| entry.event());
    // A signature in format 1 doesn't say whether an author made it.
    events.any(|(id, event)| {
        event.format != FormatVersion::One && proofs.by_event.get(&id).is_some_and(|proof| proof.person == *person)
    })
}
