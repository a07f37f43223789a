//! Who moved a branch, by the forge's own log.

use super::Account;

pub struct Push {
    pub by: Option<String>,
    /// `None` for the push that made the branch.
    pub before: Option<String>,
    pub after: String,
}

/// Whether `account`'s pushes, newest first, lead from `head` back to the branch's creation without a gap.
pub fn all_by(account: &Account, head: &str, pushes: &[Push]) -> bool {
    let mut tip = head;
    for push in pushes {
        if push.after != tip || !push.by.as_deref().is_some_and(|login| account.is(login)) {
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
        let given = |text: &str| Some(text.to_string()).filter(|text| !text.is_empty());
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
