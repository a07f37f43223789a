//! The guard's view of `git` and `git aidlc` command lines.

use super::{Denial, WorkingFolder, deny_if, operands};

/// These options stand before the subcommand, and take the next word as their value.
const GLOBAL_VALUES: &[&str] = &["--git-dir", "--work-tree", "--namespace", "--attr-source"];
/// The value of these long options is the next word, which may be any text, even one that looks like an option.
const TEXT_OPTIONS: &[&str] = &["--message", "--file", "--trailer", "--author", "--push-option", "--summary"];
/// These short options take the rest of their word as a value, or else the next word.
const LETTERS_WITH_VALUE: [char; 5] = ['m', 'F', 'C', 'c', 't'];
/// These short options may have a value, but only in their own word, as in `-uno`.
const LETTERS_WITH_OPTIONAL_VALUE: [char; 2] = ['u', 'S'];

/// Checks the words after `git`.
pub(super) fn check_git(mut words: &[&str], folder: &WorkingFolder) -> Result<(), Denial> {
    let mut folder = folder.clone();
    loop {
        words = match words {
            ["-C", path, rest @ ..] => {
                folder.enter(path);
                rest
            }
            ["-c" | "--config-env", setting, rest @ ..] => {
                deny_if(mentions_hooks_path(setting), Denial::SkipsHooks)?;
                rest
            }
            [option, _value, rest @ ..] if GLOBAL_VALUES.contains(option) => rest,
            [option, rest @ ..] if option.starts_with('-') => {
                deny_if(mentions_hooks_path(option), Denial::SkipsHooks)?;
                rest
            }
            [subcommand, rest @ ..] => return check_subcommand(subcommand, rest, &folder),
            [] => return Ok(()),
        };
    }
}

pub(super) fn mentions_hooks_path(setting: &str) -> bool {
    setting.to_lowercase().contains("core.hookspath")
}

fn check_subcommand(subcommand: &str, words: &[&str], folder: &WorkingFolder) -> Result<(), Denial> {
    match subcommand {
        "aidlc" => check_aidlc(words),
        "commit" | "am" | "merge" | "pull" | "push" | "rebase" => {
            let skips_hooks = options(words).iter().any(|option| option_skips_hooks(subcommand, option));
            deny_if(skips_hooks, Denial::SkipsHooks)
        }
        "config" => deny_if(changes_hooks_path(words), Denial::SkipsHooks),
        "rm" | "mv" => operands(words).try_for_each(|path| folder.check_removal(path)),
        _ => Ok(()),
    }
}

fn option_skips_hooks(subcommand: &str, option: &str) -> bool {
    // To the other subcommands, `-n` means something harmless, such as a dry run.
    let n_means_no_verify = matches!(subcommand, "commit" | "am");
    is_no_verify(option) || (n_means_no_verify && ShortOptions::of(option).flags.contains('n'))
}

/// Git takes any abbreviation that isn't also one of `--no-verbose`.
fn is_no_verify(option: &str) -> bool {
    option.starts_with("--no-veri") && "--no-verify".starts_with(option)
}

/// Returns the options among `words`, without their values.
fn options<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut words = words.iter().copied().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if word.starts_with('-') {
            found.push(word);
        }
        if TEXT_OPTIONS.contains(&word) || ShortOptions::of(word).takes_next_word() {
            words.next();
        }
    }
    found
}

/// A word of short options such as `-anmText`, parted before the first letter that takes a value.
struct ShortOptions<'a> {
    /// These letters take no value. In the example, they are `an`.
    flags: &'a str,
    /// This is the letter that takes a value, and whatever follows it. In the example, it is `mText`.
    with_value: &'a str,
}

impl<'a> ShortOptions<'a> {
    /// Both parts are empty for an operand or a long option.
    fn of(word: &'a str) -> Self {
        let letters = match word.strip_prefix('-') {
            Some(letters) if !letters.starts_with('-') => letters,
            _ => "",
        };
        let takes_value =
            |letter| LETTERS_WITH_VALUE.contains(&letter) || LETTERS_WITH_OPTIONAL_VALUE.contains(&letter);
        let (flags, with_value) = letters.split_at(letters.find(takes_value).unwrap_or(letters.len()));
        Self { flags, with_value }
    }

    fn takes_next_word(&self) -> bool {
        self.with_value.len() == 1 && self.with_value.starts_with(LETTERS_WITH_VALUE)
    }
}

/// Whether the words after `git config` set or unset `core.hooksPath`. Reading it is harmless.
fn changes_hooks_path(words: &[&str]) -> bool {
    let Some(key) = words.iter().position(|word| word.eq_ignore_ascii_case("core.hooksPath")) else { return false };
    let gives_value = key + 1 < words.len();
    let unsets = words.iter().any(|word| word.trim_start_matches('-').starts_with("unset"));
    gives_value || unsets
}

/// Checks the words after `git aidlc`.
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
        _ => deny_if(options.contains(&"--sign"), Denial::Signs),
    }
}
