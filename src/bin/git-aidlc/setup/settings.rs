//! The policy that a repository starts with.

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::{Repo, disk};
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::model::names::layout::{CONFIG, SETTINGS};
use git_aidlc::model::policy::Policy;
use git_aidlc::model::text;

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

/// Whether the starting policy runs the project's tests, or only shows in a comment how it would.
#[derive(Clone, Copy)]
enum Tests {
    Run,
    Suggested,
}

fn test_command(repo: &Repo) -> Option<&'static str> {
    let (_, command) = TEST_COMMANDS.into_iter().find(|(file, _)| repo.exists(file))?;
    Some(command)
}

fn starter(repo: &Repo, tests: Tests) -> Result<String> {
    // A JSON string is a YAML one, whatever the branch is called.
    let trunk = serde_json::json!(repo.likely_trunk()?);
    let command = test_command(repo).unwrap_or("make test");
    let comment = match tests {
        Tests::Run => "",
        Tests::Suggested => "# ",
    };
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

/// Writes a policy if the project has none, and returns a line for the person if it did.
pub fn write(repo: &Repo, consent: Consent<'_>) -> Result<Option<String>> {
    if let Some(existing) = repo.read_file(CONFIG, CONFIGURATION)? {
        Policy::parse(&existing)?;
        return Ok(None);
    }
    // On a branch from before adoption, a second policy would conflict with the trunk's.
    if is_committed(repo)? || Workspace::adopted_trunk(repo)?.is_some() {
        return Ok(None);
    }
    let tests = if test_command(repo).is_some_and(consent) { Tests::Run } else { Tests::Suggested };
    repo.write_file(CONFIG, starter(repo, tests)?)?;
    Ok(Some(format!("Wrote {CONFIG}, with {} as the trunk", repo.likely_trunk()?)))
}

/// Removes the policy only while it is as `init` wrote it, and nobody has committed it.
pub fn remove(repo: &Repo) -> Result<Option<String>> {
    let folder = repo.root()?.join(SETTINGS);
    if !is_committed(repo)? && is_unedited(repo)? {
        disk::remove(&repo.root()?.join(CONFIG))?;
        disk::remove_if_empty(&folder)?;
    }
    if !folder.exists() {
        return Ok(None);
    }
    Ok(Some(format!("{SETTINGS}/ and the records in aidlc/ belong to the project, so they stay")))
}

fn is_unedited(repo: &Repo) -> Result<bool> {
    let Some(policy) = repo.read_file(CONFIG, CONFIGURATION)? else { return Ok(false) };
    if policy == starter(repo, Tests::Suggested)?.as_bytes() {
        return Ok(true);
    }
    Ok(test_command(repo).is_some() && policy == starter(repo, Tests::Run)?.as_bytes())
}
