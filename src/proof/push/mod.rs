//! What a push would do to a remote, judged before it leaves and as it arrives.

pub mod client;
mod dropped;
pub mod server;

use crate::error::{Context, Error, Result};
use crate::git::{BranchRef, Repo};
use crate::model::finding::Finding;
use crate::model::names::{Branch, ObjectId};

/// One branch of the remote, before and after. None means that it doesn't exist.
pub struct Update {
    pub branch: Branch,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

#[derive(Default)]
pub struct Outcome {
    pub refusals: Vec<Finding>,
    /// What `verify` finds on each branch that is let through all the same.
    pub advice: Vec<(Branch, Vec<Finding>)>,
}

/// Reads git's lines, in which `columns` says where the ref's name, the old id and the new id stand.
fn updates(input: &str, columns: [usize; 3]) -> Result<Vec<Update>> {
    let id = |word: &str| {
        word.parse().could_not("read git's list of refs").map(|id: ObjectId| Some(id).filter(|id| !id.is_null()))
    };
    let mut updates = Vec::new();
    for line in input.lines().filter(|line| !line.is_empty()) {
        // From the end, since pre-push's first column is whatever the person typed.
        let words: Vec<&str> = line.rsplit(' ').collect();
        let [Some(name), Some(old), Some(new)] = columns.map(|column| words.get(column)) else {
            return Err(Error::cannot_run(format!("`{line}` is not a line of git's list of refs")));
        };
        if let Some(branch) = Branch::of_ref(name) {
            updates.push(Update { branch, old: id(old)?, new: id(new)? });
        }
    }
    Ok(updates)
}

/// The tips of the remote's branches once the push is in. On the server, `remote` is None.
fn tips_after(repo: &Repo, remote: Option<&str>, updates: &[Update]) -> Result<Vec<ObjectId>> {
    let is_untouched = |other: &BranchRef| {
        other.remote.as_deref() == remote && updates.iter().all(|update| update.branch != other.branch)
    };
    let others = repo.branches()?.into_iter().filter(|(other, _)| is_untouched(other));
    Ok(updates.iter().filter_map(|update| update.new).chain(others.map(|(_, tip)| tip)).collect())
}
