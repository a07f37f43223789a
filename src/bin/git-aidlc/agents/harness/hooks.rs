//! Answers a harness's hooks. These run around every prompt and tool call, so each loads only what it needs.

use std::env;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use git_aidlc::error::{Context, Result};
use git_aidlc::git::{Repo, disk, shell};
use git_aidlc::model::digest::Digest;
use git_aidlc::model::{limits, text};
use git_aidlc::ops::session;
use git_aidlc::{Intent, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ancestors;
use super::payload::Payload;
use super::turn::{self, Surroundings};
use crate::agents::tool_guard::{self, Denial, WorkingFolder};
use crate::setup;

/// This local file holds the digest of the last turn that a harness delivered.
const LAST_DELIVERY: &str = "last-delivery";
/// This local folder holds an empty file for each prompt that the model has scheduled.
const SCHEDULED: &str = "scheduled";

/// One call of a hook by a harness, with what the harness sent on standard input.
pub struct HookCall {
    pub payload: Payload,
    input: Vec<u8>,
}

impl HookCall {
    pub fn new(input: Vec<u8>) -> Self {
        let text = text::decode(&input);
        let json = match serde_json::from_str(&text) {
            Ok(json) => json,
            // Only the latest turn counts, so one that we can't read must still replace the one before.
            Err(_) if text.contains("\"prompt\"") => json!({"prompt": "[unreadable]"}),
            Err(_) => Value::Null,
        };
        Self { payload: Payload(json), input }
    }

    /// Prefers the folder that the payload names, since a harness may start its hooks elsewhere.
    fn folder(&self) -> Result<PathBuf> {
        if let Some(named) = self.payload.folder().map(Path::new)
            && named.is_absolute()
            && named.is_dir()
        {
            return Ok(named.to_path_buf());
        }
        env::current_dir().could_not("find the current folder")
    }

    fn repo(&self) -> Result<Repo> {
        Repo::at(&self.folder()?)
    }

    pub fn intent(&self) -> Result<Option<(Workspace, Intent)>> {
        let Some(workspace) = Workspace::lenient(self.repo()?)? else { return Ok(None) };
        let Some(intent) = workspace.find_intent(None)? else { return Ok(None) };
        Ok(Some((workspace, intent)))
    }

    pub fn record_prompt(&self) -> Result<()> {
        let Some(prompt) = self.payload.text("prompt") else { return Ok(()) };
        self.record_turn(&turn::as_typed(prompt))
    }

    pub fn record_answer(&self) -> Result<()> {
        match self.payload.picker_answer() {
            Some(answer) if !answer.is_empty() => self.record_turn(&answer),
            _ => Ok(()),
        }
    }

    fn record_turn(&self, words: &str) -> Result<()> {
        let around = Surroundings {
            variable: &|name| env::var(name).ok(),
            transcript_head: self.transcript_head().unwrap_or(Value::Null),
            copilot_arguments: copilot_arguments(),
        };
        if !turn::is_from_person(&self.payload, &around) {
            return Ok(());
        }
        let repo = self.repo()?;
        if self.scheduled_file(&repo, words).exists() || self.is_repeat(&repo, words)? {
            return Ok(());
        }
        let Some(workspace) = Workspace::lenient(repo)? else { return Ok(()) };
        session::record_turn(&workspace, words)?;
        setup::reclaim_hooks(&workspace.repo)
    }

    /// Reads the transcript's first row. Only Codex, whose turns have ids, says there how the session was started.
    /// The row is one hint among several, so a transcript that can't be read counts as no hint.
    fn transcript_head(&self) -> Option<Value> {
        let is_codex = self.payload.text("turn_id").is_some();
        let path = Path::new(self.payload.text("transcript_path")?);
        if !is_codex || !path.is_file() {
            return None;
        }
        let file = File::open(path).ok()?;
        let reader = BufReader::new(file.take(limits::PROMPT_BYTES as u64));
        Value::deserialize(&mut serde_json::Deserializer::from_reader(reader)).ok()
    }

    /// Copilot and Cursor run Claude's hooks beside their own, maybe at the same moment.
    fn is_repeat(&self, repo: &Repo, words: &str) -> Result<bool> {
        let Some(delivery) = self.payload.delivery() else { return Ok(false) };
        let digest = Digest::of_parts([self.payload.session().unwrap_or_default(), delivery, words]);
        let file = repo.local_file(LAST_DELIVERY);
        let _lock = disk::lock(&file.with_extension("lock"))?;
        let is_repeat = disk::read(&file)?.is_some_and(|last| last == digest.as_ref());
        // Digests have one length, and truncating would make some file systems flush the file.
        let mut last =
            File::options().write(true).create(true).truncate(false).open(file).could_not("note the prompt")?;
        last.write_all(digest.as_ref()).could_not("note the prompt")?;
        Ok(is_repeat)
    }

    fn scheduled_file(&self, repo: &Repo, prompt: &str) -> PathBuf {
        let digest = Digest::of_parts([self.payload.session().unwrap_or_default(), prompt.trim()]);
        repo.local_file(SCHEDULED).join(digest.short())
    }

    pub fn record_compaction(&self) -> Result<()> {
        if !self.payload.is_compaction() {
            return Ok(());
        }
        let Some((workspace, intent)) = self.intent()? else { return Ok(()) };
        session::record_compaction(&workspace, &intent)
    }

    /// An allowed call, the usual case, doesn't even open the repository.
    pub fn judge_tool(&self) -> Result<Option<Denial>> {
        if let Some(prompt) = self.payload.scheduled_prompt() {
            disk::replace(&self.scheduled_file(&self.repo()?, prompt), b"")?;
        }
        if self.payload.answers_itself() {
            return Ok(Some(Denial::PosesAsPerson));
        }
        let folder = self.tool_folder()?;
        let first_denial =
            self.payload.actions().into_iter().find_map(|action| tool_guard::check(action, &folder).err());
        let Some(denial) = first_denial else { return Ok(None) };
        if denial.needs_intent() && !self.has_intent()? {
            return Ok(None);
        }
        Ok(Some(denial))
    }

    fn tool_folder(&self) -> Result<WorkingFolder> {
        let folder = self.folder()?;
        let root = folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&folder);
        let mut working_folder = WorkingFolder::new(&root.to_string_lossy(), &folder.to_string_lossy());
        if let Some(path) = self.payload.tool_folder() {
            working_folder.enter(path);
        }
        Ok(working_folder)
    }

    fn has_intent(&self) -> Result<bool> {
        let Some(workspace) = Workspace::lenient(self.repo()?)? else { return Ok(false) };
        Ok(workspace.current_record()?.is_some())
    }

    /// Claude Code has one status line, and a project's hides the user's own, so ours shows theirs first.
    /// If theirs can't be run, ours is shown alone.
    pub fn users_status_line(&self) -> Option<String> {
        let command = users_status_command()?;
        let (reader, mut writer) = std::io::pipe().ok()?;
        let input = self.input.clone();
        // Their command need not read its input, so a write that blocks or fails must not hold us up.
        std::thread::spawn(move || writer.write_all(&input));
        let output = shell::command(&command).stdin(reader).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).trim_end().into())
    }
}

/// Returns the arguments of the Copilot CLI that runs this hook, and none under any other harness.
fn copilot_arguments() -> Vec<String> {
    if env::var_os("COPILOT_CLI").is_none() {
        return Vec::new();
    }
    ancestors::arguments_of("copilot").unwrap_or_default()
}

/// Finds the status line's command in the user's own Claude settings. Faults in that file are Claude's to report.
fn users_status_command() -> Option<String> {
    let folder = match env::var_os("CLAUDE_CONFIG_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => env::home_dir()?.join(".claude"),
    };
    let text = disk::read_text(&folder.join("settings.json")).ok()?;
    let settings: Value = serde_json::from_str(&text).ok()?;
    let command = settings["statusLine"]["command"].as_str()?;
    // A command that calls us would be called again by us, without end.
    if command.contains("aidlc") {
        return None;
    }
    Some(command.to_owned())
}
