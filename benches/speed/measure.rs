//! Wall time and peak memory of whole processes.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::room::Project;

/// A command to time, and what must be done before each run of it.
pub struct Job<'a> {
    pub project: &'a Project,
    pub argv: &'a [&'a str],
    pub prepare: &'a dyn Fn(),
    /// A file for its standard input.
    pub input: Option<&'a Path>,
}

impl<'a> Job<'a> {
    pub fn new(project: &'a Project, argv: &'a [&'a str]) -> Self {
        Self { project, argv, prepare: &|| (), input: None }
    }

    fn run(&self, wrapper: &[&str]) -> Duration {
        (self.prepare)();
        let argv = [wrapper, self.argv].concat();
        let mut process = self.project.process(argv[0]);
        process.args(&argv[1..]).stdout(Stdio::null());
        process.stdin(self.input.map_or_else(Stdio::null, |input| File::open(input).unwrap().into()));
        let started = Instant::now();
        let output = process.stderr(Stdio::piped()).output().unwrap_or_else(|error| panic!("{}: {error}", argv[0]));
        let took = started.elapsed();
        assert!(output.status.success(), "{argv:?} failed: {}", String::from_utf8_lossy(&output.stderr));
        took
    }

    /// The largest resident size of the process or any child, from GNU time.
    pub fn peak_megabytes(&self) -> f64 {
        let report = crate::room::utf8(&self.project.room.join("peak"));
        self.run(&["time", "--format=%M", "--output", &report]);
        self.project.read(&report).trim().parse::<f64>().unwrap() / 1024.0
    }
}

/// Each job's median in milliseconds. The jobs take turns, so that a busy moment weighs on all of them.
pub fn medians(jobs: &[&Job]) -> Vec<f64> {
    const BUDGET: Duration = Duration::from_secs(10);
    let round = || jobs.iter().map(|job| job.run(&[])).collect::<Vec<_>>();
    round();
    let started = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < 21 || (rounds.len() < 300 && started.elapsed() < BUDGET) {
        rounds.push(round());
    }
    let median = |job: usize| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[job]).collect();
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1000.0
    };
    (0..jobs.len()).map(median).collect()
}
