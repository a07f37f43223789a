//! Asking the person at the terminal, if there is one.

use std::io::IsTerminal;

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::ops::decide::require_agreement;
use git_aidlc::ops::keys::KeyPrompts;

use crate::screens::out;

/// These variables are set in the shells that coding agents run, some of which have a terminal too.
const AGENT_MARKS: [&str; 9] = [
    "AI_AGENT",
    "CLAUDECODE",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "KIRO_SESSION_ID",
    "OPENCODE",
];

/// Whether a coding agent ran this command, in which case nothing may wait for a key to be pressed.
pub fn is_an_agents_shell() -> bool {
    AGENT_MARKS.iter().any(|name| std::env::var_os(name).is_some())
        || std::env::var("AWS_EXECUTION_ENV").is_ok_and(|name| name.contains("AmazonQ"))
}

/// Whether `ssh-keygen` has a terminal at which to ask for a passphrase or a touch.
pub fn key_prompts() -> KeyPrompts {
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        KeyPrompts::Shown
    } else {
        KeyPrompts::Hidden
    }
}

/// A terminal with a person at it, who can be asked.
pub struct Terminal(());

impl Terminal {
    pub fn attended() -> Option<Self> {
        let is_terminal = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        if is_terminal && !is_an_agents_shell() { Some(Self(())) } else { None }
    }

    pub fn ask(&self, question: &str) -> Result<String> {
        out::aside(&format!("{} ", out::styled(out::BOLD, question)));
        let mut answer = String::new();
        match std::io::stdin().read_line(&mut answer).could_not("read your answer")? {
            0 => Err(Error::refused("no answer came, so nothing was changed")),
            _ => Ok(answer.trim().to_owned()),
        }
    }

    pub fn ask_yes_or_no(&self, question: &str) -> Result<String> {
        self.ask(&format!("{question} [y/N]"))
    }

    /// Refuses unless they agree.
    pub fn confirm(&self, question: &str) -> Result<()> {
        require_agreement(&self.ask_yes_or_no(question)?)
    }

    /// Asks until the answer parses. An empty one keeps `default`.
    pub fn choose<T: std::fmt::Display>(
        &self,
        question: &str,
        default: T,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        loop {
            match self.ask(&format!("{question} [{default}]:"))?.to_lowercase().as_str() {
                "" => return Ok(default),
                answer => match parse(answer) {
                    Ok(choice) => return Ok(choice),
                    Err(why) => out::warn(why),
                },
            }
        }
    }
}
