//! What only the index or the working tree holds. No commit could bring it back, so whatever writes
//! over a file asks here first.

use std::collections::HashMap;

use itertools::Itertools;

use crate::error::Result;
use crate::git::{File, Repo, disk};
use crate::model::names::{ObjectId, paths, short_id};
use crate::notice::Notice;

/// The versions of one path that aren't committed. There is at least one.
pub struct LocalEdit {
    pub path: String,
    /// In a conflict, this is the side that is being brought in.
    pub staged: Option<File>,
    pub on_disk: Option<File>,
}

impl LocalEdit {
    pub fn versions(&self) -> impl Iterator<Item = File> {
        self.staged.into_iter().chain(self.on_disk).dedup_by(|a, b| a.id == b.id)
    }
}

/// The versions of `paths` that none of the `known` trees has. A deletion loses nothing, so it isn't one.
pub fn find(repo: &Repo, known: &[ObjectId], paths: &[String]) -> Result<Vec<LocalEdit>> {
    let Some(first) = known.first() else { return Ok(Vec::new()) };
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let index: HashMap<_, _> =
        repo.staged_changes(*first)?.into_iter().map(|change| (change.path, change.new)).collect();
    let mut edits = Vec::new();
    for path in paths.iter().unique() {
        let mut known_ids = Vec::new();
        for tree in known {
            known_ids.extend(repo.lookup(*tree, path)?.map(|file| file.id));
        }
        let staged = index.get(path).copied().flatten().filter(|file| !known_ids.contains(&file.id));
        let on_disk = repo.version_on_disk(path, &known_ids)?;
        if staged.is_some() || on_disk.is_some() {
            edits.push(LocalEdit { path: path.clone(), staged, on_disk });
        }
    }
    Ok(edits)
}

/// Saves a version that is about to be written over, and says where.
pub fn keep_copy(repo: &Repo, path: &str, version: File) -> Result<()> {
    if !version.is_regular() {
        return Ok(());
    }
    let copy = repo.local_file("replaced").join(short_id(version.id)).join(paths::name(path));
    disk::replace(&copy, &repo.blob(version.id)?)?;
    Notice::Replaced { path: path.to_owned(), copy }.tell();
    Ok(())
}
