//! The hooks that git calls.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use git_aidlc::enforce::hooks::{self, Making, Verdict};
use git_aidlc::error::{Context, Error, Result};
use git_aidlc::format::trailers::RawMessage;
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use git_aidlc::proof::push::{Outcome, client, server};
use git_aidlc::store::Workspace;

use crate::agents::harness::ancestors;
use crate::screens::{findings, out};
use crate::setup::{self, GitHook};

pub fn run(name: &OsStr, arguments: &[OsString]) -> Result<ExitCode> {
    match (name.to_str().and_then(|name| name.parse().ok()), arguments.first()) {
        (Some(GitHook::PreCommit | GitHook::PreMergeCommit), _) => judge(hooks::before_commit),
        (Some(GitHook::CommitMsg), Some(file)) => judge(|workspace| commit_msg(workspace, file.as_ref())),
        (Some(GitHook::PrePush), Some(remote)) => pre_push(&remote.to_string_lossy()),
        (Some(GitHook::PreReceive), _) => pre_receive(),
        _ => Err(Error::cannot_run(format!("there is no hook {} with these arguments", name.display()))
            .help("run `git aidlc init` to install the hooks again")),
    }
}

fn judge(check: impl FnOnce(&Workspace) -> Result<Verdict>) -> Result<ExitCode> {
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    setup::reclaim_hooks(&workspace.repo).unwrap_or_else(out::warn);
    let verdict = check(&workspace)?;
    findings::list(out::NOTICE, &verdict.warnings);
    if verdict.refusals.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    out::aside("git-aidlc refused this commit:\n");
    findings::list(out::BAD, &verdict.refusals);
    Ok(ExitCode::FAILURE)
}

fn commit_msg(workspace: &Workspace, file: &Path) -> Result<Verdict> {
    let bytes = fs_err::read(file)?;
    // Whatever its encoding, each byte keeps its offset.
    let text: String = bytes.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { '_' }).collect();
    let text = str::from_utf8(&bytes).unwrap_or(&text);
    let comment = workspace.repo.comment_marker(text);
    let draft = RawMessage::new(text, comment.as_deref());
    let making = if ancestors::is_amending() { Making::Amendment } else { Making::NewCommit };
    let verdict = hooks::with_message(workspace, &draft.message(), making)?;
    if let Some((offset, added)) = draft.insertion(&verdict.trailers).filter(|_| verdict.refusals.is_empty()) {
        fs_err::write(file, [&bytes[..offset], added.as_bytes(), &bytes[offset..]].concat())?;
    }
    Ok(verdict)
}

fn pre_push(remote: &str) -> Result<ExitCode> {
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    Ok(report(&client::before_push(&workspace, remote, &input()?)?))
}

fn pre_receive() -> Result<ExitCode> {
    Ok(report(&server::before_receiving(&Repo::discover()?, &input()?)?))
}

fn input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut bytes).could_not("read git's list of refs")?;
    Ok(text::decode(&bytes).into_owned())
}

fn report(outcome: &Outcome) -> ExitCode {
    if !outcome.refusals.is_empty() {
        out::aside("git-aidlc refused this push:\n");
        findings::list(out::BAD, &outcome.refusals);
        return ExitCode::FAILURE;
    }
    for (branch, findings) in outcome.advice.iter().filter(|(_, findings)| !findings.is_empty()) {
        out::aside(&format!("The push goes ahead, but {} doesn't pass `verify` yet:\n", text::printable(branch)));
        findings::list(out::NOTICE, findings);
    }
    ExitCode::SUCCESS
}
