//! What the pre-push and pre-receive hooks say.

use std::process::ExitCode;

use super::out;
use crate::error::{Context, Result};
use crate::intent::Workspace;
use crate::push::{Outcome, client, server};
use crate::repo::Repo;
use crate::text;

const MOST_SHOWN: usize = 20;

pub fn pre_push(remote: &str) -> Result<ExitCode> {
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    Ok(report(&client::before_push(&workspace, remote, &input()?)?))
}

pub fn pre_receive() -> Result<ExitCode> {
    Ok(report(&server::before_receiving(&Repo::discover()?, &input()?)?))
}

fn input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut bytes).could_not("read git's list of refs")?;
    Ok(text::decode(&bytes).into_owned())
}

fn report(outcome: &Outcome) -> ExitCode {
    let list = |style, findings: &[_]| {
        findings
            .iter()
            .take(MOST_SHOWN)
            .for_each(|found| out::aside(&(out::finding(style, found) + &out::remedy(found))));
    };
    if !outcome.refusals.is_empty() {
        out::aside("git-aidlc refused this push:\n");
        list(out::BAD, &outcome.refusals);
        return ExitCode::FAILURE;
    }
    for (branch, findings) in outcome.advice.iter().filter(|(_, findings)| !findings.is_empty()) {
        out::aside(&format!("The push goes ahead, but {} doesn't pass `verify` yet:\n", text::printable(&branch.0)));
        list(out::NOTICE, findings);
    }
    ExitCode::SUCCESS
}
