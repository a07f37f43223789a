//! `run`: has a headless agent do each job in a fresh process, a second one check it, and commits the result.

mod agent;
mod checkpoint;
mod groups;
mod prompt;
mod routine;
mod scene;
mod verdict;

use std::time::Instant;

use fs_err::File;
use itertools::Itertools;

pub use self::agent::Agent;
use self::agent::Outcome;
use self::checkpoint::{Checkpoint, Job, Kind, Phase};
use self::prompt::Task;
use self::scene::Scene;
use self::verdict::Verdict;
use crate::error::{Error, ErrorKind, Result};
use crate::intent::{Intent, Workspace};
use crate::record::secrets;
use crate::{disk, text};

pub struct Options {
    pub intent: Option<String>,
    /// Steps or groups; none means all.
    pub tasks: Vec<String>,
    pub retries: usize,
}

pub enum Stop {
    /// A gate waits, or the intent is parked or over.
    NoWork,
    /// In this file.
    Questions(String),
    TasksDone,
}

struct Runner<'a> {
    agent: &'a Agent,
    options: &'a Options,
    show: &'a dyn Fn(&str),
}

/// Where the stage takes a draft from the person and nothing is written yet, starts that file.
pub fn open_draft(workspace: Workspace, intent: Intent) -> Result<Option<String>> {
    let Some(scene) = Scene::of(workspace, intent)? else { return Ok(None) };
    let (repo, state) = (&scene.workspace.repo, &scene.intent.state);
    let is_untouched = scene.files().on_disk(repo)?.is_empty();
    let Some(path) = scene.draft_path().filter(|path| is_untouched && !repo.exists(path)) else { return Ok(None) };
    let form = scene.workspace.rule_text("runner/draft.md")?.unwrap_or_default();
    let request = secrets::mask(&state.description);
    repo.write_file(&path, format!("# {}\n\n{request}\n\n{form}\n", state.route.label))?;
    Ok(Some(path))
}

pub fn run(agent: &Agent, options: &Options, show: &dyn Fn(&str)) -> Result<Stop> {
    let workspace = Workspace::open()?;
    let _only_run = claim(&workspace)?;
    let (runner, record) = (Runner { agent, options, show }, workspace.intent(options.intent.as_deref())?.record);
    loop {
        agent.require_uninterrupted()?;
        let now = Workspace::open()?;
        if now.branch_name() != workspace.branch_name() {
            let branch = text::shell_word(workspace.branch_name());
            return Err(Error::refused("the branch changed during the run").help(format!("run `git switch {branch}`")));
        }
        let intent = now.load(&now.head, &record)?;
        let Some(scene) = Scene::of(now, intent)? else { return Ok(Stop::NoWork) };
        if let Some(stop) = runner.step(scene)? {
            return Ok(stop);
        }
    }
}

fn claim(workspace: &Workspace) -> Result<File> {
    let busy = || Error::refused("another run is working in this tree").help("wait for it, or stop it with Ctrl-C");
    disk::try_lock(&workspace.repo.local_file("run.lock"))?.ok_or_else(busy)
}

impl Runner<'_> {
    /// One call or one commit. Whatever happens to it, the checkpoint says where to go on.
    fn step(&self, scene: Scene) -> Result<Option<Stop>> {
        let file = scene.run_folder().join("checkpoint.json");
        let mut checkpoint = Checkpoint::load(&file, scene.round())?;
        let Some(job) = &mut checkpoint.job else {
            checkpoint.job = scene.next_job(&checkpoint, &self.options.tasks)?;
            return checkpoint.save(&file).map(|()| checkpoint.job.is_none().then_some(Stop::TasksDone));
        };
        if let Some(path) = scene.open_questions()? {
            job.phase = Phase::Make;
            return checkpoint.save(&file).map(|()| Some(Stop::Questions(path)));
        }
        if job.failures.len() > self.options.retries {
            let error = self.give_up(&scene, job)?;
            job.failures.clear();
            return checkpoint.save(&file).and(Err(error));
        }
        if job.phase != Phase::Commit {
            self.attempt(&scene, job)?;
        } else if self.conclude(scene, job)? {
            match checkpoint.job.take().map(|job| job.kind) {
                Some(Kind::Stage) => return disk::remove(&file).map(|()| None),
                Some(Kind::Chore(_)) => checkpoint.chores_done += 1,
                _ => {}
            }
        }
        checkpoint.save(&file).map(|()| None)
    }

    fn attempt(&self, scene: &Scene, job: &mut Job) -> Result<()> {
        let reply = match self.call(scene, job, &prompt::task(job))? {
            Ok(reply) => reply,
            Err(why) => {
                self.show_failure(&why);
                job.failures.push(why);
                return Ok(());
            }
        };
        match (job.phase, verdict::verdict(&reply)) {
            (Phase::Make, _) => {
                job.summary = verdict::labelled(&reply, "summary").or(job.summary.take());
                job.phase = if scene.is_checked(job) { Phase::Check } else { Phase::Commit };
            }
            (_, Some(Verdict::Pass)) => job.phase = Phase::Commit,
            (_, Some(Verdict::Fail)) => {
                self.show_failure(&reply);
                job.send_back(reply);
            }
            (_, None) => {
                let why = "the check's reply had no line `VERDICT: PASS` or `VERDICT: FAIL`";
                self.show_failure(why);
                job.failures.push(why.into());
            }
        }
        Ok(())
    }

    /// Whether the job is over. What a hook or `submit` refuses goes back to the agent.
    fn conclude(&self, scene: Scene, job: &mut Job) -> Result<bool> {
        let title = scene.title(job);
        let Err(error) = scene.conclude(job) else {
            let outcome = if matches!(job.kind, Kind::Stage) { "submitted" } else { "committed" };
            (self.show)(&format!("{title}: {outcome}"));
            return Ok(true);
        };
        // Ctrl-C reaches git too, and that is no fault of the agent's.
        self.agent.require_uninterrupted()?;
        if error.kind() != ErrorKind::Refused {
            return Err(error);
        }
        self.show_failure(&error.to_string());
        job.send_back(error.to_string());
        Ok(false)
    }

    /// The rule is only proposed: a person decides whether it is kept.
    fn give_up(&self, scene: &Scene, job: &Job) -> Result<Error> {
        let analysis = self.call(scene, job, &Task::Analyse)?.unwrap_or_else(|why| why);
        let times = text::counted(job.failures.len(), "time");
        let keep = verdict::labelled(&analysis, "rule")
            .map(|rule| format!("to keep the proposed rule: git aidlc learn -- {}\n", text::shell_word(&rule)));
        let help = format!(
            "{}the same command tries again; the logs are in {}",
            keep.unwrap_or_default(),
            scene.shown(&scene.run_folder())
        );
        Ok(Error::refused(format!("{} failed {times}\n{}", scene.title(job), analysis.trim())).help(help))
    }

    fn call(&self, scene: &Scene, job: &Job, task: &Task) -> Result<Outcome> {
        let folder = scene.run_folder();
        let number = disk::entries(&folder)?
            .iter()
            .filter(|entry| entry.extension().is_some_and(|ending| ending == "md"))
            .count()
            + 1;
        let log = folder.join(format!("{number:03}-{}-{task}", scene.stage.slug));
        let variables = [
            ("AIDLC_TASK", task.to_string()),
            ("AIDLC_STAGE", scene.stage.slug.to_string()),
            ("AIDLC_STEPS", job.steps().iter().join(" ")),
        ];
        (self.show)(&format!("{}: {task}", scene.title(job)));
        let start = Instant::now();
        let outcome =
            self.agent.call(scene.workspace.repo.root()?, &log, &prompt::compose(scene, job, task)?, &variables)?;
        (self.show)(&format!("      {}s, {}.out", start.elapsed().as_secs(), scene.shown(&log)));
        Ok(outcome)
    }

    fn show_failure(&self, why: &str) {
        let lines = why.lines().filter(|line| !line.trim().is_empty()).take(5);
        lines.for_each(|line| (self.show)(&format!("      ! {}", text::shortened(line, 200))));
    }
}
