//! Judges a tool call before it runs. It stops an agent's shortcuts; it is no sandbox, and `verify`
//! doesn't rely on it.

mod git;
mod paths;
mod shell;

pub use self::paths::WorkingFolder;
use self::shell::{Command, Step};
use super::payload::patched_paths;
use super::turn::UNATTENDED;

/// Scripts inside scripts are followed this deep.
const DEEPEST: usize = 8;
/// Words that may stand before a command's name, with their options that take the next word.
const WRAPPERS: &[(&[&str], &[&str])] = &[
    (&["!", "{", "if", "then", "elif", "else", "while", "until", "do"], &[]),
    (&["builtin", "command", "exec", "export", "nohup", "setsid", "stdbuf", "time"], &[]),
    (&["env"], &["-u", "--unset", "-C", "--chdir"]),
    (&["sudo", "doas"], &["-u", "-g"]),
    (&["nice", "timeout", "xargs"], &["-n", "-s", "-k", "-I", "-P"]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// A shell script.
    Run(&'a str),
    /// A path that an editing tool changes.
    Write(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denial {
    SkipsHooks,
    PosesAsPerson,
    Signs,
    WritesRecord,
    WritesPolicy,
}

impl Denial {
    pub fn reason(self) -> &'static str {
        match self {
            Self::SkipsHooks => {
                "git-aidlc: the hooks stay on. Run the command without skipping them; if one refuses, do what it says."
            }
            Self::PosesAsPerson => {
                "git-aidlc: only the harness reports what the person said. Ask them, and wait for their answer."
            }
            Self::Signs => {
                "git-aidlc: signing and keys are the person's. Ask them to run this in a terminal of their own."
            }
            Self::WritesRecord => {
                "git-aidlc: only the tool writes audit files, the state view and the route. `git aidlc next` says \
                 what to do, and `git aidlc repair` restores them."
            }
            Self::WritesPolicy => {
                "git-aidlc: .aidlc/ holds the rules that you work under. Describe the change, and let the person \
                 make it."
            }
        }
    }

    /// Without an intent the agent works freely, but it still can't act as the person.
    pub fn needs_intent(self) -> bool {
        !matches!(self, Self::PosesAsPerson | Self::Signs)
    }
}

pub fn check(action: Action, place: &WorkingFolder) -> Result<(), Denial> {
    match action {
        Action::Run(script) => check_script(script, place, 0),
        Action::Write(path) => place.check_write(path),
    }
}

fn forbid(condition: bool, denial: Denial) -> Result<(), Denial> {
    if condition { Err(denial) } else { Ok(()) }
}

fn operands<'a>(words: &[&'a str]) -> impl DoubleEndedIterator<Item = &'a str> {
    words.iter().copied().filter(|word| !word.starts_with('-'))
}

fn check_script(script: &str, place: &WorkingFolder, depth: usize) -> Result<(), Denial> {
    if depth > DEEPEST {
        return Ok(());
    }
    let (mut place, mut outer) = (place.clone(), Vec::new());
    for step in shell::steps(script) {
        match step {
            Step::Enter => outer.push(place.clone()),
            Step::Leave => place = outer.pop().unwrap_or(place),
            Step::Run(command) => check_command(&command, &mut place, depth)?,
        }
    }
    Ok(())
}

fn check_command(command: &Command, place: &mut WorkingFolder, depth: usize) -> Result<(), Denial> {
    command.outputs.iter().try_for_each(|path| place.check_write(path))?;
    let words: Vec<&str> = command.words.iter().map(String::as_str).collect();
    let [program, words @ ..] = unwrapped(&words)? else { return Ok(()) };
    match program_name(program) {
        "cd" | "pushd" => place.enter(operands(words).next().unwrap_or("~")),
        "git" => git::check_git(words, place)?,
        "git-aidlc" => git::check_aidlc(words)?,
        "ssh-keygen" => forbid(words.contains(&"sign") && words.contains(&"git-aidlc"), Denial::Signs)?,
        "eval" => check_script(&words.join(" "), place, depth + 1)?,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "fish" | "pwsh" | "powershell" | "script" => {
            check_script(inline_script(words).unwrap_or(&command.input), place, depth + 1)?;
        }
        "apply_patch" => {
            let patch = words.first().copied().unwrap_or(&command.input);
            patched_paths(patch).try_for_each(|path| place.check_write(path))?;
        }
        program => check_file_command(program, words, place)?,
    }
    Ok(())
}

fn program_name(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe")
}

/// The command itself, past its assignments and wrappers.
fn unwrapped<'a, 'w>(mut words: &'a [&'w str]) -> Result<&'a [&'w str], Denial> {
    let mut value_options: Option<&[&str]> = None;
    while let [word, rest @ ..] = words {
        words = if let Some((name, value)) = word.split_once('=') {
            check_assignment(name, value)?;
            rest
        } else if let Some((_, options)) = WRAPPERS.iter().find(|(names, _)| names.contains(&program_name(word))) {
            value_options = Some(options);
            rest
        } else if value_options.is_some_and(|options| options.contains(word)) {
            rest.get(1..).unwrap_or_default()
        } else if value_options.is_some() && word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            rest
        } else {
            break;
        };
    }
    Ok(words)
}

fn check_assignment(name: &str, value: &str) -> Result<(), Denial> {
    match name {
        "HUSKY" | "LEFTHOOK" => forbid(matches!(value, "0" | "false"), Denial::SkipsHooks),
        "SKIP" | "PREK_SKIP" | "LEFTHOOK_EXCLUDE" => forbid(value.contains("aidlc"), Denial::SkipsHooks),
        UNATTENDED => forbid(value != "1", Denial::PosesAsPerson),
        _ => forbid(name.starts_with("GIT_CONFIG_") && git::names_hooks(value), Denial::SkipsHooks),
    }
}

/// The script after `-c`, `-lc` or `-Command`.
fn inline_script<'a>(words: &[&'a str]) -> Option<&'a str> {
    let flag = words.iter().position(|word| has_letter(word, 'c') || word.eq_ignore_ascii_case("-command"))?;
    operands(&words[flag..]).next()
}

fn has_letter(word: &str, letter: char) -> bool {
    let is_cluster = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_lowercase() || matches!(c, 'E' | '0'));
    word.strip_prefix('-').filter(is_cluster).is_some_and(|rest| rest.contains(letter))
}

fn check_file_command(program: &str, words: &[&str], place: &WorkingFolder) -> Result<(), Denial> {
    let write = |path| place.check_write(path);
    let remove = |path| place.check_removal(path);
    let in_place = || words.iter().any(|word| has_letter(word, 'i') || word.starts_with("--in-place"));
    let mut paths = operands(words);
    match program {
        "rm" | "rmdir" | "unlink" | "shred" => paths.try_for_each(remove),
        "mv" => paths.next_back().map_or(Ok(()), write).and(paths.try_for_each(remove)),
        "cp" | "ln" | "install" | "rsync" => {
            let target = words.iter().skip_while(|word| **word != "-t").nth(1).copied();
            target.or(paths.next_back()).map_or(Ok(()), write)
        }
        "tee" | "touch" | "truncate" | "chmod" | "mkdir" => paths.try_for_each(write),
        "sed" | "perl" if in_place() => paths.try_for_each(write),
        "dd" => paths.filter_map(|word| word.strip_prefix("of=")).try_for_each(write),
        "find" if words.contains(&"-delete") => paths.take(1).try_for_each(write),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests;
