//! Other tools' audit files as a repository holds them.

use std::collections::BTreeSet;

use super::{Survey, history};
use crate::error::Result;
use crate::git::{Change, File, Repo};
use crate::model::documents::foreign_audit;
use crate::model::limits::AUDIT_FILE;
use crate::model::names::ObjectId;
use crate::model::text;

/// A log that is missing, or is no regular file, holds no entries and so reads as empty.
pub fn read(repo: &Repo, path: &str, file: Option<File>) -> Result<String> {
    let bytes = repo.read_regular(path, file, AUDIT_FILE)?.unwrap_or_default();
    Ok(text::decode(&bytes).into_owned())
}

/// Reads the other logs and archives that `changes` write. Entries that went there from `path` only moved.
pub fn written_beside(repo: &Repo, path: &str, changes: &[Change]) -> Result<Vec<String>> {
    let may_hold_entries =
        |other: &str| other != path && other.ends_with(".md") && other.to_lowercase().contains("audit");
    let others = changes.iter().filter(|change| may_hold_entries(&change.path));
    others.map(|change| read(repo, &change.path, change.new)).collect()
}

/// Returns the paths of the logs that lost or misplaced an entry at any time up to `tip`.
pub fn ever_damaged(repo: &Repo, tip: ObjectId) -> Result<BTreeSet<String>> {
    let survey = Survey::whole(repo, repo.tree_of(tip)?)?;
    let history = history::read(repo, tip, &survey.sites, &|_, _| {})?;
    Ok(history.audit_losses.into_iter().chain(history.audit_misplacements).map(|incident| incident.path).collect())
}

/// Returns the texts of `files`, oldest first, less each one that the next merely extends.
pub fn versions(repo: &Repo, path: &str, files: impl IntoIterator<Item = Option<File>>) -> Result<Vec<String>> {
    let mut versions = Vec::<String>::new();
    for file in files {
        let version = read(repo, path, file)?;
        versions.pop_if(|last| foreign_audit::merely_extends(last.as_bytes(), version.as_bytes()));
        versions.push(version);
    }
    Ok(versions)
}
