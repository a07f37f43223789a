//! What an administrator, a colleague and a forge's merge button do.

use super::{Project, SOURCE};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Button {
    Merge,
    Squash,
    Rebase,
}

impl Button {
    pub const ALL: [Self; 3] = [Self::Merge, Self::Squash, Self::Rebase];
}

impl Project {
    /// Commits the policy on the current branch.
    #[track_caller]
    pub fn set_policy(&self, yaml: &str) {
        self.write(".aidlc/config.yaml", format!("trunk: main\n{yaml}\n"));
        self.commit_past_hooks("Set the policy");
    }

    /// Enrols a new key for `name` on the current branch. Returns the project as it signs with that key.
    #[track_caller]
    pub fn enrol(&self, name: &str, key_file: &str) -> Self {
        let holder = self.with_new_key(key_file);
        self.aidlc(&["keys", "add", "--key", &format!("{}.pub", holder.key), "--name", name]);
        holder
    }

    #[track_caller]
    pub fn edit_line(&self, line: usize) {
        self.replace(SOURCE, &format!("line_{line} = {line}\n"), &format!("line_{line} = 'edited'\n"));
    }

    /// Cuts `branch` from `main`, and commits a change to one line of the source there.
    #[track_caller]
    pub fn edit_on(&self, branch: &str, line: usize) {
        self.git(&["switch", "--create", branch, "main"]);
        self.edit_line(line);
        self.commit(&format!("Edit line {line}"));
    }

    #[track_caller]
    pub fn waive(&self) {
        self.with_key(&["waive", "small and urgent", "--yes"]);
    }

    /// Runs `work` on `main`, and comes back.
    #[track_caller]
    pub fn on_main(&self, work: impl FnOnce()) {
        let branch = self.branch();
        self.git(&["switch", "main"]);
        work();
        self.git(&["switch", &branch]);
    }

    /// Commits one replacement on `main`, and comes back.
    #[track_caller]
    pub fn change_main(&self, path: &str, old: &str, new: &str) {
        self.on_main(|| {
            self.replace(path, old, new);
            self.commit("Other work");
        });
    }

    /// Squashes this branch onto `main` by hand, so under the hooks, and stays there.
    #[track_caller]
    pub fn squash_onto_main(&self) {
        let branch = self.branch();
        self.git(&["switch", "main"]);
        self.git(&["merge", "--squash", &branch]);
        self.commit("Squashed");
    }

    /// Git as a forge or a careless agent runs it, with no hooks.
    #[track_caller]
    pub fn plain_git(&self, args: &[&str]) -> String {
        self.git(&[&["-c", "core.hooksPath=no-hooks"], args].concat())
    }

    /// Lands HEAD on `main`, whatever `verify` says, and stays there.
    #[track_caller]
    pub fn land(&self, button: Button) {
        if button == Button::Rebase {
            self.git(&["switch", "--detach"]);
            self.plain_git(&["rebase", "--force-rebase", "main"]);
        }
        let head = self.head();
        self.git(&["switch", "main"]);
        match button {
            Button::Merge => self.plain_git(&["merge", "--no-ff", "-m", "Merge a pull request", &head]),
            Button::Rebase => self.plain_git(&["merge", "--ff-only", &head]),
            Button::Squash => {
                self.plain_git(&["merge", "--squash", &head]);
                self.plain_git(&["commit", "-m", "Squash a pull request"])
            }
        };
    }
}
