//! Which of a stage's artifacts are asked for, by the depth and the kind of unit.
//!
//! A gate may mark one document as its main one. At minimal depth that is all it asks for, and what matters of the
//! others is written there. A gate that marks none asks for the same at every depth.

use super::{Artifact, ArtifactKind, Level, Mode, Part, Stage};
use crate::model::documents::units::UnitKind;

/// How much a gate wants one of its artifacts. Whichever file is written is checked and approved all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// The gate stays shut without it.
    Owed,
    /// It is written if there is something to say.
    WhereNeeded,
    NotAsked,
}

impl Stage {
    /// Tells whether this gate asks for its main document alone.
    pub fn is_condensed(&self, part: Part, depth: Level) -> bool {
        depth == Level::Minimal && self.written_for(part).iter().any(|artifact| artifact.main)
    }

    /// One document is written in one sitting: the other modes have each role write a file of its own.
    pub fn mode_at(&self, part: Part, depth: Level) -> Mode {
        if self.is_condensed(part, depth) { Mode::Inline } else { self.mode }
    }

    pub fn need_for(&self, artifact: &Artifact, depth: Level, unit_kind: Option<UnitKind>) -> Need {
        let part = self.part_of(artifact);
        if !self.is_condensed(part, depth) || artifact.kind == ArtifactKind::Questions {
            return artifact.need_in_full(unit_kind);
        }
        // The main document speaks for the rest, even in a unit whose kind it doesn't suit by itself.
        let owes_anything = self.written_for(part).iter().any(|other| other.is_owed_by(unit_kind));
        if artifact.main && owes_anything { Need::Owed } else { Need::NotAsked }
    }

    /// Finds the document that holds what `artifact` would have said, where that wasn't written.
    pub fn stand_in_for(&self, artifact: &Artifact) -> Option<&Artifact> {
        if artifact.main || artifact.kind == ArtifactKind::Questions {
            return None;
        }
        self.written_for(self.part_of(artifact)).iter().find(|other| other.main)
    }

    /// Returns the artifacts that are written for this gate, and not for an earlier one.
    pub fn written_for(&self, part: Part) -> &[Artifact] {
        match part {
            Part::Plan => &self.plan,
            Part::Result => &self.produces,
        }
    }

    pub(crate) fn part_of(&self, artifact: &Artifact) -> Part {
        if self.plan.contains(artifact) { Part::Plan } else { Part::Result }
    }
}

impl Artifact {
    /// Says how much it is wanted where nothing is condensed. One that names no kinds suits every unit, and a unit
    /// of no kind takes every artifact.
    fn need_in_full(&self, unit_kind: Option<UnitKind>) -> Need {
        let suits = unit_kind.is_none_or(|kind| self.for_units.is_empty() || self.for_units.contains(&kind));
        if !suits {
            Need::NotAsked
        } else if self.optional {
            Need::WhereNeeded
        } else {
            Need::Owed
        }
    }

    /// Tells whether such a unit owes it where nothing is condensed.
    pub fn is_owed_by(&self, unit_kind: Option<UnitKind>) -> bool {
        self.need_in_full(unit_kind) == Need::Owed
    }

    pub fn sections_at(&self, depth: Level) -> &[String] {
        if depth == Level::Minimal && !self.minimal_sections.is_empty() {
            &self.minimal_sections
        } else {
            &self.sections
        }
    }
}
