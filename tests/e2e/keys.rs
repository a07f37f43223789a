//! Enrolling and removing keys, of each kind that OpenSSH makes.

use crate::room::{PASSPHRASE, Project, assert_says, items, utf8};

/// Enrols a new key on `main`, and signs a waiver with it on a branch.
fn waive_with(p: &Project, name: &str, options: &[&str]) {
    let key = utf8(&p.room.join(name));
    p.command("ssh-keygen").args(["-q", "-a", "1", "-N", PASSPHRASE, "-f", &key]).args(options).assert().success();
    p.git(&["switch", "main"]);
    p.person().aidlc(&["keys", "add", "--key", &key, "--name", name]);
    p.edit_on(name, 1);
    p.person().aidlc(&["waive", "a typo", "--yes", "--key", &key]);
}

#[track_caller]
fn assert_proven_by(p: &Project, evidence: &str) {
    let verdict = p.verify();
    verdict.assert_passes();
    assert_eq!(items(&verdict.report["proofs"])[0]["evidence"], evidence);
}

#[test]
fn ed25519_ecdsa_and_rsa_keys_prove() {
    let p = Project::new();
    for (kind, bits) in [("ed25519", "256"), ("ecdsa", "256"), ("ecdsa", "384"), ("ecdsa", "521"), ("rsa", "2048")] {
        waive_with(&p, &format!("{kind}-{bits}"), &["-t", kind, "-b", bits]);
        assert_proven_by(&p, "key");
    }
}

#[test]
fn a_plain_key_is_not_a_touch() {
    let p = Project::new();
    p.set_policy("proof: touch");
    waive_with(&p, "plain", &["-t", "ed25519"]);
    p.assert_verify_says("unproven", "gave `key` evidence, and policy asks for `touch`");
}

#[test]
#[ignore = "needs OpenSSH's software token: .ci/security-keys runs it"]
fn a_security_key_is_a_touch_only_with_its_presence_flag() {
    let p = Project::new().with_env("SSH_SK_PROVIDER", &std::env::var("SSH_SK_PROVIDER").unwrap());
    p.set_policy("proof: touch");
    for kind in ["ed25519-sk", "ecdsa-sk"] {
        waive_with(&p, kind, &["-t", kind]);
        assert_proven_by(&p, "touch");
        waive_with(&p, &format!("untouched-{kind}"), &["-t", kind, "-O", "no-touch-required"]);
        p.assert_verify_says("unproven", "gave `key` evidence");
        p.on_main(|| p.set_policy("proof: key"));
        assert_proven_by(&p, "key");
        p.on_main(|| p.set_policy("proof: touch"));
    }
}

#[test]
fn keys_are_made_with_a_passphrase_or_not_at_all() {
    let project = Project::without_the_tool();
    project.aidlc(&["init"]);
    project.try_aidlc(&["keys", "add"]).failure();
    let bare = project.room.new_key("bare", "");
    for file in [bare.clone(), format!("{bare}.pub")] {
        assert_says(&project.assert_refused(&["keys", "add", "--key", &file]), "no passphrase");
    }
    project.person().aidlc(&["keys", "add"]);
    let listed = project.json(&["keys", "list"]);
    assert_eq!((listed.as_array().unwrap().len(), project.dirty()), (1, String::new()));
    project.aidlc(&["keys", "remove", listed[0]["fingerprint"].as_str().unwrap()]);
    assert_eq!(project.json(&["keys", "list"]), serde_json::json!([]));
}

#[test]
fn removing_a_key_takes_just_its_line_whatever_the_line_ends() {
    for line_end in ["\n", "\r\n", "\r"] {
        let project = Project::new();
        project.enrol("bob@example.com", "bob");
        project.write(".aidlc/approvers", project.read(".aidlc/approvers").replace('\n', line_end));
        project.aidlc(&["keys", "remove", "bob@example.com"]);
        let left = project.json(&["keys", "list"]);
        assert_eq!((left[0]["names"][0].as_str(), left.get(1)), (Some("approver@example.com"), None));
    }
}

#[test]
fn a_second_clone_signs_with_the_key_that_the_first_one_made() {
    let p = Project::without_the_tool().person();
    p.aidlc(&["init"]);
    p.aidlc(&["keys", "add"]);
    let other = p.clone_to("other", &[]);
    other.edit_on("typo", 1);
    other.aidlc(&["waive", "a typo", "--yes"]);
    other.assert_verifies();
}
