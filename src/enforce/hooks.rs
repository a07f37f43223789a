//! What the git hooks do. They judge the index that git hands them, and write no tracked file.

use itertools::Itertools;

use super::commit_diff::CommitDiff;
use super::pending::{Advanced, Pending};
use super::per_commit;
use super::rules::checkbox::{self, PlanChange};
use super::rules::{audit_own_file, code_before_gate, code_in_record};
use crate::error::Result;
use crate::format::trailers::{self, Trailer};
use crate::git::Change;
use crate::model::approvers::Approvers;
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{APPROVERS, CONFIG};
use crate::model::policy::Policy;
use crate::model::remedy::Remedy;
use crate::store::Workspace;

#[derive(Default)]
pub struct Verdict {
    pub refusals: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// For commit-msg to add.
    pub trailers: Vec<Trailer>,
}

/// What the commit that is being made does to HEAD.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Making {
    NewCommit,
    Amendment,
}

/// For pre-commit and pre-merge-commit: every rule that doesn't need the message.
pub fn before_commit(workspace: &Workspace) -> Result<Verdict> {
    let pending = Pending::read(workspace)?;
    let current = workspace.find_intent(None)?.map(|intent| pending.advance(intent)).transpose()?;
    check_index(&pending, current.as_ref())
}

/// For commit-msg: the rules that need the message, and the trailers that it lacks. Where no editor
/// comes between, pre-commit leaves its rules to this hook, so that the index is read once.
pub fn with_message(workspace: &Workspace, message: &str, making: Making) -> Result<Verdict> {
    let (intent, is_index_checked) = (workspace.find_intent(None)?, workspace.repo.commit_uses_editor());
    if intent.is_none() && is_index_checked {
        return Ok(Verdict::default());
    }
    let pending = Pending::read(workspace)?;
    let current = intent.map(|intent| pending.advance(intent)).transpose()?;
    let mut verdict = if is_index_checked { Verdict::default() } else { check_index(&pending, current.as_ref())? };
    if let Some(current) = current.filter(|_| verdict.refusals.is_empty()) {
        let plans = pending.diff.plans(&current.permits, &[&current.intent.state])?;
        let kept = match making {
            Making::Amendment => steps_to_keep(&workspace.head.message, message, &plans),
            Making::NewCommit => Vec::new(),
        };
        verdict.refusals = check_message(&pending, &current, &plans, message, &kept)?;
        verdict.trailers = [missing_trailers(&current, &plans, message), kept].concat();
    }
    Ok(verdict)
}

fn check_index(pending: &Pending<'_>, current: Option<&Advanced>) -> Result<Verdict> {
    let diff = &pending.diff;
    require_sound_settings(diff)?;
    let mut verdict = Verdict::default();
    pending.check_audits(&mut verdict)?;
    for (record, additions) in &pending.additions {
        verdict
            .refusals
            .extend(additions.entries.iter().filter_map(|(path, filed)| audit_own_file::check(record, path, filed)));
        verdict.refusals.extend(per_commit::check_entries(additions));
    }
    let Some(current @ Advanced { intent, permits, .. }) = current else { return Ok(verdict) };
    let state = &intent.state;
    // The state means little once its audit is in doubt.
    if verdict.refusals.is_empty() {
        verdict.refusals.extend(pending.check_record(current)?);
        verdict.refusals.extend(pending.check_others(&intent.record)?);
    }
    verdict.refusals.extend(diff.own.iter().filter_map(|change| code_in_record::check(change, [&*state.route])));
    verdict.refusals.extend(diff.check_content(&state.route)?);
    if permits.is_empty() {
        verdict.refusals.extend(code_before_gate::check(Some(state), permits, &pending.new_work(state)?));
    }
    if pending.workspace.repo.operation_in_progress().is_some() {
        advise_unstaging(pending, state, &mut verdict.refusals)?;
    }
    Ok(verdict)
}

/// In the middle of a merge no event can be recorded, and unstaging everything would drop what the
/// merge brings in. So the way out is to unstage just the files at fault, and come back to them later.
fn advise_unstaging(pending: &Pending<'_>, state: &State, refusals: &mut [Finding]) -> Result<()> {
    for finding in refusals {
        let at_fault = match finding.rule {
            Rule::CodeBeforeGate => pending.new_work(state)?,
            Rule::ApprovedChanged if finding.remedy != Remedy::Repair => {
                pending.diff.own.iter().filter(|change| Some(&change.path) == finding.path.as_ref()).collect()
            }
            _ => continue,
        };
        finding.remedy = code_before_gate::unstaging(&at_fault);
    }
    Ok(())
}

/// An amended commit still holds the work of the steps that it named, so a new message that names
/// none takes them over.
fn steps_to_keep(old_message: &str, message: &str, plans: &[PlanChange]) -> Vec<Trailer> {
    if !checkbox::named(message).is_empty() {
        return Vec::new();
    }
    let mut kept = Vec::new();
    for named in checkbox::named(old_message) {
        let is_ticked_now =
            |plan: &PlanChange| plan.after.find(named.step).is_some_and(|step| plan.ticked().contains(&&step.id));
        if !plans.iter().any(is_ticked_now) {
            let progress = if named.is_wip { " wip" } else { "" };
            kept.push(Trailer::new(trailers::STEP, format!("{}{progress}", named.step)));
        }
    }
    kept
}

/// Once on the trunk, a broken policy would stop every pull request, the one that mends it too.
fn require_sound_settings(diff: &CommitDiff<'_>) -> Result<()> {
    for Change { path, .. } in diff.own.iter().filter(|change| [CONFIG, APPROVERS].contains(&change.path.as_str())) {
        let content = diff.after().read(path, CONFIGURATION)?.unwrap_or_default();
        if path == CONFIG { Policy::parse(&content).map(drop) } else { Approvers::parse(&content).map(drop) }?;
    }
    Ok(())
}

fn check_message(
    pending: &Pending<'_>,
    current: &Advanced,
    plans: &[PlanChange],
    message: &str,
    kept: &[Trailer],
) -> Result<Vec<Finding>> {
    let Advanced { intent, permits, .. } = current;
    let records = pending.additions.keys().chain([&intent.record]).unique();
    let records = records.map(|record| (record, pending.additions.get(record)));
    let mut findings = Vec::from_iter(pending.diff.check_trailers(message, records)?);
    let added: String = kept.iter().map(|trailer| format!("\n{}: {}", trailer.key, trailer.value)).collect();
    let message = format!("{message}{added}");
    let check = |source: &[&Change]| per_commit::check_steps(&message, plans, permits, source);
    // Telling new work from a path that is only put back costs more, so it waits for a refusal.
    if !check(&pending.source(&intent.state)).is_empty() {
        let new_work = pending.new_work(&intent.state)?;
        let mut refusals = check(&new_work);
        // What a formatter did in passing during a merge is no step's work.
        if pending.diff.is_merge() && check(&[]).is_empty() {
            refusals.iter_mut().for_each(|finding| finding.remedy = code_before_gate::unstaging(&new_work));
        }
        findings.extend(refusals);
    }
    Ok(findings)
}

fn missing_trailers(Advanced { intent, stage, .. }: &Advanced, plans: &[PlanChange], message: &str) -> Vec<Trailer> {
    let mut missing = Vec::new();
    if !trailers::parse(message).iter().any(|trailer| trailer.is(trailers::INTENT)) {
        missing.push(Trailer::new(trailers::INTENT, intent.state.route.intent));
        missing.extend(stage.iter().map(|stage| Trailer::new(trailers::STAGE, stage)));
    }
    let named = checkbox::named(message);
    for plan in plans {
        let named: Vec<_> = named.iter().filter_map(|named| Some(&plan.after.find(named.step)?.id)).collect();
        let unnamed = plan.ticked().into_iter().filter(|id| !named.contains(id));
        missing.extend(unnamed.map(|id| Trailer::new(trailers::STEP, id)));
    }
    missing
}
