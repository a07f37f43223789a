//! Writes YAML in few lines: a list of words on one line, and likewise each small item of a list.

use itertools::Itertools;
use serde_yaml::{Mapping, Value};

use crate::model::text;

/// An item that is longer than this gets a line for each key.
const LONGEST_ITEM: usize = 140;
/// Without quotes, some reader would take these for something other than text.
const RESERVED: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

pub(super) fn render(mapping: &Mapping) -> String {
    lines(mapping).into_iter().map(|line| line + "\n").collect()
}

fn lines(mapping: &Mapping) -> Vec<String> {
    let mut all = Vec::new();
    for (key, value) in mapping {
        let key = on_one_line(key);
        let nested = match value {
            Value::Mapping(inner) if !inner.is_empty() => lines(inner),
            Value::Sequence(items) if items.iter().any(Value::is_mapping) => {
                items.iter().flat_map(item_lines).collect()
            }
            _ => {
                all.push(format!("{key}: {}", on_one_line(value)));
                continue;
            }
        };
        all.push(format!("{key}:"));
        all.extend(nested.iter().map(|line| format!("  {line}")));
    }
    all
}

fn item_lines(item: &Value) -> Vec<String> {
    let one_line = on_one_line(item);
    let own_lines = match item {
        Value::Mapping(mapping) if one_line.len() > LONGEST_ITEM => lines(mapping),
        _ => vec![one_line],
    };
    let indented = |(index, line)| if index == 0 { format!("- {line}") } else { format!("  {line}") };
    own_lines.into_iter().enumerate().map(indented).collect()
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::Null => "null".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) if is_plain(text) => text.clone(),
        Value::String(text) => quoted(text),
        Value::Sequence(items) => format!("[{}]", items.iter().map(on_one_line).join(", ")),
        Value::Mapping(mapping) => {
            let mut pairs = mapping.iter().map(|(key, value)| format!("{}: {}", on_one_line(key), on_one_line(value)));
            format!("{{{}}}", pairs.join(", "))
        }
        Value::Tagged(tagged) => format!("{} {}", tagged.tag, on_one_line(&tagged.value)),
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_/.&'".contains(c))
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            quoted.extend(['\\', c]);
        } else if text::is_deceptive(c) || matches!(c, '\u{fffe}' | '\u{ffff}') {
            quoted += &format!("\\U{:08x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
