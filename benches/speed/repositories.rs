//! The repositories that are measured. Every event in them comes from the real commands.

use std::fs;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::process::Stdio;

use crate::peers;
use crate::room::{Project, Room, utf8};

/// Marks the commit that a row returns to.
pub const MARK: &str = "measured";

/// 100 files; a bugfix at its second gate.
pub fn small() -> Project {
    kept("small", |project| {
        add_files(project, 0..100);
        project.start();
        open_second_gate(project);
    })
}

/// As `small`, with 10,000 audit entries.
pub fn talkative() -> Project {
    kept("talkative", |project| {
        add_files(project, 0..100);
        project.start();
        talk(project);
        open_second_gate(project);
    })
}

/// 100 files; a bugfix whose plan is approved.
pub fn small_in_code() -> Project {
    kept("small-in-code", |project| {
        add_files(project, 0..100);
        project.start();
        project.advance_to_code();
        peers::install(project);
    })
}

/// 100,000 commits and files and 1,000 past intents; a bugfix with 10,000 audit entries, its plan approved, and
/// `main` merged in.
pub fn large() -> Project {
    kept("large", |project| {
        (0..1_000).for_each(|number| add_past_intent(project, number));
        add_files(project, 0..99_000);
        project.start();
        talk(project);
        project.advance_to_code();
        project.git(&["switch", "main"]);
        add_files(project, 99_000..100_000);
        project.git(&["switch", "-"]);
        project.git(&["merge", "--no-edit", "main"]);
        peers::install(project);
    })
}

/// A finished bugfix with 1,000 signed events, and on the branch `signed-commits` 1,000 commits that git signed.
pub fn signed() -> Project {
    kept("signed", |project| {
        add_signed_commits(project);
        project.start();
        let artifact = project.artifact("document");
        project.advance();
        for number in 0..1_000 {
            project.append(&artifact, &format!("\nCorrection {number}.\n"));
            project.with_key(&["amend", &artifact, "--sign"]);
        }
        project.assert_verifies();
    })
}

fn kept(name: &str, generate: impl Fn(&Project)) -> Project {
    let folder = crate::workshop().join(name);
    let finished = folder.join("finished");
    if !finished.exists() {
        eprintln!("Generating {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        let project = Project::create_in(Room::lasting(folder.clone()));
        peers::write_configuration(&project);
        let project = project.set_up();
        generate(&project);
        project.git(&["tag", MARK]);
        project.git(&["gc", "--quiet"]);
        fs::write(finished, "").unwrap();
    }
    let project = Project::open_in(Room::lasting(folder));
    project.git(&["reset", "--hard", MARK]);
    project
}

fn open_second_gate(project: &Project) {
    project.advance_to("requirements-analysis");
    project.submit();
}

/// 10,000 prompts, over 200 rounds of review.
fn talk(project: &Project) {
    for round in 0..200 {
        project.submit();
        (1..50).for_each(|turn| {
            project.say(&format!("Look at case {turn} of round {round} again, and say what it needs"))
        });
        project.reject(&format!("Round {round} needs more detail"));
    }
}

/// One in ten is complete; the others were merged after their first gate.
fn add_past_intent(project: &Project, number: usize) {
    project.aidlc(&["start", &format!("past work {number}"), "--scope", "bugfix"]);
    if number.is_multiple_of(10) {
        project.advance();
    } else {
        project.submit();
        project.approve();
    }
    let branch = project.branch();
    project.git(&["switch", "--force-create", "main"]);
    project.git(&["branch", "--delete", &branch]);
}

/// Adds one commit for each file to `main`, which must be checked out.
fn add_files(project: &Project, numbers: Range<usize>) {
    let mut import = project.process("git").args(["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut stream = BufWriter::new(import.stdin.take().unwrap());
    let now: usize = project.git(&["log", "-1", "--format=%ct"]).parse().unwrap();
    writeln!(stream, "reset refs/heads/main\nfrom {}", project.head()).unwrap();
    for number in numbers {
        let path = format!("lib/{}/{}/file_{number}.py", number / 2_500, number / 50 % 50);
        writeln!(stream, "commit refs/heads/main\ncommitter Author <author@example.com> {now} +0000").unwrap();
        writeln!(stream, "data <<END\nAdd file {number}\nEND").unwrap();
        writeln!(stream, "M 100644 inline {path}\ndata <<END\nvalue = {number}\nEND").unwrap();
    }
    drop(stream);
    assert!(import.wait().unwrap().success());
    project.git(&["reset", "--hard"]);
}

fn add_signed_commits(project: &Project) {
    let key = project.room.new_key("commit-key", "");
    let signers = project.room.join("signers");
    project.write(&signers, format!("approver@example.com {}", project.read(format!("{key}.pub"))));
    project.git(&["config", "gpg.format", "ssh"]);
    project.git(&["config", "gpg.ssh.allowedSignersFile", &utf8(&signers)]);
    let sign = format!("-S{key}");
    let tip = (0..1_000).fold(project.head(), |parent, number| {
        project.git(&["commit-tree", &sign, "-p", &parent, "-m", &format!("Change {number}"), "HEAD^{tree}"])
    });
    project.git(&["branch", "signed-commits", &tip]);
}
