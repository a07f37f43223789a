//! The library keeps to the layers of docs/architecture.md. Clippy holds the rest: see `clippy.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Each uses only those before it.
const LAYERS: [&str; 8] = ["model", "format", "git", "store", "foreign", "enforce", "proof", "ops"];

/// The layer's files, each with its lines of code, less comments and tests.
fn code(layer: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
    let is_no_test = |path: &Path| path.file_stem().is_some_and(|name| name != "tests");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| is_no_test(entry.path())) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let content = fs::read_to_string(&path).unwrap();
            let before_tests = content.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines: Vec<_> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            files.push((path, lines.join("\n")));
        }
    }
    assert!(!files.is_empty(), "there is no layer {layer}");
    files
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let mut breaches = Vec::new();
    for (index, layer) in LAYERS.iter().enumerate() {
        for (path, content) in code(layer) {
            for higher in &LAYERS[index + 1..] {
                if content.contains(&format!("crate::{higher}")) {
                    breaches.push(format!("{} uses {higher}", path.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

/// The stored forms are an exception, since people read those files where there is no front end.
#[test]
fn only_a_front_end_words_a_command() {
    let files = LAYERS.into_iter().filter(|layer| *layer != "format").flat_map(code);
    let breaches: Vec<_> = files.filter(|(_, content)| content.contains("git aidlc")).map(|(path, _)| path).collect();
    assert!(breaches.is_empty(), "{breaches:#?}");
}
