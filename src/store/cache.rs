//! Answers that are costly to work out. Deleting or damaging one changes nothing but the time.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::git::{Repo, disk};
use crate::model::digest::Digest;

fn checksum(content: &[u8]) -> String {
    Digest::of_parts([env!("CARGO_PKG_VERSION").as_bytes(), content]).to_string()
}

pub fn read<T: DeserializeOwned>(repo: &Repo, name: &str) -> Option<T> {
    let stored = disk::read(&repo.local_file("cache").join(name)).ok()?.filter(|_| !repo.is_shallow())?;
    let (sum, content) = stored.split_at_checked(64)?;
    (sum == checksum(content).as_bytes()).then(|| serde_json::from_slice(content).ok())?
}

/// A shallow clone's answers change as it deepens, and a read-only `.git` is no reason to fail.
pub fn write(repo: &Repo, name: &str, value: &impl Serialize) {
    if let (false, Ok(content)) = (repo.is_shallow(), serde_json::to_vec(value)) {
        let _ =
            disk::replace(&repo.local_file("cache").join(name), &[checksum(&content).as_bytes(), &content].concat());
    }
}

/// For after a redaction, since states quote the audit.
pub fn clear(repo: &Repo) -> Result<()> {
    disk::remove_folder(&repo.local_file("cache"))
}
