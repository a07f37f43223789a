//! Lets a request, a reason, an answer or feedback begin with a hyphen, as a list or "--force is ignored" does.
//!
//! clap can allow that for a list of words only by taking every later option as text too. So where an argument can't
//! be an option, the text is moved behind `--` before clap sees it.

use std::ffi::OsString;

use clap::{Arg, Command, Parser};

/// An argument that goes by one of these names in the help is somebody's own words.
const FREE_TEXT: [&str; 3] = ["TEXT", "REASON", "FEEDBACK"];

/// Parses the program's arguments, or exits with a usage error.
pub fn parse<P: Parser>() -> P {
    let cli = P::command().mut_subcommands(|command| command.mut_args(allow_hyphen_in_option));
    let arguments = protected(std::env::args_os().collect(), &cli);
    P::from_arg_matches(&cli.get_matches_from(arguments)).unwrap_or_else(|error| error.exit())
}

/// An option takes exactly one value, so whatever follows it can be its text.
fn allow_hyphen_in_option(argument: Arg) -> Arg {
    if is_free_text(&argument) && !argument.is_positional() { argument.allow_hyphen_values(true) } else { argument }
}

/// Returns `arguments`, which begin with the program and the command, in an order that clap reads as they were meant.
fn protected(arguments: Vec<OsString>, cli: &Command) -> Vec<OsString> {
    let [program, name, rest @ ..] = arguments.as_slice() else { return arguments };
    if !rest.iter().any(is_text_with_hyphen) {
        return arguments;
    }
    let Some(command) = cli.find_subcommand(name) else { return arguments };
    if !command.get_positionals().any(is_free_text) {
        return arguments;
    }
    let mut options = vec![program.clone(), name.clone()];
    let mut positionals = Vec::new();
    let mut rest = rest.iter().cloned();
    while let Some(argument) = rest.next() {
        if argument == "--" {
            positionals.extend(rest.by_ref());
        } else if takes_value(command, &argument) {
            options.push(argument);
            options.extend(rest.next());
        } else if argument.as_encoded_bytes().starts_with(b"-") && argument != "-" && !is_text_with_hyphen(&argument) {
            options.push(argument);
        } else {
            positionals.push(argument);
        }
    }
    [options, vec!["--".into()], positionals].concat()
}

/// An option's name begins with a letter and has only letters, digits and hyphens. Anything else is text.
fn is_text_with_hyphen(argument: &OsString) -> bool {
    let argument = argument.to_string_lossy();
    if !argument.starts_with('-') || argument == "-" || argument == "--" {
        return false;
    }
    let name = argument.split('=').next().unwrap_or_default().trim_start_matches('-');
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    !is_name
}

fn is_free_text(argument: &Arg) -> bool {
    argument.get_value_names().unwrap_or_default().iter().any(|name| FREE_TEXT.contains(&name.as_str()))
}

/// Tells whether `argument` is an option whose value is the next argument.
fn takes_value(command: &Command, argument: &OsString) -> bool {
    let Some(name) = argument.to_str().and_then(|argument| argument.strip_prefix("--")) else { return false };
    command.get_arguments().any(|option| {
        let is_named = option.get_long() == Some(name) || option.get_all_aliases().unwrap_or_default().contains(&name);
        is_named && option.get_action().takes_values()
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    /// Arguments are parted by `|`.
    fn check(typed: &str, expected: &str) {
        let arguments = |line: &str| format!("git-aidlc|{line}").split('|').map(OsString::from).collect::<Vec<_>>();
        assert_eq!(protected(arguments(typed), &Cli::command()), arguments(expected));
    }

    #[test]
    fn text_goes_behind_the_options_in_its_own_order() {
        check("start|--force is ignored|--scope|poc|--here", "start|--scope|poc|--here|--|--force is ignored");
        check("start|round|-0.5|-|up|--phase|2", "start|--phase|2|--|round|-0.5|-|up");
        check("answer|1|-5", "answer|--|1|-5");
        check("reject|- one\n- two|--|--three", "reject|--|- one\n- two|--three");
        check("park|-あとで", "park|--|-あとで");
    }

    #[test]
    fn what_may_be_an_option_stays_one() {
        for typed in ["start|add|--scoep|poc", "start|add|--label=a b", "submit|-mall done", "tick|-1", "nothing|- a"] {
            check(typed, typed);
        }
    }
}
