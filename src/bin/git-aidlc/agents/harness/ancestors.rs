//! The processes above this one, on systems that have `/proc`.

use std::{fs, iter};

use git_aidlc::model::names::paths;

/// This many levels cover git, a shell or two, and the harness.
const MOST_LEVELS: usize = 4;

/// Returns the arguments of the nearest ancestor that runs `program`.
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

/// Returns the arguments of each ancestor that runs `program`, the nearest first.
fn runs_of(program: &str) -> impl Iterator<Item = Vec<String>> {
    let ancestors = iter::successors(parent_of("self"), |process| parent_of(process));
    ancestors.take(MOST_LEVELS).filter_map(move |process| arguments_if_running(&process, program))
}

/// A process may have ended, or be hidden from us. Nothing is known of it then, as on a system with no `/proc`.
fn arguments_if_running(process: &str, program: &str) -> Option<Vec<String>> {
    let line = fs::read(format!("/proc/{process}/cmdline")).ok()?;
    let line = String::from_utf8_lossy(&line);
    let mut words = line.split_terminator('\0');
    if paths::name(words.next()?) != program {
        return None;
    }
    Some(words.map(String::from).collect())
}

fn parent_of(process: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
}
