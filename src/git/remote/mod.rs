//! Remotes, and where their forge shows things.

mod project;

use std::fmt::Display;

use gix::url::Scheme;

use super::Repo;
use crate::error::Result;
use crate::model::names::Branch;

/// A remote of this clone.
pub struct Remote {
    pub name: String,
    /// A remote on the same machine has no address on a forge.
    address: Option<ForgeAddress>,
}

/// Where a forge keeps a project. It never holds credentials.
struct ForgeAddress {
    host: String,
    path: String,
}

impl Repo {
    pub fn remotes(&self) -> Vec<String> {
        self.inner.remote_names().iter().map(ToString::to_string).collect()
    }

    /// The one that git would push `branch` to, or else the project's, or else the only one.
    pub fn remote_for(&self, branch: Option<&Branch>) -> Option<Remote> {
        let remotes = self.remotes();
        let mut names = Vec::new();
        if let Some(branch) = branch {
            let keys =
                [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")];
            names.extend(keys.iter().filter_map(|key| self.config(key)));
            names.push("origin".into());
        }
        // Refs that can't be read fail whatever the remote is wanted for, with a better message.
        names.extend(self.project_remote().unwrap_or_default());
        if let [only] = remotes.as_slice() {
            names.push(only.clone());
        }
        names.into_iter().find(|name| remotes.contains(name)).map(|name| self.remote(name))
    }

    pub fn remote(&self, name: String) -> Remote {
        let address = self.config(&format!("remote.{name}.url")).and_then(|url| ForgeAddress::of(&url));
        Remote { name, address }
    }

    pub fn push(&self, remote: &Remote, branch: &Branch) -> Result<()> {
        self.git(["push", "--set-upstream", "--", &remote.name, &branch.full_name()]).run()
    }
}

impl Remote {
    /// The host includes the port, where that is part of an https address.
    pub fn host(&self) -> Option<&str> {
        self.address.as_ref().map(|address| address.host.as_str())
    }

    /// This goes only by the host's name.
    pub fn is_hosted_by(&self, forge: &str) -> bool {
        self.host().is_some_and(|host| host.contains(forge))
    }

    /// The address under which the forge shows a commit's files.
    pub fn files_at(&self, commit: impl Display) -> Option<String> {
        let ForgeAddress { host, path } = self.address.as_ref()?;
        let files = if self.is_hosted_by("gitlab") { "-/blob" } else { "blob" };
        Some(format!("https://{host}/{path}/{files}/{commit}"))
    }

    /// What goes before a commit's id. GitHub, GitLab and their like all serve it.
    pub(crate) fn commit_address(&self) -> Option<String> {
        let ForgeAddress { host, path } = self.address.as_ref()?;
        Some(format!("https://{host}/{path}/commit/"))
    }
}

impl ForgeAddress {
    /// git accepts some remotes that are no URL, and those are on no forge that we could link to.
    fn of(url: &str) -> Option<Self> {
        let url = gix::url::parse(url).ok()?;
        let host = match url.port {
            Some(port) if url.scheme == Scheme::Https => format!("{}:{port}", url.host()?),
            _ => url.host()?.to_owned(),
        };
        let path = url.path.to_string().trim_matches('/').trim_end_matches(".git").to_owned();
        Some(Self { host, path })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_come_from_the_remote_without_its_credentials() {
        let cases = [
            ("git@github.com:acme/shop.git", Some(("https://github.com/acme/shop", "blob"))),
            ("https://me:secret@git.example.com:8443/shop/", Some(("https://git.example.com:8443/shop", "blob"))),
            ("ssh://git@gitlab.example.com:2222/a/b/c.git", Some(("https://gitlab.example.com/a/b/c", "-/blob"))),
            ("/srv/shop.git", None),
            ("file:///srv/shop.git", None),
        ];
        for (url, expected) in cases {
            let remote = Remote { name: "origin".into(), address: ForgeAddress::of(url) };
            assert_eq!(remote.files_at("c1"), expected.map(|(project, files)| format!("{project}/{files}/c1")));
            assert_eq!(remote.commit_address(), expected.map(|(project, _)| format!("{project}/commit/")));
        }
    }
}
