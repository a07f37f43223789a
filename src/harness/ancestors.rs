//! The processes above this one, on systems that have `/proc`.

use std::{fs, iter};

use crate::names::paths;

/// git, a shell or two, and the harness.
const MOST_LEVELS: usize = 4;

/// The arguments of the nearest one that runs `program`.
pub fn arguments_of(program: &str) -> Option<Vec<String>> {
    let ancestors = iter::successors(parent_of("self"), |process| parent_of(process));
    ancestors.take(MOST_LEVELS).find_map(|process| {
        let line = fs::read_to_string(format!("/proc/{process}/cmdline")).ok()?;
        let mut words = line.split_terminator('\0');
        (paths::name(words.next()?) == program).then(|| words.map(String::from).collect())
    })
}

fn parent_of(process: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
}
