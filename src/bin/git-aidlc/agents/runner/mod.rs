//! `run`: has a headless agent do each job in a fresh process, a second one check it, and commits the result.

mod agent;
mod checkpoint;
mod due_work;
mod groups;
mod labels;
mod prompt;
mod routine;

use std::path::Path;
use std::time::Instant;

use fs_err::File;
use itertools::Itertools;

pub use self::agent::Agent;
use git_aidlc::error::{Error, ErrorKind, Result};
use git_aidlc::git::disk;
use git_aidlc::model::{secrets, text};
use git_aidlc::{Intent, Workspace};

use self::agent::CallResult;
use self::checkpoint::{Checkpoint, Job, JobKind, JobPhase};
use self::due_work::DueWork;
use self::labels::CheckResult;
use self::prompt::Purpose;
use crate::screens::errors;

/// What the person asked of a run.
pub struct RunOptions {
    pub intent: Option<String>,
    /// Only these steps or groups are built. If the list is empty, all are.
    pub tasks: Vec<String>,
    pub retries: usize,
}

/// The reason why a run ended without an error.
pub enum StopReason {
    /// A gate waits, or the intent is parked or over.
    NoWork,
    /// The file at this path has a question for the person.
    Questions(String),
    /// The steps that the person named are built.
    TasksDone,
}

/// Holds what stays the same throughout a run.
struct Runner<'a> {
    agent: &'a Agent,
    options: &'a RunOptions,
    show: &'a dyn Fn(&str),
}

/// Where the stage takes a draft from the person and nothing is written yet, starts that file and returns its path.
pub fn open_draft(workspace: Workspace, intent: Intent) -> Result<Option<String>> {
    let Some(work) = DueWork::of(workspace, intent)? else { return Ok(None) };
    let repo = &work.workspace.repo;
    let state = &work.intent.state;
    let has_artifacts = !work.files().on_disk(repo)?.is_empty();
    let Some(path) = work.draft_path() else { return Ok(None) };
    if has_artifacts || repo.exists(&path) {
        return Ok(None);
    }
    let form = work.workspace.rule_text("runner/draft.md")?.unwrap_or_default();
    let request = secrets::mask(&state.description);
    repo.write_file(&path, format!("# {}\n\n{request}\n\n{form}\n", state.route.label))?;
    Ok(Some(path))
}

/// Does job after job until a person is needed. `show` gets each line of progress.
pub fn run(agent: &Agent, options: &RunOptions, show: &dyn Fn(&str)) -> Result<StopReason> {
    let workspace = Workspace::open()?;
    let _lock = lock_out_other_runs(&workspace)?;
    let record = workspace.intent(options.intent.as_deref())?.record;
    let runner = Runner { agent, options, show };
    loop {
        agent.require_uninterrupted()?;
        let now = Workspace::open()?;
        if now.branch_name() != workspace.branch_name() {
            let branch = text::shell_word(workspace.branch_name());
            return Err(Error::refused("the branch changed during the run").help(format!("run `git switch {branch}`")));
        }
        let intent = now.load(&now.head, &record)?;
        let Some(work) = DueWork::of(now, intent)? else { return Ok(StopReason::NoWork) };
        if let Some(stop) = runner.advance(work)? {
            return Ok(stop);
        }
    }
}

fn lock_out_other_runs(workspace: &Workspace) -> Result<File> {
    let busy = || Error::refused("another run is working in this tree").help("wait for it, or stop it with Ctrl-C");
    disk::try_lock(&workspace.repo.local_file("run.lock"))?.ok_or_else(busy)
}

impl Runner<'_> {
    /// Begins a job, or makes one call or one commit. Whatever happens, the checkpoint says where to go on.
    fn advance(&self, work: DueWork) -> Result<Option<StopReason>> {
        let file = work.run_folder().join("checkpoint.json");
        let mut checkpoint = Checkpoint::load(&file, work.round())?;
        let Some(job) = &mut checkpoint.job else {
            checkpoint.job = work.next_job(&checkpoint, &self.options.tasks)?;
            checkpoint.save(&file)?;
            if checkpoint.job.is_none() {
                return Ok(Some(StopReason::TasksDone));
            }
            return Ok(None);
        };
        if let Some(path) = work.open_questions()? {
            job.phase = JobPhase::Make;
            checkpoint.save(&file)?;
            return Ok(Some(StopReason::Questions(path)));
        }
        if job.failures.len() > self.options.retries {
            let error = self.explain_failures(&work, job)?;
            // The next run gets all its retries again.
            job.failures.clear();
            checkpoint.save(&file)?;
            return Err(error);
        }
        if job.phase != JobPhase::Commit {
            self.attempt(&work, job)?;
        } else if self.try_to_conclude(work, job)? {
            match job.kind {
                JobKind::Stage => {
                    // The submission ends the round, so there is nothing to go on with.
                    disk::remove(&file)?;
                    return Ok(None);
                }
                JobKind::Chore(_) => checkpoint.chores_done += 1,
                JobKind::Group(_) => {}
            }
            checkpoint.job = None;
        }
        checkpoint.save(&file)?;
        Ok(None)
    }

    /// Has the agent make or check the job's work, and moves the job on by its reply.
    fn attempt(&self, work: &DueWork, job: &mut Job) -> Result<()> {
        match self.call(work, job, &prompt::next_purpose(job))? {
            CallResult::Failed(why) => self.count_failure(job, why),
            CallResult::Replied(reply) if job.phase == JobPhase::Make => {
                if let Some(summary) = labels::value_of(&reply, "summary") {
                    job.summary = Some(summary);
                }
                job.phase = if work.is_checked(job) { JobPhase::Check } else { JobPhase::Commit };
            }
            CallResult::Replied(reply) => self.follow_check(job, reply),
        }
        Ok(())
    }

    fn follow_check(&self, job: &mut Job, reply: String) {
        match labels::check_result(&reply) {
            Some(CheckResult::Pass) => job.phase = JobPhase::Commit,
            Some(CheckResult::Fail) => {
                self.show_failure(&reply);
                job.send_back(reply);
            }
            None => self.count_failure(job, "the check's reply had no line `VERDICT: PASS` or `VERDICT: FAIL`".into()),
        }
    }

    /// The job stays in its phase, so the same call is made again.
    fn count_failure(&self, job: &mut Job, why: String) {
        self.show_failure(&why);
        job.failures.push(why);
    }

    /// Returns whether the job is over. What a hook or `submit` refuses goes back to the agent.
    fn try_to_conclude(&self, work: DueWork, job: &mut Job) -> Result<bool> {
        let title = work.title(job);
        let Err(error) = work.conclude(job) else {
            let outcome = if matches!(job.kind, JobKind::Stage) { "submitted" } else { "committed" };
            (self.show)(&format!("{title}: {outcome}"));
            return Ok(true);
        };
        // Ctrl-C reaches git too, and that is no fault of the agent's.
        self.agent.require_uninterrupted()?;
        if error.kind() != ErrorKind::Refused {
            return Err(error);
        }
        let cause = errors::cause(&error);
        self.show_failure(&cause);
        job.send_back(cause);
        Ok(false)
    }

    /// Has the agent analyse the failed attempts, and returns the error that ends the run. A rule that the agent
    /// suggests is only proposed: a person decides whether it is kept.
    fn explain_failures(&self, work: &DueWork, job: &Job) -> Result<Error> {
        let analysis = match self.call(work, job, &Purpose::Analyse)? {
            CallResult::Replied(analysis) => analysis,
            CallResult::Failed(why) => why,
        };
        let mut help = format!("the same command tries again; the logs are in {}", work.shown(&work.run_folder()));
        if let Some(rule) = labels::value_of(&analysis, "rule") {
            help = format!("to keep the proposed rule: git aidlc learn -- {}\n{help}", text::shell_word(&rule));
        }
        let times = text::counted(job.failures.len(), "time");
        Ok(Error::refused(format!("{} failed {times}\n{}", work.title(job), analysis.trim())).help(help))
    }

    fn call(&self, work: &DueWork, job: &Job, purpose: &Purpose) -> Result<CallResult> {
        let folder = work.run_folder();
        let number = calls_logged_in(&folder)? + 1;
        let log = folder.join(format!("{number:03}-{}-{purpose}", work.stage.slug));
        let variables = [
            ("AIDLC_TASK", purpose.to_string()),
            ("AIDLC_STAGE", work.stage.slug.to_string()),
            ("AIDLC_STEPS", job.steps().iter().join(" ")),
        ];
        (self.show)(&format!("{}: {purpose}", work.title(job)));
        let start = Instant::now();
        let root = work.workspace.repo.root()?;
        let prompt = prompt::compose(work, job, purpose)?;
        let result = self.agent.call(root, &log, &prompt, &variables)?;
        (self.show)(&format!("      {}s, {}.out", start.elapsed().as_secs(), work.shown(&log)));
        Ok(result)
    }

    fn show_failure(&self, why: &str) {
        for line in why.lines().filter(|line| !line.trim().is_empty()).take(5) {
            (self.show)(&format!("      ! {}", text::shortened(line, 200)));
        }
    }
}

/// Each call leaves one Markdown file, which is its prompt.
fn calls_logged_in(folder: &Path) -> Result<usize> {
    let files = disk::entries(folder)?;
    Ok(files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "md")).count())
}
