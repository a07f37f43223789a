//! Holds one commit against its parents.

use std::collections::HashMap;
use std::rc::Rc;

use crate::digest::Digest;
use crate::documents::foreign_audit;
use crate::error::Result;
use crate::import::{Files, Reading, Site, logs};
use crate::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::names::{ObjectId, RecordPath};
use crate::record::content;
use crate::repo::{Change, Commit, File, Repo};
use crate::text;

pub enum Observation {
    Lost { path: String, entries: Vec<LostEntry> },
    Misplaced { path: String, message: String },
    Changed { path: String, message: String },
}

pub struct LostEntry {
    pub digest: Digest,
    title: String,
}

pub fn describe(entries: &[LostEntry]) -> Option<String> {
    let more = if entries.len() > 1 { format!(" and {} more", entries.len() - 1) } else { String::new() };
    Some(format!("changed or removed the entry \"{}\"{more}", entries.first()?.title))
}

pub struct Examiner<'a> {
    repo: &'a Repo,
    /// A second handle, so that trees don't push the logs' versions out of the cache.
    logs: &'a Repo,
    folders: &'a [String],

    sites: &'a [Site],
    /// One commit's parent is usually the next to be examined.
    last_log: Option<(File, Vec<u8>)>,
    readings: HashMap<ObjectId, Rc<Reading>>,
}

impl<'a> Examiner<'a> {
    pub fn new(repo: &'a Repo, logs: &'a Repo, folders: &'a [String], sites: &'a [Site]) -> Self {
        Self { repo, logs, folders, sites, last_log: None, readings: HashMap::new() }
    }

    pub fn examine(&mut self, commit: &Commit) -> Result<Vec<Observation>> {
        let mut findings = Vec::new();
        for parent in &commit.parents {
            let parent = self.repo.tree_of(*parent)?;
            for change in self.changes(parent, commit.tree)?.into_iter().filter(|change| change.old.is_some()) {
                if foreign_audit::is_audit_path(&change.path) {
                    self.examine_log(commit, parent, change, &mut findings)?;
                } else if commit.parents.len() == 1 {
                    findings.extend(self.examine_artifact([parent, commit.tree], change)?);
                }
            }
        }
        Ok(findings)
    }

    fn changes(&self, old: ObjectId, new: ObjectId) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for folder in self.folders {
            let (old, new) = (self.repo.subtree(old, folder)?, self.repo.subtree(new, folder)?);
            self.repo.compare(format!("{folder}/").into(), old, new, &mut changes)?;
        }
        Ok(changes)
    }

    fn log(&mut self, path: &str, file: Option<File>) -> Result<Vec<u8>> {
        match (file.filter(File::is_regular), self.last_log.take()) {
            (Some(file), Some((last, bytes))) if file == last => Ok(bytes),
            (Some(file), _) => self.logs.read_limited(path, file.id, AUDIT_FILE),
            (None, _) => Ok(Vec::new()),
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
        let (new, old) = (self.log(&change.path, change.new)?, self.log(&change.path, change.old)?);
        if !foreign_audit::merely_extends(&old, &new) {
            let (old, new, path) = (text::decode(&old), text::decode(&new), &change.path);
            let comparison = foreign_audit::compare(&old, &new);
            if let (Some(first), [_]) = (comparison.misplaced.into_iter().next(), &commit.parents[..]) {
                found.push(Observation::Misplaced { path: path.clone(), message: first.message });
            }
            if !comparison.lost.is_empty() {
                let elsewhere = logs::written_beside(self.repo, path, &self.repo.diff(parent, commit.tree)?)?;
                let lost = foreign_audit::lost(&old, &new, &elsewhere).into_iter();
                let entries =
                    lost.map(|entry| LostEntry { digest: Digest::of(entry.content.join("\n")), title: entry.title() });
                found.push(Observation::Lost { path: path.clone(), entries: entries.collect() });
            }
        }
        self.last_log = change.old.map(|file| (file, old));
        Ok(())
    }

    /// The state must show the stage as passed on both sides: otherwise it was being worked on.
    fn examine_artifact(&mut self, trees: [ObjectId; 2], change: Change) -> Result<Option<Observation>> {
        let mut sites = self.sites.iter();
        let Some((site, stage)) = sites.find_map(|site| Some((site, site.stage_of(&change.path)?))) else {
            return Ok(None);
        };
        // Once imported, the old state file stands still, and the intent's own rules apply.
        if let Some(intent) = &site.imported_as
            && self.repo.lookup(trees[1], &intent.route())?.is_some()
        {
            return Ok(None);
        }
        // A record that is removed or moved as a whole has no state left, and so passes.
        for tree in trees {
            if !self.reading(site, tree)?.is_some_and(|reading| reading.has_passed(stage)) {
                return Ok(None);
            }
        }
        let digest = |file: Option<File>| {
            self.repo
                .read_regular(&change.path, file, TEXT_ARTIFACT)
                .map(|bytes| bytes.map(|bytes| content::digest(&bytes)))
        };
        let message =
            format!("{} after {stage} was shown as done", if change.new.is_some() { "changed" } else { "removed" });
        Ok((digest(change.old)? != digest(change.new)?).then_some(Observation::Changed { path: change.path, message }))
    }

    fn reading(&mut self, site: &Site, tree: ObjectId) -> Result<Option<Rc<Reading>>> {
        let Some(file) = self.repo.snapshot(tree).file(&site.state)?.filter(File::is_regular) else { return Ok(None) };
        if !self.readings.contains_key(&file.id) {
            let state = text::decode(&self.repo.read_limited(&site.state, file.id, TEXT_ARTIFACT)?).into_owned();
            self.readings.insert(file.id, site.read(&Files::from([(site.state.clone(), state)])).into());
        }
        Ok(self.readings.get(&file.id).cloned())
    }
}
