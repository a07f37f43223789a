use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Branch;
use git_aidlc::model::text;
use git_aidlc::proof::delivery::Delivery;
use git_aidlc::store::{Intent, Workspace, record_files};

use crate::cli::Which;
use crate::cli::forge_client::{Client, Description, Request};
use crate::screens::remedies;
use crate::screens::{damage, out};

/// Push the branch and open its pull request, through gh or glab
#[derive(Args)]
pub struct Pr {
    /// Open it as a draft
    #[arg(long)]
    draft: bool,
    /// Only print the title and the body
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    which: Which,
}

impl Pr {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open()?;
        let named = self.which.intent.as_deref();
        let waivers = match named.is_none() && workspace.current_record()?.is_none() {
            true => record_files::waivers(workspace.committed(), &workspace.changed_records()?)?,
            false => Vec::new(),
        };
        let intent = waivers.is_empty().then(|| workspace.intent(named)).transpose()?;
        if let Some(intent) = &intent {
            damage::show(&workspace, intent);
            workspace.require_writable(intent)?;
        }
        let waived_for = waivers.iter().find_map(|waiver| Some(waiver.seal.as_ref()?.target.clone()));
        let base = waived_for.map_or_else(|| workspace.target(intent.as_ref()), Ok)?;
        let (repo, head) = (&workspace.repo, workspace.writable_branch()?);
        if *head == base {
            let error = Error::refused(format!("this is {base}, which the pull request would merge into"));
            return Err(error.help("put the work on a branch of its own: `git switch -c NAME`"));
        }
        let remote = repo.remote_for(Some(head));
        let files = remote.as_ref().and_then(|remote| remote.files_at(workspace.head.id));
        let description = match &intent {
            Some(intent) => Description::of(&workspace, intent, files.as_deref())?,
            None => Description::of_waivers(&waivers),
        };
        if let Some(intent) = &intent {
            warn_if_unproven(&workspace, intent)?;
        }
        match &remote {
            _ if self.dry_run => {}
            None => out::warn("there is no remote to push to; add one with `git remote add origin URL`"),
            Some(remote) => {
                repo.push(remote, head).map_err(|error| explain(error, &remote.name, head))?;
                out::aside(&out::styled(out::GOOD, format!("Pushed {head} to {}\n", remote.name)));
                if let Some(client) = Client::installed_for(remote) {
                    let request = Request { description: &description, head, base: &base, is_draft: self.draft };
                    return client.open(repo, &request).map(out::line);
                }
                out::warn("neither gh nor glab is installed for this forge, so open the pull request with this text");
            }
        }
        out::line(format!("{}\n\n{}", description.title, description.body.trim_end()));
        Ok(())
    }
}

fn warn_if_unproven(workspace: &Workspace, intent: &Intent) -> Result<()> {
    if !intent.state.ends_signed {
        out::warn("the intent is not signed, so `verify` will fail until a person runs `git aidlc sign`");
        return Ok(());
    }
    let delivery = Delivery::of(workspace, intent)?;
    let cause = match &delivery {
        Some(Delivery::Stale(finding) | Delivery::Insufficient(finding)) => remedies::message(finding),
        Some(Delivery::Unchecked { cause }) => cause.clone(),
        _ => return Ok(()),
    };
    let command = remedies::command(&Delivery::next_move(delivery.as_ref(), intent));
    out::warn(format!("`verify` doesn't pass here: {cause}; run `{command}`"));
    Ok(())
}

/// git's own advice for a branch that has diverged is to pull, which after a rebase brings the old commits back.
fn explain(error: Error, remote: &str, branch: &Branch) -> Error {
    let there = format!("{} {}", text::shell_word(remote), text::shell_word(branch));
    if !error.to_string().contains("[rejected]") {
        return error.help(format!("get `git push {there}` to work, then run `git aidlc pr` again"));
    }
    Error::refused(format!("{branch} has commits on {remote} that it doesn't have here")).help(format!(
        "after a rebase, run `git push --force-with-lease --force-if-includes {there}`; if someone else pushed, \
         `git pull {there}`. Then run `git aidlc pr` again"
    ))
}
