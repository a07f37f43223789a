//! Runs the rules on the commit that is being made. A hook judges the index that git hands it, and
//! writes no tracked file.

use super::per_commit::JudgedCommit;
use super::per_tree::{JudgedTree, TouchedIntent};
use super::rules::checkbox::{self, NamedStep, PlanChange};
use super::rules::code_before_gate::{self, Permit};
use super::staged_commit::{IntentAfterCommit, StagedCommit};
use super::{CommitDiff, Topic};
use crate::error::Result;
use crate::format::trailers::{self, Trailer};
use crate::model::approvers::Approvers;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{APPROVERS, CONFIG};
use crate::model::policy::Policy;
use crate::model::remedy::Remedy;
use crate::store::{Intent, Workspace};

/// What the rules say about the staged commit.
#[derive(Default)]
pub struct HookFindings {
    pub refusals: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// The trailers that the message lacks.
    pub trailers: Vec<Trailer>,
}

/// What the commit that is being made does to HEAD.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommitKind {
    /// It goes on top of HEAD.
    New,
    /// It takes the place of HEAD.
    Amendment,
}

/// Runs every rule that doesn't need the message. `intent` is the branch's, if it has one.
pub fn check_index(workspace: &Workspace, intent: Option<Intent>) -> Result<HookFindings> {
    let staged = StagedCommit::read(workspace)?;
    let Some(intent) = intent else { return judge_index(&staged, None) };
    judge_index(&staged, Some(&advance_current(&staged, intent)?))
}

/// Runs the rules that need the message, and finds the trailers that it lacks. Where no editor comes
/// between the hooks, the first leaves its rules to this one, so that the index is read once.
pub fn check_message(
    workspace: &Workspace,
    intent: Option<Intent>,
    message: &str,
    kind: CommitKind,
) -> Result<HookFindings> {
    let is_index_checked = workspace.repo.commit_uses_editor();
    let Some(intent) = intent else {
        return if is_index_checked { Ok(HookFindings::default()) } else { check_index(workspace, None) };
    };
    let staged = StagedCommit::read(workspace)?;
    let current = advance_current(&staged, intent)?;
    let mut found = if is_index_checked { HookFindings::default() } else { judge_index(&staged, Some(&current))? };
    if !found.refusals.is_empty() {
        return Ok(found);
    }

    let base_trees = || staged.base_trees(&current.intent.state);
    let mut commit = JudgedCommit::new(&staged.diff, &staged.additions, &base_trees);
    add_intent(&mut commit, &staged, &current);
    commit.message = message;
    if kind == CommitKind::Amendment {
        commit.kept_steps = steps_to_keep(&workspace.head.message, message, commit.plans()?);
    }
    found.refusals = commit.check(|topic| topic == Topic::Message)?;
    found.trailers = missing_trailers(&commit, &current)?;
    Ok(found)
}

fn advance_current(staged: &StagedCommit<'_>, intent: Intent) -> Result<IntentAfterCommit> {
    let current = staged.advance(intent)?;
    // A plan's path holds the intent's label, which is made of a person's words, so plans are only counted.
    tracing::debug!(
        freely = current.permits.contains(&Permit::Free),
        plans = current.permits.iter().filter_map(Permit::plan).count(),
        "found the permits to change source"
    );
    Ok(current)
}

fn add_intent<'a>(commit: &mut JudgedCommit<'a>, staged: &'a StagedCommit<'_>, current: &'a IntentAfterCommit) {
    let Intent { record, state, .. } = &current.intent;
    commit.routes = vec![&state.route];
    commit.states = vec![state];
    commit.permits = current.permits.clone();
    commit.source = staged.source(state);
    commit.records = staged.additions.keys().collect();
    if !commit.records.contains(&record) {
        commit.records.push(record);
    }
}

fn judge_index(staged: &StagedCommit<'_>, current: Option<&IntentAfterCommit>) -> Result<HookFindings> {
    require_sound_settings(&staged.diff)?;
    let base_trees = || match current {
        Some(current) => staged.base_trees(&current.intent.state),
        None => Ok(Vec::new()),
    };
    let mut commit = JudgedCommit::new(&staged.diff, &staged.additions, &base_trees);
    let mut tree = staged.tree()?;
    let mut found = HookFindings { refusals: check_both(&tree, &commit, &[Topic::Audit])?, ..HookFindings::default() };
    // Where both sides of a merge added entries, one side's have to come first.
    if !staged.diff.is_merge() {
        found.warnings = check_both(&tree, &commit, &[Topic::Warnings])?;
    }
    let Some(current) = current else { return Ok(found) };
    add_intent(&mut commit, staged, current);
    tree.routes.push(&current.intent.state.route);

    // The state means little once its audit is in doubt.
    let others;
    if found.refusals.is_empty() {
        others = staged.other_intents(&current.intent.record)?;
        for IntentAfterCommit { intent, ignored_events, .. } in std::iter::once(current).chain(&others) {
            // A record that is being removed has nothing to keep.
            if tree.files.has(&intent.record.route())? {
                let paths = staged.diff.own.iter().map(|change| change.path.as_str());
                tree.intents.push(TouchedIntent::new(&intent.record, &intent.state, paths));
                commit.ignored_events.extend(ignored_events);
            }
        }
        found.refusals = check_both(&tree, &commit, &[Topic::Events, Topic::Artifacts])?;
    }
    found.refusals.extend(check_both(&tree, &commit, &[Topic::Files, Topic::Source])?);
    if staged.workspace.repo.operation_in_progress().is_some() {
        advise_unstaging(&commit, &mut found.refusals)?;
    }
    Ok(found)
}

/// Runs both lists of rules, one topic after another.
fn check_both(tree: &JudgedTree<'_>, commit: &JudgedCommit<'_>, topics: &[Topic]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for wanted in topics {
        findings.extend(tree.check(|topic| topic == *wanted)?);
        findings.extend(commit.check(|topic| topic == *wanted)?);
    }
    Ok(findings)
}

/// Once on the trunk, a broken policy would stop every pull request, the one that mends it too.
fn require_sound_settings(diff: &CommitDiff<'_>) -> Result<()> {
    for change in &diff.own {
        // A file that is removed reads as an empty one, which is sound.
        let content = || diff.after().read(&change.path, CONFIGURATION).map(Option::unwrap_or_default);
        if change.path == CONFIG {
            Policy::parse(&content()?)?;
        } else if change.path == APPROVERS {
            Approvers::parse(&content()?)?;
        }
    }
    Ok(())
}

/// In the middle of a merge no event can be recorded, and unstaging everything would drop what the
/// merge brings in. So the way out is to unstage just the files at fault, and come back to them later.
fn advise_unstaging(commit: &JudgedCommit<'_>, refusals: &mut [Finding]) -> Result<()> {
    for finding in refusals {
        let at_fault = match finding.rule {
            Rule::CodeBeforeGate => commit.new_work()?,
            Rule::ApprovedChanged if finding.remedy != Remedy::Repair => {
                commit.diff.own.iter().filter(|change| Some(&change.path) == finding.path.as_ref()).collect()
            }
            _ => continue,
        };
        finding.remedy = code_before_gate::unstaging(&at_fault);
    }
    Ok(())
}

/// An amended commit still holds the work of the steps that it named, so a new message that names
/// none takes them over.
fn steps_to_keep<'m>(old_message: &'m str, message: &str, plans: &[PlanChange]) -> Vec<NamedStep<'m>> {
    if !checkbox::named(message).is_empty() {
        return Vec::new();
    }
    let mut kept = checkbox::named(old_message);
    // A step that is ticked only now gets a trailer anyway.
    kept.retain(|named| !plans.iter().any(|plan| plan.ticks(named.step)));
    kept
}

fn missing_trailers(commit: &JudgedCommit<'_>, current: &IntentAfterCommit) -> Result<Vec<Trailer>> {
    let mut missing = Vec::new();
    if !trailers::parse(commit.message).iter().any(|trailer| trailer.is(trailers::INTENT)) {
        missing.push(Trailer::new(trailers::INTENT, current.intent.state.route.intent));
        if let Some(stage) = &current.earlier_stage {
            missing.push(Trailer::new(trailers::STAGE, stage));
        }
    }
    let named = checkbox::named(commit.message);
    for plan in commit.plans()? {
        let named_here: Vec<_> = named.iter().filter_map(|named| plan.after.find(named.step)).collect();
        for id in plan.ticked() {
            if !named_here.iter().any(|step| step.id == *id) {
                missing.push(Trailer::new(trailers::STEP, id));
            }
        }
    }
    for kept in &commit.kept_steps {
        let progress = if kept.is_wip { " wip" } else { "" };
        missing.push(Trailer::new(trailers::STEP, format!("{}{progress}", kept.step)));
    }
    Ok(missing)
}
