//! Puts our hooks into a user's JSON settings and takes them out, keeping its comments and layout.

use git_aidlc::error::{Error, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::files::is_our_hook;

const HOOKS: &str = "hooks";
const RESOURCES: &str = "resources";

/// A harness's settings, parsed so that an edit leaves the rest of the text as it was.
pub struct SettingsFile<'a> {
    path: &'a str,
    root: CstRootNode,
    object: CstObject,
}

impl<'a> SettingsFile<'a> {
    pub fn parse(path: &'a str, text: &str) -> Result<Self> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let root = CstRootNode::parse(text, &options).map_err(|error| {
            unusable(path, &format!("is not valid JSON: {error}")).at(path, text, error.line_display())
        })?;
        let object = root.object_value_or_create().ok_or_else(|| unusable(path, "must hold a JSON object"))?;
        Ok(Self { path, root, object })
    }

    /// Adds the hooks and resources of `ours`, and each of its other keys that the user hasn't set.
    pub fn with(self, ours: &Value) -> Result<String> {
        for (key, value) in ours.as_object().into_iter().flatten() {
            if key == HOOKS {
                self.add_hooks(&self.object, key, value)?;
            } else if self.object.get(key).is_none() {
                self.object.append(key, to_syntax(value));
            } else if key == RESOURCES {
                self.add_resources(value)?;
            }
        }
        Ok(self.root.to_string())
    }

    fn add_resources(&self, ours: &Value) -> Result<()> {
        let mistyped = || unusable(self.path, &format!("must have a list under \"{RESOURCES}\""));
        let list = self.object.array_value_or_create(RESOURCES).ok_or_else(mistyped)?;
        let present = values_of(&list);
        for resource in ours.as_array().into_iter().flatten() {
            if !present.contains(resource) {
                list.append(to_syntax(resource));
            }
        }
        Ok(())
    }

    /// `ours` is either the list of hooks for one event, or an object that holds such a list for each event.
    fn add_hooks(&self, parent: &CstObject, key: &str, ours: &Value) -> Result<()> {
        let mistyped = |kind| unusable(self.path, &format!("must have {kind} under \"{key}\""));
        if let Value::Array(entries) = ours {
            let list = parent.array_value_or_create(key).ok_or_else(|| mistyped("a list"))?;
            add_entries(&list, entries);
            return Ok(());
        }
        let events = parent.object_value_or_create(key).ok_or_else(|| mistyped("an object"))?;
        for (event, hooks) in ours.as_object().into_iter().flatten() {
            self.add_hooks(&events, event, hooks)?;
        }
        Ok(())
    }

    pub fn without_ours(self) -> Self {
        prune_properties(&self.object);
        self
    }

    pub fn value(&self) -> Option<Value> {
        self.object.to_serde_value()
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }
}

fn unusable(path: &str, fault: &str) -> Error {
    Error::refused(format!("{path} {fault}")).help("correct the file, then run the command again")
}

fn values_of(list: &CstArray) -> Vec<Value> {
    list.elements().iter().filter_map(CstNode::to_serde_value).collect()
}

/// Replaces our earlier entries with `entries`. A list that already has them all is left as it is.
fn add_entries(list: &CstArray, entries: &[Value]) {
    let present = values_of(list);
    if entries.iter().all(|entry| present.contains(entry)) {
        return;
    }
    prune_elements(list);
    list.ensure_multiline();
    for entry in entries {
        list.append(to_syntax(entry));
    }
}

/// Removes what is ours inside `node`, and says whether the node itself was there only for us.
fn prune(node: &CstNode) -> bool {
    if let Some(list) = node.as_array() {
        let removed = prune_elements(&list);
        return removed > 0 && list.elements().is_empty();
    }
    let Some(object) = node.as_object() else { return false };
    let command = object.get("command").and_then(|property| property.to_serde_value());
    if command.as_ref().and_then(Value::as_str).is_some_and(is_our_hook) {
        return true;
    }
    let removed = prune_properties(&object);
    // What remains of an entry without its hooks, such as a matcher, only said when to run them.
    let lost_its_hooks = removed.iter().any(|key| key == HOOKS || key == "action");
    let was_emptied = !removed.is_empty() && object.properties().is_empty();
    lost_its_hooks || was_emptied
}

/// Returns how many elements were removed.
fn prune_elements(list: &CstArray) -> usize {
    let mut removed = 0;
    for element in list.elements() {
        if prune(&element) {
            element.remove();
            removed += 1;
        }
    }
    removed
}

/// Returns the names of the properties that were removed.
fn prune_properties(object: &CstObject) -> Vec<String> {
    let mut removed = Vec::new();
    for property in object.properties() {
        if property.value().is_some_and(|value| prune(&value)) {
            removed.extend(property.decoded_name());
            property.remove();
        }
    }
    removed
}

fn to_syntax(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_syntax).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(key, item)| (key.clone(), to_syntax(item))).collect())
        }
    }
}
