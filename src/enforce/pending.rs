//! The commit that is being made.

use std::collections::BTreeSet;

use super::commit_diff::{Additions, ByRecord};
use super::rules::code_before_gate::{self, Permit};
use super::{CommitDiff, per_tree};
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::State;
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath, Slug};
use crate::store::{Intent, Workspace};

pub struct Pending<'a> {
    pub workspace: &'a Workspace,
    pub parents: Vec<ObjectId>,
    pub diff: CommitDiff<'a>,
    pub additions: ByRecord,
}

/// An intent as it will be after the commit.
pub struct Advanced {
    pub intent: Intent,
    /// Where it stood before.
    pub stage: Option<Slug>,
    /// How source may change in the commit.
    pub permits: BTreeSet<Permit>,
    faulty_events: Vec<Finding>,
}

impl<'a> Pending<'a> {
    pub fn read(workspace: &'a Workspace) -> Result<Self> {
        let parents = workspace.repo.next_parents(workspace.head.id)?;
        let diff = CommitDiff::of_index(&workspace.repo, &parents)?;
        let additions = diff.additions(&ByRecord::new())?;
        Ok(Self { workspace, parents, diff, additions })
    }

    /// Moves the intent past this commit.
    pub fn advance(&self, mut intent: Intent) -> Result<Advanced> {
        let stage = intent.cursor().map(|(_, place)| place.stage);
        let (mut permits, nothing) = (BTreeSet::new(), Additions::default());
        let collect = |state: &State| permits.extend(code_before_gate::permits(state, intent.unit.as_ref()));
        let additions = self.additions.get(&intent.record).unwrap_or(&nothing);
        let faulty_events = self.diff.advance(&intent.record, &mut intent.state, additions, collect)?;
        Ok(Advanced { intent, stage, permits, faulty_events })
    }

    pub fn source(&self, state: &State) -> Vec<&Change> {
        self.diff.own.iter().filter(|change| self.workspace.policy().is_source(&change.path, [&*state.route])).collect()
    }

    /// The source changes that don't return a path to the trunk's version, or to the target's.
    pub fn new_work(&self, state: &State) -> Result<Vec<&Change>> {
        let (workspace, repo) = (self.workspace, &self.workspace.repo);
        let mut bases = [Vec::from_iter(workspace.fork_point()?), workspace.trunk_tips()?.to_vec()].concat();
        if state.route.target != workspace.trunk {
            let tips = repo.tips(&state.route.target)?;
            bases.extend(repo.merge_bases(workspace.head.id, &tips)?.into_iter().chain(tips));
        }
        let trees = bases.into_iter().map(|base| repo.tree_of(base)).collect::<Result<Vec<_>>>()?;
        Ok(self.diff.new_work(&self.source(state), &trees))
    }

    /// The approved artifacts and views of the other intents that this commit touches.
    pub fn check_others(&self, current: &RecordPath) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for record in self.additions.keys().filter(|record| *record != current && !record.is_waiver()) {
            if self.diff.before().has(&record.route())? {
                let other = self.workspace.load(&self.workspace.head, record)?;
                findings.extend(self.check_record(&self.advance(other)?)?);
            }
        }
        Ok(findings)
    }

    /// A record that is being removed has nothing to keep.
    pub fn check_record(&self, Advanced { intent, faulty_events, .. }: &Advanced) -> Result<Vec<Finding>> {
        let after = self.diff.after();
        if !after.has(&intent.record.route())? {
            return Ok(Vec::new());
        }
        let paths = self.diff.own.iter().map(|change| change.path.as_str());
        Ok([faulty_events.clone(), per_tree::check_paths(after, &intent.record, &intent.state, paths)?].concat())
    }
}
