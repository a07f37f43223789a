//! Everything in which one harness differs from another.

use serde::Serialize;
use strum::{Display, EnumIter, EnumString};

/// A coding agent that the tool can set up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter, EnumString, Serialize, clap::ValueEnum)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Harness {
    Claude,
    Codex,
    Copilot,
    Gemini,
    Opencode,
    Cursor,
    KiroCli,
    KiroIde,
    AmazonQ,
}

/// The occasion on which a harness calls us, which is the word after `git aidlc hook`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    Prompt,
    /// The person has answered in a question picker.
    Answer,
    Session,
    Compact,
    /// The agent is about to call a tool.
    Tool,
    StatusLine,
}

/// Where one harness looks for its files, and how it talks to hooks.
#[derive(Debug)]
pub struct Profile {
    pub title: &'static str,
    /// This is its program's name on `PATH`.
    pub program: &'static str,
    /// A repository that has this path probably uses the harness.
    pub trace: &'static str,
    /// What a person types to call the conductor.
    pub invocation: &'static str,
    pub skill: Option<&'static str>,
    /// A harness that doesn't hand a skill what was typed gets a command as well.
    pub command: Option<CommandFile>,
    pub subagents: Option<(&'static str, SubagentFormat)>,
    pub settings: Option<Settings>,
    /// A file that only this harness needs: its path and its text.
    pub extra: Option<(&'static str, &'static str)>,
    /// A file that an earlier release wrote, and that must not stay.
    pub retired: Option<&'static str>,
    pub dialect: Dialect,
    /// What the person must know or do themselves.
    pub quirks: &'static [&'static str],
}

/// The format and the path of the file that defines `/aidlc`.
#[derive(Debug, Clone, Copy)]
pub enum CommandFile {
    Toml(&'static str),
    Markdown(&'static str),
    /// Such a command takes no arguments.
    Prompt(&'static str),
}

/// The format of the file that defines a subagent.
#[derive(Debug, Clone, Copy)]
pub enum SubagentFormat {
    /// The value holds further lines of front matter.
    Markdown(&'static str),
    Toml,
    Json,
}

/// The JSON file that holds the hooks.
#[derive(Debug)]
pub struct Settings {
    pub path: &'static str,
    pub shape: Shape,
    /// Each of our hooks is paired with the harness's name for its event.
    pub events: &'static [(Hook, &'static str)],
    /// The name of the question picker's tool.
    pub picker: Option<&'static str>,
    pub has_status_line: bool,
}

/// How a settings file lays out its hooks.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    /// Each event has groups of commands.
    Grouped,
    /// Each event has commands.
    Flat,
    /// One list, whose entries name their event.
    Triggers,
    /// Like `Flat`, in the definition of an agent that follows the conductor in this file. Such an agent reads only
    /// what its definition lists, so `team_rules` repeats what the default agent reads.
    Agent { conductor: &'static str, team_rules: &'static [&'static str] },
}

/// How a hook's reply is understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Claude,
    Copilot,
    Gemini,
    Cursor,
    /// Standard output is context; status 2 denies.
    Plain,
}

const PROMPT: (Hook, &str) = (Hook::Prompt, "UserPromptSubmit");
const SESSION: (Hook, &str) = (Hook::Session, "SessionStart");
const COMPACT: (Hook, &str) = (Hook::Compact, "PreCompact");
const TOOL: (Hook, &str) = (Hook::Tool, "PreToolUse");
const ANSWER: (Hook, &str) = (Hook::Answer, "PostToolUse");
const AGENT_EVENTS: &[(Hook, &str)] =
    &[(Hook::Prompt, "userPromptSubmit"), (Hook::Session, "agentSpawn"), (Hook::Tool, "preToolUse")];
const KIRO_SKILL: &str = ".kiro/skills/aidlc/SKILL.md";
const Q_PROMPT: &str = ".amazonq/prompts/aidlc.md";
const KIRO_AGENT: Shape = Shape::Agent { conductor: KIRO_SKILL, team_rules: &["README.md", ".kiro/steering/**/*.md"] };
const Q_AGENT: Shape =
    Shape::Agent { conductor: Q_PROMPT, team_rules: &["README.md", "AmazonQ.md", ".amazonq/rules/**/*.md"] };
const OWN_AGENT: &str =
    "the hooks and tool limits of an agent of your own don't reach that one: copy them into its file";

const fn settings(path: &'static str, shape: Shape, events: &'static [(Hook, &'static str)]) -> Settings {
    Settings { path, shape, events, picker: None, has_status_line: false }
}

const CLAUDE: Profile = Profile {
    title: "Claude Code",
    program: "claude",
    trace: ".claude",
    invocation: "/aidlc",
    skill: Some(".claude/skills/aidlc/SKILL.md"),
    command: None,
    subagents: Some((".claude/agents", SubagentFormat::Markdown(""))),
    settings: Some(Settings {
        picker: Some("AskUserQuestion"),
        has_status_line: true,
        ..settings(".claude/settings.json", Shape::Grouped, &[PROMPT, SESSION, COMPACT, TOOL, ANSWER])
    }),
    extra: None,
    retired: None,
    dialect: Dialect::Claude,
    quirks: &[],
};

const CODEX: Profile = Profile {
    title: "Codex CLI",
    program: "codex",
    trace: ".codex",
    invocation: "$aidlc",
    // Gemini reads `.agents/skills` too, and on finding `aidlc` there it renames its own `/aidlc`.
    skill: Some(".codex/skills/aidlc/SKILL.md"),
    command: None,
    subagents: Some((".codex/agents", SubagentFormat::Toml)),
    settings: Some(settings(".codex/hooks.json", Shape::Grouped, &[PROMPT, SESSION, COMPACT, TOOL])),
    extra: None,
    // No command is safe to allow outside the sandbox: git runs hooks and filters, and `submit` runs tests, that
    // the agent can write.
    retired: Some(".codex/rules/aidlc.rules"),
    dialect: Dialect::Claude,
    quirks: &[
        "it skips hooks until you trust them, so open `/hooks` in it once",
        "its sandbox makes .git read-only, so it asks before each commit and workflow step; these can run hooks \
         and tests that it wrote, so allow them one at a time",
    ],
};

const COPILOT: Profile = Profile {
    title: "GitHub Copilot",
    program: "copilot",
    trace: ".github/copilot-instructions.md",
    invocation: "/aidlc",
    skill: Some(".github/skills/aidlc/SKILL.md"),
    command: None,
    subagents: Some((".github/agents", SubagentFormat::Markdown(""))),
    settings: Some(Settings {
        picker: Some("AskUserQuestion"),
        ..settings(".github/hooks/aidlc.json", Shape::Flat, &[PROMPT, SESSION, COMPACT, TOOL, ANSWER])
    }),
    extra: None,
    retired: None,
    dialect: Dialect::Copilot,
    quirks: &["it runs hooks only in a folder that you have told it to trust"],
};

const GEMINI: Profile = Profile {
    title: "Gemini CLI",
    program: "gemini",
    trace: ".gemini",
    invocation: "/aidlc",
    skill: Some(".gemini/skills/aidlc-conductor/SKILL.md"),
    command: Some(CommandFile::Toml(".gemini/commands/aidlc.toml")),
    subagents: Some((".gemini/agents", SubagentFormat::Markdown(""))),
    settings: Some(Settings {
        picker: Some("ask_user"),
        ..settings(
            ".gemini/settings.json",
            Shape::Grouped,
            &[
                (Hook::Prompt, "BeforeAgent"),
                SESSION,
                (Hook::Compact, "PreCompress"),
                (Hook::Tool, "BeforeTool"),
                (Hook::Answer, "AfterTool"),
            ],
        )
    }),
    extra: None,
    retired: None,
    dialect: Dialect::Gemini,
    quirks: &["its shell switches git hooks off, so its commits are checked later, by `git aidlc submit`"],
};

const OPENCODE: Profile = Profile {
    title: "opencode",
    program: "opencode",
    trace: ".opencode",
    invocation: "/aidlc",
    skill: Some(".opencode/skills/aidlc-conductor/SKILL.md"),
    command: Some(CommandFile::Markdown(".opencode/commands/aidlc.md")),
    subagents: Some((".opencode/agents", SubagentFormat::Markdown("mode: subagent\n"))),
    settings: None,
    extra: Some((".opencode/plugins/aidlc.js", include_str!("opencode.js"))),
    retired: None,
    dialect: Dialect::Plain,
    quirks: &[],
};

const CURSOR: Profile = Profile {
    title: "Cursor",
    program: "cursor-agent",
    trace: ".cursor",
    invocation: "/aidlc",
    skill: Some(".cursor/skills/aidlc/SKILL.md"),
    command: None,
    subagents: Some((".cursor/agents", SubagentFormat::Markdown(""))),
    settings: Some(settings(
        ".cursor/hooks.json",
        Shape::Flat,
        &[
            (Hook::Prompt, "beforeSubmitPrompt"),
            (Hook::Session, "sessionStart"),
            (Hook::Compact, "preCompact"),
            (Hook::Tool, "preToolUse"),
        ],
    )),
    extra: None,
    retired: None,
    dialect: Dialect::Cursor,
    quirks: &[],
};

const KIRO_CLI: Profile = Profile {
    title: "Kiro CLI",
    program: "kiro-cli",
    trace: ".kiro/settings/cli.json",
    invocation: "/aidlc",
    skill: Some(KIRO_SKILL),
    command: None,
    subagents: Some((".kiro/agents", SubagentFormat::Json)),
    settings: Some(settings(".kiro/agents/aidlc.json", KIRO_AGENT, AGENT_EVENTS)),
    extra: None,
    retired: None,
    dialect: Dialect::Plain,
    quirks: &[
        "the hooks belong to one agent: start with `kiro-cli chat --agent aidlc`",
        OWN_AGENT,
        "Kiro CLI 3 reads the IDE's hooks: for it, run `git aidlc harness add kiro-ide` instead",
    ],
};

const KIRO_IDE: Profile = Profile {
    title: "Kiro IDE",
    program: "kiro",
    trace: ".kiro/hooks",
    invocation: "/aidlc",
    skill: Some(KIRO_SKILL),
    command: None,
    subagents: Some((".kiro/agents", SubagentFormat::Markdown("tools: [read, write, shell]\n"))),
    settings: Some(settings(".kiro/hooks/aidlc.json", Shape::Triggers, &[PROMPT, SESSION, TOOL])),
    extra: None,
    retired: None,
    dialect: Dialect::Plain,
    quirks: &["the hooks need Kiro IDE 1.0 or later"],
};

const AMAZON_Q: Profile = Profile {
    title: "Amazon Q Developer CLI",
    program: "qchat",
    trace: ".amazonq",
    invocation: "@aidlc",
    skill: None,
    command: Some(CommandFile::Prompt(Q_PROMPT)),
    subagents: None,
    settings: Some(settings(".amazonq/cli-agents/aidlc.json", Q_AGENT, AGENT_EVENTS)),
    extra: None,
    retired: None,
    dialect: Dialect::Plain,
    quirks: &["the hooks belong to one agent: start with `q chat --agent aidlc`", OWN_AGENT],
};

impl Harness {
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Claude => &CLAUDE,
            Self::Codex => &CODEX,
            Self::Copilot => &COPILOT,
            Self::Gemini => &GEMINI,
            Self::Opencode => &OPENCODE,
            Self::Cursor => &CURSOR,
            Self::KiroCli => &KIRO_CLI,
            Self::KiroIde => &KIRO_IDE,
            Self::AmazonQ => &AMAZON_Q,
        }
    }
}
