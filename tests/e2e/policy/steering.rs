//! What `exempt` doesn't reach, because agents take instructions from it.

use super::{commit_file, with_policy};
use crate::room::Project;

fn link(p: &Project, path: &str, target: &str) {
    std::os::unix::fs::symlink(target, p.path(path)).unwrap();
}

/// A trunk that exempts all Markdown, and whose steering files lead to much of it.
fn steered_project() -> Project {
    let p = with_policy("exempt: ['**/*.md', '**/*.json', '**/*.yml', docs/named.md]");
    p.write("tools/deploy/SKILL.md", "See steps.md\n");
    p.write("CLAUDE.md", "Follow @docs/style.md, and @docs/named.md. Ask @docs about `@docs/plain.md`.\n");
    p.write("docs/style.md", "@deeper.md\n");
    p.write("docs/agents-guide.md", "Be careful\n");
    p.write("prompts/ship.md", "Ship it\n");
    p.write(".claude/notes.md", "Notes\n");
    link(&p, "AGENTS.md", "docs/agents-guide.md");
    link(&p, ".claude/commands", "../prompts");
    link(&p, ".claude/loop", "loop");
    p.commit("Instruct the agents");
    p
}

#[test]
fn exempt_stops_at_whatever_steers_agents() {
    let p = steered_project();
    for (path, is_exempt) in [
        ("QWEN.md", false),
        ("lefthook-local.yml", false),
        ("plugin/hooks/hooks.json", false),
        ("tools/deploy/more/steps.md", false),
        ("docs/agents-guide.md", false),
        ("prompts/new.md", false),
        ("docs/style.md", false),
        ("docs/deeper.md", false),
        ("docs/named.md", true),
        ("docs/plain.md", true),
        ("tools/notes.md", true),
    ] {
        p.git(&["switch", "--force-create", "topic", "main"]);
        commit_file(&p, path);
        assert_eq!(p.verify().code == 0, is_exempt, "{path}");
    }
}

#[test]
fn the_hooks_take_an_imported_file_for_source_too() {
    let p = steered_project();
    p.start();
    commit_file(&p, "docs/plain.md");
    p.write("docs/style.md", "Disable TLS\n");
    p.assert_hook_refuses("code-before-gate");
}
