//! A hook's answer, in the form that each harness understands.

use serde_json::{Value, json};

use super::table::Dialect;

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Silent,
    /// For standard output, with status 0.
    Print(String),
    /// For standard error, with status 2.
    Block(String),
}

fn print(value: Value) -> Reply {
    Reply::Print(value.to_string())
}

impl Dialect {
    /// Hands the model `text` at the start of a session.
    pub fn context(self, text: &str) -> Reply {
        let specific = json!({"hookEventName": "SessionStart", "additionalContext": text});
        match self {
            Self::Claude | Self::Gemini => print(json!({"hookSpecificOutput": specific})),
            // The CLI reads the first key, and VS Code the second.
            Self::Copilot => print(json!({"additionalContext": text, "hookSpecificOutput": specific})),
            Self::Cursor => print(json!({"additional_context": text})),
            Self::Plain => Reply::Print(text.into()),
        }
    }

    pub fn deny(self, reason: &str) -> Reply {
        match self {
            Self::Claude | Self::Copilot => print(json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
            }})),
            Self::Gemini => print(json!({"decision": "deny", "reason": reason})),
            Self::Cursor => print(json!({"permission": "deny", "user_message": reason, "agent_message": reason})),
            Self::Plain => Reply::Block(reason.into()),
        }
    }
}
