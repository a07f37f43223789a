//! What a push would do to a remote, judged before it leaves and as it arrives.

pub mod client;
mod dropped;
pub mod server;

use crate::checks::Finding;
use crate::error::{Context, Error, Result};
use crate::repo::{Branch, ObjectId, Repo};
use crate::verify::report::Report;
use crate::verify::{self, Request, Trust};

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
        if let Some(branch) = name.strip_prefix("refs/heads/") {
            updates.push(Update { branch: Branch(branch.into()), old: id(old)?, new: id(new)? });
        }
    }
    Ok(updates)
}

/// The tips of the remote's branches once the push is in. `prefix` is where this repository keeps them.
fn tips_after(repo: &Repo, prefix: &str, updates: &[Update]) -> Result<Vec<ObjectId>> {
    let is_untouched = |name: &str| updates.iter().all(|update| update.branch.0 != name);
    let others = repo.branches()?.into_iter().filter(|(name, _)| name.strip_prefix(prefix).is_some_and(is_untouched));
    Ok(updates.iter().filter_map(|update| update.new).chain(others.map(|(_, tip)| tip)).collect())
}

fn verify_onto(repo: &Repo, trust: &Trust, target: &str, base: ObjectId, head: ObjectId) -> Result<Report> {
    let request =
        Request { base, head, target: Some(target.into()), now: chrono::Utc::now(), forge: Default::default() };
    verify::verify(repo, trust, &request)
}
