//! `run`, with a shell script for an agent.

use std::fs;

use crate::room::{Printed, Project, SOURCE, assert_says, utf8, write_file, write_script};

const SPEC: &str = ".kiro/specs/cart";

/// Notes each call in `~/calls`. A file `~/on-TASK` runs first, to make that call go another way.
const AGENT: &str = r#"
spec=.kiro/specs/cart
echo "$AIDLC_STAGE $AIDLC_TASK $AIDLC_STEPS" | xargs >>~/calls
cat >~/"prompt-$AIDLC_TASK"
once() { rm ~/"on-$AIDLC_TASK"; }
[ ! -e ~/"on-$AIDLC_TASK" ] || . ~/"on-$AIDLC_TASK"
case $AIDLC_TASK-$AIDLC_STAGE in
prerequisites-* | reflect-*) mkdir -p .kiro/steering && echo "As of $AIDLC_STAGE" >>.kiro/steering/tech.md ;;
validate-gap-*) printf '## Gaps\n\nAll of it.\n' >$spec/gap-analysis.md ;;
write-tasks) printf '%s\n' '- [ ] 1. Cart' '- [ ] 1.1 Store' '- [ ] 1.2 Total' '- [ ] 2. Pay' >$spec/tasks.md ;;
write-requirements | write-design) printf '# Cart\n\nIt adds up.\n' >"$spec/$AIDLC_STAGE.md" ;;
implement-* | improve-implementation) echo "$AIDLC_TASK $AIDLC_STEPS" >>src/cart.txt ;;
review-* | validate-*) echo 'VERDICT: PASS' ;;
analyse-*) echo 'RULE: Round last.' ;;
esac
echo "SUMMARY: Did $AIDLC_STAGE"
"#;

struct Feature(Project);

impl Feature {
    fn start(options: &[&str]) -> Self {
        let p = Project::new();
        write_script(&p.room.join("agent"), AGENT);
        p.say(&format!("/aidlc cart {}", options.join(" ")));
        p.aidlc(&[&["start", "cart", "--workflow", "cc-sdd"], options].concat());
        Self(p)
    }

    fn on(&self, task: &str, script: &str) {
        write_file(&self.0.room.join(format!("home/on-{task}")), script);
    }

    #[track_caller]
    fn run(&self, options: &[&str], code: i32) -> String {
        let agent = format!("{}sh {}", if cfg!(unix) { "exec " } else { "" }, utf8(&self.0.room.join("agent")));
        self.0.try_aidlc(&[&["run", "--agent", &agent], options].concat()).code(code).said()
    }

    fn home(&self, name: &str) -> String {
        fs::read_to_string(self.0.room.join("home").join(name)).unwrap_or_default()
    }

    /// The calls since this was last asked.
    fn calls(&self) -> Vec<String> {
        let calls = self.home("calls").lines().map(String::from).collect();
        write_file(&self.0.room.join("home/calls"), "");
        calls
    }
}

#[cfg(unix)]
#[test]
fn a_feature_is_completed_through_a_failed_review_and_an_interruption() {
    let feature = Feature::start(&["-y"]);
    let p = &feature.0;
    p.write("my-notes.txt", "Mine\n");
    feature.on("review", "once; printf 'The total is wrong.\nVERDICT: FAIL\n'; exit");
    feature.on("improve", "once; echo half >>src/cart.txt; kill -INT $PPID; sleep 100");
    assert_says(&feature.run(&[], 2), "interrupted");
    let specification = [
        "requirements prerequisites",
        "requirements write",
        "requirements validate",
        "design reflect",
        "design validate-gap",
        "design write",
        "design validate",
        "tasks reflect",
        "tasks write",
        "tasks validate",
    ];
    let building = |calls: &[&str]| calls.iter().map(|call| format!("implementation {call}")).collect::<Vec<_>>();
    let calls = feature.calls();
    assert_eq!(calls[..10], specification);
    assert_eq!(calls[10..], building(&["implement 1.1 1.2", "review 1.1 1.2", "improve 1.1 1.2"]));

    assert_says(&feature.run(&[], 0), "Gate open: Implementation");
    let rest = ["improve 1.1 1.2", "review 1.1 1.2", "implement 2", "review 2", "write", "validate"];
    assert_eq!(feature.calls(), building(&rest));
    assert_says(&feature.home("prompt-improve"), "> The total is wrong.");
    assert_says(&feature.home("prompt-validate-gap"), &format!("{SPEC}/gap-analysis.md"));
    assert_eq!(p.git(&["log", "--format=%s", "main..", "--", "src"]), "feat(cart): pay\nfeat(cart): cart");
    assert_eq!(p.dirty(), "?? my-notes.txt");

    p.approve();
    p.assert_verify_finds("unproven");
    p.sign();
    p.verify().assert_is_spotless();
}

#[test]
fn without_a_grant_it_waits_for_the_draft_the_answers_and_each_gate() {
    let feature = Feature::start(&[]);
    assert_says(&feature.run(&[], 0), &format!("{SPEC}/brief.md"));
    assert!(feature.calls().is_empty());
    let questions = r"## Q1. Tax?\nA. Yes\nB. No\nX. Other\n\n[Answer]:\n";
    feature.on("write", &format!("once; printf '{questions}' >$spec/requirements-questions.md; exit"));
    assert_says(&feature.run(&[], 0), "has questions");
    feature.0.aidlc(&["answer", "1", "A"]);
    assert_says(&feature.run(&[], 0), "Did requirements");
    assert_says(&feature.home("prompt-write"), &format!("{SPEC}/brief.md"));
    feature.calls();
    assert_says(&feature.run(&[], 0), "Gate open: Requirements");
    assert!(feature.calls().is_empty());

    feature.0.reject("Mention tax");
    feature.run(&[], 0);
    assert_eq!(feature.calls(), ["requirements write", "requirements validate"]);
    assert_says(&feature.home("prompt-write"), "Mention tax");
}

#[test]
fn the_agents_own_prompt_is_not_a_persons() {
    let feature = Feature::start(&["-y"]);
    feature.on("write", r#"echo '{"prompt": "Not typed"}' | git aidlc hook prompt"#);
    feature.run(&[], 0);
    assert!(!feature.0.aidlc(&["log"]).contains("Not typed"));
}

#[test]
fn past_the_retries_it_proposes_a_rule_and_can_go_on() {
    let feature = Feature::start(&["-y"]);
    feature.on("review", "printf 'It rounds early.\nVERDICT: FAIL\n'; exit");
    assert_says(&feature.run(&["--retries", "1"], 1), "git aidlc learn -- 'Round last.'");
    let tasks: Vec<_> = feature.calls()[10..].iter().map(|call| call.split(' ').nth(1).unwrap().to_owned()).collect();
    assert_eq!(tasks, ["implement", "review", "improve", "review", "analyse"]);
    assert_says(&feature.home("prompt-analyse"), "It rounds early.");
    feature.0.aidlc(&["learn", "--", "Round last."]);
    feature.on("review", "");
    feature.run(&[], 0);
    assert_says(&feature.home("prompt-improve"), "Round last.");
}

#[test]
fn a_crash_or_a_missing_verdict_is_no_pass() {
    let feature = Feature::start(&["-y"]);
    for (script, why) in [("echo 'VERDICT: PASS'; exit 3", "the agent failed"), ("echo Fine; exit", "had no line")] {
        feature.on("validate", script);
        assert_says(&feature.run(&["--retries", "0"], 1), why);
        assert_eq!(feature.0.state_of("requirements"), "active");
    }
    assert_says(&feature.0.try_aidlc(&["run", "--agent", "no-such-agent"]).code(2).said(), "could not run");
}

#[cfg(unix)]
#[test]
fn a_time_out_ends_all_that_the_agent_started() {
    let feature = Feature::start(&["-y"]);
    feature.on("prerequisites", "sleep 100 & echo $! >~/child; wait");
    assert_says(&feature.run(&["--timeout", "2", "--retries", "0"], 1), "timed out");
    let child: u32 = feature.home("child").trim().parse().unwrap();
    let state = feature.0.command("ps").args(["-o", "stat=", "-p", &child.to_string()]).assert().out();
    assert!(state.trim().is_empty() || state.contains('Z'), "{state}");
}

#[test]
fn what_submit_refuses_goes_back_to_the_agent() {
    let feature = Feature::start(&["-y"]);
    feature.on("write", "once; exit");
    feature.on("improve", "echo '# Cart' >$spec/requirements.md");
    feature.run(&[], 0);
    assert_says(&feature.home("prompt-improve"), "requirements.md is missing");
}

#[test]
fn only_the_named_tasks_are_built() {
    let feature = Feature::start(&["-y"]);
    assert_says(&feature.run(&["--tasks", "7"], 1), "no step 7");
    feature.run(&["--tasks", "1.2"], 0);
    assert_eq!(feature.0.read("src/cart.txt"), "implement 1.2\n");
    assert_eq!(feature.0.read(format!("{SPEC}/tasks.md")).matches("[x]").count(), 1);
}

#[test]
fn the_persons_changes_and_a_second_run_are_refused() {
    let feature = Feature::start(&["-y"]);
    feature.0.append(SOURCE, "mine = 1\n");
    assert_says(&feature.run(&[], 1), "git stash");
    feature.0.git(&["stash"]);
    feature.on("prerequisites", "git aidlc run --agent true 2>~/second");
    feature.run(&[], 0);
    assert_says(&feature.home("second"), "another run");
}

#[test]
fn an_aidlc_plan_is_built_step_by_step_even_if_the_agent_commits() {
    let feature = Feature(Project::new());
    let p = &feature.0;
    write_script(&p.room.join("agent"), AGENT);
    p.start();
    p.advance_to_code();
    p.write_artifacts();
    feature.on("implement", "once; echo a >src/a; git add src; git aidlc tick 1; git commit -m Own");
    assert_says(&feature.run(&[], 0), "Gate open: Code Generation");
    let calls = ["implement 1", "review 1", "implement 2", "review 2", "write"];
    assert_eq!(feature.calls(), calls.map(|call| format!("code-generation {call}")));
    assert_eq!(p.dirty(), "");
}

#[test]
fn files_that_the_agent_moved_or_staged_and_deleted_are_committed_as_they_are() {
    let feature = Feature::start(&["-y"]);
    feature.on("implement", "once; git mv src/calc.py src/sum.py; echo a >src/tmp; git add src/tmp; rm src/tmp");
    feature.run(&["--retries", "0"], 0);
    assert_eq!(feature.0.git(&["ls-files", "src"]) + &feature.0.dirty(), "src/cart.txt\nsrc/sum.py");
}
