//! The workflows and scopes that stand beside a policy. An intent's `route.yaml` is written on the
//! branch under test, so policy goes by these wherever the two could differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use super::fits;
use crate::error::Result;
use crate::model::names::{Slug, paths};
use crate::model::workflow::{Catalog, Route, Scope, Workflow};

/// The ways to a merge that a policy can name.
#[derive(Debug, Default, PartialEq)]
pub struct Routes {
    pub workflows: Vec<Workflow>,
    /// The stages of each scope, and of each workflow that has no scopes, by its name.
    stages: BTreeMap<Slug, BTreeSet<Slug>>,
    /// Patterns for where the workflows keep their artifacts and their guidance.
    pub(super) folders: Vec<String>,
    /// Why a definition was left out, which may be why policy names something unknown.
    pub(super) first_mistake: Option<String>,
}

impl Routes {
    /// The built-in definitions are read once, since an audit asks again for each landing.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Routes>> = LazyLock::new(|| Arc::new(Routes::of(&Catalog::default())));
        Arc::clone(&BUILT_IN)
    }

    pub fn of(catalog: &Catalog) -> Self {
        let mut routes = Self::default();
        for name in catalog.workflow_names().iter().filter_map(|name| name.parse().ok()) {
            if let Err(error) = routes.add_workflow(catalog, &name) {
                routes.first_mistake.get_or_insert(error.to_string());
            }
        }
        routes
    }

    /// A mistake in a scope leaves the workflow itself in place.
    fn add_workflow(&mut self, catalog: &Catalog, name: &Slug) -> Result<()> {
        let workflow = catalog.workflow(name)?;
        self.workflows.push(workflow.clone());
        self.folders.extend(folders_of(&workflow));
        self.add_stages(&workflow, &catalog.scopes(&workflow)?);
        Ok(())
    }

    fn add_stages(&mut self, workflow: &Workflow, scopes: &[Scope]) {
        let mut add = |name: &Slug, scope| {
            let stages = workflow.stages_in(scope).map(|stage| stage.slug.clone());
            self.stages.entry(name.clone()).or_default().extend(stages);
        };
        if scopes.is_empty() {
            add(&workflow.name, None);
        }
        for scope in scopes {
            add(&scope.name, Some(scope));
        }
    }

    pub fn workflow(&self, name: &Slug) -> Option<&Workflow> {
        self.workflows.iter().find(|workflow| workflow.name == *name)
    }

    /// Returns the stages of the scope, or the workflow without scopes, that has this name.
    pub fn stages_of(&self, name: &Slug) -> Option<&BTreeSet<Slug>> {
        self.stages.get(name)
    }

    /// Returns the name of each scope, and of each workflow without scopes.
    pub fn names(&self) -> impl Iterator<Item = &Slug> {
        self.stages.keys()
    }

    pub(super) fn has_stage(&self, slug: &Slug) -> bool {
        self.workflows.iter().any(|workflow| workflow.stage(slug).is_some())
    }

    /// Whether `path` lies among the route's artifacts or guidance, and its workflow here agrees.
    pub fn vouch_for(&self, route: &Route, path: &str) -> bool {
        let Some(workflow) = self.workflow(&route.workflow.name) else { return false };
        // An imported record keeps the name that another tool gave it, so the parent folder is enough.
        let fixed_part =
            |folder: &str| folder.split('/').take_while(|part| !part.contains('*')).collect::<Vec<_>>().join("/");
        let lies_in = |folder: String| match fixed_part(&folder).as_str() {
            "" => fits(&format!("{folder}/*"), path),
            parent => paths::is_under(path, parent),
        };
        route.holds(path) && folders_of(workflow).any(lies_in)
    }
}

/// Returns patterns for the workflow's folders that lie outside the record.
fn folders_of(workflow: &Workflow) -> impl Iterator<Item = String> {
    let templates = [&workflow.root].into_iter().chain(&workflow.guidance);
    templates
        .filter(|template| !template.starts_with("{record}"))
        .map(|template| template.trim_end_matches('/').replace("{date}", "[0-9]*").replace("{label}", "*"))
}
