//! Where a run stands within a stage. It lives in `.git/aidlc/`, and is saved after every call.

use std::collections::BTreeSet;
use std::path::Path;

use git_aidlc::error::Result;
use git_aidlc::git::disk;
use git_aidlc::model::documents::plan::StepId;
use git_aidlc::model::names::{ObjectId, Place};
use git_aidlc::model::workflow::Part;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::routine::Chore;

/// Identifies one go at a gate. Each rejection begins a new one.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundId {
    pub place: Place,
    pub part: Part,
    pub rejections: u32,
}

/// What a run needs in order to go on with a round after it was stopped.
#[derive(Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub round: RoundId,
    pub chores_done: usize,
    pub job: Option<Job>,
}

/// A job is a piece of work that ends in one commit.
#[serde_as]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub kind: JobKind,
    pub phase: JobPhase,
    /// The job began at this commit.
    #[serde_as(as = "DisplayFromStr")]
    pub base: ObjectId,
    /// These untracked files were there before the job. They are the person's, so the job never commits them.
    pub foreign: BTreeSet<String>,
    /// This says, for each attempt so far, why it failed.
    pub failures: Vec<String>,
    /// The next attempt must put these right.
    pub findings: Option<String>,
    /// This is the agent's own summary, which goes into the submission.
    pub summary: Option<String>,
}

/// What a job produces.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum JobKind {
    Chore(Chore),
    /// The job builds these steps of the approved plan.
    Group(Vec<StepId>),
    /// The job writes the stage's own artifacts.
    Stage,
}

/// What happens to a job next. A failed check or a refused commit sends it back to `Make`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JobPhase {
    Make,
    Check,
    Commit,
}

impl Checkpoint {
    /// A checkpoint from another round no longer applies.
    pub fn load(file: &Path, round: RoundId) -> Result<Self> {
        match disk::read_json::<Self>(file)? {
            Some(saved) if saved.round == round => Ok(saved),
            _ => Ok(Self { round, chores_done: 0, job: None }),
        }
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        disk::write_json(file, self)
    }
}

impl Job {
    pub fn send_back(&mut self, findings: String) {
        self.failures.push(findings.clone());
        self.findings = Some(findings);
        self.phase = JobPhase::Make;
    }

    pub fn steps(&self) -> &[StepId] {
        if let JobKind::Group(steps) = &self.kind { steps } else { &[] }
    }
}
