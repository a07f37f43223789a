//! The files that steer agents. A change to one is as good as a change to the code that they write
//! next, so no pattern lets it through by accident.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::fits;

/// An agent may read or run anything in a folder that holds this file.
pub const SKILL: &str = "SKILL.md";

/// Files and folders, at any depth and in any letter case, that an agent reads as instructions or
/// that hold hooks which run while it works.
const STEERING: &[&str] = &[
    "AGENT.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.local.md",
    "CLAUDE.md",
    "CODEBUDDY.md",
    "CRUSH.md",
    "GEMINI.md",
    "IFLOW.md",
    "QWEN.md",
    "SKILL.md",
    "WARP.md",
    "aidlc-docs",
    "aidlc/spaces/*/codekb",
    "aidlc/spaces/*/knowledge",
    "aidlc/spaces/*/memory",
    "gemini-extension.json",
    "hooks/hooks.json",
    "lefthook-local.json",
    "lefthook-local.jsonc",
    "lefthook-local.toml",
    "lefthook-local.yaml",
    "lefthook-local.yml",
    "lefthook.json",
    "lefthook.jsonc",
    "lefthook.toml",
    "lefthook.yaml",
    "lefthook.yml",
    "opencode.json",
    "opencode.jsonc",
    "prek.toml",
    ".agent",
    ".agents",
    ".aiassistant",
    ".aider.conf.yml",
    ".aidlc-rule-details",
    ".amazonq",
    ".augment",
    ".augment-guidelines",
    ".claude",
    ".claude-plugin",
    ".cline",
    ".clinerules",
    ".codebuddy",
    ".codex",
    ".continue",
    ".crush",
    ".cursor",
    ".cursor-plugin",
    ".cursorrules",
    ".devin",
    ".factory",
    ".gemini",
    ".git-hooks",
    ".githooks",
    ".github/agents",
    ".github/chatmodes",
    ".github/copilot-instructions.md",
    ".github/hooks",
    ".github/instructions",
    ".github/prompts",
    ".github/skills",
    ".goose",
    ".goosehints",
    ".husky",
    ".iflow",
    ".junie",
    ".kilocode",
    ".kilocodemodes",
    ".kiro",
    ".lefthook",
    ".lefthook-local",
    ".lefthook-local.json",
    ".lefthook-local.jsonc",
    ".lefthook-local.toml",
    ".lefthook-local.yaml",
    ".lefthook-local.yml",
    ".lefthook.json",
    ".lefthook.jsonc",
    ".lefthook.toml",
    ".lefthook.yaml",
    ".lefthook.yml",
    ".mcp.json",
    ".opencode",
    ".openhands",
    ".pre-commit-config.yaml",
    ".pre-commit-config.yml",
    ".qwen",
    ".roo",
    ".roomodes",
    ".roorules",
    ".rules",
    ".specify",
    ".trae",
    ".vscode/mcp.json",
    ".windsurf",
    ".windsurfrules",
];

/// The names that make `path` a file that steers agents, such as `.claude` and `SKILL.md`. A pattern
/// must spell one of them out to reach it. `folders` are the workflows' own, from the top.
pub fn names_in<'a>(path: &str, folders: &'a [String]) -> Vec<&'a str> {
    let path = path.to_lowercase();
    let names: Vec<_> = path.split('/').collect();
    let at_any_depth = STEERING.iter().copied().filter(|place| (0..names.len()).any(|at| opens(place, &names[at..])));
    let at_the_top = folders.iter().map(String::as_str).filter(|folder| opens(folder, &names));
    at_any_depth.chain(at_the_top).map(last_plain_name).collect()
}

/// The files and folders of one tree that steer agents, whatever they are called.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SteeringPlaces {
    /// These are in lower case, and the top of the repository is the empty path.
    paths: BTreeSet<String>,
}

impl SteeringPlaces {
    pub fn insert(&mut self, path: &str) {
        self.paths.insert(path.to_lowercase());
    }

    pub fn absorb(&mut self, other: Self) {
        self.paths.extend(other.paths);
    }

    /// The names by which a pattern can still reach `path`, if it lies in one of these places: its own,
    /// and that of the outermost such place.
    pub(super) fn names_in<'a>(&self, path: &'a str) -> Vec<&'a str> {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let mut places = [""].into_iter().chain(folders).chain([path]);
        match places.find(|place| self.paths.contains(&place.to_lowercase())) {
            Some(place) => vec![last_name(place), last_name(path)],
            None => Vec::new(),
        }
    }
}

/// Whether the path is, or lies in, one of the places that steer agents in every project.
pub fn is_listed(path: &str) -> bool {
    !names_in(path, &[]).is_empty()
}

/// Whether a listed place begins or ends with this name. It is quick enough to ask of a whole tree.
pub fn is_telling(name: &str) -> bool {
    static ENDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let firsts = STEERING.iter().filter_map(|place| place.split('/').next());
        firsts.chain(STEERING.iter().copied().map(last_name)).map(str::to_lowercase).collect()
    });
    ENDS.contains(&name.to_lowercase())
}

/// The listed places in a folder of this name, such as `prompts` in `.github`.
pub fn places_inside(folder: &str) -> impl Iterator<Item = &'static str> {
    STEERING.iter().filter_map(move |place| {
        let (first, rest) = place.split_once('/')?;
        if first.eq_ignore_ascii_case(folder) { Some(rest) } else { None }
    })
}

/// Whether an agent would follow the imports of this steering file. Artifacts are many, and have none.
pub fn may_import(path: &str) -> bool {
    const ARTIFACTS: [&str; 3] = ["aidlc/spaces/", "aidlc-docs/", ".kiro/specs/"];
    let path = path.to_lowercase();
    let is_document = [".md", ".mdc", "rules", ".goosehints"].iter().any(|ending| path.ends_with(ending));
    is_document && !ARTIFACTS.iter().any(|folder| path.starts_with(folder))
}

/// Whether the file's imports may start at the top of the repository, as those of editors' rules do.
pub fn imports_from_the_top(path: &str) -> bool {
    path.ends_with(".mdc") || path.split('/').any(|name| name.starts_with('.') && name != ".claude")
}

/// The paths that a document imports, as `@path` or as `#[[file:path]]`.
pub fn imports(document: &str) -> Vec<String> {
    const ESCAPED_SPACE: &str = "\0";
    let mut imports = Vec::new();
    for word in document.replace("\\ ", ESCAPED_SPACE).split_whitespace() {
        let Some(written) = word.trim_start_matches(['(', '*', '_']).strip_prefix('@') else { continue };
        let path = written.split('#').next().unwrap_or(written).trim_end_matches(['.', ',', ';', ':', ')', '*']);
        imports.push(path.replace(ESCAPED_SPACE, " "));
    }
    for rest in document.split("#[[file:").skip(1) {
        if let Some((path, _)) = rest.split_once("]]") {
            imports.push(path.trim().to_owned());
        }
    }
    imports.retain(|path| !path.is_empty() && !path.starts_with(['/', '~']));
    imports
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `names` begin with the parts of `place`.
fn opens(place: &str, names: &[&str]) -> bool {
    let mut names = names.iter();
    place.split('/').all(|part| names.next().is_some_and(|name| fits(&part.to_lowercase(), name)))
}

fn last_plain_name(place: &str) -> &str {
    place.rsplit('/').find(|part| !part.contains(['*', '?'])).unwrap_or(place)
}
