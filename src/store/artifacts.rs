//! Reading what a stage has made.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Intent, Workspace};
use crate::error::{Error, Result};
use crate::format::content;
use crate::git::{File, Repo, Snapshot};
use crate::model::digest::Digest;
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::{Help, Remedy};
use crate::model::workflow::{Artifact, Part, Stage};

/// The files that one gate covers.
pub struct GateFiles {
    pub folder: String,
    pub declared: Vec<String>,
    /// Whether every other file in the folder counts too.
    takes_folder: bool,
}

impl GateFiles {
    pub fn of(state: &State, stage: &Stage, at: &Place, part: Part) -> Self {
        let route = &state.route;
        let unit = at.unit.as_ref();
        Self {
            folder: route.folder(stage, unit),
            declared: stage.artifacts_of(part).map(|artifact| route.path(stage, artifact, unit)).collect(),
            takes_folder: part == Part::Result && state.recorded_route().owns_folder(stage),
        }
    }

    pub fn committed(&self, snapshot: Snapshot<'_>) -> Result<BTreeMap<String, File>> {
        let mut files = if self.takes_folder { snapshot.files_under(&self.folder)? } else { BTreeMap::new() };
        for path in &self.declared {
            if let Some(file) = snapshot.file(path)? {
                files.insert(path.clone(), file);
            }
        }
        Ok(files)
    }

    pub fn on_disk(&self, repo: &Repo) -> Result<BTreeSet<String>> {
        let others = if self.takes_folder { repo.list_files(&self.folder)? } else { Vec::new() };
        Ok(self.declared.iter().filter(|path| repo.exists(path)).cloned().chain(others).collect())
    }

    /// Those that the next commit would have to take: git decides, as it knows of filters and of
    /// files that it ignores. A declared artifact counts even if it is ignored.
    pub fn uncommitted(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let mut places = self.declared.clone();
        if self.takes_folder {
            places.push(self.folder.clone());
        }
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let mut paths: BTreeSet<_> = workspace.repo.uncommitted(&places)?.into_iter().collect();
        for path in &self.declared {
            if workspace.repo.exists(path) && !workspace.committed().has(path)? {
                paths.insert(path.clone());
            }
        }
        paths.iter().try_for_each(|path| require_utf8_name(path))?;
        Ok(paths.into_iter().collect())
    }
}

/// An event names its artifacts as text. A name that isn't UTF-8 arrives here with a replacement character.
pub fn require_utf8_name(path: &str) -> Result<()> {
    if !path.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    Err(Error::refused(format!("{path} has a name that isn't UTF-8, so no event can name it"))
        .help(Help::RenameToUtf8 { path: path.into() }))
}

/// Says that the artifact at `path` is malformed.
pub fn content_finding(path: &str, message: impl std::fmt::Display) -> Finding {
    let remedy = Remedy::Stage { path: path.into() };
    Finding::new(Rule::Content, format!("{message}; correct the file and stage it again"), remedy).in_file(path)
}

/// Links, submodules and files too large to be text count by their id.
pub fn digest_of(repo: &Repo, file: File) -> Result<Digest> {
    if file.is_regular() && TEXT_ARTIFACT.allows(repo.size(file.id)?) {
        return Ok(content::digest(&repo.blob(file.id)?));
    }
    Ok(Digest::of(format!("{} {}", file.mode.as_octal_str(), file.id)))
}

impl Workspace {
    /// What to do where a sparse checkout keeps the intent's documents from whoever must read them.
    pub fn sparse_checkout_advice(&self, intent: &Intent) -> Result<Option<Help>> {
        if !self.repo.is_sparse() {
            return Ok(None);
        }
        let route = &intent.state.route;
        let first_approved = intent.state.approved_artifacts().into_keys().next();
        for path in first_approved.into_iter().chain([route.record.route()]) {
            if self.repo.is_left_out(&path)? {
                let top = route.root.split('/').next().unwrap_or_default();
                let folders = [".aidlc", "aidlc", top].into_iter().unique().map(String::from).collect();
                return Ok(Some(Help::WidenSparseCheckout(folders)));
            }
        }
        Ok(None)
    }

    /// An artifact as the working tree has it.
    pub fn read_text(&self, path: &str) -> Result<Option<String>> {
        self.repo.read_text(path, TEXT_ARTIFACT)
    }

    /// The committed text of each artifact on the route that `is_wanted`, in working order.
    pub fn artifact_texts(&self, state: &State, is_wanted: impl Fn(&Artifact) -> bool) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for (stage, place) in state.places() {
            for artifact in stage.artifacts().filter(|artifact| is_wanted(artifact)) {
                let path = state.route.path(stage, artifact, place.unit.as_ref());
                texts.extend(self.committed().read_text(&path, TEXT_ARTIFACT)?);
            }
        }
        Ok(texts)
    }
}
