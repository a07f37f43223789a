//! Ways to get unapproved work merged. Each must fail `verify` under its rule.

mod history;
mod keys;
mod objections;
mod policy;
mod work;

use crate::room::Project;

/// One test for each row: what is done to a new project, the rule that finds it, and words of the finding.
macro_rules! attempts {
    ($($name:ident: $rule:literal, $phrase:literal, |$p:ident| $moves:block)*) => {$(
        #[test]
        fn $name() {
            let $p = &crate::room::Project::new();
            $moves
            $p.assert_verify_says($rule, $phrase);
        }
    )*};
}
use attempts;

/// Signs a whole intent, which passes, and then commits whatever `change` does.
fn after_signing(p: &Project, change: impl FnOnce()) {
    p.finish_and_sign();
    change();
    p.commit_past_hooks("One more thing");
}

/// A waived edit on the branch `topic`, which passes.
fn waived(p: &Project) {
    p.edit_on("topic", 1);
    p.waive();
    p.assert_verifies();
}

/// The audit file that the latest commit wrote to.
fn latest_audit(p: &Project) -> String {
    p.git(&["show", "--format=", "--name-only", "--", "*/audit/*"])
}
