//! Workflows and instructions: the team's own in `.aidlc/`, over the built-in ones.

use super::{Intent, Workspace};
use crate::error::Result;
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout;
use crate::model::workflow::{Catalog, built_in_text};

impl Workspace {
    /// What a new route may be made from. A branch can try out a definition of its own, since a route counts only
    /// once it is signed, and its commands are the trunk's.
    pub fn catalog(&self) -> Result<Catalog> {
        if !self.repo.exists(layout::SETTINGS) {
            return self.trunk_catalog();
        }
        let paths: Vec<_> =
            Catalog::FOLDERS.iter().map(|folder| self.repo.list_files(folder)).collect::<Result<_>>()?;
        Catalog::read(paths.concat(), |path| self.repo.read_file(path, CONFIGURATION))
    }

    /// Lets a command see the stages that the intent's record doesn't hold, as they are defined today.
    pub(super) fn offer_todays_stages(&self, intent: &mut Intent) {
        let route = &intent.state.route;
        if route.holds_whole_workflow() {
            return;
        }
        // A definition that has since been broken or removed must not hold up a started intent. It only
        // leaves no stage to add, and `start` says what is wrong with it.
        if let Ok(today) = self.catalog().and_then(|catalog| catalog.workflow(&route.workflow.name)) {
            intent.state.offer_stages_of(&today);
        }
    }

    pub(super) fn trunk_catalog(&self) -> Result<Catalog> {
        let Some(files) = self.trunk_settings()? else { return Ok(Catalog::default()) };
        let mut paths = Vec::new();
        for folder in Catalog::FOLDERS {
            paths.extend(files.files_under(folder)?.into_keys());
        }
        Catalog::read(paths, |path| files.read(path, CONFIGURATION))
    }

    /// A text of `rules/`, such as `roles/developer.md`, unless the team has its own.
    pub fn rule_text(&self, path: &str) -> Result<Option<String>> {
        let own = self.repo.read_text(&format!("{}/{path}", layout::RULES), CONFIGURATION)?;
        Ok(own.as_deref().or(built_in_text(path)).map(|content| content.trim().replace("\r\n", "\n")))
    }
}
