//! The repository as one step of a run finds it, and the runner's own commits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, Job, Kind, Phase, Round};
use super::groups;
use super::routine::{Chore, Routine};
use crate::documents::plan::StepId;
use crate::engine::Next;
use crate::error::{Error, Result};
use crate::intent::artifacts::GateFiles;
use crate::intent::gate_notes::gate_title;
use crate::intent::{Intent, Workspace, questions};
use crate::names::Place;
use crate::record::trailers;
use crate::workflow::{Part, Stage};
use crate::{submit, text};

pub struct Scene {
    pub workspace: Workspace,
    pub intent: Intent,
    pub stage: Stage,
    pub at: Place,
    pub part: Part,
    pub routine: Routine,
}

impl Scene {
    /// None where no work is due.
    pub fn of(workspace: Workspace, intent: Intent) -> Result<Option<Self>> {
        let Next::Work { stage, at, part } = intent.next() else { return Ok(None) };
        workspace.require_writable(&intent)?;
        let (routine, stage) = (Routine::of(&workspace, &intent.state, stage)?, stage.clone());
        Ok(Some(Self { workspace, intent, stage, at, part, routine }))
    }

    pub fn round(&self) -> Round {
        (self.at.clone(), self.part, self.intent.state.progress(&self.at).rejections)
    }

    /// Holds the checkpoint and every call's prompt and output.
    pub fn run_folder(&self) -> PathBuf {
        self.workspace.repo.local_file("run").join(self.intent.record.name())
    }

    /// From the top of the working tree, where it lies within.
    pub fn shown(&self, path: &Path) -> String {
        let inside = self.workspace.repo.root().ok().and_then(|root| path.strip_prefix(root).ok());
        inside.unwrap_or(path).display().to_string()
    }

    pub fn title(&self, job: &Job) -> String {
        let (done, total) = self.intent.state.stages_passed();
        let steps = if job.steps().is_empty() { String::new() } else { format!(" {}", text::listed(job.steps())) };
        format!("[{}/{total}] {}{steps}", done + 1, text::capitalized(gate_title(&self.stage, &self.at, self.part)))
    }

    pub fn draft_path(&self) -> Option<String> {
        Some(format!("{}/{}", self.files().folder, self.routine.draft.as_ref()?))
    }

    pub fn files(&self) -> GateFiles {
        GateFiles::of(&self.intent.state, &self.stage, &self.at, self.part)
    }

    /// An artifact with a question that waits for the person.
    pub fn open_questions(&self) -> Result<Option<String>> {
        let asked = questions::of_stage(&self.workspace, &self.intent)?;
        Ok(asked.into_iter().find(|asked| asked.question.answer.is_none()).map(|asked| asked.path))
    }

    /// None once the steps that were asked for are done.
    pub fn next_job(&self, checkpoint: &Checkpoint, tasks: &[String]) -> Result<Option<Job>> {
        let is_first_round = !self.intent.state.progress(&self.at).was_submitted;
        if let Some(chore) = self.routine.before.get(checkpoint.chores_done).filter(|_| is_first_round) {
            return self.begin(Kind::Chore(chore.clone())).map(Some);
        }
        let plan = self.workspace.steps(&self.intent.state, &self.stage, &self.at)?;
        let Some((_, plan)) = plan.filter(|_| self.stage.writes_code) else { return self.begin(Kind::Stage).map(Some) };
        let steps: Vec<_> = groups::next_group(&plan, tasks)?.iter().map(|step| step.id.clone()).collect();
        let kind = if steps.is_empty() { tasks.is_empty().then_some(Kind::Stage) } else { Some(Kind::Group(steps)) };
        kind.map(|kind| self.begin(kind)).transpose()
    }

    /// The runner commits whatever changes, so the person's own changes must be out of the way.
    fn begin(&self, kind: Kind) -> Result<Job> {
        let mut foreign = BTreeSet::new();
        for path in self.workspace.repo.uncommitted(&[])?.into_iter().filter(|it| !self.intent.state.route.holds(it)) {
            if self.workspace.committed().has(&path)? {
                let error =
                    Error::refused(format!("{path} has uncommitted changes, which would go into the run's commits"));
                return Err(error.help("commit them or run `git stash`, then run this again"));
            }
            foreign.insert(path);
        }
        let base = self.workspace.head.id;
        Ok(Job { kind, phase: Phase::Make, base, foreign, failures: Vec::new(), findings: None, summary: None })
    }

    pub fn is_checked(&self, job: &Job) -> bool {
        match job.kind {
            Kind::Chore(_) => false,
            Kind::Group(_) => true,
            Kind::Stage => self.routine.validate,
        }
    }

    /// Commits the job's work, through the user's hooks, and submits a finished stage.
    pub fn conclude(mut self, job: &Job) -> Result<()> {
        self.workspace = self.workspace.lock()?;
        self.intent = self.workspace.load(&self.workspace.head, &self.intent.record)?;
        match &job.kind {
            Kind::Chore(Chore(name)) => {
                self.commit(job, &[], &format!("docs(aidlc): {name} before {}", self.stage.slug))
            }
            Kind::Group(steps) => {
                let message = self.tick(steps)?;
                self.commit(job, &[], &message)
            }
            Kind::Stage => {
                let artifacts = self.files().uncommitted(&self.workspace)?;
                self.commit(job, &artifacts, &format!("chore(aidlc): finish {}", self.stage.slug))?;
                submit::submit(&mut self.workspace, &mut self.intent, job.summary.clone())
            }
        }
    }

    /// Returns the message for the steps' commit, which names them in case the agent committed their ticks.
    fn tick(&self, steps: &[StepId]) -> Result<String> {
        let plan = self.workspace.steps(&self.intent.state, &self.stage, &self.at)?;
        let (path, plan) = plan.ok_or_else(|| self.intent.refusal("the plan is no longer approved"))?;
        self.workspace.tick(&path, steps)?;
        let first = steps.first().and_then(|id| plan.find(id.as_str()));
        let named = first.filter(|_| steps.len() > 1).and_then(|step| plan.find(step.group.as_str())).or(first);
        let title = named.map_or_else(|| text::listed(steps), |step| text::printable(&step.title));
        let trailers: String = steps.iter().map(|id| format!("\n{}: {id}", trailers::STEP)).collect();
        Ok(format!(
            "feat({}): {}\n{trailers}",
            self.intent.state.route.label,
            text::shortened(&uncapitalized(&title), 60)
        ))
    }

    fn commit(&mut self, job: &Job, except: &[String], message: &str) -> Result<()> {
        let mut paths = self.workspace.repo.uncommitted(&[])?;
        paths.retain(|path| !job.foreign.contains(path) && !except.contains(path));
        if paths.is_empty() { Ok(()) } else { self.workspace.commit_files(&paths, message) }
    }
}

/// commitlint's usual rules refuse a subject in sentence case.
fn uncapitalized(title: &str) -> String {
    let mut chars = title.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}
