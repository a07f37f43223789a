//! Marks each intent's audit, view and route as generated, so that a forge folds them in a pull request.
//!
//! GitLab reads attributes from the branch that is merged into, so a project gets one file along with its policy.
//! Where that is missing, each record brings its own: a shared file that arrived with one intent would change
//! what the others had signed, and would leave again if that intent were reverted.

use crate::error::Result;
use crate::git::{Edit, Repo, Snapshot};
use crate::model::limits::CONFIGURATION;
use crate::model::names::RecordPath;
use crate::model::names::layout::{ROUTE, VIEW};

const SHARED_FILE: &str = "aidlc/.gitattributes";

/// GitLab takes its attribute only without a value, and GitHub takes its own either way.
const ATTRIBUTES: &str = "linguist-generated gitlab-generated";

/// `record` is a pattern for the record's folder, relative to the file that will hold the lines.
fn attribute_lines(record: &str) -> String {
    ["audit/*.md", VIEW, ROUTE].map(|files| format!("{record}/{files} {ATTRIBUTES}\n")).concat()
}

pub fn file_in(record: &RecordPath) -> String {
    format!("{record}/.gitattributes")
}

/// Writes the project's file into the working tree, and returns its path. A file of someone else's is left alone.
pub fn write_shared_file(repo: &Repo) -> Result<Option<String>> {
    // A sparse checkout may not let git stage it.
    if repo.is_sparse() {
        return Ok(None);
    }
    let content = attribute_lines("/spaces/*/intents/*");
    match repo.read_file(SHARED_FILE, CONFIGURATION)? {
        Some(existing) if existing != content.as_bytes() => return Ok(None),
        Some(_) => {}
        None => repo.write_file(SHARED_FILE, content)?,
    }
    Ok(Some(SHARED_FILE.into()))
}

/// Returns the file that a new record needs on top of `parent`. It needs none where the project has made its
/// choice, for folding or against.
pub(super) fn for_new_record(parent: Snapshot<'_>, record: &RecordPath) -> Result<Option<Edit>> {
    let shared = parent.read_text(SHARED_FILE, CONFIGURATION)?.unwrap_or_default();
    let path = file_in(record);
    if shared.contains("-generated") || parent.has(&path)? {
        return Ok(None);
    }
    Ok(Some((path, Some(parent.repo.store(attribute_lines(""))?))))
}
