//! Each gate's rounds: what was submitted, what was decided, and what changed in between.

use std::collections::{BTreeMap, BTreeSet};

use super::commits::IntentCommits;
use crate::error::Result;
use crate::git::{Hunk, Repo};
use crate::model::digest::Digest;
use crate::model::engine::{Action, EventId, State};
use crate::model::names::Place;
use crate::model::workflow::Part;
use crate::ops::log::LogLine;

/// Every round at one gate, with the oldest first.
pub struct GateHistory {
    /// The gate belongs to this stage and unit.
    pub place: Place,
    /// It is the gate of the stage's plan or of its result.
    pub part: Part,
    /// There is a round for each submission.
    pub rounds: Vec<Round>,
}

/// One submission and the decisions on it.
pub struct Round {
    /// This is the submission's position in the timeline.
    pub submitted: usize,
    /// These are the positions of the decisions in the timeline.
    pub decided: Vec<usize>,
    /// These files changed since the round before.
    pub changes: Vec<ChangedFile>,
    id: EventId,
    artifacts: BTreeMap<String, Digest>,
}

/// A file that differs between two rounds.
pub struct ChangedFile {
    /// The path starts at the top of the repository.
    pub path: String,
    /// There are no lines to show if the file isn't text, or if a squash took the commits.
    pub hunks: Option<Vec<Hunk>>,
}

pub(crate) fn of(
    repo: &Repo,
    state: &State,
    timeline: &[LogLine],
    commits: &IntentCommits,
) -> Result<Vec<GateHistory>> {
    let mut gates: Vec<GateHistory> = Vec::new();
    for (index, line) in timeline.iter().enumerate() {
        match line.event().map(|event| &event.action) {
            Some(Action::Submit { at, part, submission, .. }) => {
                let Some(stage) = state.route.stage(&at.stage) else { continue };
                let artifacts = submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref()));
                let id = EventId(line.id());
                let mut round = Round { submitted: index, decided: Vec::new(), changes: Vec::new(), id, artifacts };
                match gates.iter_mut().rfind(|gate| gate.place == *at && gate.part == *part) {
                    Some(gate) => {
                        if let Some(before) = gate.rounds.last() {
                            round.changes = changes(repo, state, commits, before, &round)?;
                        }
                        gate.rounds.push(round);
                    }
                    None => gates.push(GateHistory { place: at.clone(), part: *part, rounds: vec![round] }),
                }
            }
            Some(Action::Approve { gate, .. } | Action::AcceptAsIs { gate, .. } | Action::Reject { gate, .. }) => {
                let mut rounds = gates.iter_mut().flat_map(|gate| &mut gate.rounds);
                if let Some(round) = rounds.rfind(|round| round.id == *gate) {
                    round.decided.push(index);
                }
            }
            _ => {}
        }
    }
    Ok(gates)
}

/// Returns the artifacts that differ, and the source that this intent's own commits changed.
fn changes(
    repo: &Repo,
    state: &State,
    commits: &IntentCommits,
    before: &Round,
    after: &Round,
) -> Result<Vec<ChangedFile>> {
    let mut paths = BTreeSet::new();
    for path in before.artifacts.keys().chain(after.artifacts.keys()) {
        if before.artifacts.get(path) != after.artifacts.get(path) {
            paths.insert(path.clone());
        }
    }
    let Some(span @ [first, .., last]) = commits.between(&before.id, &after.id) else {
        return Ok(paths.into_iter().map(|path| ChangedFile { path, hunks: None }).collect());
    };
    for commit in &span[1..] {
        // A merge brings in other people's changes, which are not this round's.
        let [parent] = commit.parents[..] else { continue };
        for change in repo.diff(repo.tree_of(parent)?, commit.tree)? {
            if !state.route.holds(&change.path) {
                paths.insert(change.path);
            }
        }
    }
    let mut files = Vec::new();
    for change in repo.diff(first.tree, last.tree)? {
        if paths.contains(&change.path) {
            let hunks = repo.hunks(&change)?;
            files.push(ChangedFile { path: change.path, hunks });
        }
    }
    Ok(files)
}
