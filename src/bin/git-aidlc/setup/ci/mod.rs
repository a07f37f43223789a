//! Writes the CI job that runs `verify`.

mod github;
mod gitlab;

use std::fmt;
use std::str::FromStr;

use git_aidlc::error::{Error, Result};
use git_aidlc::git::Repo;
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::ops::checkup::Forge;
use regex_lite::Regex;

use super::Diagnosis;

/// Where a job gets git-aidlc: `URL@REVISION`.
#[derive(Debug, Clone)]
pub struct Verifier {
    host: String,
    /// This is the repository's path on that host, such as `owner/name`.
    path: String,
    /// A release tag or a full commit id, never a branch.
    revision: String,
}

impl FromStr for Verifier {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = r"^https://([\w.:-]+)/([\w.-]+(?:/[\w.-]+?)+)(?:\.git)?/?@(v\d+\.\d+\.\d+[\w.+-]*|[0-9a-f]{40})$";
        let expected =
            "expected the repository's https URL, then @ and a release tag such as v1.2.3 or a full commit id";
        let parts = Regex::new(shape).expect("a valid pattern").captures(text).ok_or(expected)?;
        Ok(Self { host: parts[1].into(), path: parts[2].into(), revision: parts[3].into() })
    }
}

impl Verifier {
    fn of_this_build() -> Result<Self> {
        let cause = "this build of git-aidlc doesn't know where its source is published, so a job can't fetch it";
        let help = "name a repository that holds its source, and a release tag or a full commit id there: add \
                --verifier https://HOST/OWNER/git-aidlc@REVISION";
        let release = concat!(env!("CARGO_PKG_REPOSITORY"), "@v", env!("CARGO_PKG_VERSION"));
        release.parse().map_err(|_| Error::cannot_run(cause).help(help))
    }
}

impl fmt::Display for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "https://{}/{}@{}", self.host, self.path, self.revision)
    }
}

/// Writes the job, or brings it up to date, unless someone has edited it. Returns lines for the person.
pub fn write_job(repo: &Repo, forge: Forge, verifier: Option<Verifier>) -> Result<Vec<String>> {
    match forge {
        Forge::Github => github::write(repo, verifier),
        Forge::Gitlab => gitlab::write(repo, verifier),
    }
}

/// What `doctor` says about the jobs: nothing, where they are sound or absent.
pub(super) fn examine(repo: &Repo) -> Vec<Diagnosis> {
    let found = [github::examine(repo), gitlab::examine(repo)];
    found.into_iter().filter_map(Diagnosis::of_check).collect()
}

/// Reads a file with plain line ends, however git checked it out.
fn read(repo: &Repo, path: &str) -> Result<Option<String>> {
    Ok(repo.read_text(path, CONFIGURATION)?.map(|content| content.replace("\r\n", "\n")))
}

/// `is_unedited` says whether a file that is already there is one that some release of ours wrote.
fn put(repo: &Repo, path: &str, content: &str, is_unedited: fn(&str) -> bool) -> Result<String> {
    let done = match read(repo, path)? {
        None => "Wrote",
        Some(existing) if existing == content => return Ok(format!("{path} is up to date.")),
        Some(existing) if is_unedited(&existing) => "Updated",
        Some(_) => {
            return Err(Error::refused(format!("{path} exists and differs from the job that this would write"))
                .help(format!("edit it by hand, or run `git rm {path}` and then this command again")));
        }
    };
    repo.write_file(path, content)?;
    Ok(format!("{done} {path}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verifier_is_a_repository_and_a_fixed_revision() {
        let commit = "0123456789abcdef0123456789abcdef01234567";
        let parsed = |text: &str| text.parse().ok().map(|it: Verifier| [it.host, it.path, it.revision].join(" "));
        assert_eq!(parsed("https://example.com/a/b@v1.2.3").unwrap(), "example.com a/b v1.2.3");
        assert_eq!(parsed(&format!("https://h:8443/a/b/c.git/@{commit}")).unwrap(), format!("h:8443 a/b/c {commit}"));
        for loose in ["https://h/a/b", "https://h/a/b@main", "https://h/a/b@0123456", "https://h/a/b@v1", "a/b@v1.2.3"]
        {
            assert_eq!(parsed(loose), None, "{loose}");
        }
        for unsafe_in_a_job in ["http://h/a/b@v1.2.3", "https://u:p@h/a/b@v1.2.3", "https://h/a/b'c@v1.2.3"] {
            assert_eq!(parsed(unsafe_in_a_job), None, "{unsafe_in_a_job}");
        }
    }
}
