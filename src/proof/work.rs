//! The digests that a signature holds, and whether signed work is still the same on a newer base.

use std::collections::HashMap;

use bstr::{BString, ByteSlice};
use itertools::Itertools;

use crate::error::Result;
use crate::git::{Change, Repo};
use crate::model::digest::Digest;
use crate::model::engine::{EventId, Seal};
use crate::model::names::ObjectId;
use crate::store::work_digest;

/// The digest by which a signature names a set of events, in whatever order they come.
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
    let Some(carried_back) = repo.carry_back(base, result, signed_base)? else { return Ok(false) };
    let work = repo.diff(signed_base, carried_back)?;
    if work_digest::of(&work) != seal.work {
        return Ok(false);
    }
    if repo.merge_trees(signed_base, base, carried_back)? != Some(result) {
        return Ok(false);
    }
    let base_changes = repo.diff(signed_base, base)?;
    let landed = repo.diff(base, result)?;
    Ok(!has_strayed(&work, &base_changes, &landed))
}

/// Whether a signed edit may have landed in another file than the one that was meant.
///
/// Where the base moved identical files, git pairs the old names with the new in no useful order, and
/// may do so again on the way back: an edit to `env/staging/values` then lands in `deploy/prod/values`.
/// So an edit to such a twin must land under the one new name that is most like its old one.
fn has_strayed(work: &[Change], base_changes: &[Change], landed: &[Change]) -> bool {
    let mut removed_by_content: HashMap<ObjectId, Vec<&BString>> = HashMap::new();
    let mut added_by_content: HashMap<ObjectId, Vec<&BString>> = HashMap::new();
    for change in base_changes {
        match (change.old, change.new) {
            (Some(removed), None) => removed_by_content.entry(removed.id).or_default().push(&change.raw_path),
            (None, Some(added)) => added_by_content.entry(added.id).or_default().push(&change.raw_path),
            _ => {}
        }
    }
    let landed_content: HashMap<&BString, ObjectId> =
        landed.iter().filter_map(|change| Some((&change.raw_path, change.new?.id))).collect();

    for edit in work {
        let Some(before) = edit.old else { continue };
        let Some(after) = edit.new else { continue };
        let Some(old_names) = removed_by_content.get(&before.id) else { continue };
        let new_names = added_by_content.get(&before.id).map(Vec::as_slice).unwrap_or_default();
        let was_moved = old_names.contains(&&edit.raw_path);
        let has_twin = old_names.len() > 1 || new_names.len() > 1;
        if !was_moved || !has_twin {
            continue;
        }
        let Some(meant) = most_like(&edit.raw_path, new_names) else { return true };
        let is_mutual = most_like(meant, old_names) == Some(&edit.raw_path);
        if !is_mutual || landed_content.get(meant) != Some(&after.id) {
            return true;
        }
    }
    false
}

/// The candidate that ends in the most of `path`'s parts, unless there is a tie.
fn most_like<'a>(path: &BString, candidates: &[&'a BString]) -> Option<&'a BString> {
    let shared_parts = |candidate: &&BString| {
        path.rsplit_str("/").zip(candidate.rsplit_str("/")).take_while(|(ours, theirs)| ours == theirs).count()
    };
    match candidates.iter().copied().max_set_by_key(shared_parts)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Whether `commit` has the base that a signature names, which may be no commit of this clone at all.
pub fn is_based_on(repo: &Repo, signed_base: ObjectId, commit: ObjectId) -> Result<bool> {
    Ok(repo.has_commit(signed_base) && repo.is_ancestor(signed_base, commit)?)
}
