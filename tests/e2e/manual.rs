//! What is generated from the command line's definition: the reference page, man pages and completions.

use std::fmt::Write;

use clap::{Arg, Command, CommandFactory};
use git_aidlc::cli::Cli;

use crate::room::{BINARY, Printed, Project, Terminal, assert_page_is_current, assert_says, utf8};

const INTRODUCTION: &str = "# Commands\n\n\
    <!-- Generated from the program's definition by `AIDLC_BLESS=1 cargo test manual::`. -->\n\n\
    Exit status: 0 done, 1 refused or findings, 2 could not run. Nothing prompts without a terminal. \
    `git aidlc COMMAND -h` prints the same as this page.\n\n| Command | Does |\n|---|---|\n";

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
    let values: Vec<_> = argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    let defaults = argument.get_default_values().iter().map(|default| format!("Default: `{}`", default.display()));
    let detail = (!values.is_empty()).then(|| format!("One of {}", values.join(", "))).into_iter().chain(defaults);
    let detail = detail.filter(|_| argument.get_action().takes_values());
    argument.get_help().map(ToString::to_string).into_iter().chain(detail).collect::<Vec<_>>().join(". ")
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
    visible(&cli)
        .for_each(|command| writeln!(page, "| [`{command}`](#{command}) | {} |", cell(about(command))).unwrap());
    visible(&cli).for_each(|command| section(&mut page, command.get_name(), command));
    assert_page_is_current("commands.md", &page);
}

#[test]
#[ignore = "needs man"]
fn git_finds_the_man_pages() {
    let p = Project::without_the_tool();
    let bin = utf8(&p.room.join("prefix/bin"));
    p.command("install").args(["-D", BINARY, &format!("{bin}/git-aidlc")]).assert().success();
    let p = p.with_env("PATH", &format!("{bin}:/usr/bin:/bin"));
    p.try_aidlc(&["--help"]).failure();
    p.aidlc(&["man"]);
    assert_says(&p.try_aidlc(&["--help"]).success().said(), "git-aidlc-verify(1)");
    assert_says(&p.command("man").arg("git-aidlc-keys-add").assert().success().said(), "git aidlc keys add");
}

/// Installs the completions where the manual says, and types into a real shell.
#[track_caller]
fn check_completions(shell: &str, file: &str, (rc, start_up): (&str, &str)) {
    let p = Project::without_the_tool().with_env("TERM", "xterm");
    p.write(p.room.join("home").join(file), p.aidlc(&["completions", shell]));
    p.write(p.room.join("home").join(rc), start_up);
    let terminal = Terminal::open(&p, shell);
    let lines = [
        ("git aidlc unins", "git aidlc uninstall"),
        ("git aidlc verify --pol", "git aidlc verify --policy"),
        ("git -C . aidlc keys rem", "git -C . aidlc keys remove"),
        ("git-aidlc verify --format sar", "git-aidlc verify --format sarif"),
    ];
    terminal.wait_for("ready");
    for (typed, completed) in lines {
        terminal.press(&["C-u", typed, "Tab"]);
        terminal.wait_for(completed);
    }
}

#[test]
#[ignore = "needs tmux and bash-completion"]
fn bash_completes() {
    let start_up = ". /usr/share/bash-completion/bash_completion; PS1='ready '";
    check_completions("bash", ".local/share/bash-completion/completions/git-aidlc", (".bashrc", start_up));
}

#[test]
#[ignore = "needs tmux and zsh"]
fn zsh_completes() {
    let start_up = "fpath=(~/.zfunc $fpath); autoload -U compinit; compinit -u; PS1='ready '";
    check_completions("zsh", ".zfunc/_git-aidlc", (".zshrc", start_up));
}

#[test]
#[ignore = "needs tmux and fish"]
fn fish_completes() {
    let start_up = "function fish_prompt; echo 'ready '; end; set fish_autosuggestion_enabled 0";
    check_completions("fish", ".config/fish/conf.d/git-aidlc.fish", (".config/fish/config.fish", start_up));
}
