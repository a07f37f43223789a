//! Adds a harness's files to a working tree, and removes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::{Repo, disk};
use git_aidlc::model::names::layout;
use git_aidlc::model::workflow::built_in_files;
use git_aidlc::model::{limits, text};
use serde_json::Value;
use strum::IntoEnumIterator;

use super::files::{self, HOOK_COMMAND, MARK, OwnFile, Role, SUBAGENT_PREFIX};
use super::settings::SettingsFile;
use super::table::{Harness, Settings};
use crate::setup::saved_copies;

/// Sets harnesses up in one working tree.
pub struct Installer<'a> {
    repo: &'a Repo,
    root: PathBuf,
    /// This untracked folder holds each settings file as it was before we touched it.
    backups: PathBuf,
}

/// What adding or removing a harness did.
#[derive(Default)]
pub struct Installation {
    pub changed_paths: Vec<String>,
    /// Each of these lines says where the earlier text of an edited file was saved.
    pub saved_copies: Vec<String>,
}

/// A file that is to be written, or deleted if it has no content.
struct PlannedFile {
    path: String,
    content: Option<Vec<u8>>,
}

impl PlannedFile {
    fn deleted(path: impl Into<String>) -> Self {
        Self { path: path.into(), content: None }
    }
}

impl<'a> Installer<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        Ok(Self { repo, root: repo.root()?.into(), backups: repo.local_file("settings-before") })
    }

    /// A refusal changes no file.
    pub fn add(&self, harness: Harness) -> Result<Installation> {
        let own = files::own_files(harness, &roles(self.repo)?);
        let mut plan = Vec::new();
        if let Some(path) = self.retired(harness) {
            plan.push(PlannedFile::deleted(path));
        }
        for path in self.subagents(harness)? {
            if !own.iter().any(|file| file.path == path) {
                plan.push(PlannedFile::deleted(path));
            }
        }
        for file in &own {
            if self.read(&file.path)?.is_some() && !self.holds(&file.path, MARK) {
                return Err(Error::refused(format!("{} exists, and git-aidlc didn't write it", file.path))
                    .help(format!("move it away or delete it, then run `git aidlc harness add {harness}`")));
            }
            plan.push(PlannedFile { path: file.path.clone(), content: Some(file.text.clone().into()) });
        }
        let edited = self.edited_files(&plan, &own)?;
        if let Some(settings) = &harness.profile().settings {
            let merged = self.merged_settings(harness, settings)?;
            plan.push(PlannedFile { path: settings.path.into(), content: Some(merged.into()) });
        }
        self.apply(plan, &edited)
    }

    pub fn remove(&self, harness: Harness) -> Result<Installation> {
        let others = self.installed().filter(|other| *other != harness);
        let shared: Vec<String> = others.flat_map(|other| files::own_files(other, &[])).map(|file| file.path).collect();
        let mut plan = Vec::new();
        for file in files::own_files(harness, &[]) {
            if !shared.contains(&file.path) && self.holds(&file.path, MARK) {
                plan.push(PlannedFile::deleted(file.path));
            }
        }
        plan.extend(self.subagents(harness)?.into_iter().map(PlannedFile::deleted));
        if let Some(path) = self.retired(harness) {
            plan.push(PlannedFile::deleted(path));
        }
        let edited = self.edited_files(&plan, &files::own_files(harness, &roles(self.repo)?))?;
        if let Some(settings) = &harness.profile().settings
            && self.text(settings.path)?.contains(HOOK_COMMAND)
        {
            plan.push(PlannedFile { path: settings.path.into(), content: self.restored_settings(harness, settings)? });
        }
        let installation = self.apply(plan, &edited)?;
        put(&self.backups, &harness.to_string(), None)?;
        Ok(installation)
    }

    /// Finds the planned files whose present text is neither what we write nor safe in a commit. An edit can't be
    /// told from what an earlier release wrote, so both count.
    fn edited_files(&self, plan: &[PlannedFile], own: &[OwnFile]) -> Result<Vec<String>> {
        let committed = self.repo.committed()?;
        let mut edited = Vec::new();
        for PlannedFile { path, .. } in plan {
            let present = self.text(path)?;
            let is_same = |text: &str| text.lines().eq(present.lines());
            if present.is_empty() || own.iter().any(|file| file.path == *path && is_same(&file.text)) {
                continue;
            }
            if !committed.read_text(path, limits::CONFIGURATION)?.is_some_and(|text| is_same(&text)) {
                edited.push(path.clone());
            }
        }
        Ok(edited)
    }

    pub fn installed(&self) -> impl Iterator<Item = Harness> {
        Harness::iter().filter(|harness| self.is_installed(*harness))
    }

    pub fn is_installed(&self, harness: Harness) -> bool {
        let profile = harness.profile();
        match &profile.settings {
            Some(settings) => self.holds(settings.path, HOOK_COMMAND),
            None => profile.extra.is_some_and(|(path, _)| self.holds(path, MARK)),
        }
    }

    /// Whether this repository or this machine shows signs of the harness.
    pub fn is_found(&self, harness: Harness) -> bool {
        let profile = harness.profile();
        self.root.join(profile.trace).exists() || which::which(profile.program).is_ok()
    }

    /// A file of ours that an earlier release wrote, and that `add` takes away.
    pub fn retired(&self, harness: Harness) -> Option<&'static str> {
        harness.profile().retired.filter(|path| self.holds(path, MARK))
    }

    /// The first file that `add` would change.
    pub fn outdated(&self, harness: Harness, roles: &[Role]) -> Result<Option<String>> {
        for file in files::own_files(harness, roles) {
            if !self.text(&file.path)?.lines().eq(file.text.lines()) {
                return Ok(Some(file.path));
            }
        }
        let Some(settings) = &harness.profile().settings else { return Ok(None) };
        let text = self.text(settings.path)?;
        if merge(harness, settings, &text)? == text { Ok(None) } else { Ok(Some(settings.path.into())) }
    }

    fn merged_settings(&self, harness: Harness, settings: &Settings) -> Result<String> {
        let merged = merge(harness, settings, &self.text(settings.path)?)?;
        if !self.is_installed(harness) {
            put(&self.backups, &harness.to_string(), self.read(settings.path)?.as_deref())?;
        }
        Ok(merged)
    }

    /// The very bytes from before `add` if nobody has edited the file since, or else the file less our hooks.
    fn restored_settings(&self, harness: Harness, settings: &Settings) -> Result<Option<Vec<u8>>> {
        let current = self.text(settings.path)?;
        let backup = disk::read(&self.backups.join(harness.to_string()))?;
        if let Some(backup) = backup
            && merge(harness, settings, &text::decode(&backup))? == current
        {
            return Ok(Some(backup));
        }
        let rest = SettingsFile::parse(settings.path, &current)?.without_ours();
        // Merging first makes what an earlier release wrote look like what this one writes.
        let is_bare = without_hooks(harness, settings, &current)? == without_hooks(harness, settings, "")?;
        // A comment is no part of the value, but it is the user's. Only plain JSON is sure to have none.
        let may_have_comments = serde_json::from_str::<Value>(&current).is_err();
        if is_bare && !may_have_comments { Ok(None) } else { Ok(Some(rest.text().into())) }
    }

    /// Lists ours among the harness's subagents, whichever roles there were when they were written.
    fn subagents(&self, harness: Harness) -> Result<Vec<String>> {
        let Some((folder, format)) = harness.profile().subagents else { return Ok(Vec::new()) };
        let entries = disk::entries(&self.root.join(folder))?;
        let names = entries.iter().filter_map(|entry| entry.file_name()?.to_str());
        let named = names.filter(|name| name.starts_with(SUBAGENT_PREFIX) && name.ends_with(format.extension()));
        Ok(named.map(|name| format!("{folder}/{name}")).filter(|path| self.holds(path, MARK)).collect())
    }

    fn apply(&self, plan: Vec<PlannedFile>, edited: &[String]) -> Result<Installation> {
        for file in &plan {
            self.check_inside(&file.path)?;
        }
        let mut installation = Installation::default();
        for PlannedFile { path, content } in plan {
            let present = self.read(&path)?;
            if present == content {
                continue;
            }
            if let Some(present) = present
                && edited.contains(&path)
            {
                installation.saved_copies.push(saved_copies::save(self.repo, &path, &present)?);
            }
            put(&self.root, &path, content.as_deref())?;
            installation.changed_paths.push(path);
        }
        Ok(installation)
    }

    /// A cloned repository could otherwise aim our writes at the user's own settings.
    fn check_inside(&self, path: &str) -> Result<()> {
        let root = self.root.canonicalize().could_not("find the repository")?;
        let full = root.join(path);
        let nearest = full.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
        // A link that leads nowhere can't be resolved, and is refused like one that leads out.
        if nearest.and_then(|nearest| nearest.canonicalize().ok()).is_some_and(|real| real.starts_with(&root)) {
            return Ok(());
        }
        Err(Error::refused(format!("a symbolic link leads {path} out of the repository"))
            .help("replace the link with a real file or folder, then run the command again"))
    }

    /// A file that can't be read is not taken for ours, so it is never replaced or deleted.
    fn holds(&self, path: &str, sign: &str) -> bool {
        self.text(path).is_ok_and(|text| text.contains(sign))
    }

    fn text(&self, path: &str) -> Result<String> {
        Ok(text::decode(&self.read(path)?.unwrap_or_default()).into_owned())
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        disk::read_limited(&self.root.join(path), path, limits::CONFIGURATION)
    }
}

/// The built-in roles and the team's own, which replace those of the same name.
pub fn roles(repo: &Repo) -> Result<Vec<Role>> {
    let mut texts: BTreeMap<String, String> = built_in_files("roles").map(|(path, text)| (path, text.into())).collect();
    let rules = format!("{}/", layout::RULES);
    for path in repo.list_files(&format!("{rules}roles"))? {
        let text = repo.read_text(&path, limits::CONFIGURATION)?.unwrap_or_default();
        texts.insert(path[rules.len()..].to_lowercase(), text.replace("\r\n", "\n"));
    }
    // Any other file in that folder is no role.
    let slug = |path: &str| path.strip_prefix("roles/")?.strip_suffix(".md")?.parse().ok();
    Ok(texts.into_iter().filter_map(|(path, text)| Some(Role { slug: slug(&path)?, text })).collect())
}

fn merge(harness: Harness, settings: &Settings, text: &str) -> Result<String> {
    SettingsFile::parse(settings.path, text)?.with(&files::settings_value(harness, settings))
}

/// What is left of a settings file once it has been brought up to date and our hooks are gone.
fn without_hooks(harness: Harness, settings: &Settings, text: &str) -> Result<Option<Value>> {
    Ok(SettingsFile::parse(settings.path, &merge(harness, settings, text)?)?.without_ours().value())
}

/// Writes the file, or deletes it and the folders that this leaves empty.
fn put(root: &Path, path: &str, content: Option<&[u8]>) -> Result<()> {
    let full = root.join(path);
    if let Some(content) = content {
        disk::make_parent(&full)?;
        // The file is written in place, since teams link one agent's settings to another's.
        return Ok(fs_err::write(&full, content)?);
    }
    if full.exists() {
        disk::remove(&full)?;
        for folder in full.ancestors().skip(1).take_while(|folder| *folder != root) {
            disk::remove_if_empty(folder)?;
        }
    }
    Ok(())
}
