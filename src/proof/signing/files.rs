//! The files that a signer is shown, and the order in which they come.

use std::collections::HashSet;

use super::{EarlierSignature, Extent, documents};
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::EventId;
use crate::model::names::{layout, paths};
use crate::model::policy::Policy;
use crate::proof::verify::Proposal;

/// One file of the work that is being signed.
pub struct SignedFile {
    /// How it differs from the base, or from what this key signed before.
    pub change: Change,
    /// What sort of file it is, which decides whether it is shown or only named.
    pub kind: FileKind,
}

/// The sorts of file, in reading order. Source comes first, and policy is the last to be shown in full,
/// so that it is nearest to the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// The project's own code.
    Source,
    /// Anything else that is to be read line by line.
    Other,
    /// A file in `.aidlc/`.
    Policy,
    /// A document that is as a person passed it at its gate.
    PassedDocument,
    /// A new route of a built-in workflow, which its summary describes.
    BuiltInRoute,
    /// A file of a record that a waiver removes whole.
    OfRemovedRecord,
}

/// Lists the work that is new to the signer. `pending` is the event that they are about to sign.
pub(super) fn in_reading_order(
    proposal: &Proposal<'_>,
    policy: &Policy,
    earlier: &EarlierSignature,
    pending: EventId,
    extent: Extent,
) -> Result<Vec<SignedFile>> {
    let already_seen = match earlier {
        EarlierSignature::Signed(before) => before.work,
        _ => proposal.base_tree,
    };
    let passed_documents = documents::passed(proposal, pending)?;
    let built_in_routes = documents::built_in_routes(proposal)?;
    let removed_records: HashSet<_> =
        proposal.waivers().flat_map(|(_, event)| event.action.removed_records()).collect();

    let mut files = Vec::new();
    for change in proposal.repo.diff(already_seen, proposal.work_tree()?)? {
        let path = &change.path;
        let kind = if layout::is_setting(path) {
            FileKind::Policy
        } else if policy.is_source(path, proposal.routes()) {
            FileKind::Source
        } else if extent == Extent::Full {
            FileKind::Other
        } else if change.new.is_some_and(|file| passed_documents.get(path) == Some(&file)) {
            FileKind::PassedDocument
        } else if change.old.is_none() && built_in_routes.contains(path) {
            FileKind::BuiltInRoute
        } else if change.new.is_none() && removed_records.iter().any(|record| paths::is_under(path, record.as_str())) {
            FileKind::OfRemovedRecord
        } else {
            FileKind::Other
        };
        files.push(SignedFile { change, kind });
    }
    files.sort_by_key(|file| file.kind);
    Ok(files)
}
