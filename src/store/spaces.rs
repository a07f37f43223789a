//! Spaces. Which one is current is this working tree's own business, and is never committed.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Workspace, registry};
use crate::error::Result;
use crate::git::disk;
use crate::model::names::Slug;
use crate::model::names::layout::{DEFAULT_SPACE, SPACES};

/// Every space that was chosen here, the current one last.
const CHOSEN: &str = "spaces";

impl Workspace {
    fn chosen_spaces(&self) -> Result<Vec<Slug>> {
        Ok(disk::read_text(&self.repo.local_file(CHOSEN))?.lines().filter_map(|name| name.parse().ok()).collect())
    }

    /// The space that new intents go into.
    pub fn space(&self) -> Result<Slug> {
        Ok(self.chosen_spaces()?.pop().unwrap_or_else(|| Slug::built_in(DEFAULT_SPACE)))
    }

    pub fn set_space(&self, space: &Slug) -> Result<()> {
        let others = self.chosen_spaces()?.into_iter().filter(|other| other != space);
        disk::replace(&self.repo.local_file(CHOSEN), others.chain([space.clone()]).join("\n").as_bytes())
    }

    pub fn spaces(&self) -> Result<BTreeSet<String>> {
        let committed = self.repo.folders(self.head.tree, SPACES)?.into_iter().map(|(name, _)| name);
        let elsewhere = registry::sightings(self)?.into_iter().map(|seen| seen.record.space().to_owned());
        Ok(committed
            .chain(elsewhere)
            .chain(self.chosen_spaces()?.iter().map(Slug::to_string))
            .chain([DEFAULT_SPACE.into()])
            .collect())
    }
}
