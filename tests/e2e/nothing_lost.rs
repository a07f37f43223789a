//! No command destroys what it didn't write, shows the wrong work, or gives a remedy that fails.
#![cfg(unix)]

mod diff;
mod edits;
mod folders;
mod remedies;
mod small_record;

use crate::room::Project;

impl Project {
    /// Runs the first command in `said` that starts with `start`, as someone would paste it.
    #[track_caller]
    pub fn follow_advice(&self, said: &str, start: &str) {
        let from = said.find(start).unwrap_or_else(|| panic!("expected {start:?} in:\n{said}"));
        let command = said[from..].split(['`', '\n']).next().unwrap();
        self.command("sh").args(["-c", command]).assert().success();
    }
}
