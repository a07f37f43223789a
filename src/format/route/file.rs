//! The keys of `route.yaml`, in the order in which they are written.

use serde::{Deserialize, Serialize};

use super::workflow::{StoredWorkflow, converted, is_default};
use crate::format::words::Word;
use crate::model::documents::units::{Unit, UnitKind};
use crate::model::names::{Branch, FormatVersion, IntentId, Label, RecordPath, Slug, UnitName};
use crate::model::workflow::{Level, ProjectType, Route};

/// [`Route`] says what each key means.
#[serde_with::apply(
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredRoute {
    format: FormatVersion,
    intent: IntentId,
    label: Label,
    record: RecordPath,
    root: String,
    codekb: String,
    target: Branch,
    project: Word<ProjectType>,
    scope: Option<Slug>,
    depth: Word<Level>,
    test_strategy: Word<Level>,
    #[serde_with(skip_apply)]
    execute: Vec<Slug>,
    dropped: Vec<Slug>,
    #[serde(default, skip_serializing_if = "is_default")]
    begins_at: Option<Slug>,
    adopted: bool,
    imported: bool,
    units: Vec<StoredUnit>,
    workflow: StoredWorkflow,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredUnit {
    name: UnitName,
    #[serde(default, skip_serializing_if = "is_default")]
    kind: Option<Word<UnitKind>>,
    #[serde(default)]
    depends_on: Vec<UnitName>,
}

impl From<Route> for StoredRoute {
    fn from(route: Route) -> Self {
        Self {
            format: route.format,
            intent: route.intent,
            label: route.label,
            record: route.record,
            root: route.root,
            codekb: route.codekb,
            target: route.target,
            project: Word(route.project),
            scope: route.scope,
            depth: Word(route.depth),
            test_strategy: Word(route.test_strategy),
            execute: route.execute,
            dropped: route.dropped,
            begins_at: route.begins_at,
            adopted: route.adopted,
            imported: route.imported,
            units: converted(route.units),
            workflow: route.workflow.into(),
        }
    }
}

impl From<StoredRoute> for Route {
    fn from(stored: StoredRoute) -> Self {
        Self {
            format: stored.format,
            intent: stored.intent,
            label: stored.label,
            record: stored.record,
            root: stored.root,
            first_root: None,
            codekb: stored.codekb,
            target: stored.target,
            project: stored.project.0,
            scope: stored.scope,
            depth: stored.depth.0,
            test_strategy: stored.test_strategy.0,
            execute: stored.execute,
            dropped: stored.dropped,
            begins_at: stored.begins_at,
            adopted: stored.adopted,
            imported: stored.imported,
            units: converted(stored.units),
            workflow: stored.workflow.into(),
        }
    }
}

impl From<Unit> for StoredUnit {
    fn from(unit: Unit) -> Self {
        Self { name: unit.name, kind: unit.kind.map(Word), depends_on: unit.depends_on }
    }
}

impl From<StoredUnit> for Unit {
    fn from(stored: StoredUnit) -> Self {
        Self { name: stored.name, kind: stored.kind.map(|word| word.0), depends_on: stored.depends_on }
    }
}
