//! The processes above this one, on systems that have `/proc`.

use std::{fs, iter};

use git_aidlc::model::names::paths;

/// git, a shell or two, and the harness.
const MOST_LEVELS: usize = 4;

/// The arguments of the nearest one that runs `program`.
pub fn arguments_of(program: &str) -> Option<Vec<String>> {
    runs_of(program).next()
}

/// Whether this hook runs under `git commit --amend`. git tells a hook nothing of that.
pub fn is_amending() -> bool {
    // git takes any beginning of an option that no other shares.
    let is_amend = |word: &String| word.starts_with("--am") && "--amend".starts_with(word.as_str());
    let commit = runs_of("git").find(|arguments| arguments.iter().any(|word| word == "commit"));
    commit.is_some_and(|arguments| arguments.iter().any(is_amend))
}

/// The arguments of each one that runs `program`, nearest first.
fn runs_of(program: &str) -> impl Iterator<Item = Vec<String>> {
    let ancestors = iter::successors(parent_of("self"), |process| parent_of(process));
    ancestors.take(MOST_LEVELS).filter_map(move |process| {
        let line = fs::read(format!("/proc/{process}/cmdline")).ok()?;
        let line = String::from_utf8_lossy(&line);
        let mut words = line.split_terminator('\0');
        (paths::name(words.next()?) == program).then(|| words.map(String::from).collect())
    })
}

fn parent_of(process: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
}
