//! What a harness sends to a hook, under any of the names that harnesses use.

use serde_json::Value;

use super::guard::Action;

/// Tools, in lower case, whose path is one that they write to.
const WRITING_VERBS: &[&str] = &["write", "edit", "replace", "create", "delete", "append", "insert", "patch"];
const SHELL_TOOLS: &[&str] = &["bash", "shell", "terminal", "exec_command"];
const PICKER_TOOLS: &[&str] = &["askuserquestion", "ask_user", "question"];
const SCHEDULING_TOOLS: &[&str] = &["croncreate", "schedulewakeup"];
const PATH_KEYS: &[&str] = &["file_path", "filePath", "path", "notebook_path", "target_file", "targetFile"];
const PATCH_HEADERS: &[&str] = &["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

#[derive(Debug, Default)]
pub struct Payload(pub Value);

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

    /// What two deliveries of one message share, and two messages don't.
    pub fn delivery(&self) -> Option<&str> {
        first_text(&self.0, &["tool_use_id", "prompt_id", "generation_id", "turn_id", "timestamp"])
    }

    pub fn folder(&self) -> Option<&str> {
        self.text("cwd").or_else(|| self.0["workspace_roots"][0].as_str())
    }

    /// Gemini announces an automatic compaction before every request, whether or not one follows.
    pub fn is_compaction(&self) -> bool {
        (self.text("hook_event_name"), self.text("trigger")) != (Some("PreCompress"), Some("auto"))
    }

    fn tool(&self) -> String {
        first_text(&self.0, &["tool_name", "toolName"]).unwrap_or_default().to_lowercase()
    }

    fn input(&self) -> &Value {
        self.0.get("tool_input").unwrap_or(&self.0["toolInput"])
    }

    /// Where the tool call asks to run, relative to [`Self::folder`].
    pub fn tool_folder(&self) -> Option<&str> {
        first_text(self.input(), &["workdir", "dir_path", "working_dir", "cwd"])
    }

    /// What the tool call would do, as far as the guard cares.
    pub fn actions(&self) -> Vec<Action<'_>> {
        let (tool, input) = (self.tool(), self.input());
        let is_one_of = |words: &[&str]| words.iter().any(|word| tool.contains(word));
        if is_one_of(SHELL_TOOLS) {
            return first_text(input, &["command", "cmd"]).map(Action::Run).into_iter().collect();
        }
        if !is_one_of(WRITING_VERBS) {
            return Vec::new();
        }
        let patch = input.as_str().or_else(|| first_text(input, &["patchText", "patch", "input", "command"]));
        let edits = std::iter::once(input).chain(input["replacements"].as_array().into_iter().flatten());
        let paths = edits.filter_map(|edit| first_text(edit, PATH_KEYS));
        paths.chain(patched_paths(patch.unwrap_or_default())).map(Action::Write).collect()
    }

    /// A prompt that the model asks to be sent later, when it will look like a typed one.
    pub fn scheduled_prompt(&self) -> Option<&str> {
        self.input()["prompt"].as_str().filter(|_| SCHEDULING_TOOLS.contains(&self.tool().as_str()))
    }

    /// A picker call that comes with its own answers.
    pub fn answers_itself(&self) -> bool {
        PICKER_TOOLS.contains(&self.tool().as_str()) && !answers(&self.input()["answers"], "").is_empty()
    }

    /// What was chosen in a question picker, a line for each question.
    pub fn picker_answer(&self) -> Option<String> {
        if !PICKER_TOOLS.contains(&self.tool().as_str()) {
            return None;
        }
        if let Some(result) = self.0["tool_result"]["text_result_for_llm"].as_str() {
            return ["User responded:", "User selected:"].iter().find_map(|lead| result.strip_prefix(lead)).map(chosen);
        }
        let response = &self.0["tool_response"];
        let encoded = response["llmContent"].as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
        Some(answers(&encoded.as_ref().unwrap_or(response)["answers"], "\n"))
    }
}

fn answers(value: &Value, separator: &str) -> String {
    let each: Vec<String> = match value {
        Value::String(text) => return chosen(text),
        Value::Array(items) => items.iter().map(|item| answers(item, ", ")).collect(),
        Value::Object(map) => map.values().map(|item| answers(item, ", ")).collect(),
        _ => Vec::new(),
    };
    each.join(separator)
}

/// Harnesses tell the model to put this suffix on the label that it favours.
fn chosen(label: &str) -> String {
    label.trim().trim_end_matches(" (Recommended)").into()
}

/// The files that a patch in `apply_patch` form touches.
pub fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))).map(str::trim)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tool_calls_become_actions() {
        use Action::{Run, Write};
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
