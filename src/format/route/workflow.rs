//! A workflow as a route's file stores it.
//!
//! These types mirror the model's on purpose. A verifier that a team has pinned refuses any key that
//! it doesn't know, so a change to the model must not reach the file unless it is made here too.

use serde::{Deserialize, Serialize};

use crate::format::words::Word;
use crate::model::documents::units::UnitKind;
use crate::model::names::Slug;
use crate::model::workflow::{Artifact, ArtifactKind, ArtifactUse, Gate, Mode, Phase, ProjectFact, Stage, Workflow};

#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredWorkflow {
    name: Slug,
    title: String,
    #[serde(default = "record_root")]
    root: String,
    guidance: Vec<String>,
    code_from: Option<Slug>,
    merge_point: Option<Slug>,
    default_scope: Option<Slug>,
    spec_json: bool,
    #[serde_with(skip_apply)]
    phases: Vec<StoredPhase>,
    #[serde_with(skip_apply)]
    stages: Vec<StoredStage>,
}

#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredPhase {
    slug: Slug,
    name: String,
    number: Option<u8>,
    offers_stages: bool,
}

#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    Word => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredStage {
    slug: Slug,
    number: String,
    name: String,
    phase: Slug,
    aliases: Vec<Slug>,
    lead: Slug,
    supports: Vec<Slug>,
    reviewer: Option<Slug>,
    mode: Word<Mode>,
    instructions: Option<String>,
    gate: Word<Gate>,
    execute_if: Option<String>,
    skip_if: Option<String>,
    drops_when: Vec<Word<ProjectFact>>,
    optional: bool,
    per_unit: bool,
    folder: Option<String>,
    plan: Vec<StoredArtifact>,
    produces: Vec<StoredArtifact>,
    consumes: Vec<Slug>,
    may_consume: Vec<Slug>,
    steps_from: Option<Slug>,
    writes_code: bool,
    offers: Vec<Slug>,
    commands: Vec<String>,
    tests: bool,
}

#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    Word => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredArtifact {
    name: Slug,
    kind: Word<ArtifactKind>,
    file: Option<String>,
    optional: bool,
    for_units: Vec<Word<UnitKind>>,
    sections: Vec<String>,
    main: bool,
    minimal_sections: Vec<String>,
    uses: Vec<Word<ArtifactUse>>,
}

fn record_root() -> String {
    "{record}".into()
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn converted<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

fn to_words<T>(values: Vec<T>) -> Vec<Word<T>> {
    values.into_iter().map(Word).collect()
}

fn from_words<T>(words: Vec<Word<T>>) -> Vec<T> {
    words.into_iter().map(|word| word.0).collect()
}

impl From<Workflow> for StoredWorkflow {
    fn from(workflow: Workflow) -> Self {
        Self {
            name: workflow.name,
            title: workflow.title,
            root: workflow.root,
            guidance: workflow.guidance,
            code_from: workflow.code_from,
            merge_point: workflow.merge_point,
            default_scope: workflow.default_scope,
            spec_json: workflow.spec_json,
            phases: converted(workflow.phases),
            stages: converted(workflow.stages),
        }
    }
}

impl From<StoredWorkflow> for Workflow {
    fn from(stored: StoredWorkflow) -> Self {
        Self {
            name: stored.name,
            title: stored.title,
            root: stored.root,
            guidance: stored.guidance,
            code_from: stored.code_from,
            merge_point: stored.merge_point,
            default_scope: stored.default_scope,
            spec_json: stored.spec_json,
            phases: converted(stored.phases),
            stages: converted(stored.stages),
        }
    }
}

impl From<Phase> for StoredPhase {
    fn from(phase: Phase) -> Self {
        Self { slug: phase.slug, name: phase.name, number: phase.number, offers_stages: phase.offers_stages }
    }
}

impl From<StoredPhase> for Phase {
    fn from(stored: StoredPhase) -> Self {
        Self { slug: stored.slug, name: stored.name, number: stored.number, offers_stages: stored.offers_stages }
    }
}

impl From<Stage> for StoredStage {
    fn from(stage: Stage) -> Self {
        Self {
            slug: stage.slug,
            number: stage.number,
            name: stage.name,
            phase: stage.phase,
            aliases: stage.aliases,
            lead: stage.lead,
            supports: stage.supports,
            reviewer: stage.reviewer,
            mode: Word(stage.mode),
            instructions: stage.instructions,
            gate: Word(stage.gate),
            execute_if: stage.execute_if,
            skip_if: stage.skip_if,
            drops_when: to_words(stage.drops_when),
            optional: stage.optional,
            per_unit: stage.per_unit,
            folder: stage.folder,
            plan: converted(stage.plan),
            produces: converted(stage.produces),
            consumes: stage.consumes,
            may_consume: stage.may_consume,
            steps_from: stage.steps_from,
            writes_code: stage.writes_code,
            offers: stage.offers,
            commands: stage.commands,
            tests: stage.tests,
        }
    }
}

impl From<StoredStage> for Stage {
    fn from(stored: StoredStage) -> Self {
        Self {
            slug: stored.slug,
            number: stored.number,
            name: stored.name,
            phase: stored.phase,
            aliases: stored.aliases,
            lead: stored.lead,
            supports: stored.supports,
            reviewer: stored.reviewer,
            mode: stored.mode.0,
            instructions: stored.instructions,
            gate: stored.gate.0,
            execute_if: stored.execute_if,
            skip_if: stored.skip_if,
            drops_when: from_words(stored.drops_when),
            optional: stored.optional,
            per_unit: stored.per_unit,
            folder: stored.folder,
            plan: converted(stored.plan),
            produces: converted(stored.produces),
            consumes: stored.consumes,
            may_consume: stored.may_consume,
            steps_from: stored.steps_from,
            writes_code: stored.writes_code,
            offers: stored.offers,
            commands: stored.commands,
            tests: stored.tests,
        }
    }
}

impl From<Artifact> for StoredArtifact {
    fn from(artifact: Artifact) -> Self {
        Self {
            name: artifact.name,
            kind: Word(artifact.kind),
            file: artifact.file,
            optional: artifact.optional,
            for_units: to_words(artifact.for_units),
            sections: artifact.sections,
            main: artifact.main,
            minimal_sections: artifact.minimal_sections,
            uses: to_words(artifact.uses),
        }
    }
}

impl From<StoredArtifact> for Artifact {
    fn from(stored: StoredArtifact) -> Self {
        Self {
            name: stored.name,
            kind: stored.kind.0,
            file: stored.file,
            optional: stored.optional,
            for_units: from_words(stored.for_units),
            sections: stored.sections,
            main: stored.main,
            minimal_sections: stored.minimal_sections,
            uses: from_words(stored.uses),
        }
    }
}
