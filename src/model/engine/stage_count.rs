//! Counts a route's stages, and keeps those that were skipped apart from those that were done.

use super::{StageState, State};
use crate::model::workflow::Stage;

/// A stage that runs once for each unit counts once. It is skipped only if every unit skipped it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StageCount {
    pub done: usize,
    pub skipped: usize,
    pub total: usize,
}

impl StageCount {
    /// This many stages are behind us, in either way.
    pub fn passed(self) -> usize {
        self.done + self.skipped
    }
}

impl State {
    /// Counts the whole route.
    pub fn stage_count(&self) -> StageCount {
        self.count_stages(|_| true)
    }

    /// Counts the route's stages that `counts` accepts.
    pub fn count_stages(&self, counts: impl Fn(&Stage) -> bool) -> StageCount {
        let mut count = StageCount::default();
        for stage in self.stages().filter(|stage| counts(stage)) {
            count.total += 1;
            match self.overall_state(stage, None) {
                StageState::Done => count.done += 1,
                StageState::Skipped => count.skipped += 1,
                _ => {}
            }
        }
        count
    }
}
