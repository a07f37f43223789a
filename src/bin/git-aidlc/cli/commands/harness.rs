use clap::{Args, Subcommand};
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::names::layout::APPROVERS;
use git_aidlc::model::text;
use itertools::Itertools;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::agents::harness::install::Installer;
use crate::agents::harness::table::Harness as Name;
use crate::cli::terminal::Terminal;
use crate::screens::out;

/// Set up a coding agent, so that /aidlc works in it
#[derive(Args)]
pub struct Harness {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write an agent's skill, subagents and hooks, or bring them up to date
    Add(Names),
    /// Take them out again
    Remove(Names),
    /// Show which agents are set up, and which were found
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
struct Names {
    /// The agents
    #[arg(value_name = "NAME", required = true, ignore_case = true)]
    names: Vec<Name>,
}

impl Harness {
    pub fn run(self) -> Result<()> {
        let repo = Repo::discover()?;
        let installer = Installer::of(&repo)?;
        match self.action {
            Action::Add(Names { names }) => names.into_iter().try_for_each(|name| add(&repo, name)),
            Action::Remove(Names { names }) => names.into_iter().try_for_each(|name| remove(&installer, name)),
            Action::List { json: true } => {
                let row = |name: Name| {
                    let installed = installer.is_installed(name);
                    let found = installer.is_found(name);
                    json!({"name": name, "title": name.profile().title, "installed": installed, "found": found})
                };
                out::json(&Name::iter().map(row).collect::<Vec<_>>())
            }
            Action::List { json: false } => {
                Name::iter().for_each(|name| show(&installer, name));
                Ok(())
            }
        }
    }
}

fn add(repo: &Repo, name: Name) -> Result<()> {
    let profile = name.profile();
    let installation = Installer::of(repo)?.add(name)?;
    let changed = installation.changed_paths;
    if changed.is_empty() {
        out::line(format!("{} is up to date.", profile.title));
        return Ok(());
    }
    let mut folders: Vec<_> = changed.iter().filter_map(|path| path.split('/').next()).collect();
    folders.dedup();
    let files = format!("{} in {}/", text::counted(changed.len(), "file"), folders.join("/, "));
    out::row(&[(out::GOOD, &"Set up "), (out::BOLD, &profile.title), (out::PLAIN, &format!(": {files}"))]);
    for saved in &installation.saved_copies {
        out::field("Saved", saved);
    }
    for quirk in profile.quirks {
        out::field("Note", quirk);
    }
    let landing = if repo.exists(APPROVERS) {
        "commit them on a branch, sign it with `git aidlc waive \"REASON\"` and merge it"
    } else {
        "commit them before `git aidlc keys add`"
    };
    out::field("Next", format!("{landing}; restart it, and type {} and what you want done", profile.invocation));
    Ok(())
}

fn remove(installer: &Installer, name: Name) -> Result<()> {
    let title = name.profile().title;
    let installation = installer.remove(name)?;
    out::line(match installation.changed_paths.len() {
        0 => format!("{title} was not set up."),
        count => format!("Removed {title}: {} deleted or restored.", text::counted(count, "file")),
    });
    for saved in &installation.saved_copies {
        out::field("Saved", saved);
    }
    Ok(())
}

fn show(installer: &Installer, name: Name) {
    let (style, state) = if installer.is_installed(name) {
        (out::GOOD, "set up")
    } else if installer.is_found(name) {
        (out::NOTICE, "found")
    } else {
        (out::DIM, "-")
    };
    out::row(&[
        (out::BOLD, &format!("{name:<10}")),
        (out::PLAIN, &format!("{:<24}", name.profile().title)),
        (style, &state),
    ]);
}

/// Replaces a set-up that an earlier release left unsafe.
pub fn upgrade(repo: &Repo) -> Result<()> {
    let installer = Installer::of(repo)?;
    let mut outdated = installer.installed().filter(|name| installer.retired(*name).is_some());
    outdated.try_for_each(|name| add(repo, name))
}

/// Sets up the agents that are found, if a person agrees, or else names the command.
pub fn offer(repo: &Repo) -> Result<()> {
    let installer = Installer::of(repo)?;
    let found: Vec<_> =
        Name::iter().filter(|name| installer.is_found(*name) && !installer.is_installed(*name)).collect();
    if let Some(terminal) = Terminal::attended() {
        for name in found {
            // Anything but a yes leaves that agent as it is.
            if terminal.confirm(&format!("Set up {}?", name.profile().title)).is_ok() {
                add(repo, name)?;
            }
        }
        return Ok(());
    }
    if !found.is_empty() {
        let names = found.iter().map(Name::to_string).join(" ");
        out::field("Agents", format!("set up those found here with `git aidlc harness add {names}`"));
    }
    Ok(())
}
