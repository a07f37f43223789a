//! What a push would do to a remote, judged before it leaves and as it arrives.

pub(crate) mod client;
pub(crate) mod dropped;
pub mod server;

use crate::error::{Context, Error, Result};
use crate::git::Repo;
use crate::model::names::{Branch, ObjectId};

/// What a push does to one branch of the remote.
pub struct BranchUpdate {
    pub branch: Branch,
    /// Its tip before the push. A branch that the push creates has none.
    pub old: Option<ObjectId>,
    /// Its tip after the push. A branch that the push deletes has none.
    pub new: Option<ObjectId>,
}

impl BranchUpdate {
    /// Reads the lines that git gives a pre-push hook: `LOCAL_REF NEW_ID REMOTE_REF OLD_ID`.
    pub fn from_pre_push(input: &str) -> Result<Vec<Self>> {
        let mut updates = Vec::new();
        for line in input.lines().filter(|line| !line.is_empty()) {
            let words: Vec<&str> = line.split(' ').collect();
            // The local ref is whatever the person typed, so it may have spaces in it.
            let [.., new, name, old] = words[..] else { return Err(unreadable(line)) };
            if let Some(branch) = Branch::of_ref(name) {
                updates.push(Self { branch, old: parse_tip(old)?, new: parse_tip(new)? });
            }
        }
        Ok(updates)
    }

    /// Reads the lines that git gives a pre-receive hook: `OLD_ID NEW_ID REF`.
    pub fn from_pre_receive(input: &str) -> Result<Vec<Self>> {
        let mut updates = Vec::new();
        for line in input.lines().filter(|line| !line.is_empty()) {
            let words: Vec<&str> = line.split(' ').collect();
            let [old, new, name] = words[..] else { return Err(unreadable(line)) };
            if let Some(branch) = Branch::of_ref(name) {
                updates.push(Self { branch, old: parse_tip(old)?, new: parse_tip(new)? });
            }
        }
        Ok(updates)
    }

    /// Whether the branch keeps every commit that it had.
    fn only_adds(&self, repo: &Repo) -> Result<bool> {
        let Some(old) = self.old else { return Ok(true) };
        let Some(new) = self.new else { return Ok(false) };
        repo.is_ancestor(old, new)
    }
}

/// Git writes an id of zeros for a branch that doesn't exist.
fn parse_tip(word: &str) -> Result<Option<ObjectId>> {
    let id: ObjectId = word.parse().could_not("read git's list of refs")?;
    if id.is_null() {
        return Ok(None);
    }
    Ok(Some(id))
}

fn unreadable(line: &str) -> Error {
    Error::cannot_run(format!("`{line}` is not a line of git's list of refs"))
}
