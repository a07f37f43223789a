//! Which reviews still stand as approvals of the work.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::Account;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Approved,
    ChangesRequested,
    Dismissed,
}

#[derive(Debug, Clone)]
pub struct Review {
    pub by: Account,
    pub verdict: Verdict,
    pub commit: Option<String>,
    /// By the forge's clock.
    pub time: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone)]
pub struct Reviews {
    /// Oldest first.
    pub(super) given: Vec<Review>,
    /// When the head was last replaced or the target changed. A forge may move an older approval
    /// onto the new head, so the commit that a review names is not enough.
    pub(super) reset: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Approval {
    pub login: String,
    pub time: DateTime<Utc>,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub approvals: Vec<Approval>,
    /// Why each other review doesn't count.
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
        let latest: BTreeMap<String, &Review> =
            self.given.iter().map(|review| (review.by.login.to_ascii_lowercase(), review)).collect();
        let (mut tally, mut objection) = (Tally::default(), false);
        for Review { by, verdict, commit, time } in latest.into_values() {
            let reason = match (verdict, *time) {
                _ if !is_listed(by) => "is not a reviewer in the policy",
                _ if by.is_bot => "is a bot",
                _ if author.is_some_and(|author| author.is(&by.login)) => "is the author",
                (Verdict::Dismissed, _) => "had their review dismissed",
                (Verdict::ChangesRequested, _) => {
                    objection = true;
                    "has requested changes"
                }
                (_, None) => "approved, but the forge doesn't say when",
                _ if *time <= self.reset => "approved before the branch or its target was last replaced",
                _ if !commit.as_deref().is_some_and(&is_this_work) => "approved other work than this",
                (_, Some(time)) => {
                    tally.approvals.push(Approval { login: by.login.clone(), time });
                    continue;
                }
            };
            tally.set_aside.push(format!("{} {reason}", by.login));
        }
        if objection {
            tally.approvals.clear();
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Approved, ChangesRequested, Dismissed};
    use super::*;

    type Given = (&'static str, Verdict, &'static str, i64);

    /// The head was force-pushed at second 10.
    fn check(given: &[Given], approvers: &[&str], set_aside: &str) {
        let account = |login: &str| Account { login: login.into(), is_bot: login.ends_with("[bot]") };
        let at = |second| DateTime::from_timestamp(second, 0).filter(|_| second > 0);
        let review = |&(login, verdict, commit, second): &Given| Review {
            by: account(login),
            verdict,
            commit: Some(commit.to_string()).filter(|commit| !commit.is_empty()),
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
