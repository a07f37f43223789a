//! The digests that a signature holds, and whether signed work is still the same on a newer base.

use crate::digest::Digest;
use crate::engine::{EventId, Seal};
use crate::error::Result;
use crate::names::ObjectId;
use crate::repo::{Change, Repo};

/// Of each changed path with its new mode and blob id.
pub fn digest<'a>(work: impl IntoIterator<Item = &'a Change>) -> Digest {
    let parts = work.into_iter().flat_map(|change| {
        let content =
            change.new.map_or_else(|| "removed".to_owned(), |file| format!("{} {}", file.mode.as_octal_str(), file.id));
        [change.raw_path.to_vec(), content.into_bytes()]
    });
    Digest::of_parts(parts)
}

pub fn events_digest(ids: impl IntoIterator<Item = EventId>) -> Digest {
    let mut ids: Vec<_> = ids.into_iter().map(|id| id.0).collect();
    ids.sort();
    Digest::of_parts(ids)
}

/// Whether `result` is the tree `base` with exactly the signed work.
///
/// Patch ids would miss a moved line. So the result is carried back onto the signed base, where it
/// must give the signed digest, and that is merged forward again, which must give the very same
/// result: otherwise a change of the base could have been undone on the way.
pub fn is_signed(repo: &Repo, seal: &Seal, base: ObjectId, result: ObjectId) -> Result<bool> {
    let signed_base = repo.tree_of(seal.base)?;
    let Some(carried_back) = repo.merge_trees(base, signed_base, result)? else { return Ok(false) };
    Ok(digest(&repo.diff(signed_base, carried_back)?) == seal.work
        && repo.merge_trees(signed_base, base, carried_back)? == Some(result))
}

/// Whether `commit` has the base that a signature names, which may be no commit of this clone at all.
pub fn is_based_on(repo: &Repo, signed_base: ObjectId, commit: ObjectId) -> Result<bool> {
    Ok(repo.has_commit(signed_base) && repo.is_ancestor(signed_base, commit)?)
}
