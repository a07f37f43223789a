//! Each gate's rounds: what was submitted, what was decided, and what changed in between.

use std::collections::{BTreeMap, BTreeSet};

use super::commits::Commits;
use crate::digest::Digest;
use crate::engine::{Action, EventId, State};
use crate::error::Result;
use crate::intent::log::Line;
use crate::names::Place;
use crate::repo::{Change, Hunk, Repo};
use crate::workflow::Part;

pub struct Gate {
    pub place: Place,
    pub part: Part,
    pub rounds: Vec<Round>,
}

pub struct Round {
    /// Positions in the timeline.
    pub submitted: usize,
    pub decided: Vec<usize>,
    /// Since the round before. The lines are lost where a squash took the commits.
    pub changes: Vec<(String, Option<Vec<Hunk>>)>,
    id: EventId,
    artifacts: BTreeMap<String, Digest>,
}

pub fn of(repo: &Repo, state: &State, timeline: &[Line], commits: &Commits) -> Result<Vec<Gate>> {
    let mut gates: Vec<Gate> = Vec::new();
    for (index, line) in timeline.iter().enumerate() {
        match line.event().map(|event| &event.action) {
            Some(Action::Submit { at, part, submission, .. }) => {
                let Some(stage) = state.route.stage(&at.stage) else { continue };
                let artifacts = submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref()));
                let id = EventId(line.entry.id());
                let mut round = Round { submitted: index, decided: Vec::new(), changes: Vec::new(), id, artifacts };
                match gates.iter_mut().rfind(|gate| gate.place == *at && gate.part == *part) {
                    Some(gate) => {
                        let before = gate.rounds.last();
                        round.changes =
                            before.map_or(Ok(Vec::new()), |before| changes(repo, state, commits, before, &round))?;
                        gate.rounds.push(round);
                    }
                    None => gates.push(Gate { place: at.clone(), part: *part, rounds: vec![round] }),
                }
            }
            Some(Action::Approve { gate, .. } | Action::AcceptAsIs { gate, .. } | Action::Reject { gate, .. }) => {
                let round = gates.iter_mut().flat_map(|gate| &mut gate.rounds).rfind(|round| round.id == *gate);
                round.into_iter().for_each(|round| round.decided.push(index));
            }
            _ => {}
        }
    }
    Ok(gates)
}

/// The artifacts that differ, and the source that this intent's own commits changed.
fn changes(
    repo: &Repo,
    state: &State,
    commits: &Commits,
    before: &Round,
    after: &Round,
) -> Result<Vec<(String, Option<Vec<Hunk>>)>> {
    let artifacts = before.artifacts.keys().chain(after.artifacts.keys());
    let mut paths: BTreeSet<_> =
        artifacts.filter(|path| before.artifacts.get(*path) != after.artifacts.get(*path)).cloned().collect();
    let span = commits.of_event.get(&before.id).zip(commits.of_event.get(&after.id));
    let Some(span @ [first, .., last]) = span.and_then(|(first, last)| commits.all.get(*first..=*last)) else {
        return Ok(paths.into_iter().map(|path| (path, None)).collect());
    };
    for commit in &span[1..] {
        let [parent] = commit.parents[..] else { continue };
        let changed = repo.diff(repo.tree_of(parent)?, commit.tree)?.into_iter().map(|change| change.path);
        paths.extend(changed.filter(|path| !state.route.holds(path)));
    }
    let between = repo.diff(first.tree, last.tree)?;
    let lines = |change: &Change| Ok((change.path.clone(), repo.hunks(change)?));
    between.iter().filter(|change| paths.contains(&change.path)).map(lines).collect()
}
