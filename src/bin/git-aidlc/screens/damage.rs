//! Points at whatever of a record could not be read, or stands in its way. The command goes on all the same.

use git_aidlc::error::{Error, Result};
use git_aidlc::model::finding::Rule;
use git_aidlc::ops::status::{self, Damage, DamagedPlace};
use git_aidlc::{Intent, Workspace};

use super::{errors, out, remedies};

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

/// Warns if other work has reached the trunk in this intent's folder.
pub fn clash_warning(workspace: &Workspace, intent: &Intent) -> Result<Option<String>> {
    let Some(remedy) = workspace.clash_advice(intent)? else { return Ok(None) };
    let route = &intent.state.route;
    Ok(Some(format!(
        "other work has taken {} on {}; give this intent a folder of its own with `{}`",
        route.root,
        route.target,
        remedies::command(&remedy)
    )))
}

pub fn show(workspace: &Workspace, intent: &Intent) {
    for damage in intent.damage.iter().take(MOST_SHOWN) {
        show_entry(workspace, damage);
    }
    let sparse = workspace.sparse_checkout_advice(intent).map(|advice| advice.as_ref().map(remedies::help));
    for advice in [sparse, clash_warning(workspace, intent)] {
        match advice {
            Ok(None) => {}
            Ok(Some(advice)) => out::warn(advice),
            Err(error) => out::warn(error),
        }
    }
    if let Some(loss) = intent.loss() {
        out::warn(format!("{loss}; run `git aidlc repair`"));
    }
}

fn show_entry(workspace: &Workspace, damage: &Damage) {
    let Damage { place, line, why } = damage;
    let help = match place {
        DamagedPlace::Message(_) => "`git aidlc sign` shows this slip, and signs it off",
        DamagedPlace::File(_) => "run `git aidlc repair`",
    };
    let content = status::damaged_text(workspace, damage).unwrap_or_default();
    let error = Error::refused(format!("{place}:{line} is left out of the state: {why}")).by_rule(Rule::Event);
    errors::show(&error.at(&place.to_string(), &content, *line).help(help));
}
