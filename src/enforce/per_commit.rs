//! The rules about how one commit went. The hooks refuse what they find. In a commit that has been
//! made already it is a slip, which a signature covers.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::additions::{AdditionsByRecord, IgnoredEvent};
use super::rules::checkbox::{self, NamedStep, PlanChange};
use super::rules::code_before_gate::{self, Permit};
use super::rules::{content, event};
use super::{CommitDiff, Topic};
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::names::{ObjectId, RecordPath};
use crate::model::workflow::Route;

type CommitCheck = fn(&JudgedCommit<'_>) -> Result<Vec<Finding>>;

/// Every rule for a commit. A new one needs a file in `rules` and a line here.
const RULES: &[(Rule, Topic, CommitCheck)] = &[
    (Rule::Event, Topic::Audit, event::check_entries),
    (Rule::Event, Topic::Message, event::check_trailers),
    (Rule::Event, Topic::Events, event::check_legality),
    (Rule::Content, Topic::Files, content::check_commit),
    (Rule::CodeBeforeGate, Topic::Source, code_before_gate::check),
    (Rule::Checkbox, Topic::Message, checkbox::check),
];

/// All that a rule may know about a commit, whether it is staged or made. Whoever runs the rules
/// fills in what their topics need.
pub struct JudgedCommit<'a> {
    pub diff: &'a CommitDiff<'a>,
    pub additions: &'a AdditionsByRecord,
    /// The routes of the intents that the branch works on.
    pub routes: Vec<&'a Route>,
    /// The states of those intents after the commit.
    pub states: Vec<&'a State>,
    pub ignored_events: Vec<&'a IgnoredEvent>,
    /// The ways in which any state that the commit passes through lets source change.
    pub permits: BTreeSet<Permit>,
    /// The commit's own changes to source.
    pub source: Vec<&'a Change>,
    /// Finds the trees to whose versions source may always return. That can walk history, so it
    /// waits until a rule asks for [`Self::new_work`].
    pub base_trees: &'a dyn Fn() -> Result<Vec<ObjectId>>,
    pub message: &'a str,
    /// The steps that an amended commit takes over from its old message.
    pub kept_steps: Vec<NamedStep<'a>>,
    /// The records whose audit may hold an event that the message claims.
    pub records: Vec<&'a RecordPath>,
    plans: OnceCell<Vec<PlanChange>>,
}

impl<'a> JudgedCommit<'a> {
    /// The commit as it is known on a branch with no intent, and before it has a message.
    pub(super) fn new(
        diff: &'a CommitDiff<'a>,
        additions: &'a AdditionsByRecord,
        base_trees: &'a dyn Fn() -> Result<Vec<ObjectId>>,
    ) -> Self {
        Self {
            diff,
            additions,
            routes: Vec::new(),
            states: Vec::new(),
            ignored_events: Vec::new(),
            permits: BTreeSet::new(),
            source: Vec::new(),
            base_trees,
            message: "",
            kept_steps: Vec::new(),
            records: Vec::new(),
            plans: OnceCell::new(),
        }
    }

    /// Runs the rules about the wanted topics, in the order of the list.
    pub(super) fn check(&self, is_wanted: impl Fn(Topic) -> bool) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (rule, topic, check) in RULES {
            if is_wanted(*topic) {
                let found = check(self)?;
                tracing::debug!(%rule, ?topic, findings = found.len(), "checked the commit");
                findings.extend(found);
            }
        }
        Ok(findings)
    }

    /// The source changes that do more than return a path to a base's version.
    pub fn new_work(&self) -> Result<Vec<&'a Change>> {
        if self.source.is_empty() {
            return Ok(Vec::new());
        }
        self.diff.new_work(&self.source, &(self.base_trees)()?)
    }

    /// The plans that are being worked through, then any other approved plan that the commit changes.
    pub fn plans(&self) -> Result<&[PlanChange]> {
        if let Some(plans) = self.plans.get() {
            return Ok(plans);
        }
        let plans = checkbox::read_plans(self)?;
        Ok(self.plans.get_or_init(|| plans))
    }
}
