//! Input that is too large, names that try to leave the record, and clones that try to run something.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::symlink;

use crate::room::{BINARY, Printed, Project, SOURCE, assert_says, utf8, write_script};

const MIB: usize = 1 << 20;

/// Fails with an error of its own, in 400 MB of address space and a minute of processor time.
#[track_caller]
fn refusal(p: &Project, args: &[&str]) -> String {
    let mut capped = p.command("sh");
    capped.args(["-c", "ulimit -v 400000; ulimit -t 60; exec \"$@\"", "sh", BINARY]).args(args);
    let said = capped.assert().code(predicates::iter::in_iter([1, 2])).said();
    assert!(said.len() < 20_000, "the refusal takes {} bytes", said.len());
    said
}

fn alias_bomb() -> String {
    let level = |n: usize| format!("  l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(","));
    format!("  l0: &l0 [boom]\n{}", (1..12).map(level).collect::<String>())
}

/// Small enough for the size limit, and gigabytes once its aliases are spelt out.
fn wide_bomb() -> String {
    let names = vec!["a".repeat(50); 4_000].join(",");
    format!("  l0: &l0 [{names}]\n{}", (1..20_000).map(|n| format!("  l{n}: *l0\n")).collect::<String>())
}

#[test]
fn configuration_past_its_limits() {
    let p = Project::new();
    let configs = [
        (format!("#{}", "x".repeat(MIB)), "1 MiB"),
        (format!("roles:\n{}", alias_bomb()), "config.yaml"),
        (format!("roles:\n{}", wide_bomb()), "config.yaml"),
        (format!("exempt: {}", "[".repeat(500_000)), "config.yaml"),
        (format!("exempt: {}", "[']', ".repeat(150_000)), "config.yaml"),
        (format!("roles: {}", "{a: ".repeat(200_000)), "config.yaml"),
    ];
    for (config, cause) in configs {
        p.write(".aidlc/config.yaml", config);
        assert_says(&refusal(&p, &["status"]), cause);
    }
}

#[test]
fn artifacts_past_their_limits() {
    let p = Project::at_stage("code-generation");
    p.write_artifacts();
    let plan = p.artifact("plan");
    let steps: String = (1..=10_001).map(|n| format!("- [ ] {n}. Step\n")).collect();
    for (content, cause) in [("x".repeat(16 * MIB + 1), "16 MiB"), (steps, "10,000")] {
        p.write(&plan, content);
        assert_says(&refusal(&p, &["submit"]).replace("10000", "10,000"), cause);
    }
    for deep in [">".repeat(MIB), "- ".repeat(MIB / 2), "[".repeat(MIB)] {
        p.write(&plan, deep);
        assert_says(&refusal(&p, &["submit"]), "plan");
    }
}

#[test]
fn unit_graphs_that_are_too_large_or_point_outside() {
    let p = Project::new();
    p.start_scope("mvp");
    p.advance_to("units-generation");
    p.write_artifacts();
    let (graph, before) = (p.artifact("units"), p.trailers("AIDLC-Event", "HEAD"));
    let many: String = (0..1_001).map(|n| format!("  - {{name: u{n}, depends_on: []}}\n")).collect();
    let named = ["../../../../../../../out", "/out", ".git", "a/b", "a\\\\b", ".."]
        .map(|name| (format!("  - {{name: \"{name}\", depends_on: []}}\n"), "name"));
    for (units, cause) in [(many, "1,000"), (alias_bomb(), "unit")].into_iter().chain(named) {
        p.write(&graph, format!("# Units\n\n```yaml\nunits:\n{units}```\n"));
        assert_says(&refusal(&p, &["submit"]).replace("1000", "1,000"), cause);
    }
    assert_eq!(p.trailers("AIDLC-Event", "HEAD"), before);
}

#[test]
fn an_audit_file_past_its_limit() {
    let p = Project::new();
    p.start();
    p.append(&p.audit_files()[0], &"x".repeat(64 * MIB));
    assert_says(&p.try_commit("Bloat", &[]).failure().said(), "64 MiB");
    p.commit_past_hooks("Bloat");
    for command in ["status", "verify"] {
        assert_says(&refusal(&p, &[command]), "64 MiB");
    }
}

#[test]
fn a_huge_prompt_is_kept_by_digest_and_source_has_no_limit() {
    let p = Project::new();
    p.start();
    p.say(&"y".repeat(MIB + 1));
    p.advance();
    let audit = p.read(&p.audit_files()[0]);
    assert!(audit.len() < MIB && p.aidlc(&["log"]).contains("1048577 bytes"));
    p.write("src/model.bin", vec![0; 70 * MIB]);
    p.commit("Add the model");
    p.sign();
    p.assert_verifies();
}

#[test]
fn a_label_stays_inside_the_record() {
    let p = Project::new();
    for label in ["../../../../../out", "/out", ".git", "a/b", "a\\b", "x.lock", "-D", "\u{1b}[2J", &"x".repeat(300)] {
        let option = format!("--label={label}");
        for args in [["start", "fix add", &option], ["start", "--", label]] {
            p.git(&["switch", "main"]);
            let run = p.try_aidlc(&[&args[..1], &["--scope=bugfix"], &args[1..]].concat());
            assert!(!run.said().contains(['\u{1b}']) && !run.said().contains("panicked"));
            let record = if run.get_output().status.success() { p.record() } else { "nothing".into() };
            assert!(record.split('/').count() <= 5, "{record}");
            assert!(p.git(&["diff", "--name-only", "main"]).lines().all(|path| path.starts_with(&record)));
            assert_eq!(p.dirty(), "");
        }
    }
}

#[test]
fn a_workflow_cannot_put_artifacts_outside() {
    let p = Project::new();
    let built_in = include_str!("../../rules/workflows/cc-sdd.yaml");
    assert!(built_in.contains(".kiro/specs"));
    for root in ["../out", "/out", ".git/hooks", ".GIT/hooks", ".aidlc", "a/../../out"] {
        p.write(".aidlc/workflows/cc-sdd.yaml", built_in.replace(".kiro/specs", root));
        refusal(&p, &["start", "fix add", "--workflow", "cc-sdd"]);
    }
    assert_eq!(p.branch(), "main");
}

#[test]
fn nothing_is_written_or_read_through_a_link() {
    let p = Project::new();
    let outside = p.room.join("outside");
    p.write(outside.join("secret.md"), "- [ ] 1. a secret\n");
    let assert_untouched = || {
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
        assert_eq!(p.read(outside.join("secret.md")), "- [ ] 1. a secret\n");
        assert!(!p.git(&["log", "--all", "--patch"]).contains("a secret"));
    };
    p.start();
    p.advance_to("code-generation");
    p.write_artifacts();
    let (record, plan) = (p.record(), p.artifact("plan"));
    p.commit("Plan");
    let start = p.head();
    let links = [
        ("aidlc".into(), outside.clone()),
        (".aidlc".into(), outside.clone()),
        (format!("{record}/audit"), outside.clone()),
        (p.audit_files().remove(0), outside.join("secret.md")),
        (format!("{record}/aidlc-state.md"), outside.join("secret.md")),
        (plan, outside.join("secret.md")),
    ];
    let commands: [&[&str]; 8] = [
        &["init"],
        &["tick", "1"],
        &["submit"],
        &["next"],
        &["park"],
        &["repair"],
        &["resume"],
        &["start", "x", "--here", "--scope=poc"],
    ];
    for (path, target) in links {
        for commit in [|_: &Project| (), |p: &Project| p.commit_past_hooks("Link")] {
            p.command("rm").args(["-r", &path]).assert().success();
            symlink(&target, p.path(&path)).unwrap();
            commit(&p);
            for command in commands {
                assert!(!p.try_aidlc(command).code(predicates::ord::lt(3)).said().contains("a secret"));
            }
            assert_untouched();
            p.git(&["reset", "--hard", &start]);
            p.git(&["clean", "-fd"]);
        }
    }
}

#[test]
fn reading_a_clone_runs_nothing_that_it_holds() {
    let p = Project::new();
    let touch = format!("touch {}", utf8(&p.room.join("ran")));
    for name in ["git", "ssh-keygen", "git-aidlc", "sh", "evil"] {
        write_script(&p.path(name), &touch);
    }
    p.append(".aidlc/config.yaml", &format!("commands: {{reverse-engineering: ['{touch}']}}\n"));
    p.write("src/.gitattributes", "* diff=evil merge=evil\n");
    p.commit("Traps");
    p.start();
    p.write_artifacts();
    p.commit("Notes");
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    let clone = p.clone_to("clone", &[]);
    clone.aidlc(&["init"]);
    for key in ["diff.evil.command", "diff.evil.textconv", "merge.evil.driver"] {
        clone.git(&["config", key, &touch]);
    }
    // With a diff in the message, git itself would run the driver.
    clone.git(&["config", "commit.verbose", "false"]);
    clone.replace(SOURCE, "line_20 = 20", "line_20 = 21");
    clone.assert_hook_refuses("code-before-gate");
    clone.commit_past_hooks("Early");
    clone.say("approve");
    for command in ["status", "next", "log", "diff", "intents", "doctor"] {
        clone.aidlc(&[command]);
    }
    assert_eq!(clone.verify_with(&[]).code, 1);
    clone.git(&["push", "origin", "HEAD:refs/heads/pushed"]);
    assert!(!p.room.join("ran").exists());
    p.aidlc(&["submit"]);
    assert!(p.room.join("ran").exists(), "the trap was never armed");
}
