//! Shows a person what they are about to sign, and has their key sign exactly that.

use std::path::PathBuf;

use clap::Args;

use super::person::Terminal;
use super::{findings, out, patch};
use crate::engine::{Action, Event, Evidence, State};
use crate::error::{Error, Result};
use crate::intent::prepared::Prepared;
use crate::intent::{Intent, Workspace};
use crate::names::Branch;
use crate::proof::keys::{DEFAULT_KEY, Key};
use crate::text;
use crate::verify::signing::{self, Enrolment, Signing};
use crate::workflow::{Catalog, Gate};

/// More than a route has stages, and few enough to leave the other decisions on the screen.
const MOST_REASONS: usize = 40;

#[derive(Args, Default, Clone)]
pub struct KeyChoice {
    /// The key to sign with; by default the one from `keys add`
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The branch that the work merges into; by default the one last signed for, or that `start` cut from
    #[arg(long, value_name = "BRANCH")]
    target: Option<String>,
    /// Sign the work against this commit of the target; by default the latest that the branch has
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    Required,
    IfAttended,
    Given,
}

#[derive(Args)]
pub struct Yes {
    /// Don't ask before signing; the key still asks for its passphrase
    #[arg(long, short)]
    yes: bool,
}

impl Yes {
    pub fn confirmation(&self) -> Confirmation {
        if self.yes { Confirmation::Given } else { Confirmation::Required }
    }
}

impl KeyChoice {
    pub fn has_key(&self, workspace: &Workspace) -> bool {
        self.key.is_some() || workspace.repo.config(DEFAULT_KEY).is_some()
    }

    pub fn seal(
        &self,
        workspace: &Workspace,
        prepared: &mut Prepared,
        intent: Option<&Intent>,
        confirmation: Confirmation,
    ) -> Result<()> {
        let key = Key::choose(&workspace.repo, self.key.as_deref())?;
        let (person, enrolment) = signing::owner(workspace, &key)?;
        let terminal = Terminal::attended().filter(|_| confirmation != Confirmation::Given);
        if terminal.is_none() && confirmation == Confirmation::Required {
            return Err(Error::refused("signing is for a person, and there is no terminal to ask at")
                .help("they run this in their own terminal; a script of theirs can pass --yes"));
        }
        let base = self.base.as_ref().map(|base| workspace.repo.require(base)).transpose()?;
        let signing = Signing::new(workspace, prepared, &key, self.target(workspace, intent)?, base)?;
        show(workspace, &signing)?;
        if enrolment == Enrolment::OnlyHere {
            out::warn(format!("this key proves nothing until its line in .aidlc/approvers is on {}", workspace.trunk));
        }
        terminal
            .map(|terminal| terminal.confirm(&format!("Sign this for {}, as {}?", signing.target, person.name())))
            .transpose()?;
        signing.seal(prepared, &key)
    }

    fn target(&self, workspace: &Workspace, intent: Option<&Intent>) -> Result<Branch> {
        match &self.target {
            Some(named) => Ok(workspace.repo.branch_named_by(named)?.unwrap_or_else(|| Branch::new(named))),
            None => workspace.target(intent),
        }
    }
}

/// The work comes first, so that the summary is still on the screen at the question.
fn show(workspace: &Workspace, signing: &Signing<'_>) -> Result<()> {
    let proposal = &signing.proposal;
    // The summary says all there is to say about a new route, if its workflow is a built-in one.
    let is_built_in = |state: &State| {
        Catalog::default().workflow(&state.route.workflow.name).is_ok_and(|workflow| workflow == state.route.workflow)
    };
    let summarized: Vec<_> =
        proposal.intents().filter(|(_, state)| is_built_in(state)).map(|(record, _)| record.path.route()).collect();
    let shown: Vec<_> =
        signing.shown.iter().filter(|change| change.old.is_some() || !summarized.contains(&change.path)).collect();
    shown.iter().try_for_each(|change| patch::show(&workspace.repo, change))?;
    out::line("");
    proposal.intents().for_each(|(_, state)| show_route(state));
    let is_notable =
        |action: &Action| action.is_decision() || matches!(action, Action::Reject { .. } | Action::JumpBack { .. });
    let unsigned: Vec<_> = signing.unseen.iter().filter(|event| is_notable(&event.action)).collect();
    if !unsigned.is_empty() {
        out::row(&[(out::BOLD, &"Decisions")]);
        unsigned.into_iter().for_each(show_decision);
    }
    for (heading, findings) in
        [("Slips that you sign off", &signing.slips), ("`verify` will still find", &signing.faults)]
    {
        if !findings.is_empty() {
            out::row(&[(out::BOLD, &heading)]);
            findings.iter().for_each(|finding| out::raw(&format!("  {}", findings::line(out::NOTICE, finding))));
        }
    }
    let since = if signing.is_increment { " since you last signed" } else { "" };
    out::field("Work", format!("{} changed{since}, shown above", text::counted(shown.len(), "file")));
    let uncommitted = workspace.repo.uncommitted(&[])?.len();
    if uncommitted > 0 {
        out::field("Left out", format!("uncommitted changes to {}", text::counted(uncommitted, "file")));
    }
    Ok(())
}

fn show_route(state: &State) {
    let route = &state.route;
    out::row(&[
        (out::BOLD, &route.label),
        (out::PLAIN, &format!(": {}", text::printable(&text::shortened(&state.description, 300)))),
    ]);
    let scope = state.scope.as_ref().map(|scope| format!(", scope {scope}")).unwrap_or_default();
    let adopted = if route.adopted { "; adopted, so code came before its gates" } else { "" };
    out::field("Workflow", format!("{}{scope}{adopted}", route.workflow.title));
    let stages = state.stages().filter(|stage| !stage.is_automatic()).map(|stage| {
        let gate = if stage.gate == Gate::None { ", no gate" } else { "" };
        format!("{} ({}{gate})", stage.slug, state.overall_state(stage, None))
    });
    out::field("Route", text::listed(stages));
    let elsewhere = [&route.root]
        .into_iter()
        .chain(&route.workflow.guidance)
        .filter(|folder| **folder != route.record.as_str())
        .collect::<Vec<_>>();
    if !elsewhere.is_empty() {
        out::field("Documents", text::listed(elsewhere));
    }
}

fn show_decision(event: &Event) {
    let evidence = event.evidence.map(|evidence| format!(" [{evidence}]")).unwrap_or_default();
    // A claim holds the words that decided, and below them whatever reasons the command was given.
    let is_claim = event.action.is_decision() && matches!(event.evidence, Some(Evidence::Chat | Evidence::Terminal));
    let all = event.words().unwrap_or_default();
    let (said, reasons) = all.split_once("\n\n").filter(|_| is_claim).unwrap_or((all, ""));
    let shown = |words| text::printable(&text::shortened(words, 300));
    let words = if said.is_empty() { String::new() } else { format!(" \"{}\"", shown(said)) };
    let removes = match event.action.removed_records() {
        [] => String::new(),
        records => format!(", removing {}", text::listed(records)),
    };
    out::row(&[(out::PLAIN, &format!("  {}{removes}", event.action)), (out::DIM, &evidence), (out::PLAIN, &words)]);
    reasons
        .lines()
        .take(MOST_REASONS)
        .for_each(|reason| out::row(&[(out::DIM, &"    | "), (out::PLAIN, &shown(reason))]));
}
