//! The script that gets a CI job its verifier, against a release in a folder.
#![cfg(target_os = "linux")]

use std::env::consts::ARCH;
use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use git_aidlc::model::digest::Digest;

use crate::room::{Printed, Room, assert_says, utf8, write_file};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// Publishes an archive, with `listed` as its checksum if given. Returns its real one.
fn publish(room: &Room, listed: Option<&str>) -> String {
    let archive = format!("git-aidlc-{}-{ARCH}-unknown-linux-musl.tar.gz", env!("CARGO_PKG_VERSION"));
    let folder = room.join(format!("repository/releases/download/{TAG}"));
    write_file(&folder.join("git-aidlc"), "released");
    room.run(&folder, "tar", &["-czf", &archive, "git-aidlc"]);
    let real = Digest::of(fs::read(folder.join(&archive)).unwrap()).to_string();
    write_file(&folder.join("SHA256SUMS"), format!("0000  other.zip\n{}  {archive}\n", listed.unwrap_or(&real)));
    real
}

/// Runs the script with a `cargo` that only notes its arguments. Returns what it installed, too.
fn install(room: &Room, revision: &str, sha256: &str) -> (Assert, Option<String>) {
    let run = Command::from_std(room.process("sh"))
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/install.sh"), &utf8(&room.join("out"))])
        .env("PATH", room.stand_in("cargo", r#"echo "cargo $*" >bin/git-aidlc"#))
        .env("AIDLC_REPOSITORY", format!("file://{}", utf8(&room.join("repository"))))
        .envs([("AIDLC_REVISION", revision), ("AIDLC_SHA256", sha256)])
        .assert();
    (run, fs::read_to_string(room.join("out/bin/git-aidlc")).ok())
}

#[test]
fn an_archive_is_used_only_where_the_pin_covers_it() {
    let room = Room::new();
    assert_says(&install(&room, TAG, "").1.unwrap(), "cargo install --locked");
    let sha256 = publish(&room, None);
    assert_eq!(install(&room, TAG, "").1.unwrap(), "released");
    assert_says(&install(&room, COMMIT, "").1.unwrap(), "cargo install --locked");
    assert_eq!(install(&room, COMMIT, &sha256).1.unwrap(), "released");
}

#[test]
fn a_wrong_checksum_installs_nothing() {
    for (listed, pinned) in [(Some("1111"), ""), (Some(""), ""), (None, "2222")] {
        let room = Room::new();
        publish(&room, listed);
        let (run, installed) = install(&room, TAG, pinned);
        assert_says(&run.code(2).said(), "has the SHA-256");
        assert_eq!(installed, None);
    }
}
