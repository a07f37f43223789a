use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::approvers::Approver;
use git_aidlc::model::names::Branch;
use git_aidlc::model::text;
use git_aidlc::ops::keys::{self, ApproversCommit, KeyAdded, NewKey};
use serde_json::json;

use crate::cli::terminal;
use crate::screens::out;

/// Manage the approvers and their keys
#[derive(Args)]
pub struct Keys {
    #[command(subcommand)]
    command: KeysCommand,
}

#[derive(Subcommand)]
enum KeysCommand {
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
        match self.command {
            KeysCommand::Add { key, name } => add(NewKey { file: key, name }),
            KeysCommand::Remove { who } => remove(&who),
            KeysCommand::List { json } => {
                let approvers = keys::list(&Workspace::open()?)?;
                if json {
                    return out::json(&approvers.iter().map(as_json).collect::<Vec<_>>());
                }
                show_list(&approvers);
                Ok(())
            }
        }
    }
}

fn as_json(approver: &Approver) -> serde_json::Value {
    let algorithm = approver.key.algorithm().to_string();
    json!({"names": approver.names, "algorithm": algorithm, "fingerprint": approver.fingerprint()})
}

fn show_list(approvers: &[Approver]) {
    for approver in approvers {
        out::line(format!("{}  {}  {}", approver.names.join(","), approver.key.algorithm(), approver.fingerprint()));
    }
    if approvers.is_empty() {
        out::line("There is no approver yet: run `git aidlc keys add`.");
    }
}

fn add(new: NewKey) -> Result<()> {
    let mut workspace = Workspace::open_for_writing()?;
    match keys::add(&mut workspace, new, terminal::key_prompts(), announce_new_key)? {
        KeyAdded::Enrolled { name, fingerprint, commit } => {
            out::line(format!("Enrolled {name}: {fingerprint}"));
            out::line(how_it_lands(commit, &workspace.trunk));
        }
        KeyAdded::AlreadyEnrolled { names, is_now_default } => {
            out::line(format!("This key is already enrolled, for {}.", names.join(",")));
            if is_now_default {
                out::line("This clone now signs with it.");
            }
        }
    }
    Ok(())
}

fn announce_new_key(path: &Path) {
    out::line(format!("Making the approval key {}.", path.display()));
    out::line("Its passphrase is what an agent doesn't have: keep the key out of ssh-agent.");
}

fn remove(who: &str) -> Result<()> {
    let mut workspace = Workspace::open_for_writing()?;
    let removed = keys::remove(&mut workspace, who)?;
    let trunk = &workspace.trunk;
    let keys = text::counted(removed.count, "key");
    out::line(format!("Removed {keys}. Unmerged signatures by it prove nothing once this is on {trunk}."));
    out::line(how_it_lands(removed.commit, trunk));
    Ok(())
}

fn how_it_lands(commit: ApproversCommit, trunk: &Branch) -> String {
    match commit {
        ApproversCommit::FirstOnTrunk => format!(
            "Committed on {trunk}. CI reads the approvers there, so push it. Every later change needs a signature."
        ),
        ApproversCommit::UnsignedOnTrunk => format!(
            "Committed on {trunk}, where the audit will show it as unsigned. To land it signed, run \
             `git switch -c NAME && git branch -f {} HEAD~1`; an approver then runs `git aidlc waive \"REASON\"`.",
            text::shell_word(trunk)
        ),
        ApproversCommit::FirstOnBranch => {
            format!("Committed. The first key counts once an administrator has put this commit on {trunk}.")
        }
        ApproversCommit::AwaitsSignature => format!(
            "Committed. It counts once it is on {trunk}: an approver signs this branch with \
             `git aidlc waive \"REASON\"`."
        ),
    }
}
