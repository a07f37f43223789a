//! The guard's view of `git` and `git aidlc` command lines.

use super::{Denial, WorkingFolder, forbid, operands};

/// Options before the subcommand that take the next word.
const GLOBAL_VALUES: &[&str] = &["--git-dir", "--work-tree", "--namespace", "--attr-source"];
/// Long options whose value is the next word, and may be any text.
const TEXT_OPTIONS: &[&str] = &["--message", "--file", "--trailer", "--author", "--push-option", "--summary"];

pub(super) fn check_git(mut words: &[&str], place: &WorkingFolder) -> Result<(), Denial> {
    let mut place = place.clone();
    loop {
        words = match words {
            ["-C", folder, rest @ ..] => {
                place.enter(folder);
                rest
            }
            ["-c" | "--config-env", setting, rest @ ..] => {
                forbid(names_hooks(setting), Denial::SkipsHooks).map(|()| rest)?
            }
            [option, _, rest @ ..] if GLOBAL_VALUES.contains(option) => rest,
            [option, rest @ ..] if option.starts_with('-') => {
                forbid(names_hooks(option), Denial::SkipsHooks).map(|()| rest)?
            }
            [subcommand, rest @ ..] => return check_subcommand(subcommand, rest, &place),
            [] => return Ok(()),
        };
    }
}

pub(super) fn names_hooks(setting: &str) -> bool {
    setting.to_lowercase().contains("core.hookspath")
}

fn check_subcommand(subcommand: &str, words: &[&str], place: &WorkingFolder) -> Result<(), Denial> {
    match subcommand {
        "aidlc" => check_aidlc(words),
        "commit" | "am" | "merge" | "pull" | "push" | "rebase" => {
            let short_form = matches!(subcommand, "commit" | "am");
            let skips = |option: &str| is_no_verify(option) || (short_form && letters(option).0.contains('n'));
            forbid(options(words).into_iter().any(skips), Denial::SkipsHooks)
        }
        "config" => forbid(changes_hooks_path(words), Denial::SkipsHooks),
        "rm" | "mv" => operands(words).try_for_each(|path| place.check_removal(path)),
        _ => Ok(()),
    }
}

/// Git takes any abbreviation that isn't also one of `--no-verbose`.
fn is_no_verify(option: &str) -> bool {
    option.starts_with("--no-veri") && "--no-verify".starts_with(option)
}

/// The options among `words`, without their values.
fn options<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut words = words.iter().copied().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if TEXT_OPTIONS.contains(&word) || matches!(letters(word).1, "m" | "F" | "C" | "c" | "t") {
            words.next();
        }
        found.extend(word.starts_with('-').then_some(word));
    }
    found
}

/// A cluster such as `-anmText`, parted before the first letter that takes a value.
fn letters(word: &str) -> (&str, &str) {
    let cluster = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
    cluster.split_at(cluster.find(['m', 'F', 'C', 'c', 't', 'u', 'S']).unwrap_or(cluster.len()))
}

fn changes_hooks_path(words: &[&str]) -> bool {
    let Some(key) = words.iter().position(|word| word.eq_ignore_ascii_case("core.hooksPath")) else { return false };
    key + 1 < words.len() || words.iter().any(|word| word.trim_start_matches('-').starts_with("unset"))
}

pub(super) fn check_aidlc(mut words: &[&str]) -> Result<(), Denial> {
    let options = options(words);
    if options.contains(&"-h") || options.contains(&"--help") {
        return Ok(());
    }
    while let ["--intent" | "-C", _, rest @ ..] = words {
        words = rest;
    }
    match operands(words).collect::<Vec<_>>().as_slice() {
        ["hook", "prompt" | "answer", ..] => Err(Denial::PosesAsPerson),
        ["sign" | "waive", ..] | ["keys", "add" | "remove", ..] => Err(Denial::Signs),
        ["uninstall", ..] | ["harness", "remove", ..] => Err(Denial::SkipsHooks),
        _ => forbid(options.contains(&"--sign"), Denial::Signs),
    }
}
