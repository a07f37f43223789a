//! Keeps docs/commands.md the same as the command line's definition.

use std::fmt::Write;

use clap::{Arg, Command, CommandFactory};

use super::Cli;
use super::overview::GROUPS;

const INTRODUCTION: &str = "# Commands\n\n\
    <!-- Generated from the program's definition by `AIDLC_BLESS=1 cargo test reference_page`. -->\n\n\
    Exit status: 0 done, 1 refused or findings, 2 could not run. Nothing prompts without a terminal. \
    `git aidlc COMMAND -h` prints the same as this page. The commands are grouped by who types them.\n";

fn cell(text: impl ToString) -> String {
    text.to_string().replace('|', "\\|").replace('\n', " ")
}

fn about(command: &Command) -> String {
    command.get_about().unwrap_or_else(|| panic!("{command} has no help")).to_string()
}

fn visible(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|command| !command.is_hide_set() && command.get_name() != "help")
}

fn meaning(argument: &Arg) -> String {
    let mut sentences = Vec::from_iter(argument.get_help().map(ToString::to_string));
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        if !values.is_empty() {
            let names: Vec<_> = values.iter().map(|value| format!("`{}`", value.get_name())).collect();
            sentences.push(format!("One of {}", names.join(", ")));
        }
        for default in argument.get_default_values() {
            sentences.push(format!("Default: `{}`", default.display()));
        }
    }
    sentences.join(". ")
}

fn section(page: &mut String, name: &str, command: &Command) {
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "").replace("\n       ", "\n");
    write!(page, "\n## {name}\n\n{}.\n\n```\n{usage}\n```\n", about(command)).unwrap();
    let shown = command.get_arguments().filter(|argument| !argument.is_hide_set() && argument.get_id() != "help");
    let rows: String =
        shown.map(|argument| format!("| `{}` | {} |\n", cell(argument), cell(meaning(argument)))).collect();
    if !rows.is_empty() {
        write!(page, "\n| Argument | Meaning |\n|---|---|\n{rows}").unwrap();
    }
    visible(command).for_each(|inner| section(page, &format!("{name} {inner}"), inner));
}

#[test]
fn the_reference_page_is_current() {
    let mut cli = Cli::command();
    cli.build();
    let mut page = String::from(INTRODUCTION);
    for group in &GROUPS {
        write!(page, "\n| {} | Does |\n|---|---|\n", group.heading).unwrap();
        for command in group.commands(&cli) {
            writeln!(page, "| [`{command}`](#{command}) | {} |", cell(about(command))).unwrap();
        }
    }
    visible(&cli).for_each(|command| section(&mut page, command.get_name(), command));

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
    if std::env::var_os("AIDLC_BLESS").is_some() {
        fs_err::write(path, &page).unwrap();
    }
    let is_current = fs_err::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "docs/commands.md is out of date: run this test with AIDLC_BLESS=1");
}
