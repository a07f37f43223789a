//! The hooks that git calls.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use git_aidlc::Workspace;
use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use git_aidlc::ops::commit_hooks::{self, CommitKind, CommitRuling};
use git_aidlc::ops::push::{self, PushCheck, UnverifiedBranch};

use crate::agents::harness::ancestors;
use crate::screens::{findings, out};
use crate::setup::{self, GitHook};

pub fn run(name: &OsStr, arguments: &[OsString]) -> Result<ExitCode> {
    match (name.to_str().and_then(|name| name.parse().ok()), arguments.first()) {
        (Some(GitHook::PreCommit | GitHook::PreMergeCommit), _) => judge_commit(commit_hooks::check_index),
        (Some(GitHook::CommitMsg), Some(file)) => judge_commit(|workspace| commit_msg(workspace, file.as_ref())),
        (Some(GitHook::PrePush), Some(remote)) => pre_push(&remote.to_string_lossy()),
        (Some(GitHook::PreReceive), _) => pre_receive(),
        _ => Err(Error::cannot_run(format!("there is no hook {} with these arguments", name.display()))
            .help("run `git aidlc init` to install the hooks again")),
    }
}

fn judge_commit(check: impl FnOnce(&Workspace) -> Result<CommitRuling>) -> Result<ExitCode> {
    // A branch's first commit has no record to guard.
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    if let Err(error) = setup::reclaim_hooks(&workspace.repo) {
        out::warn(error);
    }
    let ruling = check(&workspace)?;
    findings::list(out::NOTICE, &ruling.warnings);
    if ruling.refusals.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    out::aside("git-aidlc refused this commit:\n");
    findings::list(out::BAD, &ruling.refusals);
    Ok(ExitCode::FAILURE)
}

fn commit_msg(workspace: &Workspace, message_file: &Path) -> Result<CommitRuling> {
    let kind = if ancestors::is_amending() { CommitKind::Amendment } else { CommitKind::New };
    let ruling = commit_hooks::check_message(workspace, &fs_err::read(message_file)?, kind)?;
    if let Some(completed) = &ruling.completed_message {
        fs_err::write(message_file, completed)?;
    }
    Ok(ruling)
}

fn pre_push(remote: &str) -> Result<ExitCode> {
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    Ok(show_push(&push::before_sending(&workspace, remote, &read_refs()?)?))
}

fn pre_receive() -> Result<ExitCode> {
    Ok(show_push(&push::before_receiving(&Repo::discover()?, &read_refs()?)?))
}

fn read_refs() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut bytes).could_not("read git's list of refs")?;
    Ok(text::decode(&bytes).into_owned())
}

fn show_push(check: &PushCheck) -> ExitCode {
    if !check.refusals.is_empty() {
        out::aside("git-aidlc refused this push:\n");
        findings::list(out::BAD, &check.refusals);
        return ExitCode::FAILURE;
    }
    for UnverifiedBranch { branch, findings } in &check.unverified {
        out::aside(&format!("The push goes ahead, but {} doesn't pass `verify` yet:\n", text::printable(branch)));
        findings::list(out::NOTICE, findings);
    }
    ExitCode::SUCCESS
}
