//! Finds and loads other tools' records from a commit, without the working tree.

use std::collections::BTreeMap;

use super::discover::RecordLayout;
use super::{Files, Record, RecordSite, sites};
use crate::error::Result;
use crate::git::{File, Repo};
use crate::model::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::model::names::ObjectId;
use crate::model::names::layout::SPACES;
use crate::model::text;
use crate::model::workflow::RouteHead;
use crate::store::registry;

/// A survey knows where the records in a tree lie, and reads their files only when asked.
pub struct Survey {
    pub sites: Vec<RecordSite>,
    files: BTreeMap<String, File>,
}

impl Survey {
    /// Looks in every folder.
    pub fn whole(repo: &Repo, tree: ObjectId) -> Result<Self> {
        let mut files = BTreeMap::new();
        for change in repo.diff(repo.empty_tree(), tree)? {
            if let Some(file) = change.new {
                files.insert(change.path, file);
            }
        }
        Self::of(repo, tree, files)
    }

    /// Looks only in the usual folders, at the top and one level down, whatever the size of the tree.
    pub fn quick(repo: &Repo, tree: ObjectId) -> Result<Self> {
        let mut files = BTreeMap::new();
        for folder in usual_folders(repo, tree)? {
            files.append(&mut repo.snapshot(tree).files_under(&folder)?);
        }
        Self::of(repo, tree, files)
    }

    fn of(repo: &Repo, tree: ObjectId, mut files: BTreeMap<String, File>) -> Result<Self> {
        files.retain(|_, file| file.is_regular());
        let mut sites = sites(files.keys().map(String::as_str));
        for site in sites.iter_mut().filter(|site| site.layout == RecordLayout::V1) {
            // A state file of v2's may lie where v1's would.
            let state = repo.snapshot(tree).read_text(&site.state, TEXT_ARTIFACT)?.unwrap_or_default();
            if state.contains("**State Version**") {
                site.layout = RecordLayout::V2;
            }
        }
        if !sites.is_empty() {
            account_for_intents(repo, tree, &mut sites)?;
        }
        Ok(Self { sites, files })
    }

    pub fn load(&self, repo: &Repo, site: &RecordSite) -> Result<Files> {
        self.load_where(repo, site, |_| true)
    }

    fn load_where(&self, repo: &Repo, site: &RecordSite, is_wanted: impl Fn(&str) -> bool) -> Result<Files> {
        let inside = self.files.range(site.root.clone()..).take_while(|(path, _)| path.starts_with(&site.root));
        let registry = self.files.get_key_value(&site.registry());
        let mut files = Files::new();
        for (path, file) in inside.chain(registry) {
            if site.needs(path) && is_wanted(path) {
                let limit = if site.is_log(path) { AUDIT_FILE } else { TEXT_ARTIFACT };
                let bytes = repo.read_limited(path, file.id, limit)?;
                files.insert(path.clone(), text::decode(&bytes).into_owned());
            }
        }
        Ok(files)
    }

    /// Reads only enough to tell where the record stands, which a status bar can afford.
    pub fn stage(&self, repo: &Repo, site: &RecordSite) -> Result<String> {
        let files = self.load_where(repo, site, |path| path == site.state || site.layout == RecordLayout::Spec)?;
        Ok(site.read(&files).stage)
    }

    /// Reads the record without its audit, which may be large. Approvals with no human turn are therefore not found.
    pub fn summary(&self, repo: &Repo, site: &RecordSite) -> Result<Record> {
        Ok(Record::read(site, &self.load_where(repo, site, |path| !site.is_log(path))?))
    }

    pub fn record(&self, repo: &Repo, site: &RecordSite) -> Result<Record> {
        Ok(Record::read(site, &self.load(repo, site)?))
    }
}

/// Returns those of the usual folders for records that `tree` has, at its top or one level down.
fn usual_folders(repo: &Repo, tree: ObjectId) -> Result<Vec<String>> {
    const MOST_FOLDERS: usize = 32;
    let subfolders = repo.entries(tree)?.into_iter().filter(|(_, file)| file.is_folder()).take(MOST_FOLDERS);
    let mut projects: Vec<_> = subfolders.map(|(name, file)| (format!("{name}/"), file.id)).collect();
    projects.push((String::new(), tree));

    let mut folders = Vec::new();
    for (prefix, project) in projects {
        for name in ["aidlc-docs", ".kiro/specs"] {
            if repo.subtree(project, name)?.is_some() {
                folders.push(format!("{prefix}{name}"));
            }
        }
    }
    for (space, folder) in repo.folders(tree, SPACES)? {
        // Only v2 writes a registry, so a space without one holds only this tool's intents.
        if repo.lookup(folder, "intents/intents.json")?.is_some() {
            folders.push(format!("{SPACES}/{space}/intents"));
        }
    }
    Ok(folders)
}

/// Notes which sites this tool's intents have taken over or lie inside, and drops those that they wrote.
fn account_for_intents(repo: &Repo, tree: ObjectId, sites: &mut Vec<RecordSite>) -> Result<()> {
    for (record, folder) in registry::records(repo, tree)? {
        let Some(RouteHead { root, imported, .. }) = registry::route_head(repo, folder)? else { continue };
        if !imported {
            // The specs of this tool's own cc-sdd intents look like any others.
            sites.retain(|site| site.root != root);
        }
        for site in sites.iter_mut() {
            if site.root == root {
                site.imported_as = Some(record.clone());
            } else if site.inner(&root).is_some() {
                site.nested.push(root.clone());
            }
        }
    }
    Ok(())
}
