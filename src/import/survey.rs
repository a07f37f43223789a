//! Finds and loads other tools' records from a commit, without the working tree.

use std::collections::BTreeMap;

use super::discover::Layout;
use super::{Files, Record, Site, sites};
use crate::error::Result;
use crate::intent::registry;
use crate::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::names::ObjectId;
use crate::names::layout::SPACES;
use crate::repo::{File, Repo};
use crate::text;
use crate::workflow::RouteHead;

pub struct Survey {
    pub sites: Vec<Site>,
    files: BTreeMap<String, File>,
}

impl Survey {
    /// Looks in every folder.
    pub fn whole(repo: &Repo, tree: ObjectId) -> Result<Self> {
        let files = repo.diff(repo.empty_tree(), tree)?.into_iter();
        Self::of(repo, tree, files.filter_map(|change| Some((change.path, change.new?))).collect())
    }

    /// Looks only in the usual folders, at the top and one level down, whatever the size of the tree.
    pub fn quick(repo: &Repo, tree: ObjectId) -> Result<Self> {
        const MOST_FOLDERS: usize = 32;
        let inner = repo.entries(tree)?.into_iter().filter(|(_, file)| file.is_folder()).take(MOST_FOLDERS);
        let mut folders = Vec::new();
        for (prefix, folder) in inner.map(|(name, file)| (format!("{name}/"), file.id)).chain([(String::new(), tree)]) {
            for name in ["aidlc-docs", ".kiro/specs"] {
                folders.extend(repo.subtree(folder, name)?.map(|_| format!("{prefix}{name}")));
            }
        }
        for (space, folder) in repo.folders(tree, SPACES)? {
            // Only v2 writes a registry, so a space without one holds only this tool's intents.
            folders.extend(repo.lookup(folder, "intents/intents.json")?.map(|_| format!("{SPACES}/{space}/intents")));
        }
        let mut files = BTreeMap::new();
        for folder in folders {
            files.append(&mut repo.snapshot(tree).files_under(&folder)?);
        }
        Self::of(repo, tree, files)
    }

    fn of(repo: &Repo, tree: ObjectId, mut files: BTreeMap<String, File>) -> Result<Self> {
        files.retain(|_, file| file.is_regular());
        let mut sites = sites(files.keys().map(String::as_str));
        for site in sites.iter_mut().filter(|site| site.layout == Layout::V1) {
            // A state file of v2's may lie where v1's would.
            let state = repo.snapshot(tree).read_text(&site.state, TEXT_ARTIFACT)?.unwrap_or_default();
            if state.contains("**State Version**") {
                site.layout = Layout::V2;
            }
        }
        let intents = if sites.is_empty() { Vec::new() } else { registry::records(repo, tree)? };
        for (record, folder) in intents {
            let Some(RouteHead { root, imported, .. }) = registry::route_head(repo, folder)? else { continue };
            // The specs of this tool's own cc-sdd intents look like any others.
            sites.retain(|site| imported || site.root != root);
            for site in &mut sites {
                if site.root == root {
                    site.imported_as = Some(record.clone());
                } else if site.inner(&root).is_some() {
                    site.nested.push(root.clone());
                }
            }
        }
        Ok(Self { sites, files })
    }

    pub fn load(&self, repo: &Repo, site: &Site) -> Result<Files> {
        self.load_where(repo, site, |_| true)
    }

    fn load_where(&self, repo: &Repo, site: &Site, is_wanted: impl Fn(&str) -> bool) -> Result<Files> {
        let inside = self.files.range(site.root.clone()..).take_while(|(path, _)| path.starts_with(&site.root));
        let needed = inside
            .chain(self.files.get_key_value(&site.registry()))
            .filter(|(path, _)| site.needs(path) && is_wanted(path));
        let read = |(path, file): (&String, &File)| {
            let bytes = repo.read_limited(path, file.id, if site.is_log(path) { AUDIT_FILE } else { TEXT_ARTIFACT })?;
            Ok((path.clone(), text::decode(&bytes).into_owned()))
        };
        needed.map(read).collect()
    }

    /// Only where it stands, which a status bar can afford.
    pub fn stage(&self, repo: &Repo, site: &Site) -> Result<String> {
        let files = self.load_where(repo, site, |path| path == site.state || site.layout == Layout::Spec)?;
        Ok(site.read(&files).stage)
    }

    /// Without what takes the audit to find out.
    pub fn summary(&self, repo: &Repo, site: &Site) -> Result<Record> {
        Ok(Record::read(site, &self.load_where(repo, site, |path| !site.is_log(path))?))
    }

    pub fn record(&self, repo: &Repo, site: &Site) -> Result<Record> {
        Ok(Record::read(site, &self.load(repo, site)?))
    }
}
