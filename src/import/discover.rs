//! Finds records by the paths of their files.

use std::collections::BTreeMap;

use super::{Files, Reading, spec, v1, v2};
use crate::names::{RecordPath, paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    V1,
    V2,
    Spec,
}

/// Where a record lies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site {
    pub root: String,
    pub(super) layout: Layout,
    /// The file that says where the record stands, which may be missing.
    pub state: String,
    /// The intent that has taken it over.
    pub imported_as: Option<RecordPath>,
    /// The roots of the records and intents inside this one.
    pub(super) nested: Vec<String>,
}

/// The records among these files, by root. This tool's own are not among them.
pub fn sites<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<Site> {
    let (mut found, mut own) = (BTreeMap::new(), Vec::new());
    for path in paths {
        own.extend(path.strip_suffix("/route.yaml"));
        found.extend(Site::marked_by(path).map(|site| (site.root.clone(), site)));
    }
    found.retain(|root, _| !own.contains(&root.as_str()));
    let nested_in = |root: &str| -> Vec<String> {
        let inside = format!("{root}/");
        found.range(inside.clone()..).map(|(root, _)| root.clone()).take_while(|r| r.starts_with(&inside)).collect()
    };
    found.values().map(|site| Site { nested: nested_in(&site.root), ..site.clone() }).collect()
}

impl Site {
    /// The record that a file at this path gives away.
    fn marked_by(path: &str) -> Option<Self> {
        let (root, name) = path.rsplit_once('/')?;
        let folders: Vec<&str> = root.split('/').collect();
        let (layout, state) = match (&folders[..], name) {
            ([.., "spaces", _, "intents", _], _) if name.ends_with("-state.md") => (Layout::V2, name),
            (_, "aidlc-state.md") | ([.., "aidlc-docs"], "audit.md") => (Layout::V1, "aidlc-state.md"),
            ([.., ".kiro", "specs", _], "requirements.md" | "bugfix.md" | "design.md" | "tasks.md" | "init.json")
            | ([.., ".kiro", "specs", _, _] | [.., ".kiro" | "kiro" | ".cc-sdd" | "docs", "specs", _], "spec.json") => {
                (Layout::Spec, "spec.json")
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
            Layout::V1 => "aidlc-v1",
            Layout::V2 => "aidlc",
            Layout::Spec => "cc-sdd",
        }
    }

    /// `path` from the record's root, where it belongs to this record.
    pub fn inner<'a>(&self, path: &'a str) -> Option<&'a str> {
        let within = |root: &String| path.strip_prefix(root.as_str())?.strip_prefix('/');
        within(&self.root).filter(|_| self.nested.iter().all(|root| within(root).is_none()))
    }

    /// Whether reading the record takes this file.
    pub fn needs(&self, path: &str) -> bool {
        let is_read = |name: &str| name.ends_with(".md") || ["spec.json", "init.json", ".config.kiro"].contains(&name);
        self.inner(path).is_some_and(is_read) || (self.layout == Layout::V2 && path == self.registry())
    }

    pub fn read(&self, files: &Files) -> Reading {
        match self.layout {
            Layout::V1 => v1::read(self, files),
            Layout::V2 => v2::read(self, files),
            Layout::Spec => spec::read(self, files),
        }
    }

    /// The name of the record's folder.
    pub fn name(&self) -> &str {
        paths::name(&self.root)
    }

    pub(super) fn registry(&self) -> String {
        format!("{}intents.json", self.root.strip_suffix(self.name()).unwrap_or_default())
    }

    pub(super) fn is_log(&self, path: &str) -> bool {
        self.inner(path).is_some_and(|name| name == "audit.md" || name.starts_with("audit/"))
    }

    /// The stage that an artifact belongs to, going by its folder or its name.
    pub(super) fn stage_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let parts: Vec<&str> = self.inner(path)?.strip_suffix(".md")?.split('/').collect();
        match (self.layout, &parts[..]) {
            (Layout::Spec, [name]) => Some(name),
            // A stage's diary goes on after its gate.
            (Layout::Spec, _) | (_, [.., "memory"] | [_, "plans", ..]) => None,
            (Layout::V1, ["inception", "requirements", _]) => Some("requirements-analysis"),
            (Layout::V1, [_, "application-design", name]) if name.starts_with("unit-of-work") => {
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
