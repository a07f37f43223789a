//! Each writing command, stopped at every step. Afterwards its event is wholly there or wholly absent, no prompt is
//! lost or doubled, and the work goes on.
#![cfg(unix)]

use std::fs;

use assert_cmd::assert::Assert;

use crate::room::{BINARY, Printed, Project, SOURCE, utf8};

/// A command, and the state in which it is run.
struct Case {
    prepare: fn(&Project),
    args: &'static [&'static str],
}

const PROMPT: &str = "a prompt that must be kept once";

fn working(p: &Project) {
    p.start();
    p.write_artifacts();
    p.say(PROMPT);
}

fn at_a_gate(p: &Project) {
    p.start();
    p.submit();
    p.say(PROMPT);
    p.say("approve");
}

fn asked_for_changes(p: &Project) {
    p.start();
    p.submit();
    p.say(PROMPT);
    p.say("Mention the overflow as well");
}

fn parked(p: &Project) {
    p.start();
    p.aidlc(&["park"]);
    p.say(PROMPT);
}

fn corrected(p: &Project) {
    p.start();
    let artifact = p.artifact("document");
    p.advance_to("requirements-analysis");
    p.append(&artifact, "\nA correction.\n");
    p.say(PROMPT);
    p.write(p.room.join("artifact"), artifact);
}

const CASES: &[Case] = &[
    Case { prepare: |p| p.say(PROMPT), args: &["start", "fix add", "--scope", "bugfix"] },
    Case { prepare: working, args: &["submit"] },
    Case { prepare: at_a_gate, args: &["approve"] },
    Case { prepare: corrected, args: &["amend", "ARTIFACT", "--sign"] },
    Case { prepare: asked_for_changes, args: &["reject"] },
    Case { prepare: at_a_gate, args: &["sign", "--yes"] },
    Case { prepare: working, args: &["park"] },
    Case { prepare: parked, args: &["resume"] },
    Case { prepare: working, args: &["jump", "3.5", "--sign"] },
];

/// These take every path by which an event is written, so they stand for the rest where steps are many.
const DISTINCT: &[Case] = CASES.split_at(4).0;

fn events(p: &Project) -> Vec<String> {
    p.trailers("AIDLC-Event", "--branches")
}

/// Runs `fault(project, step, argv)` from the same start for each step, until it says that the step was never reached.
fn check(case: &Case, fault: impl Fn(&Project, usize, &[&str]) -> Option<Assert>) {
    let p = Project::new().person();
    (case.prepare)(&p);
    let artifact = fs::read_to_string(p.room.join("artifact")).unwrap_or_default();
    let args: Vec<&str> = case.args.iter().map(|arg| if *arg == "ARTIFACT" { &artifact } else { *arg }).collect();
    let (before, saved) = (events(&p).len(), tempfile::tempdir().unwrap());
    let (room, copy) = (utf8(&p.room.join(".")), utf8(&saved.path().join(".")));
    p.command("cp").args(["-Rp", &room, &copy]).assert().success();
    for step in 1.. {
        let Some(run) = fault(&p, step, &[&[BINARY], &args[..]].concat()) else {
            return assert!(step > 1, "{args:?} was never disturbed");
        };
        println!("{args:?} at step {step}: {}", run.said());
        assert!(!run.said().contains("panicked"));
        assert_recovers(&p, &args, before + 1);
        p.room.run(saved.path(), "sh", &["-c", r#"rm -rf "$0"/* && cp -Rp "$1" "$0""#, &room, &copy]);
    }
}

fn assert_recovers(p: &Project, args: &[&str], expected_events: usize) {
    p.aidlc(&["status"]);
    if events(p).len() < expected_events {
        p.aidlc(args);
    }
    assert_eq!(events(p).len(), expected_events);
    p.with_key(&["abandon", "enough", "--sign"]);
    let log = p.aidlc(&["log"]);
    assert_eq!(log.matches(PROMPT).count(), 1, "{log}");
    assert!(!log.contains("waits for the next event"), "{log}");
    let dirty = p.git(&["status", "--porcelain", "--untracked-files=all"]);
    // Artifacts that the command had no business with are still where they were.
    assert!(
        dirty.lines().all(|line| line.starts_with("??") && line.ends_with(".md") && !line.contains("audit/")),
        "{dirty}"
    );
    assert_eq!(p.git(&["branch", "--list", "aidlc/*"]).lines().count(), 1);
    p.sign();
    p.verify().assert_is_spotless();
}

/// A stand-in for git kills the tool just before, or just after, its n-th call.
fn kill_around_git(p: &Project, step: usize, argv: &[&str]) -> Option<Assert> {
    let (count, git) = (utf8(&p.room.join("count")), p.git(&["--exec-path"]));
    let tick = format!("echo >>'{count}'; [ $(wc -l <'{count}') -ne {step} ] || {{ kill -9 $PPID; exit 1; }}");
    let path = p.room.stand_in("git", &format!("{tick}\n'{git}/git' \"$@\"; status=$?\n{tick}\nexit $status"));
    let run = p.command(argv[0]).args(&argv[1..]).env("PATH", path).assert();
    if run.get_output().status.code().is_some() {
        drop(run.success());
        None
    } else {
        Some(run)
    }
}

/// strace disturbs the tool's n-th system call of one kind.
fn inject(call: &str, effect: &str) -> impl Fn(&Project, usize, &[&str]) -> Option<Assert> {
    move |p, step, argv| {
        let (log, injection) = (utf8(&p.room.join("strace")), format!("inject={call}:{effect}:when={step}"));
        let run = p
            .command("strace")
            .args(["-o", &log, "-e", &format!("trace={call}"), "-e", &injection])
            .args(argv)
            .assert();
        let log = p.read(&log);
        (log.contains("INJECTED") || log.contains("killed by SIGKILL")).then_some(run)
    }
}

#[test]
fn killed_around_each_call_of_git() {
    CASES.iter().for_each(|case| check(case, kill_around_git));
}

#[test]
#[ignore = "needs strace"]
fn killed_at_each_rename_and_removal() {
    for calls in ["/^rename", "/^unlink"] {
        DISTINCT.iter().for_each(|case| check(case, inject(calls, "signal=KILL")));
    }
}

#[test]
#[ignore = "needs strace"]
fn the_disk_fills_up_at_each_write() {
    DISTINCT.iter().for_each(|case| check(case, inject("write", "error=ENOSPC")));
}

#[test]
#[ignore = "needs strace"]
fn killed_at_each_write() {
    DISTINCT.iter().for_each(|case| check(case, inject("write", "signal=KILL")));
}

#[test]
fn sixteen_processes_make_one_history() {
    let p = Project::new();
    at_a_gate(&p);
    p.append(SOURCE, "unsaved = True\n");
    let all_at_once = |work: &(dyn Fn(usize) -> bool + Sync)| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..16).map(|n| scope.spawn(move || work(n))).collect();
            threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum::<usize>()
        })
    };
    let is_done = |args: &[&str]| p.try_aidlc(args).code(predicates::ord::lt(2)).get_output().status.success();
    assert_eq!(all_at_once(&|_| is_done(&["approve"])), 1);
    let before = events(&p).len();
    let done = all_at_once(&|n| {
        p.say(&format!("prompt number {n}."));
        p.status();
        is_done(&[["park", "resume"][n % 2]])
    });
    assert!(done > 0 && events(&p).len() <= before + done);
    assert_eq!(p.dirty(), format!(" M {SOURCE}"));
    p.git(&["checkout", SOURCE]);
    p.with_key(&["abandon", "enough", "--sign"]);
    let log = p.aidlc(&["log"]);
    assert!(!log.contains("waits for the next event"), "{log}");
    (0..16).for_each(|n| assert_eq!(log.matches(&format!("prompt number {n}.")).count(), 1, "{n}"));
    assert!(p.trailers("AIDLC-Prev", "HEAD").iter().all(|previous| previous.len() <= 64), "the history forked");
    p.sign();
    p.assert_verifies();
}
