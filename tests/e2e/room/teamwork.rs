//! What an administrator, a colleague and a forge's merge button do.

use super::{Project, SOURCE, Verdict, assert_says};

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

    /// Cuts `branch` from `main`, and commits a change to one line of the source there.
    #[track_caller]
    pub fn edit_on(&self, branch: &str, line: usize) {
        self.git(&["switch", "--create", branch, "main"]);
        self.replace(SOURCE, &format!("line_{line} = {line}\n"), &format!("line_{line} = 'edited'\n"));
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

    /// `verify` fails under `rule`, saying `phrase`.
    #[track_caller]
    pub fn assert_verify_says(&self, rule: &str, phrase: &str) {
        self.verify().assert_finds(rule, phrase);
    }
}

impl Verdict {
    #[track_caller]
    pub fn assert_passes(&self) {
        assert!(self.code == 0 && self.rules.is_empty(), "verify did not pass: {}", self.said);
    }

    #[track_caller]
    pub fn assert_finds(&self, rule: &str, phrase: &str) {
        assert!(self.code == 1 && self.rules.contains(rule), "verify did not find {rule}: {}", self.said);
        assert_says(&self.said, phrase);
    }
}
