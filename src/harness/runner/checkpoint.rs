//! Where a run stands within a stage. It lives in `.git/aidlc/`, and is saved after every call.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::routine::Chore;
use crate::disk;
use crate::documents::plan::StepId;
use crate::error::Result;
use crate::names::{ObjectId, Place};
use crate::workflow::Part;

/// One go at a gate, with the number of rejections before it.
pub type Round = (Place, Part, u32);

#[derive(Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub round: Round,
    pub chores_done: usize,
    pub job: Option<Job>,
}

/// Work that ends in a commit.
#[serde_as]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub kind: Kind,
    pub phase: Phase,
    /// The commit that it began at.
    #[serde_as(as = "DisplayFromStr")]
    pub base: ObjectId,
    /// Untracked files that were there before, which are the person's.
    pub foreign: BTreeSet<String>,
    /// Why each attempt so far failed.
    pub failures: Vec<String>,
    /// What the next attempt must put right.
    pub findings: Option<String>,
    pub summary: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    Chore(Chore),
    Group(Vec<StepId>),
    /// The stage's own artifacts.
    Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Make,
    Check,
    Commit,
}

impl Checkpoint {
    /// A checkpoint from another round no longer applies.
    pub fn load(file: &Path, round: Round) -> Result<Self> {
        let saved = disk::read_json::<Self>(file)?.filter(|saved| saved.round == round);
        Ok(saved.unwrap_or(Self { round, chores_done: 0, job: None }))
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        disk::write_json(file, self)
    }
}

impl Job {
    pub fn send_back(&mut self, findings: String) {
        self.failures.push(findings.clone());
        (self.findings, self.phase) = (Some(findings), Phase::Make);
    }

    pub fn steps(&self) -> &[StepId] {
        if let Kind::Group(steps) = &self.kind { steps } else { &[] }
    }
}
