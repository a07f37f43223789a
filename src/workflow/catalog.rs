//! The definitions on offer: the built-in ones, under a team's additions and overrides.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

use super::definition::{Scope, Workflow};
use crate::error::{Error, Result};
use crate::names::{Slug, paths};
use crate::{text, yaml};

static RULES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// A text file of `rules/`, such as `roles/developer.md`.
pub fn built_in_text(path: &str) -> Option<&'static str> {
    RULES.get_file(path)?.contents_utf8()
}

/// The text files of one folder of `rules/`, each with its path there.
pub fn built_in_files(folder: &str) -> impl Iterator<Item = (String, &'static str)> {
    let files = RULES.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().to_str()?.into(), file.contents_utf8()?)))
}

#[derive(Default)]
pub struct Catalog {
    /// By path.
    team_files: BTreeMap<String, Vec<u8>>,
}

struct Source<'a> {
    name: String,
    bytes: &'a [u8],
}

impl Catalog {
    /// Where a team keeps its own.
    pub const FOLDERS: [&str; 2] = [".aidlc/workflows", ".aidlc/scopes"];

    /// With the team's files at these `paths`.
    pub fn read(paths: Vec<String>, content: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let read = |path: String| content(&path).map(|bytes| (path, bytes.unwrap_or_default()));
        Ok(Self { team_files: paths.into_iter().map(read).collect::<Result<_>>()? })
    }

    /// The YAML files of one folder, by their name without the extension.
    fn sources(&self, folder: &str) -> BTreeMap<String, Source<'_>> {
        let built_in = RULES.get_dir(folder).into_iter().flat_map(Dir::files);
        let built_in = built_in.map(|file| (format!("rules/{}", file.path().display()), file.contents()));
        let team = self.team_files.iter().filter(|(path, _)| path.split('/').nth(1) == Some(folder));
        let team = team.map(|(path, bytes)| (path.clone(), bytes.as_slice()));
        let by_stem = |(name, bytes): (String, _)| {
            let file = paths::name(&name).to_lowercase();
            let stem = file.strip_suffix(".yaml").or(file.strip_suffix(".yml"))?.to_owned();
            Some((stem, Source { name, bytes }))
        };
        built_in.chain(team).filter_map(by_stem).collect()
    }

    pub fn workflow_names(&self) -> Vec<String> {
        self.sources("workflows").into_keys().collect()
    }

    pub fn workflow(&self, name: &Slug) -> Result<Workflow> {
        let sources = self.sources("workflows");
        let Some(source) = sources.get(name.as_str()) else {
            let help = format!("choose one of {}, or add .aidlc/workflows/{name}.yaml", text::listed(sources.keys()));
            return Err(Error::refused(format!("there is no workflow `{name}`")).help(help));
        };
        let workflow: Workflow = yaml::parse(&source.name, source.bytes)?;
        source.require_name(name.as_str(), &workflow.name)?;
        workflow.validate().map_err(|flaw| flaw.in_file(&source.name, &text::decode(source.bytes)))?;
        Ok(workflow)
    }

    /// In alphabetical order.
    pub fn scopes(&self, workflow: &Workflow) -> Result<Vec<Scope>> {
        let mut scopes = Vec::new();
        for (stem, source) in self.sources("scopes") {
            let scope: Scope = yaml::parse(&source.name, source.bytes)?;
            source.require_name(&stem, &scope.name)?;
            if scope.workflow == workflow.name {
                match scope.validate(workflow) {
                    Ok(()) => scopes.push(scope),
                    // A team that replaces a workflow may leave out stages that a built-in scope names.
                    Err(_) if source.name.starts_with("rules/") => {}
                    Err(flaw) => return Err(flaw.in_file(&source.name, &text::decode(source.bytes))),
                }
            }
        }
        Ok(scopes)
    }

    pub fn scope(&self, workflow: &Workflow, name: &Slug) -> Result<Scope> {
        let scopes = self.scopes(workflow)?;
        let help = match scopes.as_slice() {
            [] => "leave out --scope".to_owned(),
            scopes => format!("choose one of {}", text::listed(scopes.iter().map(|scope| &scope.name))),
        };
        let found = scopes.into_iter().find(|scope| scope.name == *name);
        found.ok_or_else(|| Error::refused(format!("{} has no scope `{name}`", workflow.title)).help(help))
    }
}

impl Source<'_> {
    fn require_name(&self, stem: &str, name: &Slug) -> Result<()> {
        if name.as_str() == stem {
            return Ok(());
        }
        let content = text::decode(self.bytes);
        let line = text::line_where(&content, |line| line.starts_with("name:"));
        let error = Error::cannot_run(format!("{} is named `{name}` inside", self.name)).at(&self.name, &content, line);
        Err(error.help(format!("write `name: {stem}`, or rename the file")))
    }
}

/// The line under the title of a role's text.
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
        assert_eq!(scopes, catalog.sources("scopes").len());
    }
}
