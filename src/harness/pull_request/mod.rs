//! `pr`: pushes the branch, and opens the pull request with the forge's own client.

mod description;

use std::io::{Seek, Write};
use std::process::Command;

pub use description::Description;

use super::install::is_on_path;
use crate::error::{Context, Error, Result};
use crate::repo::{Branch, Repo};
use crate::text;

pub struct Remote {
    pub name: String,
    /// Its host and path, without any credentials, where it is on a forge.
    site: Option<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Client {
    Gh,
    Glab,
}

pub struct Request<'a> {
    pub description: &'a Description,
    pub head: &'a Branch,
    pub base: &'a str,
    pub is_draft: bool,
}

impl Remote {
    /// The one that git would push `branch` to.
    pub fn of(repo: &Repo, branch: &Branch) -> Option<Self> {
        let keys =
            [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")];
        let remotes = repo.remotes();
        let mut names = keys.iter().filter_map(|key| repo.config(key)).chain(["origin".into()]).chain(remotes.clone());
        let name = names.find(|name| remotes.contains(name))?;
        Some(Self { site: repo.config(&format!("remote.{name}.url")).and_then(|url| site(&url)), name })
    }

    /// The address under which the forge shows a commit's files.
    pub fn files_at(&self, commit: impl std::fmt::Display) -> Option<String> {
        let (host, path) = self.site.as_ref()?;
        Some(format!("https://{host}/{path}/{}blob/{commit}", if host.contains("gitlab") { "-/" } else { "" }))
    }

    pub fn push(&self, repo: &Repo, branch: &Branch) -> Result<()> {
        let pushed = repo.git(["push", "--set-upstream", "--", &self.name, &branch.full_name()]).run();
        let retry = format!("git push {} {}", text::shell_word(&self.name), text::shell_word(&branch.0));
        pushed.map(drop).map_err(|error| error.help(format!("get `{retry}` to work, then run `git aidlc pr` again")))
    }

    /// A self-hosted forge's name may not say which kind it is; then any client that is installed gets a try.
    pub fn client(&self) -> Option<Client> {
        let host = self.site.as_ref().map_or("", |(host, _)| host);
        let fits = [(Client::Gh, !host.contains("gitlab")), (Client::Glab, !host.contains("github"))];
        fits.into_iter().find(|(client, fits)| *fits && is_on_path(&client.to_string())).map(|(client, _)| client)
    }
}

fn site(url: &str) -> Option<(String, String)> {
    let url = gix::url::parse(url).ok()?;
    let path = url.path.to_string();
    let port = url.port.filter(|_| url.scheme == gix::url::Scheme::Https).map(|port| format!(":{port}"));
    Some((
        format!("{}{}", url.host()?, port.unwrap_or_default()),
        path.trim_matches('/').trim_end_matches(".git").into(),
    ))
}

impl Client {
    /// Returns what the client said, which includes the address.
    pub fn open(self, repo: &Repo, request: &Request) -> Result<String> {
        let Request { description: Description { title, body }, head, base, is_draft } = request;
        let mut command = Command::new(self.to_string());
        match self {
            Self::Gh => {
                command.args(["pr", "create", "--body-file=-", &format!("--base={base}"), &format!("--head={head}")])
            }
            Self::Glab => command
                .args(["mr", "create", "--yes", &format!("--description={body}")])
                .args([format!("--target-branch={base}"), format!("--source-branch={head}")]),
        };
        command.arg(format!("--title={title}")).args(is_draft.then_some("--draft")).current_dir(repo.root()?);
        let mut run = || {
            let mut input = tempfile::tempfile()?;
            input.write_all(body.as_bytes()).and_then(|()| input.rewind())?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_come_from_the_remote_without_its_credentials() {
        let cases = [
            ("git@github.com:acme/shop.git", Some("https://github.com/acme/shop/blob/c1")),
            ("https://me:secret@git.example.com:8443/shop/", Some("https://git.example.com:8443/shop/blob/c1")),
            ("ssh://git@gitlab.example.com:2222/a/b/c.git", Some("https://gitlab.example.com/a/b/c/-/blob/c1")),
            ("/srv/shop.git", None),
        ];
        for (url, expected) in cases {
            assert_eq!(Remote { name: "origin".into(), site: site(url) }.files_at("c1").as_deref(), expected);
        }
    }
}
