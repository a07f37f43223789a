//! A hook's answer, in the form that each harness understands.

use serde_json::{Value, json};

use super::table::Dialect;

/// What a hook prints and exits with, which is all that a harness learns from it.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Silent,
    /// The text goes to standard output, and the exit status is 0.
    Print(String),
    /// The text goes to standard error, and the exit status is 2.
    Block(String),
}

fn print_json(value: Value) -> Reply {
    Reply::Print(value.to_string())
}

impl Dialect {
    /// Hands the model `text` at the start of a session.
    pub fn context(self, text: &str) -> Reply {
        let specific = json!({"hookEventName": "SessionStart", "additionalContext": text});
        match self {
            Self::Claude | Self::Gemini => print_json(json!({"hookSpecificOutput": specific})),
            // The CLI reads the first key, and VS Code the second.
            Self::Copilot => print_json(json!({"additionalContext": text, "hookSpecificOutput": specific})),
            Self::Cursor => print_json(json!({"additional_context": text})),
            Self::Plain => Reply::Print(text.into()),
        }
    }

    /// Stops a tool call, and tells the model why.
    pub fn deny(self, reason: &str) -> Reply {
        match self {
            Self::Claude | Self::Copilot => print_json(json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
            }})),
            Self::Gemini => print_json(json!({"decision": "deny", "reason": reason})),
            Self::Cursor => print_json(json!({"permission": "deny", "user_message": reason, "agent_message": reason})),
            Self::Plain => Reply::Block(reason.into()),
        }
    }
}
