//! A workflow and a scope as their YAML files state them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StageOverride;
use crate::model::documents::units::UnitKind;
use crate::model::names::{Slug, choice};

/// A workflow is a method of working: its stages in order, and where their artifacts go.
#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub name: Slug,
    pub title: String,
    /// The folder of this workflow's artifacts. May use `{record}`, `{label}` and `{date}`.
    #[serde(default = "record_root")]
    pub root: String,
    /// Folders of standing advice: offered in every brief, and not source.
    pub guidance: Vec<String>,
    /// From this stage on, source may change at any time.
    pub code_from: Option<Slug>,
    /// The stage that source must be approved through before it merges; by default the last one.
    pub merge_point: Option<Slug>,
    /// Set on a workflow that has scopes: the one proposed when no keyword matches.
    pub default_scope: Option<Slug>,
    /// Keeps a cc-sdd `spec.json` up to date in `root`.
    pub spec_json: bool,
    #[serde_with(skip_apply)]
    pub phases: Vec<Phase>,
    #[serde_with(skip_apply)]
    pub stages: Vec<Stage>,
}

fn record_root() -> String {
    "{record}".into()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A phase groups neighbouring stages under one name.
#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    pub slug: Slug,
    pub name: String,
    /// What `--phase` accepts besides the slug.
    pub number: Option<u8>,
    /// Its gates may offer to add a stage that the route leaves out.
    pub offers_stages: bool,
}

/// A stage is one piece of work, which as a rule ends at a gate.
#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub slug: Slug,
    pub number: String,
    pub name: String,
    pub phase: Slug,
    pub aliases: Vec<Slug>,
    /// The role that does the work: a file in `rules/roles/`.
    pub lead: Slug,
    pub supports: Vec<Slug>,
    pub reviewer: Option<Slug>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// A file in `rules/stages/`, without `.md`; by default `<workflow>/<slug>`.
    pub instructions: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gate: Gate,
    /// Makes the stage conditional: the agent may skip it, with a reason, where this doesn't hold.
    pub execute_if: Option<String>,
    pub skip_if: Option<String>,
    /// Facts about the project that take the stage off the route at the start.
    pub drops_when: Vec<ProjectFact>,
    /// The stage is off the route until a person adds it.
    pub optional: bool,
    /// The stage runs once for each unit. Such stages stand next to each other.
    pub per_unit: bool,
    /// By default it is `{root}/<phase>/<slug>`, or `{root}/<phase>/{unit}/<slug>` per unit. It may use
    /// `{root}`, `{record}`, `{codekb}` and `{unit}`. Without units, `{unit}/` and `{unit}-` vanish.
    /// Any file in a folder that no other stage uses counts as an artifact of this one.
    pub folder: Option<String>,
    /// What the first of two gates requires. One of them has the kind `plan`.
    pub plan: Vec<Artifact>,
    /// What the stage's last gate requires.
    pub produces: Vec<Artifact>,
    /// Names of earlier stages' artifacts that this one needs.
    pub consumes: Vec<Slug>,
    /// Names of earlier stages' artifacts that this one reads where they exist.
    pub may_consume: Vec<Slug>,
    /// The earlier stage whose `plan` artifact holds this stage's steps.
    pub steps_from: Option<Slug>,
    /// Source may change here, once the stage's own plan, if it has one, is approved.
    pub writes_code: bool,
    /// Stages that its gate offers to add where the route leaves them out.
    pub offers: Vec<Slug>,
    /// Shell commands that `submit` runs before the last gate opens.
    pub commands: Vec<String>,
    /// Its brief carries the test strategy.
    pub tests: bool,
}

choice! {
    /// How the stage's roles share its work.
    #[derive(Default)]
    pub enum Mode {
        #[default]
        Inline,
        Subagent,
        Pipeline,
        Mob,
    }
}

choice! {
    /// Who lets a stage end.
    #[derive(Default)]
    pub enum Gate {
        /// A person decides.
        #[default]
        Person,
        /// A person decides, unless they started the intent with `-y`.
        PersonOrYes,
        /// `submit` finishes the stage. With nothing to produce, it finishes by itself.
        None,
    }
}

choice! {
    /// Something that is known about the project when an intent starts.
    pub enum ProjectFact {
        /// There is no code yet.
        Greenfield,
        /// The space already holds a scan of the code.
        Scanned,
    }
}

/// An artifact is a file that a stage hands in.
#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Artifact {
    pub name: Slug,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: ArtifactKind,
    /// Relative to the stage's folder, unless it starts with `{root}`; may use `{unit}`.
    /// By default `<name>.md`, or `<name>.json` for traceability.
    pub file: Option<String>,
    pub optional: bool,
    /// The kinds of unit that owe it; by default all.
    pub for_units: Vec<UnitKind>,
    /// Headings that it should have. Missing ones are shown at the gate.
    pub sections: Vec<String>,
    /// At minimal depth its gate asks for this document alone, which then stands in for the others.
    pub main: bool,
    /// These headings take the place of `sections` at minimal depth.
    pub minimal_sections: Vec<String>,
    pub uses: Vec<ArtifactUse>,
}

choice! {
    /// The kind decides how the tool reads and checks an artifact.
    #[derive(Default)]
    pub enum ArtifactKind {
        #[default]
        Document,
        /// Steps with checkboxes, all of which the stage must tick.
        Plan,
        Questions,
        /// Holds the unit graph.
        Units,
        Traceability,
    }
}

choice! {
    /// What the tool reads out of a document.
    pub enum ArtifactUse {
        /// Defines the requirement ids that later artifacts are traced to.
        Requirements,
        /// Every requirement should reach a story.
        Stories,
        /// Every requirement should reach a design.
        Design,
        /// Its acceptance criteria should follow EARS.
        Ears,
        /// Marks later conditional stages EXECUTE or SKIP; approving it sets the route.
        Route,
    }
}

/// A named choice of stages, in `scopes/<name>.yaml`.
#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    pub name: Slug,
    pub workflow: Slug,
    pub description: String,
    pub depth: Level,
    /// By default it is the same as the depth.
    pub test_strategy: Option<Level>,
    /// Words of a description that suggest this scope, in any language.
    pub keywords: Vec<String>,
    /// Stages that finish by themselves are on every route and need not be listed.
    #[serde_with(skip_apply)]
    pub stages: Vec<Slug>,
    /// These stages are worked in another way where an intent starts in this scope.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: BTreeMap<Slug, StageOverride>,
    /// These take the place of `overrides` where the intent adopts a branch that has code already.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides_if_adopted: BTreeMap<Slug, StageOverride>,
}

choice! {
    /// How deep the documents go, or how much is tested.
    pub enum Level {
        Minimal,
        Standard,
        Comprehensive,
    }
}
