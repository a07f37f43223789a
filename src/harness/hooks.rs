//! Answers a harness's hooks. These run around every prompt and tool call, so each loads only what it needs.

use std::env;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::ancestors;
use super::guard::{self, Denial, WorkingFolder};
use super::payload::Payload;
use super::turn::{self, Surroundings};
use crate::digest::Digest;
use crate::error::{Context, Result};
use crate::intent::inbox::Inbox;
use crate::intent::{Intent, Workspace, compaction};
use crate::record::NoteKind;
use crate::repo::Repo;
use crate::{disk, limits, setup, shell, text};

const LAST_DELIVERY: &str = "last-delivery";
const SCHEDULED: &str = "scheduled";

pub struct Call {
    pub payload: Payload,
    input: Vec<u8>,
}

impl Call {
    pub fn new(input: Vec<u8>) -> Self {
        let text = text::decode(&input);
        // Only the latest turn counts, so one that we can't read must still replace the one before.
        let unreadable = || if text.contains("\"prompt\"") { json!({"prompt": "[unreadable]"}) } else { Value::Null };
        Self { payload: Payload(serde_json::from_str(&text).unwrap_or_else(|_| unreadable())), input }
    }

    fn folder(&self) -> Result<PathBuf> {
        let named = self.payload.folder().map(PathBuf::from).filter(|folder| folder.is_absolute() && folder.is_dir());
        named.map_or_else(env::current_dir, Ok).could_not("find the current folder")
    }

    fn repo(&self) -> Result<Repo> {
        Repo::at(&self.folder()?)
    }

    pub fn intent(&self) -> Result<Option<(Workspace, Intent)>> {
        let Some(workspace) = Workspace::lenient(self.repo()?)? else { return Ok(None) };
        Ok(workspace.find_intent(None)?.map(|intent| (workspace, intent)))
    }

    pub fn record_prompt(&self) -> Result<()> {
        self.payload.text("prompt").map_or(Ok(()), |prompt| self.record_turn(&turn::as_typed(prompt)))
    }

    pub fn record_answer(&self) -> Result<()> {
        let answer = self.payload.picker_answer().filter(|answer| !answer.is_empty());
        answer.map_or(Ok(()), |answer| self.record_turn(&answer))
    }

    fn record_turn(&self, words: &str) -> Result<()> {
        let around = Surroundings {
            variable: &|name| env::var(name).ok(),
            transcript_head: self.transcript_head(),
            copilot_arguments: env::var_os("COPILOT_CLI")
                .and_then(|_| ancestors::arguments_of("copilot"))
                .unwrap_or_default(),
        };
        if !turn::is_from_person(&self.payload, &around) {
            return Ok(());
        }
        let repo = self.repo()?;
        if self.scheduled_file(&repo, words).exists() || self.is_repeat(&repo, words)? {
            return Ok(());
        }
        let Some(workspace) = Workspace::lenient(repo)? else { return Ok(()) };
        // The words are kept even where the intent is too damaged to load.
        let intent = workspace.find_intent(None).unwrap_or_default();
        Inbox(&workspace.repo).add(intent.as_ref(), NoteKind::HumanTurn, words)?;
        setup::reclaim_hooks(&workspace.repo)
    }

    /// Only Codex, whose turns have ids, says there how the session was started.
    fn transcript_head(&self) -> Value {
        let path = self.payload.text("turn_id").and(self.payload.text("transcript_path"));
        let file = path.filter(|path| Path::new(path).is_file()).and_then(|path| File::open(path).ok());
        let first_row = |file: File| {
            let reader = BufReader::new(file.take(limits::PROMPT_BYTES as u64));
            Value::deserialize(&mut serde_json::Deserializer::from_reader(reader)).ok()
        };
        file.and_then(first_row).unwrap_or_default()
    }

    /// Copilot and Cursor run Claude's hooks beside their own, maybe at the same moment.
    fn is_repeat(&self, repo: &Repo, words: &str) -> Result<bool> {
        let Some(delivery) = self.payload.delivery() else { return Ok(false) };
        let digest = Digest::of_parts([self.payload.session().unwrap_or_default(), delivery, words]);
        let file = repo.local_file(LAST_DELIVERY);
        let _lock = disk::lock(&file.with_extension("lock"))?;
        let is_repeat = disk::read(&file)?.is_some_and(|last| last == digest.as_ref());
        // Digests have one length, and truncating would make some file systems flush the file.
        let last = File::options().write(true).create(true).truncate(false).open(file);
        last.and_then(|mut last| last.write_all(digest.as_ref())).map(|()| is_repeat).could_not("note the prompt")
    }

    fn scheduled_file(&self, repo: &Repo, prompt: &str) -> PathBuf {
        let digest = Digest::of_parts([self.payload.session().unwrap_or_default(), prompt.trim()]);
        repo.local_file(SCHEDULED).join(digest.short())
    }

    pub fn record_compaction(&self) -> Result<()> {
        let intent = if self.payload.is_compaction() { self.intent()? } else { None };
        intent.map_or(Ok(()), |(workspace, intent)| compaction::note(&workspace.repo, &intent))
    }

    /// An allowed call, the usual case, doesn't even open the repository.
    pub fn judge_tool(&self) -> Result<Option<Denial>> {
        if let Some(prompt) = self.payload.scheduled_prompt() {
            disk::replace(&self.scheduled_file(&self.repo()?, prompt), b"")?;
        }
        if self.payload.answers_itself() {
            return Ok(Some(Denial::PosesAsPerson));
        }
        let folder = self.folder()?;
        let root = folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&folder);
        let mut place = WorkingFolder::new(&root.to_string_lossy(), &folder.to_string_lossy());
        place.enter(self.payload.tool_folder().unwrap_or_default());
        let denial = self.payload.actions().into_iter().find_map(|action| guard::check(action, &place).err());
        match denial {
            Some(denial) if denial.needs_intent() && !self.has_intent()? => Ok(None),
            denial => Ok(denial),
        }
    }

    fn has_intent(&self) -> Result<bool> {
        Workspace::lenient(self.repo()?)?.map_or(Ok(false), |workspace| Ok(workspace.current_record()?.is_some()))
    }

    /// Claude Code has one status line, and a project's hides the user's own, so ours shows theirs first.
    pub fn users_status_line(&self) -> Option<String> {
        let folder =
            env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from).or(env::home_dir().map(|home| home.join(".claude")))?;
        let settings: Value = serde_json::from_str(&disk::read_text(&folder.join("settings.json")).ok()?).ok()?;
        let line = settings["statusLine"]["command"].as_str().filter(|line| !line.contains("aidlc"))?;
        let (reader, mut writer) = std::io::pipe().ok()?;
        let input = self.input.clone();
        std::thread::spawn(move || writer.write_all(&input));
        let output = shell::command(line).stdin(reader).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).trim_end().into())
    }
}
