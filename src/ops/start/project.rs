//! Whether a project has code yet.

use crate::enforce::rules::code_in_record::is_code;
use crate::error::Result;
use crate::git::{Mode, Repo};
use crate::model::names::ObjectId;
use crate::model::workflow::ProjectType;

/// A folder with one of these names is taken to hold code, whatever its files are called.
const SOURCE_FOLDERS: [&str; 5] = ["src", "app", "lib", "pages", "components"];

/// A project is brownfield as soon as any code, build manifest or submodule turns up outside its hidden folders.
pub fn kind(repo: &Repo, tree: ObjectId) -> Result<ProjectType> {
    let mut folders = vec![tree];
    while let Some(folder) = folders.pop() {
        for (name, file) in repo.entries(folder)? {
            let name = name.to_string();
            if name.starts_with('.') {
                continue;
            }
            if file.is_folder() {
                if SOURCE_FOLDERS.contains(&name.as_str()) {
                    return Ok(ProjectType::Brownfield);
                }
                folders.push(file.id);
            } else if is_code(&name) || file.mode == Mode::Commit {
                return Ok(ProjectType::Brownfield);
            }
        }
    }
    Ok(ProjectType::Greenfield)
}
