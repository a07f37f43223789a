//! What a harness sends to a hook, under any of the names that harnesses use.

use serde_json::Value;

use crate::agents::tool_guard::ToolAction;

/// A tool whose lower-case name contains one of these writes to the path that it is given.
const WRITING_VERBS: &[&str] = &["write", "edit", "replace", "create", "delete", "append", "insert", "patch"];
const SHELL_TOOLS: &[&str] = &["bash", "shell", "terminal", "exec_command"];
const PICKER_TOOLS: &[&str] = &["askuserquestion", "ask_user", "question"];
const SCHEDULING_TOOLS: &[&str] = &["croncreate", "schedulewakeup"];
const PATH_KEYS: &[&str] = &["file_path", "filePath", "path", "notebook_path", "target_file", "targetFile"];
const PATCH_HEADERS: &[&str] = &["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// The JSON that a harness passes to a hook. A key that is missing, empty or of another type reads as absent, since
/// each harness sends a different selection.
#[derive(Debug, Default)]
pub struct Payload(pub Value);

/// Returns the value of the first of `keys` that holds any text.
fn first_text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object[key].as_str().filter(|text| !text.is_empty()))
}

impl Payload {
    pub fn text(&self, key: &str) -> Option<&str> {
        first_text(&self.0, &[key])
    }

    pub fn session(&self) -> Option<&str> {
        first_text(&self.0, &["session_id", "sessionId", "conversation_id"])
    }

    /// Returns an id that two deliveries of one message share, and two messages don't.
    pub fn delivery(&self) -> Option<&str> {
        first_text(&self.0, &["tool_use_id", "prompt_id", "generation_id", "turn_id", "timestamp"])
    }

    pub fn folder(&self) -> Option<&str> {
        self.text("cwd").or_else(|| self.0["workspace_roots"][0].as_str())
    }

    /// Gemini announces an automatic compaction before every request, whether or not one follows.
    pub fn is_compaction(&self) -> bool {
        let is_only_announced =
            self.text("hook_event_name") == Some("PreCompress") && self.text("trigger") == Some("auto");
        !is_only_announced
    }

    /// Returns the tool's name in lower case, which is empty where the payload is not about a tool.
    fn tool(&self) -> String {
        first_text(&self.0, &["tool_name", "toolName"]).unwrap_or_default().to_lowercase()
    }

    fn input(&self) -> &Value {
        self.0.get("tool_input").unwrap_or(&self.0["toolInput"])
    }

    /// Returns where the tool call asks to run, relative to [`Self::folder`].
    pub fn tool_folder(&self) -> Option<&str> {
        first_text(self.input(), &["workdir", "dir_path", "working_dir", "cwd"])
    }

    /// Returns what the tool call would do, as far as the guard cares.
    pub fn actions(&self) -> Vec<ToolAction<'_>> {
        let tool = self.tool();
        if SHELL_TOOLS.iter().any(|name| tool.contains(name)) {
            return match first_text(self.input(), &["command", "cmd"]) {
                Some(script) => vec![ToolAction::Run(script)],
                None => Vec::new(),
            };
        }
        if WRITING_VERBS.iter().any(|verb| tool.contains(verb)) {
            return self.written_paths().into_iter().map(ToolAction::Write).collect();
        }
        Vec::new()
    }

    /// An editing tool names one path, or has a list of replacements with a path each, or is given a patch.
    fn written_paths(&self) -> Vec<&str> {
        let input = self.input();
        let mut paths = Vec::new();
        paths.extend(first_text(input, PATH_KEYS));
        if let Some(replacements) = input["replacements"].as_array() {
            paths.extend(replacements.iter().filter_map(|replacement| first_text(replacement, PATH_KEYS)));
        }
        if let Some(patch) = input.as_str().or_else(|| first_text(input, &["patchText", "patch", "input", "command"])) {
            paths.extend(patched_paths(patch));
        }
        paths
    }

    /// Returns a prompt that the model asks to be sent later, when it will look like a typed one.
    pub fn scheduled_prompt(&self) -> Option<&str> {
        let prompt = self.input()["prompt"].as_str()?;
        if SCHEDULING_TOOLS.contains(&self.tool().as_str()) { Some(prompt) } else { None }
    }

    fn is_picker(&self) -> bool {
        PICKER_TOOLS.contains(&self.tool().as_str())
    }

    /// Whether the model calls a question picker with the answers already filled in.
    pub fn answers_itself(&self) -> bool {
        self.is_picker() && !joined_answers(&self.input()["answers"], "").is_empty()
    }

    /// Returns what was chosen in a question picker, with a line for each question.
    pub fn picker_answer(&self) -> Option<String> {
        if !self.is_picker() {
            return None;
        }
        // Copilot reports the choice in a sentence.
        if let Some(result) = self.0["tool_result"]["text_result_for_llm"].as_str() {
            let label = result.strip_prefix("User responded:").or_else(|| result.strip_prefix("User selected:"))?;
            return Some(plain_label(label));
        }
        let response = &self.0["tool_response"];
        // Gemini wraps its answers in a string of JSON.
        if let Some(json) = response["llmContent"].as_str()
            && let Ok(unwrapped) = serde_json::from_str::<Value>(json)
        {
            return Some(joined_answers(&unwrapped["answers"], "\n"));
        }
        Some(joined_answers(&response["answers"], "\n"))
    }
}

/// Puts `separator` between the questions, and commas between several choices for one question.
fn joined_answers(value: &Value, separator: &str) -> String {
    let each: Vec<String> = match value {
        Value::String(text) => return plain_label(text),
        Value::Array(items) => items.iter().map(|item| joined_answers(item, ", ")).collect(),
        Value::Object(map) => map.values().map(|item| joined_answers(item, ", ")).collect(),
        _ => Vec::new(),
    };
    each.join(separator)
}

/// Harnesses tell the model to put this suffix on the label that it favours.
fn plain_label(label: &str) -> String {
    label.trim().trim_end_matches(" (Recommended)").into()
}

/// Returns the files that a patch in `apply_patch` form touches.
pub fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))).map(str::trim)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tool_calls_become_actions() {
        use ToolAction::{Run, Write};
        let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: c\n*** End Patch";
        let cases = [
            ("Bash", json!({"command": "ls"}), vec![Run("ls")]),
            ("run_in_terminal", json!({"command": "ls"}), vec![Run("ls")]),
            ("run_shell_command", json!({"command": "ls"}), vec![Run("ls")]),
            ("execute_bash", json!({}), vec![]),
            ("Edit", json!({"file_path": "a"}), vec![Write("a")]),
            ("fs_write", json!({"command": "create", "path": "a"}), vec![Write("a")]),
            ("multi_replace_string_in_file", json!({"replacements": [{"filePath": "a"}]}), vec![Write("a")]),
            ("apply_patch", json!({"command": patch}), vec![Write("a"), Write("b")]),
            ("Edit", json!(patch), vec![Write("a"), Write("b")]),
            ("Read", json!({"file_path": "a"}), vec![]),
        ];
        for (tool, input, expected) in cases {
            assert_eq!(Payload(json!({"tool_name": tool, "tool_input": input})).actions(), expected, "{tool}");
        }
    }

    #[test]
    fn picker_answers_are_read_from_the_result() {
        let copilot = |text| json!({"tool_name": "AskUserQuestion", "tool_result": {"text_result_for_llm": text}});
        let with = |tool, response| json!({"tool_name": tool, "tool_response": response});
        let cases = [
            (with("AskUserQuestion", json!({"answers": {"Go on?": "Approve (Recommended)"}})), Some("Approve")),
            (with("ask_user", json!({"llmContent": r#"{"answers":{"0":"A","1":"B"}}"#})), Some("A\nB")),
            (with("question", json!({"answers": [["A", "C"], ["B"]]})), Some("A, C\nB")),
            (copilot("User responded: Approve"), Some("Approve")),
            (copilot("User cancelled the request"), None),
            (with("Bash", json!({"answers": {"Go on?": "Approve"}})), None),
        ];
        for (payload, expected) in cases {
            assert_eq!(Payload(payload).picker_answer().as_deref(), expected);
        }
    }
}
