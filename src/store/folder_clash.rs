//! A method keeps its artifacts in a folder of its own choosing, such as `.kiro/specs/cart`, which
//! another clone may have chosen too. This finds such a clash.

use std::collections::BTreeMap;

use super::{record_files, registry};
use crate::error::{Error, Result};
use crate::git::{File, Repo, Snapshot};
use crate::model::names::ObjectId;
use crate::model::remedy::Help;
use crate::model::workflow::Route;

/// The files in the route's folder, without those of the later intents that have a subfolder there.
pub fn files_in_root(snapshot: Snapshot<'_>, route: &Route) -> Result<BTreeMap<String, File>> {
    let mut files = snapshot.files_under(&route.root)?;
    files.retain(|path, _| is_in_root(route, path));
    Ok(files)
}

/// Whether `path` is in the route's folder, and not in a later intent's subfolder there.
pub fn is_in_root(route: &Route, path: &str) -> bool {
    let Some(inside) = path.strip_prefix(&route.root).and_then(|rest| rest.strip_prefix('/')) else { return false };
    let is_in_a_subfolder = inside.split_once('/').is_some_and(|(folder, _)| starts_with_a_date(folder));
    route.workflow.root.contains("{label}") || !is_in_a_subfolder
}

fn starts_with_a_date(folder: &str) -> bool {
    let Some((date, _)) = folder.split_once('-') else { return false };
    date.len() == 6 && date.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether one of the `bases` has other work in the route's folder. The folder was free when the
/// intent started, so until the intent itself arrives there, whatever they hold is someone else's.
pub fn is_taken(repo: &Repo, route: &Route, bases: &[ObjectId]) -> Result<bool> {
    if !route.can_be_renamed() || has_arrived(repo, route, bases)? {
        return Ok(false);
    }
    for base in bases {
        if !files_in_root(repo.snapshot_at(*base)?, route)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether one of the `bases` already has the intent's record.
pub fn has_arrived(repo: &Repo, route: &Route, bases: &[ObjectId]) -> Result<bool> {
    for base in bases {
        if repo.snapshot_at(*base)?.has(&route.record.route())? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For a head that conflicts with its base: the refusal that names a clash of folders, if there is one.
pub fn between(repo: &Repo, base: ObjectId, head: ObjectId) -> Result<Option<Error>> {
    let tree = repo.tree_of(head)?;
    for (record, _) in registry::records(repo, tree)? {
        if record.is_waiver() || repo.snapshot_at(base)?.has(&record.route())? {
            continue;
        }
        if let (_, Some(state)) = record_files::folded(repo.snapshot(tree), &record)?
            && is_taken(repo, &state.route, &[base])?
        {
            let cause = format!("the head conflicts with the base, where other work has taken {}", state.route.root);
            return Ok(Some(Error::cannot_run(cause).help(Help::RenameThenSign)));
        }
    }
    Ok(None)
}
