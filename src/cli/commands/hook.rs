use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use crate::cli::{agent_hook, out, push_hooks};
use crate::error::{Context, Error, Result};
use crate::guard::hooks::{self, Verdict};
use crate::intent::Workspace;
use crate::record::trailers::Draft;
use crate::repo::Repo;
use crate::setup;

/// The entry point of git's and coding agents' hooks
#[derive(Args)]
pub struct Hook {
    /// pre-commit, commit-msg, pre-merge-commit, pre-push, pre-receive, or one of those that `harness add` sets up
    name: OsString,
    /// What git or the agent passes to the hook
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Hook {
    pub fn from_arguments() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        arguments.next().filter(|command| command == "hook")?;
        let name = arguments.next().filter(|name| !name.as_encoded_bytes().starts_with(b"-"))?;
        Some(Self { name, arguments: arguments.collect() })
    }

    pub fn run(self) -> Result<ExitCode> {
        if let Some(status) = agent_hook::run(&self.name, &self.arguments) {
            return Ok(status);
        }
        match (self.name.to_str(), self.arguments.first()) {
            (Some("pre-commit" | "pre-merge-commit"), _) => judge(hooks::before_commit),
            (Some("commit-msg"), Some(file)) => judge(|workspace| commit_msg(workspace, file.as_ref())),
            (Some("pre-push"), Some(remote)) => push_hooks::pre_push(&remote.to_string_lossy()),
            (Some("pre-receive"), _) => push_hooks::pre_receive(),
            _ => Err(Error::cannot_run(format!("there is no hook {} with these arguments", self.name.display()))
                .help("run `git aidlc init` to install the hooks again")),
        }
    }
}

fn judge(check: impl FnOnce(&Workspace) -> Result<Verdict>) -> Result<ExitCode> {
    let Some(workspace) = Workspace::lenient(Repo::discover()?)? else { return Ok(ExitCode::SUCCESS) };
    setup::reclaim_hooks(&workspace.repo).unwrap_or_else(out::warn);
    let verdict = check(&workspace)?;
    verdict
        .warnings
        .iter()
        .for_each(|warning| out::aside(&(out::finding(out::NOTICE, warning) + &out::remedy(warning))));
    if verdict.refusals.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    out::aside("git-aidlc refused this commit:\n");
    verdict
        .refusals
        .iter()
        .take(20)
        .for_each(|refusal| out::aside(&(out::finding(out::BAD, refusal) + &out::remedy(refusal))));
    Ok(ExitCode::FAILURE)
}

fn commit_msg(workspace: &Workspace, file: &Path) -> Result<Verdict> {
    let bytes = std::fs::read(file).could_not("read the commit message")?;
    // Whatever its encoding, each byte keeps its offset.
    let text: String = bytes.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { '_' }).collect();
    let text = str::from_utf8(&bytes).unwrap_or(&text);
    let comment = workspace.repo.comment_marker(text);
    let draft = Draft::new(text, comment.as_deref());
    let verdict = hooks::with_message(workspace, &draft.message())?;
    if let Some((offset, added)) = draft.insertion(&verdict.trailers).filter(|_| verdict.refusals.is_empty()) {
        std::fs::write(file, [&bytes[..offset], added.as_bytes(), &bytes[offset..]].concat())
            .could_not("add the trailers")?;
    }
    Ok(verdict)
}
