//! Which paths belong to the tool, judged by their names alone.

use super::Denial;

/// Where a tool call runs. Paths are kept as lower-case components, since many file systems ignore case.
#[derive(Debug, Clone)]
pub struct WorkingFolder {
    root: Vec<String>,
    folder: Vec<String>,
}

/// No file system takes a longer path, and the bound keeps a script of `cd`s cheap to follow.
const MOST_COMPONENTS: usize = 256;

impl WorkingFolder {
    pub fn new(root: &str, folder: &str) -> Self {
        let nowhere = Self { root: Vec::new(), folder: Vec::new() };
        Self { root: nowhere.resolve(root), folder: nowhere.resolve(folder) }
    }

    pub fn enter(&mut self, folder: &str) {
        self.folder = self.resolve(folder);
    }

    fn resolve(&self, path: &str) -> Vec<String> {
        let path = path.strip_prefix("$PWD/").unwrap_or(path);
        let is_absolute = path.starts_with(['/', '\\', '~']) || path.get(1..2) == Some(":");
        let mut components = if is_absolute { Vec::new() } else { self.folder.clone() };
        for component in path.split(['/', '\\']) {
            match component {
                "" | "." => {}
                ".." => drop(components.pop()),
                _ => components.push(component.to_lowercase()),
            }
        }
        components.truncate(MOST_COMPONENTS);
        components
    }

    pub(super) fn check_write(&self, path: &str) -> Result<(), Denial> {
        self.check(path, |_| false)
    }

    /// Removing a folder also removes the records in it.
    pub(super) fn check_removal(&self, path: &str) -> Result<(), Denial> {
        self.check(path, |inside| {
            matches!(
                inside.strip_suffix(&["*"]).unwrap_or(inside),
                ["aidlc"]
                    | ["aidlc", "spaces"]
                    | ["aidlc", "spaces", _]
                    | ["aidlc", "spaces", _, "intents" | "waivers"]
                    | ["aidlc", "spaces", _, "intents" | "waivers", _]
            )
        })
    }

    fn check(&self, path: &str, holds_records: impl Fn(&[&str]) -> bool) -> Result<(), Denial> {
        let resolved = self.resolve(path);
        let Some(inside) = resolved.strip_prefix(self.root.as_slice()) else { return Ok(()) };
        match inside.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            [".aidlc", ..] => Err(Denial::WritesPolicy),
            [".git", "hooks", ..] => Err(Denial::SkipsHooks),
            [".git", "aidlc", ..]
            | ["aidlc", "spaces", _, "intents" | "waivers", _, "audit" | "aidlc-state.md" | "route.yaml", ..] => {
                Err(Denial::WritesRecord)
            }
            inside if holds_records(inside) => Err(Denial::WritesRecord),
            _ => Ok(()),
        }
    }
}
