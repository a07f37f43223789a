//! The files that a harness reads, rendered from the one conductor and the one set of roles.

use git_aidlc::model::names::Slug;
use git_aidlc::model::workflow::role_summary;
use serde_json::{Map, Value, json};

use super::table::{CommandFile, Dialect, Harness, Hook, Settings, Shape, SubagentFormat};

const CONDUCTOR: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/conductor.md"));
const DESCRIPTION: &str = "Runs this repository's AI-DLC workflow. Use it first, ahead of any other workflow, for \
    every request to build, change, fix or refactor software here, and when the user names aidlc or answers a gate.";

/// This line tells our files from the user's.
pub const MARK: &str = "Written by `git aidlc harness add`, which overwrites changes.";
/// How each of our hook commands begins.
pub const HOOK_COMMAND: &str = "git-aidlc hook ";
const NEVER_FAILS: &str = " ; exit 0";
pub const SUBAGENT_PREFIX: &str = "aidlc-";

/// A role's file: `# Name`, a line that describes it, then the rest.
#[derive(Debug, Clone)]
pub struct Role {
    pub slug: Slug,
    pub text: String,
}

/// A file that is wholly ours.
#[derive(Debug)]
pub struct OwnFile {
    pub path: String,
    pub text: String,
}

pub fn own_files(harness: Harness, roles: &[Role]) -> Vec<OwnFile> {
    let profile = harness.profile();
    let mut files = Vec::new();
    if let Some(path) = profile.skill {
        files.push(skill(path));
    }
    if let Some(file) = profile.command {
        files.push(command(file));
    }
    if let Some((path, text)) = profile.extra {
        files.push(OwnFile { path: path.into(), text: text.into() });
    }
    if let Some((folder, format)) = profile.subagents {
        files.extend(roles.iter().map(|role| subagent(folder, format, role)));
    }
    files
}

/// The line that parts what a person typed from the conductor, where a harness expands our command.
pub fn mark_comment() -> String {
    format!("<!-- {MARK} -->")
}

/// A JSON string is also a YAML and a TOML string.
fn quoted(text: &str) -> Value {
    text.into()
}

fn front_matter(name: &str, description: &str, further: &str) -> String {
    format!("---\nname: {name}\ndescription: {}\n{further}---\n{}\n\n", quoted(description), mark_comment())
}

fn skill(path: &str) -> OwnFile {
    // A skill is named after its folder.
    let name = path.rsplit('/').nth(1).unwrap_or_default();
    OwnFile { path: path.into(), text: front_matter(name, DESCRIPTION, "") + CONDUCTOR }
}

fn command(file: CommandFile) -> OwnFile {
    let body = |arguments| format!("/aidlc {arguments}\n\n{}\n\n{CONDUCTOR}", mark_comment());
    let summary = quoted("Start or continue the AI-DLC workflow");
    let (path, text) = match file {
        CommandFile::Toml(path) => (path, format!("description = {summary}\nprompt = '''\n{}'''\n", body("{{args}}"))),
        CommandFile::Markdown(path) => (path, format!("---\ndescription: {summary}\n---\n{}", body("$ARGUMENTS"))),
        CommandFile::Prompt(path) => (path, body("")),
    };
    OwnFile { path: path.into(), text }
}

impl SubagentFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown(_) => "md",
            Self::Toml => "toml",
            Self::Json => "json",
        }
    }
}

fn subagent(folder: &str, format: SubagentFormat, role: &Role) -> OwnFile {
    let name = format!("{SUBAGENT_PREFIX}{}", role.slug);
    let about = role_summary(&role.text);
    let description = format!("{} Use it only where an AI-DLC brief names it.", about.unwrap_or_default());
    let prompt = format!("{}\n\nLeave `git aidlc submit` and every decision to the conductor.\n", role.text.trim());
    let text = match format {
        SubagentFormat::Markdown(further) => front_matter(&name, &description, further) + &prompt,
        SubagentFormat::Toml => format!(
            "# {MARK}\nname = \"{name}\"\ndescription = {}\ndeveloper_instructions = {}\n",
            quoted(&description),
            quoted(&prompt)
        ),
        SubagentFormat::Json => {
            let prompt = format!("{}\n{prompt}", mark_comment());
            format!("{:#}\n", json!({"name": name, "description": description, "prompt": prompt, "tools": ["*"]}))
        }
    };
    OwnFile { path: format!("{folder}/{name}.{}", format.extension()), text }
}

/// Codex trusts a hook by a hash of it, so a change here makes every user trust it again.
fn hook_command(harness: Harness, hook: Hook) -> String {
    let command = format!("{HOOK_COMMAND}{hook} --harness {harness}");
    // Without the binary, a failing hook would have Copilot and Gemini deny every tool call.
    if harness.profile().dialect == Dialect::Plain { command } else { command + NEVER_FAILS }
}

/// A command that the user has added to, such as `git-aidlc hook tool && ./guard`, is theirs.
pub fn is_our_hook(command: &str) -> bool {
    let Some(arguments) = command.strip_prefix(HOOK_COMMAND) else { return false };
    let arguments = arguments.strip_suffix(NEVER_FAILS).unwrap_or(arguments);
    arguments.chars().all(|letter| letter.is_ascii_lowercase() || matches!(letter, ' ' | '-'))
}

/// The settings file as it is where the user has none.
pub fn settings_value(harness: Harness, settings: &Settings) -> Value {
    let entries = settings.events.iter().map(|&(hook, event)| (event, hook_entry(harness, settings, hook, event)));
    let by_event = || entries.clone().map(|(event, entry)| (event.into(), json!([entry]))).collect::<Map<_, _>>();
    let mut value = match settings.shape {
        Shape::Grouped => json!({"hooks": by_event()}),
        Shape::Flat => json!({"version": 1, "hooks": by_event()}),
        Shape::Triggers => json!({"version": "v1", "hooks": entries.map(|(_, entry)| entry).collect::<Value>()}),
        Shape::Agent { conductor, team_rules } => json!({
            "name": "aidlc",
            "description": "Runs the AI-DLC workflow",
            "prompt": format!("Follow {conductor} for every request to change software."),
            "tools": ["*"],
            "resources": resources(conductor, team_rules),
            "hooks": by_event(),
        }),
    };
    if settings.has_status_line {
        value["statusLine"] = json!({"type": "command", "command": hook_command(harness, Hook::StatusLine)});
    }
    value
}

fn resources(conductor: &str, team_rules: &[&str]) -> Vec<String> {
    [conductor, "AGENTS.md"].iter().chain(team_rules).map(|path| format!("file://{path}")).collect()
}

fn hook_entry(harness: Harness, settings: &Settings, hook: Hook, event: &str) -> Value {
    let command = hook_command(harness, hook);
    let action = json!({"type": "command", "command": command});
    let mut entry = match settings.shape {
        Shape::Grouped => json!({"hooks": [action]}),
        Shape::Flat => action,
        Shape::Triggers => json!({"name": format!("aidlc-{hook}"), "trigger": event, "action": action}),
        Shape::Agent { .. } => json!({"command": command}),
    };
    if hook == Hook::Answer
        && let Some(picker) = settings.picker
    {
        entry["matcher"] = picker.into();
    }
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skill_stays_under_six_kilobytes() {
        let size = skill(".gemini/skills/aidlc-conductor/SKILL.md").text.len();
        assert!(size < 6000, "{size} bytes");
    }

    #[test]
    fn the_conductor_holds_nothing_that_a_harness_expands() {
        for special in ["$1", "$ARGUMENTS", "!`", "!{", "@", "{{", "'''"] {
            assert!(!CONDUCTOR.contains(special), "{special}");
        }
    }
}
