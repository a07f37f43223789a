//! Shows a long page through the user's pager, which is chosen as git chooses it.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anstream::{AutoStream, ColorChoice};
use git_aidlc::error::Result;
use git_aidlc::git::{Repo, shell};
use signal_hook::consts::SIGINT;

use super::out::{self, Page};

const SETTING: &str = "core.pager";
/// Git gives pagers these options unless the user has their own. With them, `less` passes colours
/// through, ends at once if the page fits the screen, and leaves the text there.
const DEFAULT_OPTIONS: [(&str, &str); 2] = [("LESS", "FRX"), ("LV", "-c")];

/// Where a long page goes.
pub enum Pager {
    /// Straight to standard output.
    Off,
    /// To `less`, if this machine has it.
    Default,
    /// To a command line of the user's.
    Chosen(String),
}

impl Pager {
    /// The pager that `git diff` would use.
    pub fn for_reading(repo: &Repo) -> Self {
        Self::choose(repo.config(SETTING))
    }

    /// The same, except that the repository's own settings have no say. An agent can write those, and
    /// its pager could hide lines from the signer, or ask them for their passphrase.
    pub fn for_signing(repo: &Repo) -> Result<Self> {
        Ok(Self::choose(repo.users_config(SETTING)?))
    }

    fn choose(configured: Option<String>) -> Self {
        if !io::stdout().is_terminal() {
            return Self::Off;
        }
        let variable = |name| env::var(name).ok();
        match variable("GIT_PAGER").or(configured).or_else(|| variable("PAGER")) {
            Some(line) if line.is_empty() || line == "cat" => Self::Off,
            Some(line) => Self::Chosen(line),
            // On a terminal that it can't drive, `less` would stop to complain.
            None if variable("TERM").is_none_or(|kind| kind == "dumb") => Self::Off,
            None => Self::Default,
        }
    }

    /// Returns once the pager has closed. If it fails, the page is printed, so that it is never lost.
    pub fn show(&self, page: &Page) {
        let mut command = match self {
            Self::Off => return page.print(),
            Self::Default => Command::new("less"),
            Self::Chosen(line) => shell::command(line),
        };
        match run(&mut command, page) {
            Ok(status) if status.success() => return,
            Ok(status) => out::warn(format!("the pager failed ({status}), so here is the text without it")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => out::warn(format!("the pager could not run ({error}), so here is the text without it")),
        }
        page.print();
    }
}

fn run(command: &mut Command, page: &Page) -> io::Result<ExitStatus> {
    for (name, options) in DEFAULT_OPTIONS {
        if env::var_os(name).is_none() {
            command.env(name, options);
        }
    }
    let _interrupts = InterruptsLeftToPager::begin()?;
    let mut pager = command.stdin(Stdio::piped()).spawn()?;
    if let Some(mut input) = pager.stdin.take() {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // The pipe breaks when the person quits before the end. The exit status tells any real failure.
        let _ = if has_colour {
            input.write_all(page.text().as_bytes())
        } else {
            input.write_all(anstream::adapter::strip_str(page.text()).to_string().as_bytes())
        };
    }
    pager.wait()
}

/// While this lives, Ctrl-C doesn't end the program. Pagers use that key to stop a search, and one that
/// outlived us would fight the shell for the terminal.
struct InterruptsLeftToPager(&'static AtomicBool);

impl InterruptsLeftToPager {
    fn begin() -> io::Result<Self> {
        // A handler can't be taken back, so one serves every page, and this flag switches it.
        static ENDS_PROGRAM: OnceLock<Arc<AtomicBool>> = OnceLock::new();
        let is_first_page = ENDS_PROGRAM.get().is_none();
        let ends_program = ENDS_PROGRAM.get_or_init(Arc::default);
        if is_first_page {
            signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(ends_program))?;
        }
        ends_program.store(false, Ordering::SeqCst);
        Ok(Self(ends_program))
    }
}

impl Drop for InterruptsLeftToPager {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}
