//! Finds an entry in a file that isn't its writer's.

use crate::enforce::per_tree::{JudgedTree, NewEntry};
use crate::error::Result;
use crate::format::entry;
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;

pub fn check(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    Ok(tree.new_entries.iter().filter_map(check_entry).collect())
}

fn check_entry(NewEntry { record, path, filed }: &NewEntry<'_>) -> Option<Finding> {
    let (owner, _) = record.audit_owner(path)?;
    let message = match entry::claimed(&filed.text, "Writer") {
        Some(writer) if writer == owner.as_str() => return None,
        Some(writer) => format!("an entry by {writer} stands in the file of {owner}"),
        None => format!("an entry that names no writer stands in the file of {owner}; only git-aidlc writes there"),
    };
    Some(Finding::new(Rule::AuditOwnFile, message, Remedy::Repair).in_file(path).on_line(filed.line))
}
