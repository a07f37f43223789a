//! Points at whatever of a record could not be read, or stands in its way. The command goes on all the same.

use super::out;
use crate::error::Error;
use crate::intent::{Intent, Workspace};
use crate::limits::AUDIT_FILE;
use crate::record::ledger::{Damage, DamagedPlace};

const MOST_SHOWN: usize = 3;

/// In the middle of a rebase, HEAD is only part of the way through the intent's events.
pub fn unfinished_operation(workspace: &Workspace) -> Option<String> {
    let command = workspace.repo.operation_in_progress()?;
    Some(format!(
        "A {} is in progress, so what follows may be out of date. Resolve any conflicts and run \
         `git {command} --continue` first.",
        command.noun()
    ))
}

pub fn show(workspace: &Workspace, intent: &Intent) {
    for Damage { place, line, why } in intent.damage.iter().take(MOST_SHOWN) {
        let (content, help) = match place {
            DamagedPlace::Message(commit) => (
                workspace.repo.commit(*commit).ok().map(|commit| commit.message),
                "`git aidlc sign` shows this slip, and signs it off",
            ),
            DamagedPlace::File(path) => {
                (workspace.committed().read_text(path, AUDIT_FILE).ok().flatten(), "run `git aidlc repair`")
            }
        };
        let error = Error::refused(format!("[event] {place}:{line} is left out of the state: {why}"));
        out::diagnostic(&error.at(&place.to_string(), &content.unwrap_or_default(), *line).help(help));
    }
    for advice in [workspace.sparse_checkout_advice(intent), workspace.clash_advice(intent)] {
        match advice {
            Ok(advice) => advice.into_iter().for_each(out::warn),
            Err(error) => out::warn(error),
        }
    }
    if let Some(loss) = intent.loss() {
        out::warn(format!("{loss}; run `git aidlc repair`"));
    }
}
