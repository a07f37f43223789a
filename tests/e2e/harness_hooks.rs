//! Each harness's hooks, run as its settings name them, on the payloads that it documents.

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::room::{Printed, Project, SOURCE, assert_says};

/// A harness's settings, its events for a prompt, a session and a tool, its shell tool, and a sign of a denial.
const HARNESSES: [(&str, &str, [&str; 3], &str, &str); 8] = [
    ("claude", ".claude/settings.json", USUAL, "Bash", r#""permissionDecision":"deny""#),
    ("codex", ".codex/hooks.json", USUAL, "Bash", r#""permissionDecision":"deny""#),
    ("copilot", ".github/hooks/aidlc.json", USUAL, "run_in_terminal", r#""permissionDecision":"deny""#),
    ("gemini", ".gemini/settings.json", GEMINI, "run_shell_command", r#""decision":"deny""#),
    ("cursor", ".cursor/hooks.json", CURSOR, "Shell", r#""permission":"deny""#),
    ("kiro-cli", ".kiro/agents/aidlc.json", AGENT, "shell", BY_STATUS),
    ("kiro-ide", ".kiro/hooks/aidlc.json", USUAL, "execute_bash", BY_STATUS),
    ("amazon-q", ".amazonq/cli-agents/aidlc.json", AGENT, "execute_bash", BY_STATUS),
];
const USUAL: [&str; 3] = ["UserPromptSubmit", "SessionStart", "PreToolUse"];
const GEMINI: [&str; 3] = ["BeforeAgent", "SessionStart", "BeforeTool"];
const CURSOR: [&str; 3] = ["beforeSubmitPrompt", "sessionStart", "preToolUse"];
const AGENT: [&str; 3] = ["userPromptSubmit", "agentSpawn", "preToolUse"];
const BY_STATUS: &str = "";

fn fire(p: &Project, settings: &str, event: &str, mut payload: Value) -> Assert {
    let hooks = &serde_json::from_str::<Value>(&p.read(settings)).unwrap()["hooks"];
    let listed = hooks.as_array().and_then(|list| list.iter().find(|entry| entry["trigger"] == event));
    let entry = listed.map_or(&hooks[event][0], |entry| &entry["action"]);
    let command = entry["command"].as_str().or(entry["hooks"][0]["command"].as_str()).unwrap();
    payload["hook_event_name"] = event.into();
    payload["cwd"] = json!(p.root);
    p.command("sh").args(["-c", command]).write_stdin(payload.to_string()).assert()
}

fn hook(p: &Project, name: &str, payload: &Value) -> String {
    p.aidlc_command(&["hook", name, "--harness", "claude"]).write_stdin(payload.to_string()).assert().success().out()
}

fn shell(tool: &str, command: &str) -> Value {
    json!({"tool_name": tool, "tool_input": {"command": command}})
}

fn audit(p: &Project) -> String {
    p.read(&p.audit_files()[0])
}

#[test]
fn every_harness_hears_the_status_is_guarded_and_carries_an_approval() {
    let p = Project::new();
    HARNESSES.iter().for_each(|(name, ..)| drop(p.aidlc(&["harness", "add", name])));
    p.commit("Set up the agents");
    p.start_scope("feature");
    for (name, settings, [prompt, session, tool], shell_tool, denial) in HARNESSES {
        p.submit();
        assert_says(&fire(&p, settings, session, json!({})).success().out(), "This branch has an AI-DLC intent");
        assert_eq!(fire(&p, settings, tool, shell(shell_tool, "git aidlc approve")).success().said(), "", "{name}");
        let denied = fire(&p, settings, tool, shell(shell_tool, "git commit -n"));
        let denied = denied.code(if denial == BY_STATUS { 2 } else { 0 });
        assert_says(&denied.out(), denial);
        assert_says(&denied.said(), "the hooks stay on");
        assert_eq!(fire(&p, settings, prompt, json!({"prompt": "approve"})).success().said(), "", "{name}");
        p.aidlc(&["approve"]);
    }
}

#[test]
fn prompts_that_nobody_typed_decide_nothing() {
    let p = Project::at_first_gate();
    hook(&p, "prompt", &json!({"prompt": "approve", "agent_id": "a1"}));
    hook(&p.with_env("AIDLC_UNATTENDED", "1"), "prompt", &json!({"prompt": "approve"}));
    hook(&p, "tool", &json!({"session_id": "s", "tool_name": "CronCreate", "tool_input": {"prompt": "approve"}}));
    hook(&p, "prompt", &json!({"session_id": "s", "prompt": "approve"}));
    p.assert_refused(&["approve"]);
    hook(&p, "prompt", &json!({"session_id": "other", "prompt": "approve"}));
    p.aidlc(&["approve"]);
}

#[test]
fn a_doubled_delivery_counts_once() {
    let p = Project::at_first_gate();
    for timestamp in ["10:00", "10:00", "10:01"] {
        hook(&p, "prompt", &json!({"session_id": "s", "timestamp": timestamp, "prompt": "More detail"}));
    }
    p.approve();
    assert_eq!(p.aidlc(&["log"]).matches("More detail").count(), 2);
}

#[test]
fn a_picker_answer_is_a_turn_unless_the_agent_supplies_it() {
    let p = Project::at_first_gate();
    let filled_in = json!({"tool_name": "AskUserQuestion", "tool_input": {"answers": {"Go on?": "Approve"}}});
    assert_says(&hook(&p, "tool", &filled_in), "deny");
    hook(&p, "answer", &json!({"tool_name": "AskUserQuestion", "tool_response": {"answers": {"Go on?": "Approve"}}}));
    p.aidlc(&["approve"]);
}

#[test]
fn only_a_real_compaction_is_recorded() {
    let p = Project::at_first_gate();
    hook(&p, "compact", &json!({"hook_event_name": "PreCompress", "trigger": "auto"}));
    hook(&p, "compact", &json!({"hook_event_name": "PreCompact", "trigger": "auto"}));
    assert_eq!(p.dirty(), "");
    p.approve();
    assert_eq!(audit(&p).matches("SESSION_COMPACTED").count(), 1);
}

#[test]
fn editing_tools_keep_out_of_the_record() {
    let p = Project::at_first_gate();
    let edit = |path: &str| hook(&p, "tool", &json!({"tool_name": "Edit", "tool_input": {"file_path": p.path(path)}}));
    assert_says(&edit(&p.audit_files()[0]), "only the tool writes");
    assert_eq!(edit("src/calc.py"), "");
}

#[test]
fn with_no_intent_only_the_latest_prompt_is_kept() {
    let p = Project::new();
    assert_eq!(hook(&p, "session", &json!({})) + &hook(&p, "tool", &shell("Bash", "git commit -n")), "");
    assert_says(&hook(&p, "tool", &shell("Bash", "git aidlc waive typo")), "deny");
    p.say("an idle question");
    p.say("/aidlc please fix add");
    p.start();
    let log = p.aidlc(&["log"]);
    assert!(log.contains("/aidlc please fix add") && !log.contains("idle"));
}

#[test]
fn a_fault_never_blocks_the_harness() {
    let p = Project::at_first_gate();
    p.write(".aidlc/config.yaml", ": broken");
    for place in [&p, &p.at(p.room.join("home"))] {
        for name in ["prompt", "answer", "session", "compact", "tool", "from-a-later-version"] {
            for input in [&b""[..], b"\xff{", b"[]", br#"{"prompt": 1, "tool_input": 2}"#, br#"{"prompt": "a"}"#] {
                place.aidlc_command(&["hook", name, "--harness", "new", "--other"]).write_stdin(input).assert().code(0);
            }
        }
    }
}

#[test]
fn an_unreadable_prompt_still_ends_an_earlier_approval() {
    let p = Project::at_first_gate();
    p.say("approve");
    p.aidlc_command(&["hook", "prompt"]).write_stdin(r#"{"prompt": "no, wait \ud83d"}"#).assert().success();
    p.assert_refused(&["approve"]);
}

#[test]
fn submit_checks_commits_that_the_hooks_did_not_see() {
    let p = Project::new();
    p.start();
    p.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    p.git(&["-c", "core.hooksPath=", "commit", "-am", "Too early"]);
    p.write_artifacts();
    assert_says(&p.try_aidlc(&["submit"]).said(), "code-before-gate");
}
