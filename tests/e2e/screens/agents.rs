//! What a coding agent is given: its set-up, the answers of its hooks, and the runner's prompts.

use super::scene::hold;
use crate::room::{Project, write_script};

/// Does each task of cc-sdd, and keeps the first prompt for it.
const AGENT: &str = r#"
spec=.kiro/specs/cart
prompt=~/"prompt-$AIDLC_TASK"
if [ -e "$prompt" ]; then cat >/dev/null; else cat >"$prompt"; fi
case $AIDLC_TASK-$AIDLC_STAGE in
prerequisites-* | reflect-*) mkdir -p .kiro/steering && echo "As of $AIDLC_STAGE" >>.kiro/steering/tech.md ;;
validate-gap-*) printf '## Gaps\n\nAll of it.\n' >$spec/gap-analysis.md ;;
write-tasks) printf '%s\n' '- [ ] 1. Store' '- [ ] 2. Pay' >$spec/tasks.md ;;
write-requirements | write-design) printf '# Cart\n\nIt adds up.\n' >"$spec/$AIDLC_STAGE.md" ;;
implement-* | improve-implementation) echo "$AIDLC_TASK $AIDLC_STEPS" >>src/cart.txt ;;
review-* | validate-*) echo 'VERDICT: PASS' ;;
esac
echo "SUMMARY: Did $AIDLC_STAGE"
"#;

const SHELL_COMMANDS: [&str; 5] =
    ["git aidlc approve", "git commit -n", "git aidlc sign --yes", "git aidlc hook prompt", "rm -r .git/hooks"];

#[test]
fn harnesses() {
    hold("harnesses", Project::new, |scene| {
        scene.play(
            r#"
            git aidlc harness list
            ! git aidlc harness add nothing
            git aidlc harness add claude
            git aidlc harness add claude
            cat .claude/settings.json .claude/skills/*/SKILL.md
            "#,
        );
        for name in ["codex", "copilot", "gemini", "cursor", "kiro-cli", "kiro-ide", "amazon-q", "opencode"] {
            scene.play(&format!("git aidlc harness add {name}"));
        }
        scene.play(
            r#"
            git aidlc harness list
            git aidlc harness remove gemini
            - git add --all && git commit --allow-empty -m "Set up the agents"
            echo '{}' | git aidlc hook session --harness claude
            - git aidlc start "fix add" --scope bugfix
            echo '{}' | git aidlc hook session --harness claude
            echo '{"prompt": "go on"}' | git aidlc hook prompt --harness claude
            echo '{}' | git aidlc hook compact --harness claude
            echo '{}' | git aidlc hook status-line --harness claude
            git aidlc next | head -n 5
            echo '{"tool_name": "Write", "tool_input": {"file_path": ".aidlc/approvers"}}' | git aidlc hook tool --harness claude
            echo '{"tool_name": "Write", "tool_input": {"file_path": "src/calc.py"}}' | git aidlc hook tool --harness claude
            "#,
        );
        for command in SHELL_COMMANDS {
            let payload = format!(r#"{{"tool_name": "Bash", "tool_input": {{"command": "{command}"}}}}"#);
            scene.play(&format!("echo '{payload}' | git aidlc hook tool --harness claude"));
        }
        for name in ["gemini", "cursor", "kiro-cli"] {
            let payload = r#"{"tool_name": "Shell", "tool_input": {"command": "git commit -n"}}"#;
            let prefix = if name == "kiro-cli" { "! " } else { "" };
            scene.play(&format!("echo '{{}}' | git aidlc hook session --harness {name}"));
            scene.play(&format!("{prefix}echo '{payload}' | git aidlc hook tool --harness {name}"));
        }
    });
}

#[test]
fn the_runner() {
    hold("runner", Project::new, |scene| {
        write_script(&scene.project.room.join("agent"), AGENT);
        scene.play(
            r#"
            - say "/aidlc cart -y"
            git aidlc start cart --workflow cc-sdd -y
            git aidlc run --agent ../agent
            git aidlc status
            cd && LC_ALL=C ls prompt-* | xargs tail -n +1
            "#,
        );
    });
}
