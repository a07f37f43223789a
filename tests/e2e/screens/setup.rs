//! Help, setting up, and the records of other tools.

use super::scene::hold;
use crate::room::Project;

const V1_RECORD: [(&str, &str); 5] = [
    (
        "aidlc-docs/aidlc-state.md",
        "- **Project Name**: Shop\n- **Current Stage**: CONSTRUCTION - Code Generation\n\
         - [x] Requirements Analysis\n- [x] User Stories - SKIP\n- [x] Workflow Planning\n",
    ),
    (
        "aidlc-docs/audit.md",
        "## Start\n**User Input**: \"build a shop\"\n\n---\n\n## Plan\n**User Input**: \"go on\"\n",
    ),
    ("aidlc-docs/inception/requirements/requirements.md", "# Requirements\n"),
    ("aidlc-docs/construction/plans/pay-code-generation-plan.md", "- [x] 1. Charge\n- [ ] 2. Refund\n"),
    (".kiro/specs/cart/spec.json", r#"{"feature_name": "cart", "phase": "initialized", "approvals": {}}"#),
];

/// The commands that a help page lists, under whichever headings, in the order of their names.
fn commands(help: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for section in help.split("\n\n") {
        let Some((heading, listed)) = section.split_once(":\n") else { continue };
        if !heading.contains('\n') && !["Options", "Arguments"].contains(&heading) && !heading.starts_with(' ') {
            names.extend(listed.lines().filter_map(|line| line.split_whitespace().next()));
        }
    }
    names.retain(|name| *name != "help");
    names.sort_unstable();
    names
}

#[test]
fn help() {
    hold("help", Project::without_the_tool, |scene| {
        scene.play("git-aidlc --help \n git-aidlc --version \n ! git-aidlc");
        for command in commands(&scene.project.aidlc(&["help"])) {
            scene.play(&format!("git aidlc help {command}"));
            for inner in commands(&scene.project.aidlc(&["help", command])) {
                scene.play(&format!("git aidlc help {command} {inner}"));
            }
        }
        scene.play("git aidlc man ../man \n git aidlc completions bash | tail -n 15");
    });
}

#[test]
fn setting_up() {
    hold("setup", Project::without_the_tool, |scene| {
        scene.project.with_new_key("approver");
        scene.play(
            r#"
            ! git aidlc status
            ! git aidlc doctor
            ! git aidlc verify --base main
            git aidlc init
            git aidlc init
            git aidlc keys list
            ! git aidlc doctor
            person git aidlc keys add --key ../approver
            git aidlc doctor
            git aidlc doctor --json
            cat .aidlc/config.yaml
            # The job in CI
            git aidlc init --ci github --verifier https://example.com/acme/git-aidlc@v1.2.3
            cat .github/workflows/*
            git aidlc init --ci gitlab --verifier https://example.com/acme/git-aidlc@v1.2.3
            find . -name '*.yml' -path '*gitlab*' | sort | xargs cat
            # A hook goes missing
            - rm .git/hooks/commit-msg
            ! git aidlc doctor
            git aidlc init
            git aidlc uninstall
            git aidlc uninstall
            "#,
        );
    });
}

#[test]
fn the_records_of_other_tools() {
    hold("import", Project::new, |scene| {
        scene.play("git aidlc inspect \n ! git aidlc import");
        for (path, content) in V1_RECORD {
            scene.project.write(path, content);
        }
        scene.project.commit("Work with other tools");
        scene.play(
            r#"
            ! echo '## Start' >aidlc-docs/audit.md && git commit -qam "Shorten the log"
            - git commit -qnam "Shorten the log"
            git aidlc status
            git aidlc status --line
            git aidlc status --json
            git aidlc inspect
            git aidlc inspect --json
            ! git aidlc inspect nowhere
            ! git aidlc import
            git aidlc import .kiro/specs/cart --dry-run
            git aidlc import aidlc-docs --dry-run
            git aidlc import aidlc-docs
            git aidlc status
            git aidlc log
            git aidlc import aidlc-docs
            "#,
        );
    });
}

#[test]
fn the_demo() {
    hold("demo", Project::without_the_tool, |scene| scene.play("mkdir ../tmp && TMPDIR=$HOME/../tmp git aidlc demo"));
}
