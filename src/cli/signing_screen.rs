//! What a person sees before they sign.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{findings, out, patch};
use crate::checks::Finding;
use crate::engine::{Action, Event, State};
use crate::error::Result;
use crate::intent::Workspace;
use crate::limits::CONFIGURATION;
use crate::names::layout::APPROVERS;
use crate::names::{RecordPath, paths};
use crate::proof::approvers::Approvers;
use crate::repo::{Change, File, Repo};
use crate::text;
use crate::verify::signing::Signing;
use crate::workflow::{Catalog, Gate};

/// More than a route has stages, and few enough to leave the other decisions on the screen.
const MOST_REASONS: usize = 40;

/// The work comes first, so that the summary is still on the screen at the question.
pub fn show(workspace: &Workspace, signing: &Signing<'_>) -> Result<()> {
    let (repo, proposal) = (&workspace.repo, &signing.proposal);
    let removed: Vec<_> = proposal.waivers().flat_map(|(_, event)| event.action.removed_records()).collect();
    let (gone, shown) = part_changes(signing, &removed);
    shown.iter().try_for_each(|change| patch::show(repo, change))?;
    out::line("");
    shown.iter().filter(|change| change.path == APPROVERS).try_for_each(|change| show_approvers(repo, change))?;
    proposal.intents().for_each(|(_, state)| show_route(state));
    show_decisions(&signing.unseen);
    show_findings("Slips that you sign off", &signing.slips);
    show_findings("`verify` will still find", &signing.faults);
    signing.faults.iter().map(|fault| &fault.remedy).unique().for_each(|remedy| out::field("To mend", remedy));
    let since = if signing.is_increment { " since you last signed" } else { "" };
    out::field("Work", format!("{} changed{since}, shown above", text::counted(shown.len(), "file")));
    if !gone.is_empty() {
        out::field("Removed", format!("{} of {}", text::counted(gone.len(), "file"), text::listed(&removed)));
    }
    if signing.was_merged {
        out::field("Again", format!("you signed this before, and it was merged into {}", signing.target));
    }
    let uncommitted = repo.uncommitted(&[])?.len();
    if uncommitted > 0 {
        out::field("Left out", format!("uncommitted changes to {}", text::counted(uncommitted, "file")));
    }
    Ok(())
}

/// The files of the `removed` records, which would bury the rest, and the changes to show line by line.
fn part_changes<'a>(signing: &'a Signing<'_>, removed: &[&RecordPath]) -> (Vec<&'a Change>, Vec<&'a Change>) {
    // The summary says all there is to say about a new route, if its workflow is a built-in one.
    let is_built_in = |state: &State| {
        Catalog::default().workflow(&state.route.workflow.name).is_ok_and(|workflow| workflow == state.route.workflow)
    };
    let built_in = signing.proposal.intents().filter(|(_, state)| is_built_in(state));
    let summarized: Vec<_> = built_in.map(|(record, _)| record.path.route()).collect();
    let changes = signing.shown.iter().filter(|change| change.old.is_some() || !summarized.contains(&change.path));
    changes.partition(|change| {
        change.new.is_none() && removed.iter().any(|record| paths::is_under(&change.path, record.as_str()))
    })
}

fn show_decisions(events: &[Event]) {
    let is_notable = |event: &&Event| {
        event.action.is_decision() || matches!(event.action, Action::Reject { .. } | Action::JumpBack { .. })
    };
    let mut notable = events.iter().filter(is_notable).peekable();
    if notable.peek().is_some() {
        out::row(&[(out::BOLD, &"Decisions")]);
        notable.for_each(show_decision);
    }
}

fn show_findings(heading: &str, found: &[Finding]) {
    if !found.is_empty() {
        out::row(&[(out::BOLD, &heading)]);
        found.iter().for_each(|finding| out::raw(&format!("  {}", findings::line(out::NOTICE, finding))));
    }
}

/// By the fingerprints that people read out to each other. A file that can't be read is among the faults.
fn show_approvers(repo: &Repo, change: &Change) -> Result<()> {
    let read = |file: Option<File>| -> Result<BTreeSet<String>> {
        let content = repo.read_regular(APPROVERS, file, CONFIGURATION)?.unwrap_or_default();
        let approvers = Approvers::parse(&content).into_iter().flat_map(|all| all.0);
        Ok(approvers.map(|approver| format!("{} {}", approver.names.join(","), approver.fingerprint())).collect())
    };
    let (old, new) = (read(change.old)?, read(change.new)?);
    new.difference(&old).for_each(|approver| out::field("Enrols", approver));
    old.difference(&new).for_each(|approver| out::field("Drops", approver));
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
    let (said, reasons) = event.words_and_reasons();
    let shown = |words| text::printable(&text::shortened(words, 300));
    let words = said.map(|said| format!(" \"{}\"", shown(said))).unwrap_or_default();
    let removes = match event.action.removed_records() {
        [] => String::new(),
        records => format!(", removing {}", text::listed(records)),
    };
    out::row(&[(out::PLAIN, &format!("  {}{removes}", event.action)), (out::DIM, &evidence), (out::PLAIN, &words)]);
    reasons
        .unwrap_or_default()
        .lines()
        .take(MOST_REASONS)
        .for_each(|reason| out::row(&[(out::DIM, &"    | "), (out::PLAIN, &shown(reason))]));
}
