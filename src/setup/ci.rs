//! Writes the CI job that runs `verify`.

use std::path::Path;
use std::str::FromStr;

use regex_lite::Regex;

use super::lines;
use crate::disk;
use crate::error::{Error, Result};
use crate::proof::forge::Forge;

const GITHUB_WORKFLOW: &str = include_str!("../../integrations/github-workflow.yml");
const GITLAB_JOB: &str = include_str!("../../integrations/gitlab-job.yml");
const GITLAB_PIPELINE: &str = ".gitlab-ci.yml";

/// Where a job gets git-aidlc: `URL@REVISION`.
#[derive(Debug, Clone)]
pub struct Verifier {
    host: String,
    /// Such as `owner/name`.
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

/// Writes the job, unless a different one is there. `verifier` is by default this very release.
/// Returns lines for the person.
pub fn write_job(root: &Path, forge: Forge, verifier: Option<Verifier>) -> Result<Vec<String>> {
    let verifier = verifier.map_or_else(Verifier::of_this_build, Ok)?;
    match forge {
        Forge::Github => Ok(vec![
            create(root, ".github/workflows/aidlc.yml", &github_workflow(&verifier)?)?,
            "Once it is merged, require the check `aidlc (refs/heads/<branch>)` and give .github/ a code owner.".into(),
            "A public repository must also allow pull_request_target in its Actions policy.".into(),
        ]),
        Forge::Gitlab => Ok(vec![
            create(root, ".gitlab/aidlc.yml", &gitlab_job(&verifier))?,
            include_in_pipeline(root, ".gitlab/aidlc.yml")?,
            "Turn on \"Pipelines must succeed\", and give .gitlab/ and .gitlab-ci.yml a code owner.".into(),
        ]),
    }
}

fn github_workflow(Verifier { host, path, revision }: &Verifier) -> Result<String> {
    if path.matches('/').count() != 1 {
        return Err(Error::cannot_run(format!("{host}/{path} is no GitHub repository, so a workflow can't use it"))
            .help("push git-aidlc's source to your GitHub, and name that with --verifier"));
    }
    Ok(GITHUB_WORKFLOW.replace("verifier/repository@revision", &format!("{path}@{revision}")))
}

/// The template with its inputs filled in, so that the pipeline depends on no other project's file.
fn gitlab_job(Verifier { host, path, revision }: &Verifier) -> String {
    let job: Vec<&str> = GITLAB_JOB.lines().skip_while(|line| *line != "---").skip(1).chain([""]).collect();
    job.join("\n")
        .replace("$[[ inputs.repository ]]", &format!("https://{host}/{path}"))
        .replace("$[[ inputs.revision ]]", revision)
}

fn include_in_pipeline(root: &Path, job: &str) -> Result<String> {
    let pipeline = root.join(GITLAB_PIPELINE);
    if !disk::exists(&pipeline) {
        create(root, GITLAB_PIPELINE, &format!("include:\n  - local: {job}\n"))
    } else if lines::contains(&pipeline, job)? {
        Ok(format!("{GITLAB_PIPELINE} already names it."))
    } else {
        Ok(format!("To run it, add `- local: {job}` under `include:` in {GITLAB_PIPELINE}."))
    }
}

fn create(root: &Path, path: &str, content: &str) -> Result<String> {
    let file = root.join(path);
    if !disk::exists(&file) {
        disk::replace(&file, content.as_bytes())?;
        Ok(format!("Wrote {path}."))
    } else if disk::read_text(&file)?.lines().eq(content.lines()) {
        Ok(format!("{path} is up to date."))
    } else {
        Err(Error::refused(format!("{path} exists and differs from the job that this would write"))
            .help(format!("edit it by hand, or run `git rm {path}` and then this command again")))
    }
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
