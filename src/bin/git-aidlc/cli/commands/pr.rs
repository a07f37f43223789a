use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::pull_request::{self, Backing, Branches, Delivery};
use git_aidlc::{Intent, Workspace};

use crate::cli::Which;
use crate::cli::forge_client::{Client, NewPullRequest};
use crate::screens::pull_request::Description;
use crate::screens::{damage, out, remedies};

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
        let backing = pull_request::backing(&workspace, self.which.intent.as_deref())?;
        if let Backing::Intent(intent) = &backing {
            damage::show(&workspace, intent);
        }
        let branches = pull_request::branches(&workspace, &backing)?;
        let description = match &backing {
            Backing::Intent(intent) => {
                let story = pull_request::story(&workspace, intent)?;
                warn_if_unproven(&workspace, intent)?;
                Description::of(intent, &story, branches.files_address.as_deref())
            }
            Backing::Waivers(waivers) => Description::of_waivers(waivers),
        };
        if !self.dry_run
            && let Some(address) = self.push_and_open(&workspace, &branches, &description)?
        {
            out::line(address);
            return Ok(());
        }
        out::line(format!("{}\n\n{}", description.title, description.body.trim_end()));
        Ok(())
    }

    /// Returns what the forge's client said, or nothing where the person has to open the pull request.
    fn push_and_open(
        &self,
        workspace: &Workspace,
        branches: &Branches,
        description: &Description,
    ) -> Result<Option<String>> {
        let Branches { head, base, remote, .. } = branches;
        let Some(remote) = remote else {
            out::warn("there is no remote to push to; add one with `git remote add origin URL`");
            return Ok(None);
        };
        pull_request::push(workspace, remote, head)?;
        out::aside(&out::styled(out::GOOD, format!("Pushed {head} to {}\n", remote.name)));
        let Some(client) = Client::installed_for(remote) else {
            out::warn("neither gh nor glab is installed for this forge, so open the pull request with this text");
            return Ok(None);
        };
        client.open(&workspace.repo, &NewPullRequest { description, head, base, is_draft: self.draft }).map(Some)
    }
}

fn warn_if_unproven(workspace: &Workspace, intent: &Intent) -> Result<()> {
    if !intent.state.ends_signed {
        out::warn("the intent is not signed, so `verify` will fail until a person runs `git aidlc sign`");
        return Ok(());
    }
    let delivery = pull_request::delivery(workspace, intent)?;
    let cause = match &delivery {
        Some(Delivery::Stale(finding) | Delivery::Insufficient(finding)) => remedies::message(finding),
        Some(Delivery::Unchecked { cause }) => cause.clone(),
        _ => return Ok(()),
    };
    let command = remedies::command(&Delivery::next_move(delivery.as_ref(), intent));
    out::warn(format!("`verify` doesn't pass here: {cause}; run `{command}`"));
    Ok(())
}
