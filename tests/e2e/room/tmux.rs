//! A person's terminal: a tmux server of the test's own.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{Printed, Project, utf8};

const PATIENCE: Duration = Duration::from_secs(120);
const GLANCE: Duration = Duration::from_millis(250);

pub struct Terminal(Project);

impl Terminal {
    pub fn open(project: &Project, command: &str) -> Self {
        let terminal = Self(project.clone());
        terminal.tmux(&["new-session", "-d", "-x", "160", "-y", "60", &format!("{command}; sleep 200")]);
        terminal
    }

    fn tmux(&self, args: &[&str]) -> String {
        self.0.command("tmux").args(["-S", &utf8(&self.0.room.join("tmux"))]).args(args).assert().out()
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p"])
    }

    /// Presses keys, by tmux's names for them; any other word is typed.
    pub fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys"], keys].concat());
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.repeat_until(text, GLANCE, || self.screen().contains(text), || {});
    }

    /// Takes the default of a question, once it shows.
    #[track_caller]
    pub fn answer(&self, question: &str) {
        self.wait_for(question);
        self.enter_until(|| !self.screen().contains(question));
    }

    /// Types a line. A client that is still starting drops keys, so they are typed again until they show.
    #[track_caller]
    pub fn type_line(&self, line: &str) {
        let retype = || {
            self.press(&["C-u"]);
            self.press(&["-l", "--", line]);
        };
        self.repeat_until(line, GLANCE * 6, || self.screen().contains(line), retype);
    }

    /// A client takes an Enter that comes too soon for part of a paste, so it is pressed until it works.
    #[track_caller]
    pub fn enter_until(&self, has_worked: impl Fn() -> bool) {
        self.repeat_until("an effect of Enter", GLANCE * 4, has_worked, || self.press(&["Enter"]));
    }

    #[track_caller]
    fn repeat_until(&self, what: &str, pause: Duration, is_done: impl Fn() -> bool, attempt: impl Fn()) {
        let start = Instant::now();
        while !is_done() {
            assert!(start.elapsed() < PATIENCE, "never saw {what}:\n{}", self.screen());
            attempt();
            sleep(pause);
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}
