//! Landings from the time of format 1, whose release read the same policy less strictly.

use std::collections::BTreeSet;

use super::branch_history::is_a_pass;
use super::{BranchHistory, no_verdict};
use crate::error::Result;
use crate::git::Repo;
use crate::model::finding::Finding;
use crate::model::names::layout::SPACES;
use crate::model::names::{FormatVersion, ObjectId, RecordPath};
use crate::model::policy::Edition;
use crate::proof::verify::Proposal;
use crate::proof::verify::landings::Landing;
use crate::proof::verify::report::Report;
use crate::store::record_files;

/// Judges by today's rules. Where a format 1 landing fails those and kept the rules of its day, what
/// they find is only noted.
pub(super) fn judge_with_allowance(branch: &BranchHistory<'_>, landing: &Landing) -> Result<Report> {
    let today = branch.judge(landing, Edition::Current);
    if is_a_pass(&today) || !is_from_format_1(branch, landing)? {
        return today;
    }
    let mut then = branch.judge(landing, Edition::First)?;
    if !then.ok {
        return Ok(then);
    }
    let findings = match today {
        Ok(report) => report.findings,
        Err(error) => vec![no_verdict(&error)],
    };
    for finding in findings {
        if !then.notes.contains(&finding) {
            let message = format!("this kept the rules of its day, but now: {}", finding.message);
            then.notes.push(Finding { message, ..finding });
        }
    }
    Ok(then)
}

/// An exempt landing has no event to tell its format by. It counts where the project has used
/// format 1, and had not yet used a later one.
fn is_from_format_1(branch: &BranchHistory<'_>, landing: &Landing) -> Result<bool> {
    let repo = branch.repo;
    let proposal = Proposal::new(repo, landing.base.id, landing.tip.id, landing.tip.tree)?;
    if let Some(newest) = proposal.events().map(|(_, _, event)| event.format).max() {
        return Ok(newest == FormatVersion::One);
    }
    let had_moved_on = formats_in(repo, landing.base.tree)?.iter().any(|format| *format > FormatVersion::One);
    Ok(!had_moved_on && formats_in(repo, repo.tree_of(branch.tip)?)?.contains(&FormatVersion::One))
}

/// The formats of all the events in a tree.
fn formats_in(repo: &Repo, tree: ObjectId) -> Result<BTreeSet<FormatVersion>> {
    let snapshot = repo.snapshot(tree);
    let files = snapshot.files_under(SPACES)?;
    let records: BTreeSet<_> =
        files.keys().filter_map(|path| RecordPath::containing(path)).map(|(record, _)| record).collect();
    let mut formats = BTreeSet::new();
    for record in records {
        if record_files::is_ours(snapshot, &record)? {
            formats.extend(record_files::ledger(snapshot, &record)?.events().map(|(_, event)| event.format));
        }
    }
    Ok(formats)
}
