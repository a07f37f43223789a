//! An intent from its start to its end, and the ways of steering it.

use super::scene::hold;
use crate::room::Project;

const QUESTIONS: &str = "## Q1. Where?\nA. Here\nB. There\nX. Other (please specify)\n\n[Answer]:\n\n\
                         ## Q2. When?\nA. Now\nB. Later\nX. Other (please specify)\n\n[Answer]:\n";

#[test]
fn a_bugfix() {
    hold("bugfix", Project::new, |scene| {
        let project = &scene.project;
        scene.play(
            r#"
            # Before any intent
            git aidlc status
            git aidlc status --line
            git aidlc status --json
            git aidlc intents
            git aidlc intents --json
            ! git aidlc next
            ! git aidlc start "fix add"
            # The first gate
            git aidlc start "fix add" --scope bugfix
            git aidlc status
            git aidlc status --line
            git aidlc status --json
            ! git aidlc submit
            ! git aidlc approve
            "#,
        );
        project.write_artifacts();
        scene.play(
            r#"
            git aidlc submit --summary "Scanned the calculator"
            git aidlc status
            env -u NO_COLOR CLICOLOR_FORCE=1 git aidlc status
            git aidlc status --line
            git aidlc next
            git aidlc next --json
            git aidlc intents
            git aidlc intents --json
            ! git aidlc approve
            ! git aidlc reject
            say "looks fine, but why?"
            ! git aidlc approve
            say "どうしてですか"
            ! git aidlc approve
            say "Name the entry points"
            git aidlc reject
            git aidlc status
            git aidlc next
            - git aidlc submit && say "Still too thin"
            git aidlc reject "They want more depth"
            git aidlc submit
            - say "accept as-is"
            ! git aidlc approve --as-is
            - say "Once more" && git aidlc reject
            git aidlc submit
            - say "accept as-is"
            git aidlc approve --as-is
            git aidlc learn
            git aidlc learn --json
            - say "Always name the entry points"
            git aidlc learn "Always name the entry points"
            # Questions
            git aidlc questions
            "#,
        );
        project.write(project.artifact("questions"), QUESTIONS);
        project.write(project.artifact("document"), "# Requirements\n\n- **FR1**: add() adds\n");
        project.write_artifacts();
        scene.play(
            r#"
            git aidlc questions
            git aidlc questions --json
            ! git aidlc submit
            ! git aidlc answer 2 D
            ! git aidlc answer 7 A
            git aidlc answer 1 A
            git aidlc answer 2 "明日"
            git aidlc submit
            "#,
        );
        scene.at_terminal(&["approve"], "n\n");
        scene.at_terminal(&["approve"], "y\n");
        project.submit();
        scene.play(
            r#"
            # The plan and the code
            git aidlc status
            ! git aidlc tick 1
            - say lgtm
            git aidlc approve
            git aidlc status
            git aidlc status --json
            ! git aidlc tick 9
            ! git aidlc submit
            git aidlc tick 1
            - echo "fixed = True" >>src/calc.py
            git aidlc diff
            git aidlc diff --json
            git commit -qam "Fix the sign" && git log -1 --format=%B
            git aidlc status
            git aidlc tick 2
            "#,
        );
        project.write_artifacts();
        scene.play(
            r#"
            git aidlc submit
            - echo "late = True" >>src/calc.py && git commit -qam "Follow up" --trailer "AIDLC-Step: 2" && say approve
            ! git aidlc approve
            "#,
        );
        project.submit();
        project.advance();
        scene.play(
            r#"
            # Complete
            git aidlc status
            git aidlc status --line
            git aidlc status --json
            git aidlc next
            git aidlc next --json
            git aidlc intents
            ! git aidlc approve
            ! git aidlc submit
            - say "a prompt that waits"
            git aidlc log
            git aidlc log --json | head -n 80
            git aidlc log --layout v2 | head -n 120
            git aidlc log --layout v1 | head -n 60
            git aidlc pr --dry-run
            git aidlc pr
            git aidlc report
            git aidlc report --json
            git aidlc report --output -
            "#,
        );
    });
}

#[test]
fn steering() {
    hold("steering", Project::new, |scene| {
        scene.at_terminal(&["start", "fix add"], "nonsense\nfeature\n\n\n");
        scene.play(
            r#"
            ! git aidlc skip "not needed"
            ! git aidlc jump nowhere
            ! git aidlc jump requirements-analysis
            - say "jump to requirements-analysis"
            git aidlc jump requirements-analysis
            git aidlc next --stage user-stories
            git aidlc set --depth comprehensive
            git aidlc set --test-strategy minimal
            ! git aidlc set --depth bottomless
            ! git aidlc set --scope bugfix
            ! git aidlc set --scope nothing
            ! git aidlc set --autonomy units
            git aidlc compose
            git aidlc compose --skip "operation=nothing to run" --dry-run
            ! git aidlc compose --skip "nowhere=no reason" --dry-run
            ! git aidlc compose --skip "operation=nothing to run"
            - say "approve the route"
            git aidlc compose --skip "operation=nothing to run"
            ! git aidlc add-stage deployment-pipeline
            - say "add deployment-pipeline"
            git aidlc add-stage deployment-pipeline
            git aidlc status
            # Pauses
            git aidlc park "waiting for token=hunter2hunter2 from Kenji"
            git aidlc status
            git aidlc status --line
            git aidlc next
            git aidlc intents
            ! git aidlc submit
            ! git aidlc park
            git aidlc resume
            git aidlc resume
            ! git aidlc redact --containing nobody
            ! git aidlc redact --containing Kenji
            - say redact
            git aidlc redact --containing Kenji
            git aidlc abandon "no longer wanted"
            git aidlc status
            git aidlc next
            git aidlc resume
            git aidlc log
            # Other intents and spaces
            git aidlc spaces
            git aidlc spaces create shop
            git aidlc spaces --json
            ! git aidlc spaces switch nowhere
            git aidlc spaces switch default
            git aidlc start "足し算を直す" --scope bugfix
            git aidlc start cart --scope poc --worktree
            git aidlc intents
            git aidlc status --intent fix-add --line
            ! git aidlc park --intent fix-add
            ! git aidlc switch nothing
            git aidlc switch fix-add
            "#,
        );
    });
}

#[test]
fn corrections() {
    hold(
        "corrections",
        || Project::at_stage("build-and-test"),
        |scene| {
            scene.play(
                r#"
                - echo "FR2: it is quick." >>"$(git ls-files '*/requirements.md')"
                ! git aidlc amend src/calc.py
                ! git aidlc amend "$(git ls-files '*/requirements.md')"
                - say amend
                git aidlc amend "$(git ls-files '*/requirements.md')"
                git aidlc jump requirements-analysis
                - echo "FR3: it is exact." >>"$(git ls-files '*/requirements.md')"
                - git aidlc submit && say approve
                git aidlc approve
                git aidlc status
                git aidlc next
                git aidlc next --json
                ! git aidlc approve --until build-and-test
                - say keep
                git aidlc approve
                git aidlc redo
                git aidlc resume --redo
                git aidlc log
                "#,
            );
        },
    );
}

#[test]
fn units() {
    hold("units", Project::new, |scene| {
        let project = &scene.project;
        let stages = "[units-generation, code-generation, build-and-test]";
        let scope = format!("name: split\nworkflow: aidlc\ndescription: In units\ndepth: minimal\nstages: {stages}\n");
        project.write(".aidlc/scopes/split.yaml", scope);
        project.commit("Add a scope");
        project.start_scope("split");
        project.advance_to("code-generation");
        scene.play(
            r#"
            git aidlc unit
            git aidlc unit --json
            ! git aidlc unit nothing
            ! git aidlc unit api
            git aidlc unit core
            git aidlc status
            git aidlc status --line
            "#,
        );
        project.advance();
        scene.play(
            r#"
            git aidlc next
            git aidlc status
            git aidlc switch fix-add
            git aidlc next
            git aidlc unit
            - git merge --no-edit '@{-1}'
            git aidlc status
            "#,
        );
    });
}

#[test]
fn two_clones() {
    hold("two-clones", Project::at_first_gate, |scene| {
        scene.play(
            r#"
            - git clone -q . ../reviewer && cd ../reviewer && git aidlc init && say "Not like this" && git aidlc reject
            - say approve && git aidlc approve
            - git pull --no-rebase --no-edit ../reviewer
            git aidlc status
            git aidlc next
            git aidlc log
            "#,
        );
    });
}
