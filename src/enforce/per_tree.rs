//! The rules about what a tree holds, however it got there. The hooks refuse what they find, and
//! `verify` fails on it until a later commit puts it right.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Topic;
use super::rules::audit_append_only::{self, RewrittenForeignAudit};
use super::rules::{approved_changed, audit_own_file, code_in_record, incomplete, state_file, work_changed};
use crate::error::Result;
use crate::format::ledger::{Filed, Ledger};
use crate::git::{Change, Snapshot};
use crate::model::digest::Digest;
use crate::model::engine::{Event, State};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, IntentId, RecordPath};
use crate::model::policy::Policy;
use crate::model::workflow::Route;

type TreeCheck = fn(&JudgedTree<'_>) -> Result<Vec<Finding>>;

/// Every rule for a tree. A new one needs a file in `rules` and a line here.
const RULES: &[(Rule, Topic, TreeCheck)] = &[
    (Rule::AuditAppendOnly, Topic::Audit, audit_append_only::check_foreign_losses),
    (Rule::AuditAppendOnly, Topic::Audit, audit_append_only::check),
    (Rule::AuditAppendOnly, Topic::Warnings, audit_append_only::check_foreign_order),
    (Rule::ApprovedChanged, Topic::Audit, approved_changed::check_routes),
    (Rule::AuditOwnFile, Topic::Audit, audit_own_file::check),
    (Rule::StateFile, Topic::Artifacts, state_file::check),
    (Rule::ApprovedChanged, Topic::Artifacts, approved_changed::check_artifacts),
    (Rule::CodeInRecord, Topic::Files, code_in_record::check_tree),
    (Rule::WorkChanged, Topic::Merge, work_changed::check_audits),
    (Rule::Incomplete, Topic::Merge, incomplete::check),
];

/// All that a rule may know about a tree: the index, a branch's tip, or what would be merged.
/// Whoever runs the rules fills in what their topics need.
pub struct JudgedTree<'a> {
    pub files: Snapshot<'a>,
    /// The changes that the commit or the pull request has to answer for.
    pub changes: Vec<&'a Change>,
    /// The routes of the intents that the branch works on.
    pub routes: Vec<&'a Route>,
    pub new_entries: Vec<NewEntry<'a>>,
    /// The records that are gone without a waiver.
    pub removed_records: Vec<RecordPath>,
    /// The records that may have lost something. A hook leaves out those that were only added to.
    pub compared_records: Vec<ComparedRecord<'a>>,
    pub foreign_audits: Vec<RewrittenForeignAudit>,
    pub intents: Vec<TouchedIntent<'a>>,
    /// This is present where the tree is the result of a pull request.
    pub merge: Option<ProposedMerge<'a>>,
}

/// An audit entry that the tree has and its base hasn't.
pub struct NewEntry<'a> {
    pub record: &'a RecordPath,
    pub path: &'a str,
    pub filed: &'a Filed,
}

/// A record's audit files, beside what history says that they must hold.
pub struct ComparedRecord<'a> {
    pub record: RecordPath,
    pub required: Ledger,
    pub present: Cow<'a, Ledger>,
    /// Whether the route is no longer the one that the intent started with.
    pub is_route_changed: bool,
}

/// An intent as it stands in the tree, with those of its files that are to be looked at.
pub struct TouchedIntent<'a> {
    pub record: &'a RecordPath,
    pub state: &'a State,
    pub paths: Vec<String>,
}

/// What only a pull request has.
pub struct ProposedMerge<'a> {
    pub policy: &'a Policy,
    /// The branch that is merged into, where that is known.
    pub target: Option<&'a Branch>,
    /// The intents that the pull request works on.
    pub states: Vec<&'a State>,
    pub changes_source: bool,
    pub has_waiver: bool,
    pub audits: Vec<MergedAudit<'a>>,
}

/// A record's audit files as they would be merged.
pub struct MergedAudit<'a> {
    /// The intent or the waiver that every event must belong to.
    pub intent: Option<IntentId>,
    /// The identities of the entries that the base has already.
    pub settled: HashSet<Digest>,
    pub ledger: &'a Ledger,
}

impl<'a> JudgedTree<'a> {
    /// A tree in which nothing is to be looked at yet.
    pub fn new(files: Snapshot<'a>) -> Self {
        Self {
            files,
            changes: Vec::new(),
            routes: Vec::new(),
            new_entries: Vec::new(),
            removed_records: Vec::new(),
            compared_records: Vec::new(),
            foreign_audits: Vec::new(),
            intents: Vec::new(),
            merge: None,
        }
    }

    /// Runs the rules about the wanted topics, in the order of the list.
    pub fn check(&self, is_wanted: impl Fn(Topic) -> bool) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (rule, topic, check) in RULES {
            if is_wanted(*topic) {
                let found = check(self)?;
                tracing::debug!(%rule, ?topic, findings = found.len(), "checked the tree");
                findings.extend(found);
            }
        }
        Ok(findings)
    }
}

impl<'a> TouchedIntent<'a> {
    /// Keeps those of `paths` that lie among the intent's artifacts.
    pub fn new<'p>(record: &'a RecordPath, state: &'a State, paths: impl IntoIterator<Item = &'p str>) -> Self {
        let paths = paths.into_iter().filter(|path| state.route.holds(path)).map(str::to_owned).collect();
        Self { record, state, paths }
    }
}

/// Whether one of the events is a waiver that removes `record`.
pub fn is_removal_waived<'e>(record: &RecordPath, events: impl IntoIterator<Item = &'e Event>) -> bool {
    events.into_iter().any(|event| event.action.removed_records().contains(record))
}
