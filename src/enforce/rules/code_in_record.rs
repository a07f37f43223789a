//! Finds application code among the artifacts.

use crate::enforce::per_tree::JudgedTree;
use crate::error::Result;
use crate::git::{Change, Mode};
use crate::model::finding::{Finding, Rule};
use crate::model::names::paths;
use crate::model::remedy::Remedy;
use crate::model::workflow::Route;

/// Schemas, contracts, data and static mockups are documents, so they aren't here.
const CODE_EXTENSIONS: &str = "asm bash bat c cc cjs class clj cmd cpp cs cts cxx dart dll dylib el erl ex exe exs fs \
    go gradle groovy h hpp hs ipynb jar java jl js jsx kt kts lua m mjs mk ml mm mts nim php pl pm ps1 py pyc r rb rs \
    scala sh so sol svelte swift tf ts tsx vb vue wasm zig zsh";
const CODE_NAMES: [&str; 7] =
    ["makefile", "dockerfile", "package.json", "cargo.toml", "go.mod", "pom.xml", "pyproject.toml"];

pub fn is_code(path: &str) -> bool {
    let name = paths::name(path).to_lowercase();
    let has_code_extension =
        name.rsplit_once('.').is_some_and(|(_, extension)| CODE_EXTENSIONS.split(' ').any(|known| known == extension));
    has_code_extension || CODE_NAMES.contains(&name.as_str())
}

pub fn check_tree(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    Ok(tree.changes.iter().filter_map(|change| check(change, tree.routes.iter().copied())).collect())
}

pub fn check<'a>(change: &Change, routes: impl IntoIterator<Item = &'a Route>) -> Option<Finding> {
    let path = &change.path;
    let is_among_artifacts = paths::is_under(path, "aidlc") || routes.into_iter().any(|route| route.holds(path));
    if !is_among_artifacts {
        return None;
    }
    let what = match change.new?.mode {
        Mode::Link => "a symbolic link",
        Mode::Commit => "a submodule",
        _ if is_code(path) => "code",
        _ => return None,
    };
    let message = format!("{what} has no place among the artifacts; keep it with the project's source");
    let remedy = Remedy::Untrack(change.raw_path.to_vec());
    Some(Finding::new(Rule::CodeInRecord, message, remedy).in_file(path))
}
