//! Judges a tool call before it runs. It stops an agent's shortcuts; it is no sandbox, and `verify`
//! doesn't rely on it.

mod git;
mod paths;
mod shell;

pub use self::paths::WorkingFolder;
use self::shell::{ScriptPart, SimpleCommand};
use super::harness::payload::patched_paths;
use super::harness::turn::UNATTENDED;

/// Scripts inside scripts are followed this deep.
const DEEPEST: usize = 8;

/// Words that may stand before a command's name without changing what the command does.
struct Wrapper {
    names: &'static [&'static str],
    /// These options take the next word, which is therefore not the command's name.
    value_options: &'static [&'static str],
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: &["!", "{", "if", "then", "elif", "else", "while", "until", "do"], value_options: &[] },
    Wrapper {
        names: &["builtin", "command", "exec", "export", "nohup", "setsid", "stdbuf", "time"],
        value_options: &[],
    },
    Wrapper { names: &["env"], value_options: &["-u", "--unset", "-C", "--chdir"] },
    Wrapper { names: &["sudo", "doas"], value_options: &["-u", "-g"] },
    Wrapper { names: &["nice", "timeout", "xargs"], value_options: &["-n", "-s", "-k", "-I", "-P"] },
];

/// One thing that an agent's tool call would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolAction<'a> {
    /// The tool runs this shell script.
    Run(&'a str),
    /// The tool changes the file at this path.
    Write(&'a str),
}

/// The reason why a tool call may not run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denial {
    SkipsHooks,
    PosesAsPerson,
    Signs,
    WritesRecord,
    WritesPolicy,
}

impl Denial {
    /// Returns what the agent is told, which includes what to do instead.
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

pub fn check(action: ToolAction, folder: &WorkingFolder) -> Result<(), Denial> {
    match action {
        ToolAction::Run(script) => check_script(script, folder, 0),
        ToolAction::Write(path) => folder.check_write(path),
    }
}

fn deny_if(condition: bool, denial: Denial) -> Result<(), Denial> {
    if condition { Err(denial) } else { Ok(()) }
}

/// Returns the words that are not options.
fn operands<'a>(words: &[&'a str]) -> impl DoubleEndedIterator<Item = &'a str> {
    words.iter().copied().filter(|word| !word.starts_with('-'))
}

fn check_script(script: &str, folder: &WorkingFolder, depth: usize) -> Result<(), Denial> {
    if depth > DEEPEST {
        return Ok(());
    }
    let mut folder = folder.clone();
    // A `cd` in a subshell ends with the subshell.
    let mut outer_folders = Vec::new();
    for part in shell::parse(script) {
        match part {
            ScriptPart::EnterSubshell => outer_folders.push(folder.clone()),
            ScriptPart::LeaveSubshell => {
                if let Some(outer) = outer_folders.pop() {
                    folder = outer;
                }
            }
            ScriptPart::Run(command) => check_command(&command, &mut folder, depth)?,
        }
    }
    Ok(())
}

fn check_command(command: &SimpleCommand, folder: &mut WorkingFolder, depth: usize) -> Result<(), Denial> {
    for path in &command.outputs {
        folder.check_write(path)?;
    }
    let words: Vec<&str> = command.words.iter().map(String::as_str).collect();
    let [program, words @ ..] = skip_prefixes(&words)? else { return Ok(()) };
    match program_name(program) {
        "cd" | "pushd" => folder.enter(operands(words).next().unwrap_or("~")),
        "git" => git::check_git(words, folder)?,
        "git-aidlc" => git::check_aidlc(words)?,
        "ssh-keygen" => deny_if(words.contains(&"sign") && words.contains(&"git-aidlc"), Denial::Signs)?,
        "eval" => check_script(&words.join(" "), folder, depth + 1)?,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "fish" | "pwsh" | "powershell" | "script" => {
            check_script(inline_script(words).unwrap_or(&command.input), folder, depth + 1)?;
        }
        "apply_patch" => {
            let patch = words.first().copied().unwrap_or(&command.input);
            for path in patched_paths(patch) {
                folder.check_write(path)?;
            }
        }
        program => check_file_command(program, words, folder)?,
    }
    Ok(())
}

fn program_name(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe")
}

/// Returns the command itself, past its assignments and wrappers. An assignment can be denied on the way.
fn skip_prefixes<'a, 'w>(mut words: &'a [&'w str]) -> Result<&'a [&'w str], Denial> {
    let mut last_wrapper: Option<&Wrapper> = None;
    while let [word, rest @ ..] = words {
        if let Some((name, value)) = word.split_once('=') {
            check_assignment(name, value)?;
            words = rest;
            continue;
        }
        if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| wrapper.names.contains(&program_name(word))) {
            last_wrapper = Some(wrapper);
            words = rest;
            continue;
        }
        let Some(wrapper) = last_wrapper else { break };
        if wrapper.value_options.contains(word) {
            words = rest.get(1..).unwrap_or_default();
        } else if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            // This is another of the wrapper's options, or a number as in `timeout 5`.
            words = rest;
        } else {
            break;
        }
    }
    Ok(words)
}

fn check_assignment(name: &str, value: &str) -> Result<(), Denial> {
    match name {
        "HUSKY" | "LEFTHOOK" => deny_if(matches!(value, "0" | "false"), Denial::SkipsHooks),
        "SKIP" | "PREK_SKIP" | "LEFTHOOK_EXCLUDE" => deny_if(value.contains("aidlc"), Denial::SkipsHooks),
        UNATTENDED => deny_if(value != "1", Denial::PosesAsPerson),
        _ => deny_if(name.starts_with("GIT_CONFIG_") && git::mentions_hooks_path(value), Denial::SkipsHooks),
    }
}

/// Returns the script that a shell is given after `-c`, `-lc` or `-Command`.
fn inline_script<'a>(words: &[&'a str]) -> Option<&'a str> {
    let flag = words.iter().position(|word| has_short_option(word, 'c') || word.eq_ignore_ascii_case("-command"))?;
    operands(&words[flag..]).next()
}

/// Whether `word` is a run of short options that includes `letter`. The run may open with sed's `-E` or perl's
/// `-0`, but not with another capital, as PowerShell's `-NonInteractive` does.
fn has_short_option(word: &str, letter: char) -> bool {
    let Some(letters) = word.strip_prefix('-') else { return false };
    letters.starts_with(|c: char| c.is_ascii_lowercase() || matches!(c, 'E' | '0')) && letters.contains(letter)
}

/// Checks the paths that a common file utility would change. Any other program is allowed.
fn check_file_command(program: &str, words: &[&str], folder: &WorkingFolder) -> Result<(), Denial> {
    let check_write = |path| folder.check_write(path);
    let check_removal = |path| folder.check_removal(path);
    let mut paths = operands(words);
    match program {
        "rm" | "rmdir" | "unlink" | "shred" => paths.try_for_each(check_removal),
        "mv" => {
            if let Some(destination) = paths.next_back() {
                check_write(destination)?;
            }
            paths.try_for_each(check_removal)
        }
        "cp" | "ln" | "install" | "rsync" => match word_after("-t", words).or(paths.next_back()) {
            Some(destination) => check_write(destination),
            None => Ok(()),
        },
        "tee" | "touch" | "truncate" | "chmod" | "mkdir" => paths.try_for_each(check_write),
        "sed" | "perl" if edits_in_place(words) => paths.try_for_each(check_write),
        "dd" => paths.filter_map(|word| word.strip_prefix("of=")).try_for_each(check_write),
        "find" if words.contains(&"-delete") => match paths.next() {
            Some(starting_point) => check_write(starting_point),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

fn word_after<'a>(option: &str, words: &[&'a str]) -> Option<&'a str> {
    let position = words.iter().position(|word| *word == option)?;
    words.get(position + 1).copied()
}

fn edits_in_place(words: &[&str]) -> bool {
    words.iter().any(|word| has_short_option(word, 'i') || word.starts_with("--in-place"))
}

#[cfg(test)]
mod tests;
