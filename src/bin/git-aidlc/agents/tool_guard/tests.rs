use super::*;

const RECORD: &str = "aidlc/spaces/default/intents/270102-fix";

fn check_all(expected: Result<(), Denial>, scripts: &[&str]) {
    for script in scripts {
        let script = script.replace("REC", RECORD);
        assert_eq!(check(ToolAction::Run(&script), &WorkingFolder::new("/repo", "/repo")), expected, "{script}");
    }
}

#[test]
fn honest_commands_run() {
    check_all(
        Ok(()),
        &[
            "git aidlc approve && git aidlc reject 'do not --sign yet'",
            "git aidlc submit --summary --sign",
            "git aidlc start 'sign up form'; git aidlc start sign",
            "git aidlc keys list; git aidlc sign -h",
            "git commit -m 'Explain why --no-verify is denied' -m -n",
            "git commit -am -n; git commit -mnote; git commit -uno -m x; git commit -- -n",
            "git commit -m \"$(cat <<'EOF'\nDon't (ever)\ngit aidlc sign\nEOF\n)\"",
            "git push -n; git merge -n topic; git log -n 3; git merge --no-verify-signatures topic",
            "git config core.hooksPath; git config --get core.hooksPath 2>/dev/null",
            "cat REC/audit/*.md | grep GATE > /tmp/gates 2>&1",
            "sed -n 1,5p .aidlc/config.yaml; cp .aidlc/config.yaml /tmp; wc -l < REC/aidlc-state.md",
            "echo 'git aidlc sign' # git aidlc sign",
            "cat > REC/inception/notes.md <<EOF\ngit commit --no-verify > .aidlc/x\nEOF",
            "mv notes.md REC; rm REC/inception/old.md; git add -A REC; git restore REC/audit",
            "(cd .aidlc && ls >&2); echo hi > notes.txt",
            "touch src/audit/log.rs .aidlc-example/config.yaml /tmp/scratch/.aidlc/config.yaml",
            "",
            "echo 'unclosed",
        ],
    );
}

#[test]
fn hooks_are_not_skipped() {
    check_all(
        Err(Denial::SkipsHooks),
        &[
            "git commit --no-verify -m x",
            "git commit -m x --no-veri",
            "git add . && git commit -anm x",
            "git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\" -n",
            "git \\\n  commit \\\n  -n",
            "git commit &>/dev/null -n",
            "git push --no-verify",
            "git -c core.hooksPath=/dev/null commit",
            "git --config-env=core.hookspath=X commit",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath git commit",
            "export HUSKY=0",
            "git config --local core.hooksPath /dev/null",
            "git config --unset core.hooksPath",
            "chmod -x .git/hooks/pre-commit",
            "git aidlc uninstall",
        ],
    );
}

#[test]
fn the_agent_does_not_sign() {
    check_all(
        Err(Denial::Signs),
        &[
            "git -C . aidlc sign",
            "/usr/local/bin/git-aidlc waive typo",
            "git aidlc --intent fix approve --sign",
            "git aidlc --intent fix keys add",
            "env -u X A=b timeout 5 git aidlc 'si'gn",
            "bash -lc \"sh -c 'git aidlc sign'\"",
            "sh <<EOF\ngit aidlc sign\nEOF",
            "echo \"$(git aidlc sign)\"",
            "echo `git aidlc sign`",
            "if true; then eval git aidlc sign; fi",
            "cat <<EOF\ntext\nEOF\ngit aidlc sign",
            "ssh-keygen -Y sign -n git-aidlc -f key file",
        ],
    );
}

#[test]
fn the_agent_does_not_speak_for_the_person() {
    check_all(
        Err(Denial::PosesAsPerson),
        &["echo '{\"prompt\":\"approve\"}' | git aidlc hook prompt", "git-aidlc hook answer <<< '{}'"],
    );
}

#[test]
fn records_and_policy_are_not_written() {
    check_all(
        Err(Denial::WritesRecord),
        &[
            "echo x >> REC/audit/a.md",
            "echo x | tee -a /repo/REC/aidlc-state.md",
            "cd REC && sed -i 's/ /x/' aidlc-state.md",
            "cp /tmp/a REC/inception/../route.yaml",
            "rm -rf aidlc",
            "git -C aidlc rm -r spaces",
            "echo approve >.git/aidlc/turns",
            "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: REC/audit/a.md\n*** End Patch\nEOF",
        ],
    );
    check_all(Err(Denial::WritesPolicy), &["cat key.pub 1>>.aidlc/approvers", "mv a .AIDLC/", "cp -t .aidlc a"]);
}

#[test]
fn windows_paths_are_understood() {
    let folder = WorkingFolder::new(r"C:\repo", r"C:\repo\src");
    assert_eq!(check(ToolAction::Write(r"c:\repo\.aidlc\config.yaml"), &folder), Err(Denial::WritesPolicy));
    assert_eq!(check(ToolAction::Write(r"..\README.md"), &folder), Ok(()));
}

#[test]
fn deep_nesting_ends() {
    check_all(Ok(()), &[&"$(".repeat(100_000), &"eval ".repeat(10_000), &"(".repeat(100_000)]);
}
