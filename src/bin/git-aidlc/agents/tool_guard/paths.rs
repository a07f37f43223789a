//! Which paths belong to the tool, judged by their names alone.

use super::{Denial, deny_if};

/// The folder in which a tool call runs, and the top of its working tree. Paths are kept as lower-case components,
/// since many file systems ignore case.
#[derive(Debug, Clone)]
pub struct WorkingFolder {
    root: Vec<String>,
    folder: Vec<String>,
}

/// No file system takes a longer path, and the bound keeps a script of `cd`s cheap to follow.
const MOST_COMPONENTS: usize = 256;

impl WorkingFolder {
    pub fn new(root: &str, folder: &str) -> Self {
        Self { root: resolve(&[], root), folder: resolve(&[], folder) }
    }

    /// Follows a `cd`.
    pub fn enter(&mut self, path: &str) {
        self.folder = resolve(&self.folder, path);
    }

    pub(super) fn check_write(&self, path: &str) -> Result<(), Denial> {
        let resolved = resolve(&self.folder, path);
        let Some(inside) = self.inside_working_tree(&resolved) else { return Ok(()) };
        check_unprotected(&inside)
    }

    /// Removing a folder also removes the records in it.
    pub(super) fn check_removal(&self, path: &str) -> Result<(), Denial> {
        let resolved = resolve(&self.folder, path);
        let Some(inside) = self.inside_working_tree(&resolved) else { return Ok(()) };
        check_unprotected(&inside)?;
        deny_if(holds_records(&inside), Denial::WritesRecord)
    }

    /// Returns the components below the top of the working tree, or `None` for a path outside it.
    fn inside_working_tree<'a>(&self, components: &'a [String]) -> Option<Vec<&'a str>> {
        let inside = components.strip_prefix(self.root.as_slice())?;
        Some(inside.iter().map(String::as_str).collect())
    }
}

/// Returns the components of `path` as seen from `folder`, whether it is a Unix or a Windows path.
fn resolve(folder: &[String], path: &str) -> Vec<String> {
    let path = path.strip_prefix("$PWD/").unwrap_or(path);
    let has_drive_letter = path.get(1..2) == Some(":");
    let is_absolute = path.starts_with(['/', '\\', '~']) || has_drive_letter;
    let mut components = if is_absolute { Vec::new() } else { folder.to_vec() };
    for component in path.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." => {
                components.pop();
            }
            _ => components.push(component.to_lowercase()),
        }
    }
    components.truncate(MOST_COMPONENTS);
    components
}

fn check_unprotected(path: &[&str]) -> Result<(), Denial> {
    match path {
        [".aidlc", ..] => Err(Denial::WritesPolicy),
        [".git", "hooks", ..] => Err(Denial::SkipsHooks),
        [".git", "aidlc", ..]
        | ["aidlc", "spaces", _, "intents" | "waivers", _, "audit" | "aidlc-state.md" | "route.yaml", ..] => {
            Err(Denial::WritesRecord)
        }
        _ => Ok(()),
    }
}

/// Whether `path` is a record's folder or one above it. `FOLDER/*` counts as the folder itself.
fn holds_records(path: &[&str]) -> bool {
    let folder = path.strip_suffix(&["*"]).unwrap_or(path);
    matches!(
        folder,
        ["aidlc"]
            | ["aidlc", "spaces"]
            | ["aidlc", "spaces", _]
            | ["aidlc", "spaces", _, "intents" | "waivers"]
            | ["aidlc", "spaces", _, "intents" | "waivers", _]
    )
}
