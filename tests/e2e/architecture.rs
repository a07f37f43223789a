//! The source keeps to the table of modules in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const IMPURE: [&str; 9] =
    ["fs_err::", "std::fs", "std::env", "std::process", "std::io", "::now", "new_v4", "Repo", "disk::"];

/// Each module with whether it is pure, lowest first.
fn table() -> Vec<(&'static str, bool)> {
    let modules = include_str!("../../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let rows = modules.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    rows.map(|(name, rest)| (name, rest.starts_with(" yes"))).collect()
}

/// The module's code, without its tests.
fn code(module: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module);
    let walk = WalkDir::new(if folder.is_dir() { folder } else { folder.with_extension("rs") }).into_iter();
    let entries = walk.filter_entry(|entry| entry.path().file_stem().is_some_and(|name| name != "tests"));
    let read = |path: PathBuf| {
        let code = fs::read_to_string(&path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        (path, code)
    };
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).map(read).collect()
}

#[test]
fn dependencies_point_one_way() {
    let table = table();
    assert!(table.len() > 10);
    for (index, (module, _)) in table.iter().enumerate() {
        for (path, content) in code(module) {
            let groups = content.lines().filter_map(|line| line.strip_prefix("use crate::{"));
            let grouped: Vec<_> = groups.flat_map(|group| group.split([' ', ',', '}'])).collect();
            let is_used = |later: &str| {
                grouped.contains(&later)
                    || [':', ';'].iter().any(|end| content.contains(&format!("crate::{later}{end}")))
            };
            let later = table[index + 1..].iter().find(|(later, _)| is_used(later));
            assert_eq!(later, None, "{}", path.display());
        }
    }
}

#[test]
fn the_pure_modules_touch_nothing_outside() {
    for (path, content) in table().into_iter().filter(|(_, is_pure)| *is_pure).flat_map(|(module, _)| code(module)) {
        assert_eq!(IMPURE.iter().find(|word| content.contains(**word)), None, "{}", path.display());
    }
}

#[test]
fn the_table_names_every_module() {
    let table = table();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(["lib", "main"].contains(&name) || table.iter().any(|(module, _)| *module == name), "{name}");
    }
}

#[test]
fn only_the_command_line_prints() {
    for (path, content) in
        table().into_iter().filter(|(module, _)| *module != "cli").flat_map(|(module, _)| code(module))
    {
        assert!(!content.contains("::stdout()") && !content.contains("println!"), "{}", path.display());
    }
}
