use std::path::PathBuf;

use clap::{Args, Subcommand};
use git_aidlc::error::{Error, Result};
use git_aidlc::model::approvers::{self, Approver, Approvers};
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::model::names::layout::{APPROVERS, CONFIG};
use git_aidlc::model::text;
use git_aidlc::proof::keys::{DEFAULT_KEY, Key};
use git_aidlc::store::Workspace;
use serde_json::json;

use crate::screens::out;

/// Manage the approvers and their keys
#[derive(Args)]
pub struct Keys {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make an approval key with a passphrase, or enrol an existing one
    Add {
        /// An existing key, or its .pub file
        #[arg(long, value_name = "FILE")]
        key: Option<PathBuf>,
        /// Whose key it is; by default git's user.email
        #[arg(long)]
        name: Option<String>,
    },
    /// List the approvers
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove one key, or all of a person's
    Remove {
        /// A name, a fingerprint from `keys list`, or a key file
        who: String,
    },
}

impl Keys {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Add { key, name } => add(Workspace::open_for_writing()?, key, name),
            Action::Remove { who } => remove(Workspace::open_for_writing()?, &who),
            Action::List { json: true } => {
                out::json(&read(&Workspace::open()?)?.1.0.iter().map(as_json).collect::<Vec<_>>())
            }
            Action::List { json: false } => read(&Workspace::open()?).map(|(_, approvers)| list(&approvers)),
        }
    }
}

fn as_json(approver: &Approver) -> serde_json::Value {
    let algorithm = approver.key.algorithm().to_string();
    json!({"names": approver.names, "algorithm": algorithm, "fingerprint": approver.fingerprint()})
}

fn list(approvers: &Approvers) {
    for approver in &approvers.0 {
        out::line(format!("{}  {}  {}", approver.names.join(","), approver.key.algorithm(), approver.fingerprint()));
    }
    if approvers.0.is_empty() {
        out::line("There is no approver yet: run `git aidlc keys add`.");
    }
}

fn read(workspace: &Workspace) -> Result<(String, Approvers)> {
    let mut content = workspace.repo.read_file(APPROVERS, CONFIGURATION)?;
    if content.is_none() {
        content = workspace.committed().read(APPROVERS, CONFIGURATION)?;
    }
    // A branch from before adoption has no approvers of its own.
    if content.is_none()
        && let Some(trunk) = workspace.trunk_settings()?
    {
        content = trunk.read(APPROVERS, CONFIGURATION)?;
    }
    let content = content.unwrap_or_default();
    Ok((text::decode(&content).into_owned(), Approvers::parse(&content)?))
}

fn add(mut workspace: Workspace, named_key: Option<PathBuf>, name: Option<String>) -> Result<()> {
    let (content, approvers) = read(&workspace)?;
    let own_name = workspace.repo.config("user.email");
    let name = name
        .or(own_name.clone())
        .ok_or_else(|| Error::refused("the key needs a name").help("pass --name, or set git's user.email"))?;
    let key = named_key.map_or_else(|| dedicated_key(&name), |path| Key::load(&path))?;
    key.require_protected()?;
    let line = approvers::line_for(&name, &key.public)?;
    let enrolled = approvers.0.iter().find(|known| known.holds(&key.public));
    match enrolled {
        Some(known) => out::line(format!("This key is already enrolled, for {}.", known.names.join(","))),
        None => {
            save(&mut workspace, &approvers::edited(&content, &[], Some(&line)), "add an approver")?;
            out::line(format!("Enrolled {name}: {}", key.public.fingerprint(Default::default())));
        }
    }
    // Someone else's public key is of no use for signing here.
    if Some(&name) == own_name.as_ref() || !key.is_public_only() {
        workspace.repo.set_config(DEFAULT_KEY, &key.path.to_string_lossy())?;
        if enrolled.is_some() {
            out::line("This clone now signs with it.");
        }
    }
    if enrolled.is_none() {
        say_how_it_lands(&workspace, &approvers);
    }
    Ok(())
}

fn dedicated_key(name: &str) -> Result<Key> {
    let path = Key::dedicated_path()
        .ok_or_else(|| Error::cannot_run("there is no home folder for the key").help("pass --key FILE"))?;
    if path.exists() {
        return Key::load(&path);
    }
    out::line(format!(
        "Making the approval key {}.\nIts passphrase is what an agent doesn't have: keep the key out of ssh-agent.",
        path.display()
    ));
    Key::generate(&path, &format!("git-aidlc {name}"), crate::cli::terminal::key_prompts())
}

fn remove(mut workspace: Workspace, who: &str) -> Result<()> {
    let (content, approvers) = read(&workspace)?;
    let file = Key::load(who.as_ref()).ok();
    let is_meant = |line: &&Approver| {
        file.as_ref().is_some_and(|key| line.holds(&key.public)) || line.fingerprint() == who || line.is_called(who)
    };
    let gone: Vec<_> = approvers.0.iter().filter(is_meant).map(|line| line.line).collect();
    if gone.is_empty() {
        let error = Error::refused(format!("no approver or key is called {who}"));
        return Err(error.help("`git aidlc keys list` shows them"));
    }
    save(&mut workspace, &approvers::edited(&content, &gone, None), "remove an approver")?;
    out::line(format!(
        "Removed {}. Unmerged signatures by it prove nothing once this is on {}.",
        text::counted(gone.len(), "key"),
        workspace.trunk
    ));
    say_how_it_lands(&workspace, &approvers);
    Ok(())
}

/// Commits the approvers, with the policy too if `init` has only just written it.
fn save(workspace: &mut Workspace, content: &str, subject: &str) -> Result<()> {
    workspace.repo.write_file(APPROVERS, content)?;
    let is_new = workspace.repo.exists(CONFIG) && !workspace.committed().has(CONFIG)?;
    let paths: Vec<_> = [APPROVERS].into_iter().chain(is_new.then_some(CONFIG)).map(String::from).collect();
    workspace.commit_files(&paths, &format!("chore(aidlc): {subject}"))
}

fn say_how_it_lands(workspace: &Workspace, before: &Approvers) {
    let trunk = &workspace.trunk;
    out::line(match (workspace.is_on(trunk), before.0.is_empty()) {
        (true, true) => format!(
            "Committed on {trunk}. CI reads the approvers there, so push it. Every later change needs a signature."
        ),
        (true, false) => format!(
            "Committed on {trunk}, where the audit will show it as unsigned. To land it signed, run \
             `git switch -c NAME && git branch -f {} HEAD~1`; an approver then runs `git aidlc waive \"REASON\"`.",
            text::shell_word(trunk)
        ),
        (false, true) => {
            format!("Committed. The first key counts once an administrator has put this commit on {trunk}.")
        }
        (false, false) => format!(
            "Committed. It counts once it is on {trunk}: an approver signs this branch with \
             `git aidlc waive \"REASON\"`."
        ),
    });
}
