//! Answers that are costly to work out. Deleting or damaging one changes nothing but the time, so no
//! failure to read or write one is an error.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::git::{Repo, disk};
use crate::model::digest::Digest;

/// A file starts with its checksum, in this many hexadecimal digits.
const CHECKSUM_LENGTH: usize = 64;

fn folder(repo: &Repo) -> PathBuf {
    repo.local_file("cache")
}

/// It covers the tool's version, since another version may have worked the answer out differently.
fn checksum(content: &[u8]) -> String {
    Digest::of_parts([env!("CARGO_PKG_VERSION").as_bytes(), content]).to_string()
}

pub fn read<T: DeserializeOwned>(repo: &Repo, name: &str) -> Option<T> {
    let stored = disk::read(&folder(repo).join(name)).ok()??;
    // A shallow clone's answers change as it deepens.
    if repo.is_shallow() {
        return None;
    }
    let (sum, content) = stored.split_at_checked(CHECKSUM_LENGTH)?;
    if sum != checksum(content).as_bytes() {
        return None;
    }
    serde_json::from_slice(content).ok()
}

pub fn write(repo: &Repo, name: &str, value: &impl Serialize) {
    if repo.is_shallow() {
        return;
    }
    let Ok(content) = serde_json::to_vec(value) else { return };
    // A read-only `.git` is no reason to fail.
    let _ = disk::replace(&folder(repo).join(name), &[checksum(&content).as_bytes(), &content].concat());
}

/// A redaction needs this, since states quote the audit.
pub fn clear(repo: &Repo) -> Result<()> {
    disk::remove_folder(&folder(repo))
}
