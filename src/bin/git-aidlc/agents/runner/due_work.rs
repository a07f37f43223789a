//! The work that is due, how it is cut into jobs, and the commit that ends each job.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use git_aidlc::error::{Error, Result};
use git_aidlc::model::documents::plan::{Plan, StepId};
use git_aidlc::model::engine::Next;
use git_aidlc::model::names::Place;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::ops::submit::{self, GateFiles, SubmitOptions};
use git_aidlc::ops::{questions, tick};
use git_aidlc::{Intent, Workspace};

use super::checkpoint::{Checkpoint, Job, JobKind, JobPhase, RoundId};
use super::groups;
use super::routine::{Chore, Routine};
use crate::screens::remedies;

/// The stage that is to be worked on now. It is read afresh before each call or commit, since an agent can change
/// the repository in any way.
pub struct DueWork {
    pub workspace: Workspace,
    pub intent: Intent,
    pub stage: Stage,
    pub at: Place,
    pub part: Part,
    pub routine: Routine,
}

impl DueWork {
    /// Returns `None` where no work is due.
    pub fn of(workspace: Workspace, intent: Intent) -> Result<Option<Self>> {
        let Next::Work { stage, at, part } = intent.next() else { return Ok(None) };
        workspace.require_writable(&intent)?;
        let routine = Routine::of(&workspace, &intent.state, stage)?;
        let stage = stage.clone();
        Ok(Some(Self { workspace, intent, stage, at, part, routine }))
    }

    pub fn round(&self) -> RoundId {
        let rejections = self.intent.state.progress(&self.at).rejections;
        RoundId { place: self.at.clone(), part: self.part, rejections }
    }

    /// This folder holds the checkpoint, and every call's prompt and output.
    pub fn run_folder(&self) -> PathBuf {
        self.workspace.repo.local_file("run").join(self.intent.record.name())
    }

    /// Spells `path` from the top of the working tree if it lies within, and in full otherwise.
    pub fn shown(&self, path: &Path) -> String {
        if let Ok(root) = self.workspace.repo.root()
            && let Ok(inside) = path.strip_prefix(root)
        {
            return inside.display().to_string();
        }
        path.display().to_string()
    }

    pub fn title(&self, job: &Job) -> String {
        let (done, total) = self.intent.state.stages_passed();
        let gate = text::capitalized(gate_title(&self.stage, &self.at, self.part));
        let title = format!("[{}/{total}] {gate}", done + 1);
        if job.steps().is_empty() {
            return title;
        }
        format!("{title} {}", text::listed(job.steps()))
    }

    pub fn draft_path(&self) -> Option<String> {
        let name = self.routine.draft.as_ref()?;
        Some(format!("{}/{name}", self.files().folder))
    }

    pub fn files(&self) -> GateFiles {
        GateFiles::of(&self.intent.state, &self.stage, &self.at, self.part)
    }

    /// Returns the path of an artifact with a question that waits for the person.
    pub fn open_questions(&self) -> Result<Option<String>> {
        let asked = questions::of_stage(&self.workspace, &self.intent)?;
        Ok(asked.into_iter().find(|asked| asked.question.answer.is_none()).map(|asked| asked.path))
    }

    /// Chores come first, then the plan's steps, then the stage's own artifacts. Returns `None` once the steps
    /// that `tasks` names are done.
    pub fn next_job(&self, checkpoint: &Checkpoint, tasks: &[String]) -> Result<Option<Job>> {
        let is_first_round = !self.intent.state.progress(&self.at).was_submitted;
        if is_first_round && let Some(chore) = self.routine.before.get(checkpoint.chores_done) {
            return self.begin(JobKind::Chore(chore.clone())).map(Some);
        }
        if let Some((_, plan)) = self.workspace.steps(&self.intent.state, &self.stage, &self.at)?
            && self.stage.writes_code
        {
            let group = groups::next_group(&plan, tasks)?;
            if !group.is_empty() {
                let steps = group.iter().map(|step| step.id.clone()).collect();
                return self.begin(JobKind::Group(steps)).map(Some);
            }
            if !tasks.is_empty() {
                return Ok(None);
            }
        }
        self.begin(JobKind::Stage).map(Some)
    }

    /// The runner commits whatever changes, so the person's own changes must be out of the way.
    fn begin(&self, kind: JobKind) -> Result<Job> {
        let mut foreign = BTreeSet::new();
        for path in self.workspace.repo.uncommitted(&[])? {
            if self.intent.state.route.holds(&path) {
                continue;
            }
            if self.workspace.committed().has(&path)? {
                let error =
                    Error::refused(format!("{path} has uncommitted changes, which would go into the run's commits"));
                return Err(error.help("commit them or run `git stash`, then run this again"));
            }
            foreign.insert(path);
        }
        let base = self.workspace.head.id;
        Ok(Job { kind, phase: JobPhase::Make, base, foreign, failures: Vec::new(), findings: None, summary: None })
    }

    /// Whether a second agent checks the job's work before it is committed.
    pub fn is_checked(&self, job: &Job) -> bool {
        match job.kind {
            JobKind::Chore(_) => false,
            JobKind::Group(_) => true,
            JobKind::Stage => self.routine.validate,
        }
    }

    /// Commits the job's work, through the user's hooks, and submits a finished stage.
    pub fn conclude(mut self, job: &Job) -> Result<()> {
        self.workspace = self.workspace.lock()?;
        self.intent = self.workspace.load(&self.workspace.head, &self.intent.record)?;
        match &job.kind {
            JobKind::Chore(Chore(name)) => {
                self.commit(job, &[], &format!("docs(aidlc): {name} before {}", self.stage.slug))
            }
            JobKind::Group(steps) => {
                let message = self.tick(steps)?;
                self.commit(job, &[], &message)
            }
            JobKind::Stage => {
                let artifacts = self.files().uncommitted(&self.workspace)?;
                self.commit(job, &artifacts, &format!("chore(aidlc): finish {}", self.stage.slug))?;
                let options = SubmitOptions {
                    summary: job.summary.clone(),
                    command_output: &|| std::io::stderr().into(),
                    word_slip: remedies::with_command,
                };
                submit::submit(&mut self.workspace, &mut self.intent, options)?;
                Ok(())
            }
        }
    }

    /// Ticks the steps, and returns the message for their commit. It names them in case the agent has already
    /// committed their ticks.
    fn tick(&self, steps: &[StepId]) -> Result<String> {
        let plan = self.workspace.steps(&self.intent.state, &self.stage, &self.at)?;
        let (path, plan) = plan.ok_or_else(|| self.intent.refusal("the plan is no longer approved"))?;
        self.workspace.tick(&path, steps)?;
        let subject = text::shortened(&uncapitalized(&title_of(&plan, steps)), 60).to_string();
        let trailers: String = steps.iter().map(|id| format!("\n{}: {id}", tick::STEP_TRAILER)).collect();
        Ok(format!("feat({}): {subject}\n{trailers}", self.intent.state.route.label))
    }

    fn commit(&mut self, job: &Job, except: &[String], message: &str) -> Result<()> {
        let mut paths = self.workspace.repo.uncommitted(&[])?;
        paths.retain(|path| !job.foreign.contains(path) && !except.contains(path));
        if paths.is_empty() { Ok(()) } else { self.workspace.commit_files(&paths, message) }
    }
}

/// Several steps go by the title of their group, if it has one. Otherwise the first step gives the title.
fn title_of(plan: &Plan, steps: &[StepId]) -> String {
    let Some(first) = steps.first().and_then(|id| plan.find(id.as_str())) else { return text::listed(steps) };
    if steps.len() > 1
        && let Some(group) = plan.find(first.group.as_str())
    {
        return text::printable(&group.title);
    }
    text::printable(&first.title)
}

/// commitlint's usual rules refuse a subject in sentence case.
fn uncapitalized(title: &str) -> String {
    let mut chars = title.chars();
    let Some(first) = chars.next() else { return String::new() };
    first.to_lowercase().chain(chars).collect()
}
