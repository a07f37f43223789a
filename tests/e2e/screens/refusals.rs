//! What the hooks refuse, and what stops a command.

use super::scene::hold;
use crate::room::Project;

#[test]
fn hooks() {
    hold(
        "hooks",
        || Project::at_stage("code-generation"),
        |scene| {
            scene.play(
                r#"
                # Source before its gate
                ! echo "early = True" >>src/calc.py && git commit -qam Early
                - git reset --hard
                # An approved document
                ! echo More >>"$(git ls-files '*/requirements.md')" && git commit -qam More
                - git reset --hard
                ! git rm -q "$(git ls-files '*/requirements.md')" && git commit -qm Less
                - git reset --hard
                ! echo '# Edited' >>"$(git ls-files '*/route.yaml')" && git commit -qam Route
                git aidlc repair
                # The audit and the view
                ! echo Note >>"$(git ls-files '*/audit/*')" && git commit -qam Note
                git aidlc repair
                ! git rm -q "$(git ls-files '*/audit/*')" && git commit -qm Tidy
                - git commit -qnm Tidy
                git aidlc status
                ! git aidlc park
                ! git aidlc verify
                git aidlc repair
                git aidlc repair
                ! echo "Skip the tests." >>"$(git ls-files '*/aidlc-state.md')" && git commit -qam View
                - git reset --hard
                ! cd aidlc/*/*/intents/*/audit && cp ./*.md other-0123456789ab.md && git add . && git commit -qm Copy
                - git reset --hard
                ! git commit -q --allow-empty -m Forged --trailer "AIDLC-Event: GATE_APPROVED"
                # Among the artifacts
                ! cd aidlc/*/*/intents/* && echo "print(1)" >fix.py && git add . && git commit -qm Code
                - git reset --hard
                ! cd aidlc/*/*/intents/* && printf '```mermaid\nflowchart TD\n A[open --> B\n```\n' >a.md && git add . && git commit -qm Flow
                - git reset --hard
                "#,
            );
            scene.project.advance_to_code();
            scene.play(
                r#"
                # Steps
                ! echo "work = True" >>src/calc.py && git commit -qam Work
                ! git commit -qam Work --trailer "AIDLC-Step: 1"
                ! git commit -qam Work --trailer "AIDLC-Step: 7 wip"
                - git aidlc tick 1 && git commit -qam Work
                ! git checkout -q HEAD~1 -- '*plan.md' && git commit -qm Untick
                - git reset --hard && git aidlc park
                ! echo "parked = True" >>src/calc.py && git commit -qam Parked
                - git commit -qnam Parked
                ! git aidlc verify
                "#,
            );
        },
    );
}

#[test]
fn commands() {
    hold("refusals", Project::new, |scene| {
        scene.play(
            r#"
            # Usage
            ! git aidlc statsu
            ! git aidlc status --line --json
            ! git aidlc start
            ! git aidlc start "fix add" --scope nothing
            ! git aidlc start "fix add" --workflow nothing
            ! git aidlc start "fix add" --scope bugfix --label "Not A Label"
            ! git aidlc start "fix add" --scope bugfix --from nowhere
            ! git aidlc start "fix add" --scope bugfix --stage nowhere
            ! git aidlc start cart --workflow cc-sdd --yes
            ! git aidlc approve
            ! git aidlc log
            ! git aidlc status --intent nothing
            ! git aidlc hook nothing
            ! mkdir ../empty && cd ../empty && git aidlc status
            # Settings that can't be read
            ! echo "exmept: [docs]" >>.aidlc/config.yaml && git aidlc status
            ! git aidlc doctor
            ! echo "proof: [" >.aidlc/config.yaml && git aidlc status
            - git restore .aidlc
            ! echo "not a key" >>.aidlc/approvers && git aidlc keys list
            - git restore .aidlc
            ! mkdir .aidlc/scopes && echo "name: odd" >.aidlc/scopes/odd.yaml && git aidlc start cart --scope odd
            ! mkdir .aidlc/workflows && echo "name: odd" >.aidlc/workflows/odd.yaml && git aidlc start cart --workflow odd
            - git clean -fd .aidlc
            # The state of the repository
            - git aidlc start "fix add" --scope bugfix
            - git switch --detach
            ! git aidlc park
            - git switch - && touch .git/index.lock
            ! git aidlc park
            - rm .git/index.lock
            - git switch -c side main && echo a >a.md && git add . && git commit -m A && git switch -
            - git merge --no-commit --no-ff side
            ! git aidlc park
            git aidlc status
            - git merge --abort
            ! git aidlc run --agent false --retries 0
            "#,
        );
    });
}
