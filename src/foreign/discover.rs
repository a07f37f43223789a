//! Finds records by the paths of their files.

use std::collections::BTreeMap;

use super::{Files, Reading, spec, v1, v2};
use crate::model::names::{RecordPath, paths};

/// Each family of tools lays its records out in its own way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum RecordLayout {
    /// AI-DLC v1 has one state file and one audit log, both written freehand.
    V1,
    /// AI-DLC v2 has a folder for each intent, with a state file that a program writes.
    V2,
    /// cc-sdd and Kiro have a folder for each spec.
    Spec,
}

/// A site is the folder in which another tool's record lies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordSite {
    pub root: String,
    pub(super) layout: RecordLayout,
    /// This is the path of the file that says where the record stands. The file may be missing.
    pub state: String,
    /// This names the intent that has taken the record over, if one has.
    pub imported_as: Option<RecordPath>,
    /// These are the roots of the records and intents inside this one, whose files are not its own.
    pub(super) nested: Vec<String>,
}

/// Finds the records among these files, in the order of their roots. This tool's own are left out.
pub fn sites<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<RecordSite> {
    let mut by_root = BTreeMap::new();
    let mut own_roots = Vec::new();
    for path in paths {
        if let Some(root) = path.strip_suffix("/route.yaml") {
            own_roots.push(root);
        }
        if let Some(site) = RecordSite::marked_by(path) {
            by_root.insert(site.root.clone(), site);
        }
    }
    for root in own_roots {
        by_root.remove(root);
    }

    let mut sites = Vec::new();
    for site in by_root.values() {
        let inside = format!("{}/", site.root);
        let later_roots = by_root.range(inside.clone()..).map(|(root, _)| root);
        let nested = later_roots.take_while(|root| root.starts_with(&inside)).cloned().collect();
        sites.push(RecordSite { nested, ..site.clone() });
    }
    sites
}

impl RecordSite {
    /// Returns the record that a file at this path gives away.
    fn marked_by(path: &str) -> Option<Self> {
        let (root, name) = path.rsplit_once('/')?;
        let folders: Vec<&str> = root.split('/').collect();
        let (layout, state) = match (&folders[..], name) {
            ([.., "spaces", _, "intents", _], _) if name.ends_with("-state.md") => (RecordLayout::V2, name),
            (_, "aidlc-state.md") | ([.., "aidlc-docs"], "audit.md") => (RecordLayout::V1, "aidlc-state.md"),
            ([.., ".kiro", "specs", _], "requirements.md" | "bugfix.md" | "design.md" | "tasks.md" | "init.json")
            | ([.., ".kiro", "specs", _, _] | [.., ".kiro" | "kiro" | ".cc-sdd" | "docs", "specs", _], "spec.json") => {
                (RecordLayout::Spec, "spec.json")
            }
            _ => return None,
        };
        Some(Self {
            root: root.to_owned(),
            layout,
            state: format!("{root}/{state}"),
            imported_as: None,
            nested: Vec::new(),
        })
    }

    pub fn workflow(&self) -> &'static str {
        match self.layout {
            RecordLayout::V1 => "aidlc-v1",
            RecordLayout::V2 => "aidlc",
            RecordLayout::Spec => "cc-sdd",
        }
    }

    /// Returns `path` as seen from the record's root, if it belongs to this record and not to one inside it.
    pub fn inner<'a>(&self, path: &'a str) -> Option<&'a str> {
        let below = |root: &str| path.strip_prefix(root)?.strip_prefix('/');
        if self.nested.iter().any(|root| below(root).is_some()) {
            return None;
        }
        below(&self.root)
    }

    /// Tells whether reading the record takes this file.
    pub fn needs(&self, path: &str) -> bool {
        let is_read = |name: &str| name.ends_with(".md") || ["spec.json", "init.json", ".config.kiro"].contains(&name);
        self.inner(path).is_some_and(is_read) || (self.layout == RecordLayout::V2 && path == self.registry())
    }

    pub fn read(&self, files: &Files) -> Reading {
        match self.layout {
            RecordLayout::V1 => v1::read(self, files),
            RecordLayout::V2 => v2::read(self, files),
            RecordLayout::Spec => spec::read(self, files),
        }
    }

    /// A record goes by the name of its folder.
    pub fn name(&self) -> &str {
        paths::name(&self.root)
    }

    /// Returns the path of the file in which v2 lists the intents of this record's space.
    pub(super) fn registry(&self) -> String {
        format!("{}intents.json", self.root.strip_suffix(self.name()).unwrap_or_default())
    }

    pub(super) fn is_log(&self, path: &str) -> bool {
        self.inner(path).is_some_and(|name| name == "audit.md" || name.starts_with("audit/"))
    }

    /// Returns the stage that an artifact belongs to, going by its folder or its name.
    pub(super) fn stage_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let parts: Vec<&str> = self.inner(path)?.strip_suffix(".md")?.split('/').collect();
        match (self.layout, &parts[..]) {
            (RecordLayout::Spec, [name]) => Some(name),
            // A stage's diary goes on after its gate.
            (RecordLayout::Spec, _) | (_, [.., "memory"] | [_, "plans", ..]) => None,
            (RecordLayout::V1, ["inception", "requirements", _]) => Some("requirements-analysis"),
            (RecordLayout::V1, [_, "application-design", name]) if name.starts_with("unit-of-work") => {
                Some("units-generation")
            }
            (_, ["construction", _, stage, _] | [_, stage, _]) => Some(stage),
            _ => None,
        }
    }

    pub(super) fn is_plan(&self, path: &str) -> bool {
        self.inner(path).is_some_and(|name| name.contains("plan") || name.ends_with("tasks.md"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_found_in_any_folder() {
        let found = sites([
            "aidlc-docs/audit.md",
            "aidlc-docs/login/aidlc-state.md",
            "aidlc/spaces/default/intents/260901-ours/aidlc-state.md",
            "aidlc/spaces/default/intents/260901-ours/route.yaml",
            "aidlc/spaces/default/intents/260902-cart/aidlc-state.md",
            "my app/.kiro/specs/在庫/tasks.md",
            "docs/audit.md",
        ]);
        let found_as: Vec<_> = found.iter().map(|site| (site.name(), site.workflow())).collect();
        assert_eq!(
            found_as,
            [("aidlc-docs", "aidlc-v1"), ("login", "aidlc-v1"), ("260902-cart", "aidlc"), ("在庫", "cc-sdd")]
        );
        assert!(found[0].needs("aidlc-docs/a/plan.md") && !found[0].needs("aidlc-docs/login/plan.md"));
    }
}
