//! Which reviews still stand as approvals of the work.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::Account;

/// What a review says about the pull request. Mere comments are not kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewState {
    Approved,
    ChangesRequested,
    Dismissed,
}

/// One person's review, in a form that is the same for both forges.
#[derive(Debug, Clone)]
pub struct Review {
    pub by: Account,
    pub state: ReviewState,
    /// The review was of this commit.
    pub commit: Option<String>,
    /// The time is by the forge's clock.
    pub time: Option<DateTime<Utc>>,
}

/// All the reviews of one pull request.
#[derive(Debug, Clone)]
pub struct Reviews {
    /// The oldest comes first.
    pub(super) given: Vec<Review>,
    /// At this time the head was last replaced or the target changed. A forge may move an older
    /// approval onto the new head, so the commit that a review names is not enough.
    pub(super) reset: Option<DateTime<Utc>>,
}

/// A review that stands as an approval of the work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReviewApproval {
    pub login: String,
    pub time: DateTime<Utc>,
}

/// The result of judging each reviewer's last word.
#[derive(Debug, Default)]
pub struct Tally {
    pub approvals: Vec<ReviewApproval>,
    /// Each of these sentences says why one of the other reviews doesn't count.
    pub set_aside: Vec<String>,
}

impl Reviews {
    /// `is_this_work` says whether merging a commit gives what merging the head gives.
    pub fn tally(
        &self,
        author: Option<&Account>,
        is_listed: impl Fn(&Account) -> bool,
        is_this_work: impl Fn(&str) -> bool,
    ) -> Tally {
        let mut tally = Tally::default();
        let mut has_objection = false;
        for review in self.last_of_each_reviewer() {
            let login = &review.by.login;
            if let Some(reason) = why_ineligible(&review.by, author, &is_listed) {
                tally.set_aside.push(format!("{login} {reason}"));
                continue;
            }
            if review.state == ReviewState::ChangesRequested {
                has_objection = true;
            }
            match self.time_of_approval(review, &is_this_work) {
                Ok(time) => tally.approvals.push(ReviewApproval { login: login.clone(), time }),
                Err(reason) => tally.set_aside.push(format!("{login} {reason}")),
            }
        }
        // One eligible reviewer's request for changes outweighs every approval.
        if has_objection {
            tally.approvals.clear();
        }
        tally
    }

    fn last_of_each_reviewer(&self) -> impl Iterator<Item = &Review> {
        let mut by_login = BTreeMap::new();
        for review in &self.given {
            by_login.insert(review.by.login.to_ascii_lowercase(), review);
        }
        by_login.into_values()
    }

    /// Returns when `review` approved this work, or else the words that say why it didn't.
    fn time_of_approval(
        &self,
        review: &Review,
        is_this_work: impl Fn(&str) -> bool,
    ) -> Result<DateTime<Utc>, &'static str> {
        match review.state {
            ReviewState::Dismissed => return Err("had their review dismissed"),
            ReviewState::ChangesRequested => return Err("has requested changes"),
            ReviewState::Approved => {}
        }
        let Some(time) = review.time else { return Err("approved, but the forge doesn't say when") };
        if self.reset.is_some_and(|reset| time <= reset) {
            return Err("approved before the branch or its target was last replaced");
        }
        if !review.commit.as_deref().is_some_and(is_this_work) {
            return Err("approved other work than this");
        }
        Ok(time)
    }
}

/// Returns the words that say why nothing from `reviewer` counts, whether it approves or objects.
fn why_ineligible(
    reviewer: &Account,
    author: Option<&Account>,
    is_listed: impl Fn(&Account) -> bool,
) -> Option<&'static str> {
    if !is_listed(reviewer) {
        Some("is not a reviewer in the policy")
    } else if reviewer.is_bot {
        Some("is a bot")
    } else if author.is_some_and(|author| author.is(&reviewer.login)) {
        Some("is the author")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::ReviewState::{Approved, ChangesRequested, Dismissed};
    use super::*;

    /// A login, what they said, of which commit, and at which second. An empty commit or second 0 is unknown.
    type Given = (&'static str, ReviewState, &'static str, i64);

    /// The head was force-pushed at second 10.
    fn check(given: &[Given], approvers: &[&str], set_aside: &str) {
        let account = |login: &str| Account { login: login.into(), is_bot: login.ends_with("[bot]") };
        let at = |second| if second > 0 { DateTime::from_timestamp(second, 0) } else { None };
        let review = |&(login, state, commit, second): &Given| Review {
            by: account(login),
            state,
            commit: if commit.is_empty() { None } else { Some(commit.to_string()) },
            time: at(second),
        };
        let reviews = Reviews { given: given.iter().map(review).collect(), reset: at(10) };
        let tally = reviews.tally(Some(&account("author")), |by| !by.is("stranger"), |commit| commit == "head");
        assert_eq!(tally.approvals.iter().map(|approval| &approval.login).collect::<Vec<_>>(), approvers, "{given:?}");
        assert!(tally.set_aside.concat().contains(set_aside), "{given:?}: {tally:?}");
    }

    #[test]
    fn each_persons_last_word_counts_once() {
        let ann = ("ann", Approved, "head", 20);
        check(&[ann, ("bob", Approved, "head", 21)], &["ann", "bob"], "");
        check(&[ann, ("Ann", Approved, "head", 21)], &["Ann"], "");
        check(&[("ann", ChangesRequested, "old", 5), ann], &["ann"], "");
        check(&[ann, ("ann", ChangesRequested, "head", 21)], &[], "ann has requested changes");
        check(&[ann, ("ann", Dismissed, "head", 21)], &[], "dismissed");
        check(&[("bob", ChangesRequested, "old", 5), ann], &[], "bob has requested changes");
        check(&[ann, ("stranger", ChangesRequested, "head", 21)], &["ann"], "not a reviewer");
    }

    #[test]
    fn an_approval_is_a_listed_persons_and_of_this_work() {
        check(&[("stranger", Approved, "head", 20)], &[], "not a reviewer");
        check(&[("helper[bot]", Approved, "head", 20)], &[], "is a bot");
        check(&[("Author", Approved, "head", 20)], &[], "is the author");
        check(&[("ann", Approved, "old", 20)], &[], "other work");
        check(&[("ann", Approved, "", 20)], &[], "other work");
        check(&[("ann", Approved, "head", 9)], &[], "before the branch");
        check(&[("ann", Approved, "head", 10)], &[], "before the branch");
        check(&[("ann", Approved, "head", 0)], &[], "doesn't say when");
    }
}
