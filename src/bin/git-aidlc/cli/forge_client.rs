//! Opens a pull request with the forge's own client.

use std::io::{Seek, Write};
use std::process::Command;

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::{Remote, Repo};
use git_aidlc::model::names::Branch;
use git_aidlc::model::text;

use crate::screens::pull_request::Description;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Client {
    Gh,
    Glab,
}

pub struct NewPullRequest<'a> {
    pub description: &'a Description,
    pub head: &'a Branch,
    pub base: &'a Branch,
    pub is_draft: bool,
}

impl Client {
    /// A self-hosted forge's name may not say which kind it is; then any client that is installed gets a try.
    pub fn installed_for(remote: &Remote) -> Option<Self> {
        let could_serve = |client: &Self| match client {
            Self::Gh => !remote.is_hosted_by("gitlab"),
            Self::Glab => !remote.is_hosted_by("github"),
        };
        [Self::Gh, Self::Glab].into_iter().filter(could_serve).find(|client| which::which(client.to_string()).is_ok())
    }

    /// Returns what the client said, which includes the address.
    pub fn open(self, repo: &Repo, request: &NewPullRequest) -> Result<String> {
        let NewPullRequest { description: Description { title, body }, head, base, is_draft } = request;
        let mut command = Command::new(self.to_string());
        match self {
            Self::Gh => {
                command.args(["pr", "create", "--body-file=-", &format!("--base={base}"), &format!("--head={head}")])
            }
            Self::Glab => command
                .args(["mr", "create", "--yes", &format!("--description={body}")])
                .args([format!("--target-branch={base}"), format!("--source-branch={head}")]),
        };
        command.arg(format!("--title={title}")).current_dir(repo.root()?);
        if *is_draft {
            command.arg("--draft");
        }
        let mut run = || {
            let mut input = tempfile::tempfile()?;
            input.write_all(body.as_bytes())?;
            input.rewind()?;
            command.stdin(input).output()
        };
        let output = run().could_not(format_args!("run {self}"))?;
        let said = text::decode(&[output.stdout, output.stderr].concat()).trim().to_owned();
        // The push has then brought the open one up to date.
        if output.status.success() || said.contains("already exists") {
            return Ok(said);
        }
        Err(Error::cannot_run(format!("the branch is pushed, but {self} could not open the pull request: {said}"))
            .help(format!("check `{self} auth status`, or open it by hand with the text of `git aidlc pr --dry-run`")))
    }
}
