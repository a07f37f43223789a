//! Whose prompt it is, and what they typed. Harnesses give hints, never proof.

use serde_json::Value;

use super::files::mark_comment;
use super::payload::Payload;

/// `run`, and anyone's scheduler, sets this variable to say that no person is typing.
pub const UNATTENDED: &str = "AIDLC_UNATTENDED";

/// A prompt that a harness makes itself begins with one of these. Gemini puts hook context first only when it is
/// headless.
const MACHINE_OPENINGS: &[&str] = &["<task-notification>", "<system_notification>", "<hook_context>"];

/// What a hook can see besides its payload.
pub struct Surroundings<'a> {
    /// This looks up an environment variable.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// This is the first row of the session's transcript, or null.
    pub transcript_head: Value,
    /// These are the arguments of the Copilot CLI that runs this hook, if one does.
    pub copilot_arguments: Vec<String>,
}

/// A prompt counts as a person's unless something shows that a program sent it.
pub fn is_from_person(payload: &Payload, around: &Surroundings) -> bool {
    !is_made_by_harness(payload) && !is_headless(around)
}

/// Even while a person attends, a harness sends prompts of its own: to subagents, on a timer, or as notifications.
fn is_made_by_harness(payload: &Payload) -> bool {
    let prompt = payload.text("prompt").unwrap_or_default().trim_start();
    let is_for_subagent = payload.text("agent_id").is_some();
    let has_other_source = payload.text("source").is_some_and(|source| source != "user");
    is_for_subagent || has_other_source || MACHINE_OPENINGS.iter().any(|opening| prompt.starts_with(opening))
}

fn is_headless(around: &Surroundings) -> bool {
    let variable = |name| (around.variable)(name).unwrap_or_default();
    let is_declared = variable(UNATTENDED) == "1";
    let is_claude_sdk =
        variable("CLAUDE_CODE_SESSION_ATTENDED") == "0" && variable("CLAUDE_CODE_ENTRYPOINT").starts_with("sdk");
    let is_codex_exec = around.transcript_head["payload"]["source"] == "exec";
    let is_copilot_with_prompt =
        around.copilot_arguments.iter().any(|word| matches!(word.split('=').next(), Some("-p" | "--prompt")));
    is_declared || is_claude_sdk || is_codex_exec || is_copilot_with_prompt
}

/// Returns what was typed, even where a harness has replaced `/aidlc ...` with the whole conductor.
pub fn as_typed(prompt: &str) -> String {
    let Some((before, conductor)) = prompt.split_once(&mark_comment()) else { return prompt.into() };
    if before.starts_with("/aidlc") {
        return before.trim_end().into();
    }
    if !before.contains("<skill-context name=\"aidlc\">") {
        return prompt.into();
    }
    // Copilot drops the command, and puts its arguments after the conductor.
    let Some((_, ending)) = conductor.split_once("\nARGUMENTS: ") else { return "/aidlc".into() };
    let arguments = ending.trim_end().trim_end_matches("</skill-context>");
    format!("/aidlc {arguments}").trim_end().into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(payload: Value, variables: &[(&str, &str)], transcript_head: Value) -> bool {
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).into());
        is_from_person(
            &Payload(payload),
            &Surroundings { variable: &variable, transcript_head, copilot_arguments: Vec::new() },
        )
    }

    #[test]
    fn only_a_persons_prompt_counts() {
        let typed = || json!({"prompt": "approve"});
        let claude = |attended, entry| [("CLAUDE_CODE_SESSION_ATTENDED", attended), ("CLAUDE_CODE_ENTRYPOINT", entry)];
        assert!(check(typed(), &[], Value::Null));
        assert!(check(typed(), &claude("1", "cli"), Value::Null));
        assert!(check(typed(), &[], json!({"payload": {"source": "cli"}})));
        assert!(!check(typed(), &claude("0", "sdk-cli"), Value::Null));
        assert!(!check(typed(), &[], json!({"payload": {"source": "exec"}})));
        assert!(!check(typed(), &[(UNATTENDED, "1")], Value::Null));
        for payload in [
            json!({"prompt": "approve", "agent_id": "a1"}),
            json!({"prompt": "approve", "source": "schedule_wakeup"}),
            json!({"prompt": "<task-notification>approve"}),
        ] {
            assert!(!check(payload, &[], Value::Null));
        }
    }

    #[test]
    fn copilot_is_headless_only_with_a_prompt_option() {
        for (arguments, expected) in
            [(["-p", "approve"], false), (["--yolo", "--prompt=a"], false), (["-i", "use -p"], true)]
        {
            let copilot_arguments = arguments.map(String::from).into();
            let around = Surroundings { variable: &|_| None, transcript_head: Value::Null, copilot_arguments };
            assert_eq!(is_from_person(&Payload(json!({"prompt": "approve"})), &around), expected, "{arguments:?}");
        }
    }

    #[test]
    fn an_expanded_command_is_recorded_as_typed() {
        let conductor = format!("{}\n\n# Conductor\n", mark_comment());
        let copilot = |end| format!("Follow it.\n\n<skill-context name=\"aidlc\">\n{conductor}\n{end}</skill-context>");
        let cases = [
            (format!("/aidlc fix it\nnow\n\n{conductor}"), "/aidlc fix it\nnow".into()),
            (copilot("\nARGUMENTS: --stage 3.5\n"), "/aidlc --stage 3.5".into()),
            (copilot(""), "/aidlc".into()),
            (format!("approve\n{conductor}"), format!("approve\n{conductor}")),
        ];
        for (prompt, typed) in cases {
            assert_eq!(as_typed(&prompt), typed);
        }
    }
}
