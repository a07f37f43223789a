use super::*;
use crate::model::documents::as_saved;

fn read(files: &[(&str, &str)]) -> Record {
    let files: Files = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Record::read(&sites(files.keys().map(String::as_str))[0], &files)
}

/// Sums up the stage, where work goes on, what is done, and the lines in doubt.
fn summary(Record { reading, .. }: &Record) -> String {
    let doubts = text::listed(reading.ambiguities.iter().map(|quote| quote.line.unwrap_or(0)));
    let next = reading.continues_at.as_deref().unwrap_or("-");
    format!("{} > {next} [{}] ?{doubts}", reading.stage, reading.stages_done.join(" "))
}

fn check_v1(state: &str, expected: &str) {
    for state in as_saved(state) {
        assert_eq!(summary(&read(&[("aidlc-docs/aidlc-state.md", &state)])), expected, "{state}");
    }
}

#[test]
fn v1_names_its_stage_in_prose() {
    for (value, expected) in [
        ("INCEPTION - User Stories (awaiting answers)", "user-stories > user-stories [] ?"),
        ("Build & Test 完了; next: Operations", "build-and-test > build-and-test [] ?"),
        ("Unit 2 done, now nfr-design", "nfr-design > nfr-design [] ?"),
        ("OPERATIONS (placeholder), after Build and Test", "operations > - [] ?"),
        ("ALL STAGES COMPLETE - Build and Test approved", "complete > - [] ?"),
        ("CONSTRUCTION PHASE COMPLETE", "complete > - [] ?"),
        ("CONSTRUCTION - Unit 3 done, paused", "construction > functional-design [] ?1"),
    ] {
        check_v1(&format!("- **Current Stage**: {value}"), expected);
    }
}

#[test]
fn v1_boxes_alone_do_not_give_the_status() {
    for (progress, done) in [
        ("- [x] INCEPTION - User Stories\n- [x] Application Design - SKIP (small)", "user-stories"),
        ("- [x] User Stories — approved; the personas were skipped", "user-stories"),
        ("- [ ] Code Generation (after all designs are complete)\n- [-] NFR Design", ""),
        ("- [x] Unit 2 (Billing) - NFR Design\n- Stages done: Code Generation ✅", "nfr-design"),
        ("- [~] NFR Design (per unit)\n  - [x] Billing", "nfr-design"),
        ("- **Code Generation**: 完了\n- **Reverse Engineering Needed**: done", "code-generation"),
        ("| 阶段 | 状态 |\n|---|---|\n| 需求分析 | 已完成 |\n| 用户故事 | 跳过 |", "requirements-analysis"),
        ("| Unit | NFR Design | Code Generation |\n|---|---|---|\n| U1 | SKIP | [x] |", "code-generation"),
    ] {
        let expected = format!("build-and-test > build-and-test [{done}] ?");
        check_v1(&format!("**Current Stage**: Build and Test\n\n{progress}"), &expected);
    }
}

#[test]
fn v1_doubts_quote_their_lines() {
    check_v1(
        "- [x] User Stories\n- [ ] Workflow Planning - SKIP",
        "application-design > application-design [user-stories] ?1",
    );
    check_v1("Current Stage: NFR Design\nCurrent Stage: Code Generation", "nfr-design > nfr-design [] ?2");
    check_v1("Current Stage: NFR Design\n- [x] Code Generation", "nfr-design > nfr-design [code-generation] ?2");
    check_v1("Current Stage: NFR Design\n- [ ] User Stories - COMPLETED", "nfr-design > nfr-design [user-stories] ?2");
    check_v1("Current Stage: POST-MVP", "inception > workspace-detection [] ?1, 0");
}

#[test]
fn v2_is_read_from_its_rows_and_its_registry() {
    const ID: &str = "019b7c2e-5a10-7c3e-9f41-2d6a8b0c4e17";
    let rows = "- [x] 1. A checklist of our own\n- [x] state-init — EXECUTE\n- [ ] feasibility — SKIP\n\
                - [S] user-stories — EXECUTE\n- [-] application-design — EXECUTE\n- **Current Stage**: application-design\n";
    for (status, expected) in [("Running", "application-design [state-init] ?"), ("Completed", "- [state-init] ?5")] {
        let record = read(&[
            ("aidlc/spaces/s/intents/260901-cart/aidlc-state.md", &format!("{rows}- **Status**: {status}")),
            ("aidlc/spaces/s/intents/intents.json", &format!(r#"[{{"uuid": "{ID}", "dirName": "260901-cart"}}]"#)),
        ]);
        assert_eq!(summary(&record), format!("application-design > {expected}"));
        assert_eq!((record.reading.id, record.reading.written_by), (ID.parse().ok(), "AI-DLC v2, 32 stages"));
        assert_eq!(record.reading.settings.off_route, ["feasibility"]);
    }
}

#[test]
fn a_spec_is_read_from_its_json_or_else_its_documents() {
    let json = r#"{"phase": "tasks-generated", "approvals": {"requirements": {"approved": true}, "design": {"approved": true}}}"#;
    let spec = ".kiro/specs/a/spec.json";
    let design = ".kiro/specs/a/design.md";
    let tasks = ".kiro/specs/a/tasks.md";
    let requirements = (".kiro/specs/a/requirements.md", "");
    for (files, expected) in [
        (&[(spec, json), (tasks, "- [ ] 1. a")][..], "tasks-generated > tasks [requirements design] ?"),
        (&[(spec, json), (tasks, "- [x] 1. a")], "tasks-generated > tasks [requirements design] ?1"),
        (&[requirements, (design, "")], "design > design [requirements] ?0"),
        (&[requirements, (spec, "{")], "requirements > requirements [] ?0"),
        (
            &[requirements, (design, ""), (tasks, "- [x] a")],
            "implementation > implementation [requirements design tasks] ?0",
        ),
    ] {
        assert_eq!(summary(&read(files)), expected);
    }
}

#[test]
fn tasks_past_the_limit_are_not_passed_over_in_silence() {
    let tasks = "- [x] a\n".repeat(crate::model::limits::STEPS + 1);
    let doubts = read(&[(".kiro/specs/a/tasks.md", &tasks)]).reading.ambiguities;
    let doubt = doubts.iter().find(|quote| quote.path == ".kiro/specs/a/tasks.md").unwrap();
    assert!(doubt.message.starts_with("its ticks were not read: the plan is past the limit"), "{doubt:?}");
}

#[test]
fn plans_and_questions_are_counted_outside_the_audit() {
    let record = read(&[
        ("aidlc-docs/audit.md", "[Answer]:\n"),
        ("aidlc-docs/plans/a b.md", "- [x] a\n  - [~] b\n\n## Q1\n[Answer]:\n"),
        ("aidlc-docs/requirements.md", "- [ ] a criterion"),
    ]);
    assert_eq!((record.plans.len(), record.plans[0].boxes, record.unanswered), (1, Count { done: 1, total: 2 }, 1));
}

#[test]
fn approvals_with_no_sign_of_a_person_are_found() {
    let lines =
        |record: Record| record.approvals_without_turn.iter().filter_map(|quote| quote.line).collect::<Vec<_>>();
    let log = "## Design approved\n**User Input**: \"ok\"\n## Plan approved\n**User Input**: N/A\n\
               ## Reply\n**User Input**: \"go\"\n## Code\n**Status**: Approved\n## Tests not approved\n";
    assert_eq!(lines(read(&[("aidlc-docs/audit.md", log)])), [3]);

    let entry =
        |second: u8, event: &str| format!("## Entry\n**Timestamp**: 2026-09-01T08:00:0{second}Z\n**Event**: {event}\n");
    let record = read(&[
        ("aidlc/spaces/s/intents/i/aidlc-state.md", ""),
        ("aidlc/spaces/s/intents/i/audit/a.md", &(entry(2, "GATE_APPROVED") + &entry(3, "GATE_APPROVED"))),
        ("aidlc/spaces/s/intents/i/audit/b.md", &entry(1, "HUMAN_TURN")),
    ]);
    assert_eq!(lines(record), [4]);
}
