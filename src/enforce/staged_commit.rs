//! Reads the commit that is being made, for the hooks to judge.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::CommitDiff;
use super::additions::{AdditionsByRecord, IgnoredEvent};
use super::branch_commits::BranchCommits;
use super::per_tree::{self, ComparedRecord, JudgedTree, NewEntry};
use super::rules::audit_append_only::RewrittenForeignAudit;
use super::rules::code_before_gate::{self, Permit};
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::State;
use crate::model::names::{ObjectId, RecordPath, Slug};
use crate::store::{Intent, Workspace, record_files, registry};

/// The index that git hands to a hook, read as the commit that it will become.
pub struct StagedCommit<'a> {
    pub workspace: &'a Workspace,
    parent_commits: Vec<ObjectId>,
    pub diff: CommitDiff<'a>,
    pub additions: AdditionsByRecord,
}

/// An intent as it will be once the staged commit is made.
pub struct IntentAfterCommit {
    pub intent: Intent,
    /// The stage at which it stood before the commit.
    pub earlier_stage: Option<Slug>,
    /// The ways in which source may change in the commit.
    pub permits: BTreeSet<Permit>,
    pub ignored_events: Vec<IgnoredEvent>,
}

impl<'a> StagedCommit<'a> {
    pub fn read(workspace: &'a Workspace) -> Result<Self> {
        let parent_commits = workspace.repo.next_parents(workspace.head.id)?;
        let diff = CommitDiff::of_index(&workspace.repo, &parent_commits)?;
        let additions = diff.additions(&AdditionsByRecord::new())?;
        tracing::debug!(parents = parent_commits.len(), changes = diff.own.len(), "read the index");
        Ok(Self { workspace, parent_commits, diff, additions })
    }

    /// Moves the intent past this commit.
    pub fn advance(&self, mut intent: Intent) -> Result<IntentAfterCommit> {
        let earlier_stage = intent.cursor().map(|(_, place)| place.stage);
        let mut permits = BTreeSet::new();
        let additions = self.additions.get(&intent.record);
        let ignored_events = self.diff.advance(&intent.record, &mut intent.state, additions, |state| {
            permits.extend(code_before_gate::permits(state, intent.unit.as_ref()));
        })?;
        Ok(IntentAfterCommit { intent, earlier_stage, permits, ignored_events })
    }

    /// The intents besides the `current` one whose records this commit changes.
    pub fn other_intents(&self, current: &RecordPath) -> Result<Vec<IntentAfterCommit>> {
        let mut others = Vec::new();
        for record in self.additions.keys() {
            if record != current && !record.is_waiver() && self.diff.before().has(&record.route())? {
                let intent = self.workspace.load(&self.workspace.head, record)?;
                others.push(self.advance(intent)?);
            }
        }
        Ok(others)
    }

    /// The commit's own changes to source.
    pub fn source(&self, state: &State) -> Vec<&Change> {
        let is_source = |change: &&Change| self.workspace.policy().is_source(&change.path, [&*state.route]);
        self.diff.own.iter().filter(is_source).collect()
    }

    /// The trees to whose versions source may always return: the trunk's and the target's, both at
    /// their tips and where this branch left them.
    pub fn base_trees(&self, state: &State) -> Result<Vec<ObjectId>> {
        let workspace = self.workspace;
        let repo = &workspace.repo;
        let mut bases = Vec::new();
        bases.extend(workspace.fork_point()?);
        bases.extend(workspace.trunk_tips()?);
        if state.route.target != workspace.trunk {
            let tips = repo.tips(&state.route.target)?;
            bases.extend(repo.merge_bases(workspace.head.id, &tips)?);
            bases.extend(tips);
        }
        bases.into_iter().map(|base| repo.tree_of(base)).collect()
    }

    /// The staged tree, with all that the rules about the audit need.
    ///
    /// Adding to the end of an audit file is quick to see. Anything else is held against the branch's
    /// whole history, which is what lets a repair through.
    pub fn tree(&self) -> Result<JudgedTree<'_>> {
        let mut tree = JudgedTree::new(self.diff.after());
        tree.changes = self.diff.own.iter().collect();
        for (record, additions) in &self.additions {
            for (path, filed) in &additions.entries {
                tree.new_entries.push(NewEntry { record, path, filed });
            }
        }

        let mut doubtful = BTreeSet::new();
        let changes = self.changes_from_any_parent()?;
        for change in changes.iter().filter(|change| change.old.is_some()) {
            match RecordPath::containing(&change.path) {
                Some((record, _)) if record.audit_owner(&change.path).is_some() && self.diff.is_ours(&record)? => {
                    if !self.only_appends(change)? {
                        doubtful.insert(record);
                    }
                }
                Some((record, _)) if change.path == record.route() => {
                    doubtful.insert(record);
                }
                _ => tree.foreign_audits.extend(RewrittenForeignAudit::read(self.diff.repo, change, &changes)?),
            }
        }
        for record in doubtful {
            if !tree.files.files_under(record.as_str())?.is_empty() {
                tree.compared_records.push(self.compare_with_history(record)?);
            } else if !self.is_removal_waived(&record)? {
                tree.removed_records.push(record);
            }
        }
        Ok(tree)
    }

    /// For a merge, these are its own changes, and how it differs from each parent in the audit files
    /// that this parent has written.
    fn changes_from_any_parent(&self) -> Result<Cow<'_, [Change]>> {
        let diff = &self.diff;
        if !diff.is_merge() {
            return Ok(Cow::Borrowed(&diff.changes));
        }
        let mut changes = diff.own.clone();
        for parent in &diff.parents {
            for written in diff.repo.diff(diff.common, *parent)? {
                if !written.path.contains("audit") {
                    continue;
                }
                let merged = diff.after().file(&written.path)?;
                if merged != written.new {
                    changes.push(Change::new(written.raw_path, written.new, merged));
                }
            }
        }
        Ok(Cow::Owned(changes))
    }

    fn only_appends(&self, change: &Change) -> Result<bool> {
        let before = self.diff.read_audit(&change.path, change.old)?;
        let after = self.diff.read_audit(&change.path, change.new)?;
        Ok(after.blocks_after(&before).is_some())
    }

    fn compare_with_history(&self, record: RecordPath) -> Result<ComparedRecord<'static>> {
        let after = self.diff.after();
        let branch_commits = BranchCommits::since_trunk(self.workspace, &self.parent_commits)?;
        let required = branch_commits.required_record(&record, &self.diff.parents)?;
        let present = Cow::Owned(record_files::ledger(after, &record)?);
        let is_route_changed =
            required.route.is_some() && record_files::route(after, &record, &required.ledger.history())?.is_none();
        Ok(ComparedRecord { record, required: required.ledger, present, is_route_changed })
    }

    /// The waiver may be committed already, or be part of this commit.
    fn is_removal_waived(&self, record: &RecordPath) -> Result<bool> {
        let committed = registry::records(self.diff.repo, self.workspace.head.tree)?;
        let records = committed.into_iter().map(|(other, _)| other).chain(self.diff.records());
        for waiver in records.filter(RecordPath::is_waiver) {
            let ledger = record_files::ledger(self.diff.after(), &waiver)?;
            if per_tree::is_removal_waived(record, ledger.events().map(|(_, event)| event)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
