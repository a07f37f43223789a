//! Keys, the signing screen, and `verify` in every format.

use super::scene::{Scene, hold};
use crate::room::Project;

/// Shows the verdict in every format. `prefix` is that of a scene's line.
fn every_format(scene: &Scene, prefix: &str) {
    for format in ["text", "json", "github", "markdown", "sarif", "junit", "gitlab"] {
        scene.play(&format!("{prefix}git aidlc verify --format {format}"));
    }
}

#[test]
fn signing_an_intent() {
    hold("signing", Project::at_first_gate, |scene| {
        let project = &scene.project;
        scene.play(
            r#"
            person git aidlc reject "Name the entry points" --sign
            - git aidlc submit --summary "Named them"
            person git aidlc approve --sign
            - echo "early = True" >src/early.py && git add src && git commit -qnm "Too early"
            "#,
        );
        project.advance();
        every_format(scene, "! ");
        scene.play("! git aidlc sign \n ! git aidlc sign --yes --target nowhere");
        scene.at_terminal(&["sign"], "show nothing\nshow requirements.md\nn\n");
        scene.play("person git aidlc sign --yes");
        every_format(scene, "");
        scene.play(
            r#"
            git aidlc status
            git aidlc next
            git aidlc pr --dry-run
            # A change after the signature
            - sed -i.old 's/^line_1 = 1/line_1 = 100/' src/calc.py && rm src/*.old && git commit -qam "Review fix"
            git aidlc status
            git aidlc status --json
            git aidlc next
            git aidlc intents
            ! git aidlc verify
            env -u NO_COLOR CLICOLOR_FORCE=1 person git aidlc sign --yes
            # A conflict
            "#,
        );
        project.change_main("src/calc.py", "line_1 = 1\n", "line_1 = 0\n");
        scene.play(
            r#"
            ! git aidlc verify
            git aidlc status
            person git aidlc sign --yes
            - git rebase --strategy-option=theirs main
            person git aidlc sign --yes
            # Merged
            - git switch main && git merge --no-ff --no-edit '@{-1}'
            ! git aidlc verify
            git aidlc verify --merged main~1..main
            git aidlc verify --merged main~1..main --format markdown
            - echo "unsigned = True" >>src/calc.py && git commit -qam "Straight to the trunk"
            ! git aidlc verify --merged
            ! git aidlc verify --merged --json
            - git switch -
            git aidlc status
            git aidlc next
            git aidlc intents
            # Reverted
            - git switch -c undo main && git revert --no-edit --mainline 1 HEAD~1
            ! git aidlc verify
            person git aidlc waive "it broke" --yes --remove "$(dirname "$(git ls-tree -r --name-only main | grep route.yaml)")"
            "#,
        );
    });
}

#[test]
fn waivers_keys_and_policy() {
    hold("waivers", Project::new, |scene| {
        let project = &scene.project;
        project.with_new_key("bob");
        project.room.new_key("open", "");
        scene.play(
            r#"
            ! git aidlc keys add --key ../open
            ! git aidlc keys add --key ../missing
            git aidlc keys add --key ../bob.pub --name bob@example.com
            git aidlc keys list
            git aidlc keys list --json
            ! git aidlc keys remove nobody@example.com
            ! person git aidlc waive "on the trunk" --yes --key ../approver
            "#,
        );
        project.set_policy(
            "roles: {security: [bob@example.com]}\npaths: [{match: ['src/auth/**'], role: security}]\nexempt: ['docs/**']",
        );
        project.git(&["branch", "release"]);
        project.git(&["switch", "--create", "topic"]);
        let wide: Vec<u8> = "\u{feff}Remove-Item prod\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        project.write("deploy.ps1", wide);
        project.write("src/auth/login.py", "allowed = '\u{202e}\u{3164}' # 承認 ❤\u{fe0f}");
        project.write("tool.bin", [0; 100]);
        project.write("docs/guide.md", "Read me\n");
        project.append(".aidlc/config.yaml", "prompts: digest\n");
        project.commit("Many kinds of file");
        scene.play(
            r#"
            ! git aidlc verify
            ! person git aidlc sign --yes --key ../approver
            ! person git aidlc waive " " --yes
            ! person git aidlc waive "urgent" --yes --key ../open
            ! git aidlc waive "urgent" --yes --key ../approver >/dev/null
            - echo draft >>docs/guide.md
            person git aidlc waive "urgent" --yes --key ../approver --target release
            - git restore docs
            ! git aidlc verify --base main
            person git aidlc sign --yes --key ../approver --target main
            ! git aidlc verify --base main
            "#,
        );
        scene.play(
            r#"
            person git aidlc sign --yes --key ../bob
            git aidlc verify
            git aidlc verify --format markdown
            git aidlc pr --dry-run
            # A change of approvers
            - git switch -c leave main
            git aidlc keys remove bob@example.com
            person git aidlc waive "Bob has left" --yes --key ../approver
            # No verdict
            ! git aidlc verify --base nowhere
            ! git aidlc verify --base "$(git rev-list --max-parents=0 HEAD)"
            ! git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow && cd ../shallow && git aidlc verify
            "#,
        );
    });
}

#[test]
fn pushes() {
    hold("pushes", Project::at_first_gate, |scene| {
        scene.project.add_remote();
        scene.play(
            r#"
            git push -q origin HEAD
            - say "Say more" && git aidlc reject && git push origin HEAD && git reset --hard HEAD~1
            ! git push -q --force origin HEAD
            - git switch main && echo "direct = True" >>src/calc.py && git commit -am "Direct"
            git push -q --dry-run origin main
            # The server
            cd ../remote.git && git aidlc init
            cd ../remote.git && git aidlc doctor
            ! git push -q --no-verify origin main
            - git switch -
            ! git push -q --no-verify --force origin HEAD
            ! git push -q --no-verify --delete origin "$(git branch --show-current)"
            "#,
        );
    });
}
