//! How each real client is started with no account, and what its tools are called.

use serde_json::{Value, json};

use crate::room::{Project, utf8, write_file};

/// The name of a tool, and how its input is made.
pub type Tool = (&'static str, fn(&str) -> Value);

pub struct Client {
    pub program: &'static str,
    pub invocation: &'static str,
    pub options: &'static str,
    /// Options that take a prompt which nobody typed.
    pub headless: &'static [&'static str],
    /// A question that it puts at the start, and that Enter answers.
    pub consent: Option<&'static str>,
    /// On screen once it takes a prompt.
    pub ready: &'static str,
    pub shell: Tool,
    /// For a client with a sandbox: the call that asks to leave it, and the question that the person then gets.
    pub escalation: Option<(Tool, &'static str)>,
    pub picker: Option<Tool>,
    /// Writes its settings for a model at this URL, and returns its variables.
    pub configure: fn(&Project, &str) -> Vec<(&'static str, String)>,
}

fn home_file(project: &Project, path: &str, content: impl ToString) {
    write_file(&project.room.join("home").join(path), content.to_string());
}

fn variables<const N: usize>(pairs: [(&'static str, &str); N]) -> Vec<(&'static str, String)> {
    pairs.map(|(name, value)| (name, value.into())).into()
}

fn described(command: &str) -> Value {
    json!({"command": command, "description": "Run it"})
}

fn escalated(command: &str) -> Value {
    json!({"cmd": command, "yield_time_ms": 30_000, "sandbox_permissions": "require_escalated", "justification": "Git"})
}

fn question(text: &str) -> Value {
    let options = ["Approve", "Request Changes"].map(|label| json!({"label": label, "description": "Decide"}));
    json!({"questions": [{"question": text, "header": "Gate", "multiSelect": false, "options": options}]})
}

pub const CLAUDE: Client = Client {
    program: "claude",
    invocation: "/aidlc",
    options: "--permission-mode default --allowedTools Bash",
    headless: &["--allowedTools", "Bash", "-p"],
    consent: None,
    ready: "manual mode on",
    shell: ("Bash", described),
    escalation: None,
    picker: Some(("AskUserQuestion", question)),
    configure: |project, url| {
        let trusted = json!({utf8(&project.root): {"hasTrustDialogAccepted": true}});
        home_file(project, ".claude.json", json!({"hasCompletedOnboarding": true, "projects": trusted}));
        variables([
            ("ANTHROPIC_BASE_URL", url),
            ("ANTHROPIC_AUTH_TOKEN", "mock"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
        ])
    },
};

pub const CODEX: Client = Client {
    program: "codex",
    invocation: "$aidlc",
    options: "-s workspace-write --dangerously-bypass-hook-trust",
    // With nobody to ask, it needs to be told that it may write to .git.
    headless: &["exec", "-s", "workspace-write", "--add-dir", ".git", "--dangerously-bypass-hook-trust"],
    consent: None,
    ready: "for shortcuts",
    shell: ("exec_command", |command| json!({"cmd": command, "yield_time_ms": 30_000})),
    escalation: Some((("exec_command", escalated), "Would you like to run")),
    picker: None,
    configure: |project, url| {
        let settings = format!(
            "model = 'mock'\nmodel_provider = 'mock'\ncheck_for_update_on_startup = false\n\
             analytics.enabled = false\nfeatures = {{plugins = false, apps = false}}\n\
             [model_providers.mock]\nname = 'mock'\nbase_url = '{url}/v1'\nwire_api = 'responses'\n\
             [projects.'{}']\ntrust_level = 'trusted'\n",
            project.root.display()
        );
        home_file(project, ".codex/config.toml", settings);
        // Codex sets up its sandbox only if its home is outside the temporary folder.
        write_file(&project.room.join("tmp/.keep"), "");
        variables([("TMPDIR", &utf8(&project.room.join("tmp")))])
    },
};

pub const COPILOT: Client = Client {
    program: "copilot",
    invocation: "/aidlc",
    options: "--allow-all-tools",
    headless: &["--allow-all-tools", "-p"],
    consent: None,
    ready: "? help",
    shell: ("bash", described),
    escalation: None,
    picker: Some(("ask_user", |text| {
        let gate = json!({"type": "string", "enum": ["Approve", "Request Changes"]});
        json!({"message": text, "requestedSchema": {"properties": {"gate": gate}}})
    })),
    configure: |project, url| {
        home_file(project, ".copilot/config.json", json!({"trustedFolders": [project.root]}));
        variables([
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_PROVIDER_BASE_URL", &format!("{url}/v1")),
            ("COPILOT_MODEL", "mock"),
            ("COPILOT_AUTO_UPDATE", "false"),
        ])
    },
};

pub const GEMINI: Client = Client {
    program: "gemini",
    invocation: "/aidlc",
    options: "-m gemini-2.5-flash --yolo",
    headless: &["-m", "gemini-2.5-flash", "--yolo", "-p"],
    consent: Some("Acknowledge and Enable"),
    ready: "Type your message",
    shell: ("run_shell_command", described),
    escalation: None,
    picker: Some(("ask_user", |text| {
        let mut input = question(text);
        input["questions"][0]["type"] = "choice".into();
        input
    })),
    configure: |project, url| {
        let settings = json!({
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": false},
            "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        });
        home_file(project, ".gemini/settings.json", settings);
        variables([("GOOGLE_GEMINI_BASE_URL", url), ("GEMINI_API_KEY", "mock"), ("GEMINI_CLI_TRUST_WORKSPACE", "true")])
    },
};

pub const OPENCODE: Client = Client {
    program: "opencode",
    invocation: "/aidlc",
    options: "",
    headless: &["run"],
    consent: None,
    ready: "Ask anything",
    shell: ("bash", described),
    escalation: None,
    picker: Some(("question", question)),
    configure: |project, url| {
        let options = json!({"baseURL": format!("{url}/v1")});
        let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}});
        let settings = json!({"model": "mock/mock", "provider": {"mock": provider}});
        home_file(project, ".config/opencode/opencode.json", settings);
        variables([
            ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
            ("npm_config_offline", "true"),
        ])
    },
};
