//! Who moved a branch, by the forge's own log.

use super::Account;

/// One move of a branch from one commit to another.
pub struct Push {
    /// This is the pusher's login, if the forge still knows it.
    pub by: Option<String>,
    /// The push that made the branch has no commit before it.
    pub before: Option<String>,
    pub after: String,
}

/// Whether `account`'s pushes, newest first, lead from `head` back to the branch's creation without a gap.
pub fn all_by(account: &Account, head: &str, pushes: &[Push]) -> bool {
    let mut tip = head;
    for push in pushes {
        let is_theirs = push.by.as_deref().is_some_and(|login| account.is(login));
        if push.after != tip || !is_theirs {
            return false;
        }
        let Some(before) = &push.before else { return true };
        tip = before;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unbroken_chain_counts() {
        let bot = Account { login: "bot".into(), is_bot: true };
        let cases: [(&[[&str; 3]], bool); 8] = [
            (&[["bot", "", "head"]], true),
            (&[["Bot", "a", "head"], ["bot", "", "a"], ["ann", "x", "deleted"]], true),
            (&[["ann", "a", "head"], ["bot", "", "a"]], false),
            (&[["bot", "a", "head"], ["ann", "", "a"]], false),
            (&[["bot", "b", "head"], ["bot", "", "a"]], false),
            (&[["bot", "a", "head"]], false),
            (&[["", "", "head"]], false),
            (&[], false),
        ];
        let given = |text: &str| if text.is_empty() { None } else { Some(text.to_string()) };
        for (log, expected) in cases {
            let push = |[by, before, after]: &[&str; 3]| Push {
                by: given(by),
                before: given(before),
                after: after.to_string(),
            };
            assert_eq!(all_by(&bot, "head", &log.iter().map(push).collect::<Vec<_>>()), expected, "{log:?}");
        }
    }
}
