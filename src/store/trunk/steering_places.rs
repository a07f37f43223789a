//! Finds what steers agents in a tree without having a telling name: the rest of a skill's folder, and
//! whatever a steering file links to or imports.

use std::cell::RefCell;
use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{File, Mode, Repo};
use crate::model::limits::{CONFIGURATION, TEXT_ARTIFACT};
use crate::model::names::ObjectId;
use crate::model::policy::steering::{self, SteeringPlaces};
use crate::model::text;
use crate::store::cache;

const CACHE_NAME: &str = "steering";
/// The system gives up on a chain of links at about this length too.
const MOST_LINKS: usize = 40;

thread_local! {
    /// The trees that have no telling name at any depth. An audit searches nearly the same tree for
    /// each landing, and need only look at what has changed.
    static PLAIN_TREES: RefCell<HashSet<ObjectId>> = RefCell::default();
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    trees: Vec<String>,
    places: SteeringPlaces,
}

/// The same as [`find`], through the cache, since a hook can't afford to search a tree each time.
pub fn recall(repo: &Repo, trees: &[ObjectId]) -> Result<SteeringPlaces> {
    let names: Vec<String> = trees.iter().map(ToString::to_string).collect();
    if let Some(known) = cache::read::<Remembered>(repo, CACHE_NAME)
        && known.trees == names
    {
        return Ok(known.places);
    }
    let found = Remembered { trees: names, places: find(repo, trees)? };
    cache::write(repo, CACHE_NAME, &found);
    Ok(found.places)
}

/// The places that steer agents in any of these trees.
pub fn find(repo: &Repo, trees: &[ObjectId]) -> Result<SteeringPlaces> {
    let mut places = SteeringPlaces::default();
    for &top in trees.iter().unique() {
        let mut search =
            Search { repo, top, places: SteeringPlaces::default(), waiting: Vec::new(), seen: HashSet::new() };
        search.collect_by_name("", top)?;
        while let Some(lead) = search.waiting.pop() {
            search.follow(lead)?;
        }
        places.absorb(search.places);
    }
    Ok(places)
}

/// A path that an agent would open. It may lead through links.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Lead {
    FileOrFolder(String),
    /// Only a file can be imported, so a mention of `@docs` says nothing of that folder.
    Import(String),
}

struct Search<'a> {
    repo: &'a Repo,
    top: ObjectId,
    places: SteeringPlaces,
    waiting: Vec<Lead>,
    seen: HashSet<Lead>,
}

impl Search<'_> {
    fn add(&mut self, lead: Lead) {
        if self.seen.insert(lead.clone()) {
            self.waiting.push(lead);
        }
    }

    /// Returns whether the tree has a telling name at any depth.
    fn collect_by_name(&mut self, folder: &str, tree: ObjectId) -> Result<bool> {
        if PLAIN_TREES.with_borrow(|plain| plain.contains(&tree)) {
            return Ok(false);
        }
        let mut has_telling_name = false;
        for (name, file) in self.repo.entries(tree)? {
            let name = name.to_string();
            if steering::is_telling(&name) {
                has_telling_name = true;
                self.collect_entry(folder, &name, file);
            }
            if file.is_folder() {
                has_telling_name |= self.collect_by_name(&joined(folder, &name), file.id)?;
            }
        }
        if !has_telling_name {
            PLAIN_TREES.with_borrow_mut(|plain| plain.insert(tree));
        }
        Ok(has_telling_name)
    }

    fn collect_entry(&mut self, folder: &str, name: &str, file: File) {
        let path = joined(folder, name);
        if name.eq_ignore_ascii_case(steering::SKILL) {
            self.add(Lead::FileOrFolder(folder.into()));
        }
        if file.mode == Mode::Link {
            for inside in steering::places_inside(name) {
                self.add(Lead::FileOrFolder(joined(&path, inside)));
            }
        }
        if steering::is_listed(&path) {
            self.add(Lead::FileOrFolder(path));
        }
    }

    fn follow(&mut self, lead: Lead) -> Result<()> {
        let (Lead::FileOrFolder(written) | Lead::Import(written)) = &lead;
        let is_import = matches!(lead, Lead::Import(_));
        let Some(path) = self.resolve(written)? else { return Ok(()) };
        let is_folder = path.is_empty() || self.repo.subtree(self.top, &path)?.is_some();
        if is_folder && is_import {
            return Ok(());
        }
        // A place counts even while it is empty, or an exempt change could be the one to fill it.
        self.places.insert(&path);
        if is_folder {
            return self.follow_folder(&path);
        }
        if is_import || steering::may_import(written) {
            self.follow_imports(written, &path)?;
        }
        Ok(())
    }

    fn follow_folder(&mut self, folder: &str) -> Result<()> {
        let tree = if folder.is_empty() { Some(self.top) } else { self.repo.subtree(self.top, folder)? };
        let Some(tree) = tree else { return Ok(()) };
        let mut to_read = Vec::new();
        for (name, file) in self.repo.entries(tree)? {
            let path = joined(folder, &name.to_string());
            if file.is_folder() {
                self.add(Lead::FileOrFolder(path));
            } else if file.mode == Mode::Link || steering::may_import(&path) {
                to_read.push(file);
                self.add(Lead::FileOrFolder(path));
            }
        }
        self.repo.fetch_missing(to_read)
    }

    /// Agents differ on whether an import in a linked file starts from the link or from the file.
    fn follow_imports(&mut self, written: &str, path: &str) -> Result<()> {
        let Some(bytes) = self.repo.snapshot(self.top).read(path, TEXT_ARTIFACT)? else { return Ok(()) };
        let content = text::decode(&bytes);
        let mut folders = vec![parent(path).to_owned()];
        folders.extend(self.resolve(parent(written))?);
        if steering::imports_from_the_top(written) {
            folders.push(String::new());
        }
        for import in steering::imports(&content) {
            for folder in &folders {
                self.add(Lead::Import(joined(folder, &import)));
            }
        }
        Ok(())
    }

    /// Where `path` leads, or none if that is outside the repository. Each link on the way steers agents too.
    fn resolve(&mut self, path: &str) -> Result<Option<String>> {
        let mut ahead: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let mut reached = String::new();
        let mut links = 0;
        while let Some(name) = ahead.pop() {
            match name.as_str() {
                "" | "." => continue,
                ".." if reached.is_empty() => return Ok(None),
                ".." => {
                    reached.truncate(parent(&reached).len());
                    continue;
                }
                _ => {}
            }
            let next = joined(&reached, &name);
            match self.repo.lookup(self.top, &next)? {
                Some(link) if link.mode == Mode::Link => {
                    self.places.insert(&next);
                    let target = self.repo.read_limited(&next, link.id, CONFIGURATION)?;
                    links += 1;
                    if target.starts_with(b"/") || links > MOST_LINKS {
                        return Ok(None);
                    }
                    ahead.extend(String::from_utf8_lossy(&target).rsplit('/').map(str::to_owned));
                }
                _ => reached = next,
            }
        }
        Ok(Some(reached))
    }
}

/// The top of the repository is the empty path.
fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}
