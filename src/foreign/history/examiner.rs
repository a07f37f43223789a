//! Holds one commit against its parents.

use std::collections::HashMap;
use std::rc::Rc;

use crate::error::Result;
use crate::foreign::{Files, Reading, RecordSite, logs};
use crate::format::content;
use crate::git::{Change, Commit, File, Repo};
use crate::model::digest::Digest;
use crate::model::documents::foreign_audit;
use crate::model::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::model::names::{ObjectId, RecordPath};
use crate::model::text;

/// An observation is some harm that a commit did to a file, as seen from one of its parents.
pub enum Observation {
    Lost { path: String, entries: Vec<LostEntry> },
    Misplaced { path: String, message: String },
    Changed { path: String, message: String },
}

/// The digest tells whether two commits lost the same entry.
pub struct LostEntry {
    pub digest: Digest,
    pub title: String,
}

/// An examiner goes through a run of commits, and remembers what the next one is likely to need.
pub struct Examiner<'a> {
    repo: &'a Repo,
    /// Logs are read through a second handle, so that trees don't push their versions out of the cache.
    logs: &'a Repo,
    folders: &'a [String],
    sites: &'a [RecordSite],
    /// One commit's parent is usually the next to be examined, so its version of the log is kept.
    last_log: Option<LoadedLog>,
    /// Each version of a state file is read only once. The key is its blob.
    readings: HashMap<ObjectId, Rc<Reading>>,
}

struct LoadedLog {
    file: File,
    bytes: Vec<u8>,
}

impl<'a> Examiner<'a> {
    pub fn new(repo: &'a Repo, logs: &'a Repo, folders: &'a [String], sites: &'a [RecordSite]) -> Self {
        Self { repo, logs, folders, sites, last_log: None, readings: HashMap::new() }
    }

    pub fn examine(&mut self, commit: &Commit) -> Result<Vec<Observation>> {
        let mut observations = Vec::new();
        for parent in &commit.parents {
            let parent_tree = self.repo.tree_of(*parent)?;
            for change in self.changes(parent_tree, commit.tree)? {
                // A new file can't have lost anything.
                if change.old.is_none() {
                    continue;
                }
                if foreign_audit::is_audit_path(&change.path) {
                    self.examine_log(commit, parent_tree, change, &mut observations)?;
                } else if commit.parents.len() == 1
                    && let Some(observation) = self.examine_artifact(parent_tree, commit.tree, change)?
                {
                    observations.push(observation);
                }
            }
        }
        Ok(observations)
    }

    fn changes(&self, old: ObjectId, new: ObjectId) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for folder in self.folders {
            let old_folder = self.repo.subtree(old, folder)?;
            let new_folder = self.repo.subtree(new, folder)?;
            self.repo.compare(format!("{folder}/").into(), old_folder, new_folder, &mut changes)?;
        }
        Ok(changes)
    }

    fn log(&mut self, path: &str, file: Option<File>) -> Result<Vec<u8>> {
        let last_log = self.last_log.take();
        let Some(file) = file.filter(File::is_regular) else { return Ok(Vec::new()) };
        match last_log {
            Some(last) if last.file == file => Ok(last.bytes),
            _ => self.logs.read_limited(path, file.id, AUDIT_FILE),
        }
    }

    fn examine_log(
        &mut self,
        commit: &Commit,
        parent: ObjectId,
        change: Change,
        found: &mut Vec<Observation>,
    ) -> Result<()> {
        // This tool's own logs have rules of their own, which `verify` checks.
        if let Some((record, _)) = RecordPath::containing(&change.path)
            && self.repo.lookup(parent, &record.route())?.is_some()
        {
            return Ok(());
        }
        let path = &change.path;
        // The new version is read first, because it is the one that may have been kept.
        let new_bytes = self.log(path, change.new)?;
        let old_bytes = self.log(path, change.old)?;
        if !foreign_audit::merely_extends(&old_bytes, &new_bytes) {
            let old = text::decode(&old_bytes);
            let new = text::decode(&new_bytes);
            let comparison = foreign_audit::compare(&old, &new);
            // A merge has to put one side's entries before the other's.
            if commit.parents.len() == 1
                && let Some(first) = comparison.misplaced.into_iter().next()
            {
                found.push(Observation::Misplaced { path: path.clone(), message: first.message });
            }
            if !comparison.lost.is_empty() {
                let elsewhere = logs::written_beside(self.repo, path, &self.repo.diff(parent, commit.tree)?)?;
                let mut entries = Vec::new();
                for entry in foreign_audit::lost(&old, &new, &elsewhere) {
                    entries.push(LostEntry { digest: Digest::of(entry.content.join("\n")), title: entry.title() });
                }
                found.push(Observation::Lost { path: path.clone(), entries });
            }
        }
        self.last_log = change.old.map(|file| LoadedLog { file, bytes: old_bytes });
        Ok(())
    }

    /// The state must show the stage as passed on both sides: otherwise it was being worked on.
    fn examine_artifact(
        &mut self,
        old_tree: ObjectId,
        new_tree: ObjectId,
        change: Change,
    ) -> Result<Option<Observation>> {
        let mut sites = self.sites.iter();
        let Some((site, stage)) = sites.find_map(|site| Some((site, site.stage_of(&change.path)?))) else {
            return Ok(None);
        };
        // Once imported, the old state file stands still, and the intent's own rules apply.
        if let Some(intent) = &site.imported_as
            && self.repo.lookup(new_tree, &intent.route())?.is_some()
        {
            return Ok(None);
        }
        // A record that is removed or moved as a whole has no state left, and so passes.
        for tree in [old_tree, new_tree] {
            if !self.reading(site, tree)?.is_some_and(|reading| reading.has_passed(stage)) {
                return Ok(None);
            }
        }
        if self.content_digest(&change.path, change.old)? == self.content_digest(&change.path, change.new)? {
            return Ok(None);
        }
        let what_happened = if change.new.is_some() { "changed" } else { "removed" };
        let message = format!("{what_happened} after {stage} was shown as done");
        Ok(Some(Observation::Changed { path: change.path, message }))
    }

    fn content_digest(&self, path: &str, file: Option<File>) -> Result<Option<Digest>> {
        let bytes = self.repo.read_regular(path, file, TEXT_ARTIFACT)?;
        Ok(bytes.map(|bytes| content::digest(&bytes)))
    }

    fn reading(&mut self, site: &RecordSite, tree: ObjectId) -> Result<Option<Rc<Reading>>> {
        let Some(file) = self.repo.snapshot(tree).file(&site.state)?.filter(File::is_regular) else { return Ok(None) };
        if !self.readings.contains_key(&file.id) {
            let state = text::decode(&self.repo.read_limited(&site.state, file.id, TEXT_ARTIFACT)?).into_owned();
            self.readings.insert(file.id, site.read(&Files::from([(site.state.clone(), state)])).into());
        }
        Ok(self.readings.get(&file.id).cloned())
    }
}
