//! `harness add`, `remove` and `list`.

use serde_json::{Value, json};

use crate::room::{Printed, Project, assert_says, items, write_file};

const ALL: [&str; 9] =
    ["claude", "codex", "copilot", "gemini", "opencode", "cursor", "kiro-cli", "kiro-ide", "amazon-q"];
const SETTINGS: &str = ".claude/settings.json";
const OWN: &str = r#"{
    "statusLine": {"type": "command", "command": "my-line"},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "my-guard"}]}]
    }
}
"#;

fn installed(p: &Project) -> Vec<Value> {
    let rows = p.json(&["harness", "list"]);
    items(&rows).iter().filter(|row| row["installed"] == true).map(|row| row["name"].clone()).collect()
}

fn settings(p: &Project) -> Value {
    serde_json::from_str(&p.read(SETTINGS)).unwrap()
}

#[test]
fn every_harness_is_added_once_and_removed_without_trace() {
    let p = Project::new();
    for name in ALL {
        p.aidlc(&["harness", "add", name]);
        assert_eq!(installed(&p), [name]);
        assert_says(&p.aidlc(&["harness", "add", name]), "up to date");
        p.aidlc(&["harness", "remove", name]);
        assert_eq!(p.git(&["clean", "-nd"]), "", "{name}");
    }
}

#[test]
fn the_users_hooks_and_status_line_stay() {
    let p = Project::new();
    p.write(SETTINGS, OWN);
    p.aidlc(&["harness", "add", "claude"]);
    let merged = settings(&p);
    assert_eq!(merged["statusLine"]["command"], "my-line");
    assert_eq!(merged["hooks"]["PreToolUse"][0]["hooks"][0]["command"], "my-guard");
    assert_eq!(items(&merged["hooks"]["PreToolUse"]).len(), 2);
}

#[test]
fn settings_come_back_byte_for_byte_however_they_were_saved() {
    let p = Project::new();
    let (crlf, marked) = (OWN.replace('\n', "\r\n"), format!("\u{feff}{OWN}"));
    for saved in [OWN, &crlf, &marked, "", "{}", r#"{"hooks":{"PreToolUse":[]}}"#, "// mine\n{\"a\": 1,}\n"] {
        p.write(SETTINGS, saved);
        p.aidlc(&["harness", "add", "claude"]);
        assert_eq!(installed(&p), ["claude"], "{saved:?}");
        p.aidlc(&["harness", "remove", "claude"]);
        assert_eq!(std::fs::read(p.path(SETTINGS)).unwrap(), saved.as_bytes());
    }
}

#[test]
fn removing_keeps_what_the_user_changed_since() {
    let p = Project::new();
    p.write(SETTINGS, OWN);
    p.aidlc(&["harness", "add", "claude"]);
    p.replace(SETTINGS, "my-guard", "my-new-guard");
    p.write(".claude/agents/aidlc-mine.md", "Mine\n");
    p.aidlc(&["harness", "remove", "claude"]);
    assert_eq!(settings(&p), serde_json::from_str::<Value>(&OWN.replace("my-guard", "my-new-guard")).unwrap());
    assert_eq!(p.read(".claude/agents/aidlc-mine.md"), "Mine\n");
}

#[test]
fn a_shared_skill_stays_while_a_harness_uses_it() {
    let p = Project::new();
    p.aidlc(&["harness", "add", "kiro-cli", "kiro-ide"]);
    p.aidlc(&["harness", "remove", "kiro-cli"]);
    assert_says(&p.aidlc(&["harness", "add", "kiro-ide"]), "up to date");
}

#[test]
fn files_that_cannot_be_merged_are_left_alone() {
    let cases = [
        (SETTINGS, "{\"hooks\": ", "not valid JSON"),
        (SETTINGS, "[]", "JSON object"),
        (SETTINGS, r#"{"hooks": {"PreToolUse": {}}}"#, "a list under \"PreToolUse\""),
        (".claude/skills/aidlc/SKILL.md", "Another tool's skill", "didn't write it"),
    ];
    let p = Project::new();
    for (path, text, cause) in cases {
        p.write(path, text);
        assert_says(&p.assert_refused(&["harness", "add", "claude"]), cause);
        assert_eq!(p.git(&["ls-files", "--others"]), path);
        p.git(&["clean", "-fd"]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_out_of_the_repository() {
    let p = Project::new();
    write_file(&p.room.join("home/.claude/settings.json"), "{}");
    std::os::unix::fs::symlink(p.room.join("home/.claude"), p.path(".claude")).unwrap();
    assert_says(&p.assert_refused(&["harness", "add", "claude"]), "symbolic link");
}

#[test]
fn a_teams_own_role_becomes_a_subagent_and_doctor_sees_it_missing() {
    let p = Project::new();
    p.aidlc(&["harness", "add", "claude", "gemini"]);
    p.write(".aidlc/rules/roles/dba.md", "# DBA\r\n\r\nKnows: \"the\" schema.\r\n");
    p.commit("Add a role");
    let report = p.try_aidlc(&["doctor"]).said();
    assert_says(&report, "git aidlc harness add claude");
    assert_says(&report, "switches git hooks off");
    p.aidlc(&["harness", "add", "claude"]);
    assert_says(&p.read(".claude/agents/aidlc-dba.md"), r#"description: "Knows: \"the\" schema."#);
}

#[test]
fn init_offers_what_it_finds() {
    let p = Project::without_the_tool();
    p.write(".cursor/rules/style.mdc", "Be brief.\n");
    let said = p.try_aidlc(&["init"]).success().said();
    assert!(said.split("git aidlc harness add").nth(1).is_some_and(|offer| offer.contains("cursor")), "{said}");
    assert!(installed(&p).is_empty());
}

#[test]
fn the_status_line_follows_the_users_own() {
    let p = Project::new();
    p.start();
    let own = json!({"statusLine": {"type": "command", "command": "cat"}});
    write_file(&p.room.join("home/.claude/settings.json"), own.to_string());
    let shown = p.aidlc_command(&["hook", "status-line"]).write_stdin(r#"{"model":1}"#).assert().success().out();
    assert_eq!(shown, format!("{{\"model\":1}}\n{}", p.aidlc(&["status", "--line"])));
}

#[test]
fn no_harness_is_granted_anything() {
    let p = Project::new();
    p.aidlc(&[&["harness", "add"], &ALL[..]].concat());
    let grants = ["prefix_rule", "allowedTools", "allowed-tools", "\"permission", "permission:", "sandbox_mode"];
    for path in p.git(&["ls-files", "--others"]).lines() {
        let content = p.read(path);
        assert_eq!(grants.iter().find(|grant| content.contains(**grant)), None, "{path}");
    }
}

#[test]
fn the_first_releases_codex_rules_are_taken_away() {
    let path = ".codex/rules/aidlc.rules";
    let rules = "# Written by `git aidlc harness add`, which overwrites changes.\n\
                 prefix_rule(pattern = [\"git\", [\"add\", \"commit\"]], decision = \"allow\")\n";
    let p = Project::new();
    for command in [&["harness", "add", "codex"][..], &["init"], &["harness", "remove", "codex"]] {
        p.aidlc(&["harness", "add", "codex"]);
        p.write(path, rules);
        assert_says(&p.assert_refused(&["doctor"]), "outside its sandbox");
        p.aidlc(command);
        assert!(!p.path(path).exists(), "{command:?}");
    }
    p.write(path, "# The team's own\n");
    p.aidlc(&["harness", "add", "codex"]);
    assert!(p.path(path).exists());
}

#[test]
fn an_agent_of_ours_reads_the_teams_rules() {
    let (p, path) = (Project::new(), ".amazonq/cli-agents/aidlc.json");
    p.aidlc(&["harness", "add", "amazon-q"]);
    let mut agent: Value = serde_json::from_str(&p.read(path)).unwrap();
    agent["resources"] = json!(["file://ours.md"]);
    p.write(path, agent.to_string());
    p.aidlc(&["harness", "add", "amazon-q"]);
    assert_says(&p.read(path), "file://ours.md");
    assert_says(&p.read(path), "file://.amazonq/rules/**/*.md");
}

#[test]
fn a_check_that_the_user_chained_to_our_hook_stays() {
    let p = Project::new();
    p.write(SETTINGS, OWN.replace("my-guard", "git-aidlc hook tool && my-guard"));
    p.aidlc(&["harness", "add", "claude"]);
    assert_says(&p.read(SETTINGS), "&& my-guard");
}

#[test]
fn an_edit_to_one_of_our_files_is_saved_before_it_is_replaced_or_deleted() {
    let skill = ".claude/skills/aidlc/SKILL.md";
    for action in ["add", "remove"] {
        let p = Project::new();
        p.aidlc(&["harness", "add", "claude"]);
        let edited = format!("{}Always ask Ann.\n", p.read(skill));
        p.write(skill, &edited);
        assert_says(&p.aidlc(&["harness", action, "claude"]), "SKILL.md.1");
        assert_eq!(p.read(p.shared_path("saved/SKILL.md.1")), edited);
        assert_eq!(std::fs::read_dir(p.shared_path("saved")).unwrap().count(), 1);
    }
}

#[test]
fn a_comment_in_settings_that_we_made_outlasts_them() {
    let p = Project::new();
    p.aidlc(&["harness", "add", "claude"]);
    p.write(SETTINGS, format!("// Ask Ann before changing this.\n{}", p.read(SETTINGS)));
    p.aidlc(&["harness", "remove", "claude"]);
    assert_says(&p.read(SETTINGS), "Ask Ann");
    assert!(installed(&p).is_empty());
}
