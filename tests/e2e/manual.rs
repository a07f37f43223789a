//! What is generated from the command line's definition: man pages and completions.

use crate::room::{BINARY, Printed, Project, Terminal, assert_says, utf8};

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

#[test]
fn help_and_the_man_page_begin_with_the_persons_commands() {
    let p = Project::without_the_tool();
    p.aidlc(&["man", p.path("pages").to_str().unwrap()]);
    for (text, sign, next) in
        [(p.aidlc(&["-h"]), "  sign ", "  next "), (p.read("pages/git-aidlc.1"), "sign(1)", "next(1)")]
    {
        let (for_the_person, the_rest) = text.split_once("Your agent").unwrap();
        assert_says(for_the_person, sign);
        assert_says(the_rest, next);
    }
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
