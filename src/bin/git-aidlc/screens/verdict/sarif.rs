//! SARIF 2.1.0, with the properties that GitHub's code scanning asks for.

use git_aidlc::model::finding::Rule;
use git_aidlc::model::names::paths;
use git_aidlc::ops::verify::Report;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::remark::{Remark, RemarkLevel, WAIVER, remarks};

pub fn document(report: &Report) -> Value {
    let mut rules: Vec<Value> = Rule::iter().map(|rule| descriptor(&rule.to_string(), rule.summary())).collect();
    rules.push(descriptor(WAIVER, "A change is merged on a signature alone, with no intent"));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "git-aidlc", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": remarks(report).iter().map(result).collect::<Value>(),
        }],
    })
}

fn descriptor(id: &str, summary: &str) -> Value {
    let text = json!({"text": summary});
    json!({"id": id, "shortDescription": text, "fullDescription": text, "help": text})
}

fn result(remark: &Remark) -> Value {
    json!({
        "ruleId": remark.rule,
        "level": match remark.level {
            RemarkLevel::Error => "error",
            RemarkLevel::Warning => "warning",
            RemarkLevel::Note => "note",
        },
        "message": {"text": literal(&remark.text)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": paths::percent_encoded(remark.file())},
            "region": {"startLine": remark.first_line()},
        }}],
        "partialFingerprints": {"aidlc/v1": remark.fingerprint},
    })
}

/// Even a plain-text message has syntax: `{0}` is a placeholder and `[a](b)` a link.
fn literal(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}
