//! Whether a project has code yet.

use crate::enforce::rules::code_in_record::is_code;
use crate::error::Result;
use crate::git::{Mode, Repo};
use crate::model::names::ObjectId;
use crate::model::workflow::ProjectType;

/// Brownfield as soon as any code, build manifest or submodule turns up.
pub fn kind(repo: &Repo, tree: ObjectId) -> Result<ProjectType> {
    let mut folders = vec![tree];
    while let Some(folder) = folders.pop() {
        for (name, file) in repo.entries(folder)?.into_iter().filter(|(name, _)| !name.starts_with(b".")) {
            let name = name.to_string();
            match file.is_folder() {
                true if !["src", "app", "lib", "pages", "components"].contains(&name.as_str()) => folders.push(file.id),
                false if !is_code(&name) && file.mode != Mode::Commit => {}
                _ => return Ok(ProjectType::Brownfield),
            }
        }
    }
    Ok(ProjectType::Greenfield)
}
