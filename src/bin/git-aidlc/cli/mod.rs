//! The command line: each command parses, calls and prints.

mod agent_hook;
mod axes;
mod choices;
mod commands;
mod decide;
pub mod forge_client;
mod free_text;
mod git_hook;
mod overview;
#[cfg(test)]
mod reference_page;
pub mod signing;
pub mod terminal;
mod then_next;

use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use git_aidlc::error::{ErrorKind, Result};
use git_aidlc::{Intent, Workspace};

use self::commands::*;
use self::overview::GroupedHelp;
use crate::screens::{damage, errors, notices, out};
use crate::setup;

/// Staged workflows for coding agents: the agent works, a person decides at gates, and CI proves it
#[derive(Parser)]
#[command(name = "git-aidlc", bin_name = "git aidlc", version)]
#[command(after_help = "Exit status: 0 done, 1 refused or findings, 2 could not run.", with_grouped_help())]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

macro_rules! commands {
    ($($name:ident($module:ident),)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($name($module::$name),)*
        }

        impl Command {
            fn run(self) -> Result<ExitCode> {
                match self {
                    $(Self::$name(command) => command.run().map(std::process::Termination::report),)*
                }
            }
        }
    };
}

commands! {
    Init(init),
    Keys(keys),
    Start(start),
    Status(status),
    Next(next),
    Questions(questions),
    Answer(answer),
    Tick(tick),
    Submit(submit),
    Approve(approve),
    Reject(reject),
    Amend(amend),
    Sign(sign),
    Waive(waive),
    Verify(verify),
    Report(report),
    Log(log),
    Diff(diff),
    Skip(skip),
    AddStage(add_stage),
    Jump(jump),
    Redo(redo),
    Set(set),
    Compose(compose),
    Unit(unit),
    Learn(learn),
    Park(park),
    Resume(resume),
    Abandon(abandon),
    Switch(switch),
    Rename(rename),
    Intents(intents),
    Spaces(spaces),
    Redact(redact),
    Inspect(inspect),
    Import(import),
    Harness(harness),
    Run(run),
    Pr(pr),
    Repair(repair),
    Doctor(doctor),
    Demo(demo),
    Man(man),
    Completions(completions),
    Uninstall(uninstall),
    Hook(hook),
}

pub fn main() -> ExitCode {
    git_aidlc::notice::listen(notices::show);
    // Hooks run on every commit and prompt, and a usage error's exit status would block a prompt.
    let outcome = match hook::Hook::from_arguments() {
        Some(hook) => hook.run(),
        None => free_text::parse::<Cli>().command.run(),
    };
    outcome.unwrap_or_else(|error| {
        errors::show(&error);
        ExitCode::from(if error.kind() == ErrorKind::Refused { 1 } else { 2 })
    })
}

/// Opens the workspace for a command after which commits are made, which the hooks must see.
fn open_for_work() -> Result<Workspace> {
    let workspace = Workspace::open_for_writing()?;
    setup::reclaim_hooks(&workspace.repo).unwrap_or_else(out::warn);
    // This is only a warning, so a failure to find out is no reason to stop.
    if setup::lacks_hooks(&workspace.repo).unwrap_or(false) {
        out::warn("this clone has no hooks, so nothing checks its commits: run `git aidlc init`");
    }
    Ok(workspace)
}

// This chooses the intent that a command is about. A doc comment would become the help of every such command.
#[derive(Args, Default, Clone)]
struct Which {
    /// The intent, by label, folder or id; by default this branch's
    #[arg(long, value_name = "INTENT")]
    intent: Option<String>,
}

impl Which {
    fn read(&self) -> Result<(Workspace, Intent)> {
        self.load(Workspace::open()?)
    }

    fn write(&self) -> Result<(Workspace, Intent)> {
        self.load(open_for_work()?)
    }

    fn load(&self, workspace: Workspace) -> Result<(Workspace, Intent)> {
        let intent = workspace.intent(self.intent.as_deref())?;
        damage::show(&workspace, &intent);
        Ok((workspace, intent))
    }
}
