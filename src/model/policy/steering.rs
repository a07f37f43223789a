//! The files that steer agents. A change to one is as good as a change to the code that they write
//! next, so no pattern lets it through by accident.

use super::fits;

/// Files and folders, at any depth and in any letter case, that an agent reads as instructions or
/// that hold hooks which run while it works.
const STEERING: &[&str] = &[
    "AGENT.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.local.md",
    "CLAUDE.md",
    "GEMINI.md",
    "SKILL.md",
    "aidlc-docs",
    "aidlc/spaces/*/codekb",
    "aidlc/spaces/*/knowledge",
    "aidlc/spaces/*/memory",
    "lefthook.yaml",
    "lefthook.yml",
    "opencode.json",
    "opencode.jsonc",
    ".agents",
    ".aidlc-rule-details",
    ".amazonq",
    ".claude",
    ".clinerules",
    ".codex",
    ".continue",
    ".cursor",
    ".cursorrules",
    ".gemini",
    ".githooks",
    ".github/agents",
    ".github/chatmodes",
    ".github/copilot-instructions.md",
    ".github/hooks",
    ".github/instructions",
    ".github/prompts",
    ".github/skills",
    ".husky",
    ".junie",
    ".kiro",
    ".lefthook.yml",
    ".mcp.json",
    ".opencode",
    ".pre-commit-config.yaml",
    ".roo",
    ".specify",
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

/// Whether `names` begin with the parts of `place`.
fn opens(place: &str, names: &[&str]) -> bool {
    let mut names = names.iter();
    place.split('/').all(|part| names.next().is_some_and(|name| fits(&part.to_lowercase(), name)))
}

fn last_plain_name(place: &str) -> &str {
    place.rsplit('/').find(|part| !part.contains(['*', '?'])).unwrap_or(place)
}
