//! The hooks that coding agents call.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::process::ExitCode;

use git_aidlc::Intent;
use git_aidlc::error::{Context, Result};
use git_aidlc::model::text;

use crate::agents::harness::hooks::HookCall;
use crate::agents::harness::reply::Reply;
use crate::agents::harness::table::{Dialect, Harness, Hook};
use crate::screens::{out, progress};

/// Returns `None` where the call is not an agent's. A fault of ours never blocks the agent or the person.
pub fn run(name: &OsStr, arguments: &[OsString]) -> Option<ExitCode> {
    let harness_name = arguments.iter().skip_while(|argument| *argument != "--harness").nth(1);
    let Some(hook) = name.to_str().and_then(|name| name.parse().ok()) else {
        // The settings may come from a later version.
        return if harness_name.is_some() { Some(ExitCode::SUCCESS) } else { None };
    };
    let harness = harness_name.and_then(|name| name.to_str()?.parse::<Harness>().ok());
    match answer(hook, harness.map_or(Dialect::Plain, |harness| harness.profile().dialect)) {
        Ok(Reply::Silent) => {}
        Ok(Reply::Print(reply)) => out::line(reply),
        Ok(Reply::Block(reason)) => {
            out::aside(&format!("{reason}\n"));
            return Some(ExitCode::from(2));
        }
        Err(error) => out::warn(format!("git-aidlc's {hook} hook failed: {error}")),
    }
    Some(ExitCode::SUCCESS)
}

fn answer(hook: Hook, dialect: Dialect) -> Result<Reply> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).could_not("read the hook's input")?;
    let call = HookCall::new(input);
    match hook {
        Hook::Prompt => call.record_prompt()?,
        Hook::Answer => call.record_answer()?,
        Hook::Compact => call.record_compaction()?,
        Hook::Session => {
            if let Some((_, intent)) = call.intent()? {
                return Ok(dialect.context(&standing(&intent)));
            }
        }
        Hook::Tool => {
            if let Some(denial) = call.judge_tool()? {
                return Ok(dialect.deny(denial.reason()));
            }
        }
        Hook::StatusLine => {
            if let Some(theirs) = call.users_status_line() {
                out::verbatim(&format!("{theirs}\n"));
            }
            if let Some((_, intent)) = call.intent()? {
                return Ok(Reply::Print(progress::line(&intent)));
            }
        }
    }
    Ok(Reply::Silent)
}

fn standing(intent: &Intent) -> String {
    let state = &intent.state;
    let gate = if state.options(&intent.next()).is_empty() { "" } else { " A gate waits for the person." };
    format!(
        "This branch has an AI-DLC intent, {}, which is {}: {}.{gate} Follow the aidlc skill, and run \
         `git aidlc next` before you change anything.",
        state.route.label,
        state.status(),
        text::printable(&progress::line(intent)),
    )
}
