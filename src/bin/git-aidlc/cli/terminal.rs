//! Asking the person at the terminal, if there is one.

use std::io::IsTerminal;

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::model::engine::words;
use git_aidlc::ops::keys::KeyPrompts;

use crate::screens::out;

/// Set in the shells that coding agents run, some of which have a terminal too.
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

/// Whether `ssh-keygen` has a terminal at which to ask for a passphrase or a touch.
pub fn key_prompts() -> KeyPrompts {
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        KeyPrompts::Shown
    } else {
        KeyPrompts::Hidden
    }
}

/// Having one means that someone can be asked.
pub struct Terminal(());

impl Terminal {
    pub fn attended() -> Option<Self> {
        let is_agents = AGENT_MARKS.iter().any(|name| std::env::var_os(name).is_some())
            || std::env::var("AWS_EXECUTION_ENV").is_ok_and(|name| name.contains("AmazonQ"));
        (std::io::stdin().is_terminal() && std::io::stderr().is_terminal() && !is_agents).then_some(Self(()))
    }

    pub fn ask(&self, question: &str) -> Result<String> {
        out::aside(&format!("{} ", out::styled(out::BOLD, question)));
        let mut answer = String::new();
        match std::io::stdin().read_line(&mut answer).could_not("read your answer")? {
            0 => Err(Error::refused("no answer came, so nothing was changed")),
            _ => Ok(answer.trim().to_owned()),
        }
    }

    /// The words with which they agreed.
    pub fn confirm(&self, question: &str) -> Result<String> {
        let answer = self.ask(&format!("{question} [y/N]"))?;
        Self::require_agreement(&answer)?;
        Ok(answer)
    }

    pub fn require_agreement(answer: &str) -> Result<()> {
        if words::says(answer, ["y", "yes", "はい"].into_iter().chain(words::APPROVING)) {
            return Ok(());
        }
        Err(Error::refused("not confirmed, so nothing was changed"))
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
