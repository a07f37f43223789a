//! The policy that a repository starts with.

use git_aidlc::error::Result;
use git_aidlc::git::{Repo, disk};
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::model::names::layout::{CONFIG, SETTINGS};
use git_aidlc::model::policy::Policy;
use git_aidlc::model::text;
use git_aidlc::store::Workspace;

/// A file that gives a project's kind away, and how that kind is tested.
const TEST_COMMANDS: [(&str, &str); 7] = [
    ("Cargo.toml", "cargo test"),
    ("go.mod", "go test ./..."),
    ("package.json", "npm test"),
    ("pyproject.toml", "python -m pytest"),
    ("pom.xml", "mvn test"),
    ("gradlew", "./gradlew test"),
    ("Makefile", "make test"),
];

/// Where each built-in workflow delivers finished code.
const TESTED_STAGES: [&str; 4] = ["build-and-test", "implementation", "implement", "apply"];

/// Asks whether `submit` may run this test command.
pub type Consent<'a> = &'a dyn Fn(&str) -> bool;

fn starter(repo: &Repo, consent: Consent<'_>) -> Result<String> {
    // A JSON string is a YAML one, whatever the branch is called.
    let trunk = serde_json::json!(repo.likely_trunk()?);
    let found = TEST_COMMANDS.into_iter().find(|(file, _)| repo.exists(file)).map(|(_, command)| command);
    let (comment, command) = (if found.is_some_and(consent) { "" } else { "# " }, found.unwrap_or("make test"));
    let commands = text::listed(TESTED_STAGES.map(|stage| format!("{stage}: [\"{command}\"]")));
    Ok(format!(
        "# The policy of git-aidlc. Every key is optional. It counts once it is on the trunk.\n\
         trunk: {trunk}\n\
         \n\
         # Paths that may change with no intent and no signature.\n\
         # exempt: [\"docs/**\"]\n\
         \n\
         # What must succeed before a stage's gate opens: here for AI-DLC, cc-sdd, Spec Kit and OpenSpec.\n\
         {comment}commands: {{{commands}}}\n"
    ))
}

fn is_committed(repo: &Repo) -> Result<bool> {
    Ok(repo.committed()?.folder(SETTINGS)?.is_some())
}

pub fn write(repo: &Repo, consent: Consent<'_>) -> Result<Option<String>> {
    if let Some(existing) = repo.read_file(CONFIG, CONFIGURATION)? {
        return Policy::parse(&existing).map(|_| None);
    }
    // On a branch from before adoption, a second policy would conflict with the trunk's.
    if is_committed(repo)? || Workspace::adopted_trunk(repo)?.is_some() {
        return Ok(None);
    }
    repo.write_file(CONFIG, starter(repo, consent)?)?;
    Ok(Some(format!("Wrote {CONFIG}, with {} as the trunk", repo.likely_trunk()?)))
}

/// Only while it is as `init` wrote it, and nobody has committed it.
pub fn remove(repo: &Repo) -> Result<Option<String>> {
    let folder = repo.root()?.join(SETTINGS);
    let written = [starter(repo, &|_| true)?, starter(repo, &|_| false)?].map(|text| Some(text.into_bytes()));
    if !is_committed(repo)? && written.contains(&repo.read_file(CONFIG, CONFIGURATION)?) {
        disk::remove(&repo.root()?.join(CONFIG))?;
        disk::remove_if_empty(&folder)?;
    }
    Ok(folder.exists().then(|| format!("{SETTINGS}/ and the records in aidlc/ belong to the project, so they stay")))
}
