//! Some agents' shells run no git hooks, so `submit` looks over the commits since the last gate.

use super::outcome;
use super::trail::Trail;
use crate::error::Result;
use crate::intent::{Intent, Workspace};
use crate::repo::Commit;

const SUBMISSION: &str = "\nAIDLC-Event: STAGE_AWAITING_APPROVAL\n";
const START: &str = "\nAIDLC-Event: WORKFLOW_STARTED\n";
const MOST_SHOWN: usize = 5;

impl Workspace {
    /// What the hooks would have refused, as notes for the person at the gate.
    pub fn past_the_hooks(&self, intent: &Intent) -> Result<Vec<String>> {
        let Some(since) = self.last_submission()? else { return Ok(Vec::new()) };
        let bases: Vec<_> = [since.id].into_iter().chain(self.trunk_tips()?.iter().copied()).collect();
        let changes = self.repo.diff(since.tree, self.head.tree)?;
        let paths = changes.iter().map(|change| change.path.as_str());
        let lasting = outcome::check_paths(self.committed(), &intent.record, &intent.state, paths)?;
        let trail = Trail::walk(&self.repo, &bases, &[self.head.id])?;
        let slips = trail.slips(self.policy(), &[(&intent.record, &intent.state.route)], &[&intent.record])?;
        let findings = lasting.iter().chain(&slips).take(MOST_SHOWN);
        Ok(findings.map(|finding| format!("Committed past the hooks: {finding} (`{}`)", finding.remedy)).collect())
    }

    /// Or the intent's start, or else where the branch left the trunk.
    fn last_submission(&self) -> Result<Option<Commit>> {
        let (fork, mut commit) = (self.fork_point()?, self.head.clone());
        while Some(commit.id) != fork && ![SUBMISSION, START].iter().any(|event| commit.message.contains(event)) {
            let Some(parent) = commit.parents.first() else { return Ok(None) };
            commit = self.repo.commit(*parent)?;
        }
        Ok(Some(commit))
    }
}
