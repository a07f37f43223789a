//! The definitions on offer: the built-in ones, under a team's additions and overrides.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

use super::definition::{Scope, Workflow};
use crate::error::{Error, Result};
use crate::model::names::{Slug, paths};
use crate::model::remedy::Help;
use crate::model::{text, yaml};

static RULES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// Returns a text file of `rules/`, such as `roles/developer.md`.
pub fn built_in_text(path: &str) -> Option<&'static str> {
    RULES.get_file(path)?.contents_utf8()
}

/// Returns the text files of one folder of `rules/`, each with its path there.
pub fn built_in_files(folder: &str) -> impl Iterator<Item = (String, &'static str)> {
    let files = RULES.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().to_str()?.into(), file.contents_utf8()?)))
}

/// The catalog offers the built-in workflows and scopes, unless a team's file of the same name replaces one.
#[derive(Default)]
pub struct Catalog {
    /// The keys are paths from the top of the repository.
    team_files: BTreeMap<String, Vec<u8>>,
}

/// This is the YAML file of one workflow or scope.
struct DefinitionFile<'a> {
    path: String,
    bytes: &'a [u8],
    is_built_in: bool,
}

impl Catalog {
    /// A team keeps its own definitions in these folders.
    pub const FOLDERS: [&str; 2] = [".aidlc/workflows", ".aidlc/scopes"];

    /// Reads the team's files at these `paths`. One without content counts as empty, so it is refused when used.
    pub fn read(paths: Vec<String>, content: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let mut team_files = BTreeMap::new();
        for path in paths {
            let bytes = content(&path)?.unwrap_or_default();
            team_files.insert(path, bytes);
        }
        Ok(Self { team_files })
    }

    /// Returns the YAML files of one folder, by their name without the extension.
    fn definition_files(&self, folder: &str) -> BTreeMap<String, DefinitionFile<'_>> {
        let mut files = Vec::new();
        for file in RULES.get_dir(folder).into_iter().flat_map(Dir::files) {
            let path = format!("rules/{}", file.path().display());
            files.push(DefinitionFile { path, bytes: file.contents(), is_built_in: true });
        }
        // The team's files come last, so that they replace the built-in ones.
        for (path, bytes) in &self.team_files {
            if path.split('/').nth(1) == Some(folder) {
                files.push(DefinitionFile { path: path.clone(), bytes, is_built_in: false });
            }
        }
        files.into_iter().filter_map(|file| Some((file.stem()?, file))).collect()
    }

    pub fn workflow_names(&self) -> Vec<String> {
        self.definition_files("workflows").into_keys().collect()
    }

    pub fn workflow(&self, name: &Slug) -> Result<Workflow> {
        let files = self.definition_files("workflows");
        let Some(file) = files.get(name.as_str()) else {
            let help = format!("choose one of {}, or add .aidlc/workflows/{name}.yaml", text::listed(files.keys()));
            return Err(Error::refused(format!("there is no workflow `{name}`")).help(help));
        };
        let workflow: Workflow = yaml::parse(&file.path, file.bytes)?;
        file.require_name(name.as_str(), &workflow.name)?;
        workflow.validate().map_err(|flaw| flaw.in_file(&file.path, &text::decode(file.bytes)))?;
        Ok(workflow)
    }

    /// Returns the scopes of a workflow in alphabetical order.
    pub fn scopes(&self, workflow: &Workflow) -> Result<Vec<Scope>> {
        let mut scopes = Vec::new();
        for (stem, file) in self.definition_files("scopes") {
            let scope: Scope = yaml::parse(&file.path, file.bytes)?;
            file.require_name(&stem, &scope.name)?;
            if scope.workflow == workflow.name {
                match scope.validate(workflow) {
                    Ok(()) => scopes.push(scope),
                    // A team that replaces a workflow may leave out stages that a built-in scope names.
                    Err(_) if file.is_built_in => {}
                    Err(flaw) => return Err(flaw.in_file(&file.path, &text::decode(file.bytes))),
                }
            }
        }
        Ok(scopes)
    }

    /// Returns the name of the workflow that the scope called `name` belongs to, if there is such a scope.
    pub fn workflow_of_scope(&self, name: &Slug) -> Result<Option<Slug>> {
        let files = self.definition_files("scopes");
        let Some(file) = files.get(name.as_str()) else { return Ok(None) };
        let scope: Scope = yaml::parse(&file.path, file.bytes)?;
        Ok(Some(scope.workflow))
    }

    pub fn scope(&self, workflow: &Workflow, name: &Slug) -> Result<Scope> {
        let scopes = self.scopes(workflow)?;
        let help = match scopes.as_slice() {
            [] => Help::ChooseNoScope,
            scopes => format!("choose one of {}", text::listed(scopes.iter().map(|scope| &scope.name))).into(),
        };
        let found = scopes.into_iter().find(|scope| scope.name == *name);
        found.ok_or_else(|| Error::refused(format!("{} has no scope `{name}`", workflow.title)).help(help))
    }
}

impl DefinitionFile<'_> {
    /// Returns the file's name in lower case and without its extension, if that is one of YAML's.
    fn stem(&self) -> Option<String> {
        let name = paths::name(&self.path).to_lowercase();
        let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?;
        Some(stem.to_owned())
    }

    fn require_name(&self, stem: &str, name: &Slug) -> Result<()> {
        if name.as_str() == stem {
            return Ok(());
        }
        let content = text::decode(self.bytes);
        let line = text::line_where(&content, |line| line.starts_with("name:"));
        let error = Error::cannot_run(format!("{} is named `{name}` inside", self.path)).at(&self.path, &content, line);
        Err(error.help(format!("write `name: {stem}`, or rename the file")))
    }
}

/// Returns the line under the title of a role's text.
pub fn role_summary(text: &str) -> Option<&str> {
    text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_definition_is_valid() {
        let catalog = Catalog::default();
        let workflows =
            catalog.workflow_names().into_iter().map(|name| catalog.workflow(&name.parse().unwrap()).unwrap());
        let scopes: usize = workflows.map(|workflow| catalog.scopes(&workflow).unwrap().len()).sum();
        assert_eq!(scopes, catalog.definition_files("scopes").len());
    }
}
