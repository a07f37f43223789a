//! What is measured, and the targets.

use std::fs;

use crate::measure::{Job, medians};
use crate::peers;
use crate::repositories::{MARK, large, signed, small, small_in_code, talkative};
use crate::room::{BINARY, Project, SOURCE};

pub struct Row {
    pub name: &'static str,
    /// Of our time to the first of [`Outcome::others`].
    pub highest_ratio: f64,
    pub most_megabytes: f64,
    pub measure: fn() -> Outcome,
}

/// Times are in milliseconds.
pub struct Outcome {
    pub ours: f64,
    pub others: Vec<(&'static str, f64)>,
    pub megabytes: f64,
}

const fn row(name: &'static str, highest_ratio: f64, most_megabytes: f64, measure: fn() -> Outcome) -> Row {
    Row { name, highest_ratio, most_megabytes, measure }
}

pub const ROWS: &[Row] = &[
    row("status-small", 3.5, 30.0, || reading(&small(), "status")),
    row("next-small", 3.5, 30.0, || reading(&small(), "next")),
    row("status-large", 5.0, 200.0, || reading(&large(), "status")),
    row("next-large", 5.0, 200.0, || reading(&large(), "next")),
    row("status-no-cache", 25.0, 200.0, || status_without_cache(&large())),
    row("approve-small", 10.0, 200.0, || approve(&small())),
    row("approve-long-audit", 20.0, 200.0, || approve(&talkative())),
    row("hooks-small", 0.25, 30.0, || hooks(&small_in_code())),
    row("hooks-large", 0.1, 200.0, || hooks(&large())),
    row("agent-prompt", 3.0, 30.0, || agent_hook(&small(), "prompt")),
    row("agent-tool", 3.0, 30.0, || agent_hook(&small(), "tool")),
    row("agent-session", 3.0, 30.0, || agent_hook(&small(), "session")),
    row("agent-compact", 3.0, 30.0, || agent_hook(&small(), "compact")),
    row("verify", 0.025, 200.0, || verify(&signed())),
    row("intents", 50.0, 200.0, || reading(&large(), "intents")),
];

fn against(ours: &Job, name: &'static str, other: &[&str]) -> Outcome {
    let times = medians(&[ours, &Job::new(ours.project, other)]);
    Outcome { ours: times[0], others: vec![(name, times[1])], megabytes: ours.peak_megabytes() }
}

fn against_floor(ours: &Job) -> Outcome {
    // By its full path, as ours is: a search of PATH would raise the floor.
    let git = format!("{}/git", ours.project.git(&["--exec-path"]));
    against(ours, "floor", &[&git, "rev-parse", "HEAD"])
}

fn reading(project: &Project, command: &str) -> Outcome {
    against_floor(&Job::new(project, &[BINARY, command]))
}

fn status_without_cache(project: &Project) -> Outcome {
    project.aidlc(&["status"]);
    let cache = project.path(".git/aidlc/cache");
    against_floor(&Job {
        project,
        argv: &[BINARY, "status"],
        prepare: &|| fs::remove_dir_all(&cache).unwrap(),
        input: None,
    })
}

fn approve(project: &Project) -> Outcome {
    let prepare = || {
        project.git(&["reset", "--hard", MARK]);
        project.aidlc(&["status"]);
        project.say("approve");
    };
    against_floor(&Job { project, argv: &[BINARY, "approve"], prepare: &prepare, input: None })
}

/// What each set of hooks adds to a commit that has none.
fn hooks(project: &Project) -> Outcome {
    let prepare = || {
        project.git(&["reset", "--soft", MARK]);
        project.append(SOURCE, "more = True\n");
        project.git(&["add", SOURCE]);
    };
    let folders = ["none", "ours"].into_iter().chain(peers::NAMES);
    let settings: Vec<String> =
        folders.map(|name| format!("core.hooksPath=.git/hooks-{name}").replace("-ours", "")).collect();
    let commands: Vec<_> =
        settings.iter().map(|hooks| ["git", "-c", hooks, "commit", "-qm", "Add more\n\nAIDLC-Step: 1 wip"]).collect();
    let jobs: Vec<Job> = commands.iter().map(|argv| Job { project, argv, prepare: &prepare, input: None }).collect();
    let times = medians(&jobs.iter().collect::<Vec<_>>());
    let others = peers::NAMES.into_iter().zip(times[2..].iter().map(|time| time - times[0])).collect();
    Outcome { ours: times[1] - times[0], others, megabytes: jobs[1].peak_megabytes() }
}

fn agent_hook(project: &Project, name: &str) -> Outcome {
    let input = project.room.join("payload.json");
    let payload =
        r#"{"prompt": "go on", "prompt_id": "1", "tool_name": "Bash", "tool_input": {"command": "git commit"}}"#;
    fs::write(&input, payload).unwrap();
    // Otherwise the prompt would be dropped as a second delivery, or pile up for the other rows.
    let prepare = || {
        for file in ["last-delivery", "inbox.jsonl"] {
            fs::write(project.path(".git/aidlc").join(file), "").unwrap();
        }
    };
    let argv = &[BINARY, "hook", name, "--harness", "claude"];
    against_floor(&Job { project, argv, prepare: &prepare, input: Some(&input) })
}

fn verify(project: &Project) -> Outcome {
    let ours = Job::new(project, &[BINARY, "verify", "--base", "main"]);
    against(&ours, "git log --format=%G?", &["git", "log", "--format=%G?", "main..signed-commits"])
}
