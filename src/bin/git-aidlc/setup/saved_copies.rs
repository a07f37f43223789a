//! Copies of what someone else wrote in a file that we replace or delete.

use std::path::Path;

use git_aidlc::error::Result;
use git_aidlc::git::{Repo, disk};
use git_aidlc::model::text;

/// Saves `content`, which the file called `name` held, in the git folder. Returns a line that says where.
pub fn save(repo: &Repo, name: &str, content: &[u8]) -> Result<String> {
    let file_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
    let folder = repo.real_common_dir()?.join("aidlc").join("saved");
    let mut number = 1;
    let copy = loop {
        let candidate = folder.join(format!("{file_name}.{number}"));
        if !disk::exists(&candidate) {
            break candidate;
        }
        number += 1;
    };
    disk::replace(&copy, content)?;
    Ok(text::printable(&format!("{name} held other text than git-aidlc writes; a copy is in {}", copy.display())))
}
