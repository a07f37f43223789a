//! The last screenful before the question. Each list in it is bounded, so that no amount of work
//! can push a change of policy, or a file that wasn't shown, out of sight.

use std::collections::BTreeSet;

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::{Change, ChangeTag, File, Patch, Repo};
use git_aidlc::model::approvers::Approvers;
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::model::names::layout::{APPROVERS, CONFIG};
use git_aidlc::model::text;
use git_aidlc::ops::sign::{EarlierSignature, FileKind, SignedFile, Signing};
use itertools::Itertools;

use super::record::add_findings;
use crate::screens::errors;
use crate::screens::out::{self, Page};
use crate::screens::patch;
use crate::screens::remedies;

const MOST_ROWS_OF_A_GROUP: usize = 5;
const MOST_ROWS: usize = 20;
const MOST_FINDINGS: usize = 6;
const STILL_FOUND: &str = "`verify` will still find";

/// The groups of files, in the order of the list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Group {
    Policy,
    #[strum(serialize = "not shown")]
    NotShown,
    Source,
    Other,
    Named,
}

/// One file in the list.
pub struct Row {
    group: Group,
    path: String,
    remarks: Vec<String>,
    /// An urgent file comes first in its group.
    is_urgent: bool,
}

impl Row {
    pub fn of_shown(repo: &Repo, file: &SignedFile, patch: &Patch) -> Result<Self> {
        let change = &file.change;
        let mut remarks = patch::remarks(change, patch);
        let unshown = patch::why_unshown(repo, change, patch)?;
        let group = match file.kind {
            FileKind::Policy => Group::Policy,
            _ if unshown.is_some() => Group::NotShown,
            FileKind::Source => Group::Source,
            _ => Group::Other,
        };
        let count = |tag| patch.lines(tag).count();
        remarks.push(match unshown {
            Some(why) if group == Group::Policy => format!("not shown: {why}"),
            Some(why) => why,
            None => format!("+{} -{}", count(ChangeTag::Insert), count(ChangeTag::Delete)),
        });
        let hides_something = patch.lines(ChangeTag::Insert).any(text::hides_something);
        if hides_something {
            remarks.push("has invisible characters".into());
        }
        let is_urgent = hides_something || [CONFIG, APPROVERS].contains(&change.path.as_str());
        Ok(Self { group, path: patch::name(change), remarks, is_urgent })
    }

    pub fn of_named(file: &SignedFile, why: &str) -> Self {
        Self { group: Group::Named, path: patch::name(&file.change), remarks: vec![why.into()], is_urgent: false }
    }

    fn add_to(&self, page: &mut Page) {
        let style = if self.group <= Group::NotShown || self.is_urgent { out::NOTICE } else { out::PLAIN };
        page.row(&[
            (style, &format!("  {:<10}{}", self.group.to_string(), self.path)),
            (out::DIM, &format!("  {}", text::listed(&self.remarks))),
        ]);
    }
}

fn ordered(rows: &[Row]) -> Vec<&Row> {
    rows.iter().sorted_by_key(|row| (row.group, !row.is_urgent)).collect()
}

/// Where the summary has no room for every file, they are all named before it.
pub fn add_whole_list(page: &mut Page, rows: &[Row]) {
    if rows.len() > MOST_ROWS {
        page.row(&[(out::BOLD, &"\nEvery file")]);
        for row in ordered(rows) {
            row.add_to(page);
        }
    }
}

pub fn add(page: &mut Page, workspace: &Workspace, signing: &Signing<'_>, rows: &[Row]) -> Result<()> {
    let findings = signing.forecast.as_deref().unwrap_or_default();
    if findings.len() > MOST_FINDINGS {
        add_findings(page, &format!("All that {STILL_FOUND}"), findings);
    }
    let since = if matches!(signing.earlier, EarlierSignature::Signed(_)) { " since you last signed" } else { "" };
    page.row(&[(out::BOLD, &format!("\n{} changed{since}", text::counted(signing.files.len(), "file")))]);
    add_rows(page, rows);
    for file in signing.files.iter().filter(|file| file.change.path == APPROVERS) {
        add_approvers(page, &workspace.repo, &file.change)?;
    }
    add_remarks(page, workspace, signing)?;
    add_forecast(page, signing);
    Ok(())
}

fn add_rows(page: &mut Page, rows: &[Row]) {
    let most = if rows.len() > MOST_ROWS { MOST_ROWS_OF_A_GROUP } else { MOST_ROWS };
    for group in ordered(rows).chunk_by(|a, b| a.group == b.group) {
        for row in group.iter().take(most) {
            row.add_to(page);
        }
        if group.len() > most {
            let more = format!("and {} more, under \"Every file\" above", group.len() - most);
            page.row(&[(out::DIM, &format!("  {:<10}{more}", group[0].group.to_string()))]);
        }
    }
}

/// Names keys by the fingerprints that people read out to each other.
/// A file that can't be read is among the findings.
fn add_approvers(page: &mut Page, repo: &Repo, change: &Change) -> Result<()> {
    let read = |file: Option<File>| -> Result<BTreeSet<String>> {
        let content = repo.read_regular(APPROVERS, file, CONFIGURATION)?.unwrap_or_default();
        let approvers = Approvers::parse(&content).into_iter().flat_map(|all| all.0);
        Ok(approvers.map(|approver| format!("{} {}", approver.names.join(","), approver.fingerprint())).collect())
    };
    let old = read(change.old)?;
    let new = read(change.new)?;
    for (label, approvers) in [("Enrols", &new - &old), ("Drops", &old - &new)] {
        for approver in approvers.iter().take(MOST_ROWS_OF_A_GROUP) {
            page.field(label, approver);
        }
        if approvers.len() > MOST_ROWS_OF_A_GROUP {
            page.field(label, format!("and {} more", approvers.len() - MOST_ROWS_OF_A_GROUP));
        }
    }
    Ok(())
}

fn add_remarks(page: &mut Page, workspace: &Workspace, signing: &Signing<'_>) -> Result<()> {
    let count = |kind| signing.files.iter().filter(|file| file.kind == kind).count();
    let documents = count(FileKind::PassedDocument);
    if documents > 0 {
        page.field("Named", format!("{} that --full shows too", text::counted(documents, "approved document")));
    }
    let gone = count(FileKind::OfRemovedRecord);
    if gone > 0 {
        page.field(
            "Removed",
            format!("{} of {}", text::counted(gone, "file"), text::listed(signing.removed_records())),
        );
    }
    let target = &signing.target;
    match &signing.earlier {
        EarlierSignature::Nothing => {}
        EarlierSignature::OtherTarget(other) => {
            page.field("Again", format!("you signed for {other}; this is all of it, for {target}"))
        }
        EarlierSignature::Merged => {
            page.field("Again", format!("you signed this before, and it was merged into {target}"))
        }
        EarlierSignature::Lost => {
            page.field("Again", "this clone can't tell what you signed before, so this is all of it")
        }
        EarlierSignature::Signed(since) if since.conflicted.is_empty() => {}
        EarlierSignature::Signed(since) => {
            let files = text::counted(since.conflicted.len(), "file");
            page.field(
                "Conflict",
                format!("in {files}, shown against {target} and, where it differs, against what you signed"),
            );
        }
    }
    let uncommitted = workspace.repo.uncommitted(&[])?.len();
    if uncommitted > 0 {
        page.field("Left out", format!("uncommitted changes to {}", text::counted(uncommitted, "file")));
    }
    Ok(())
}

fn add_forecast(page: &mut Page, signing: &Signing<'_>) {
    match &signing.forecast {
        Ok(findings) if findings.is_empty() => page.field("Then", format!("`verify` passes for {}", signing.target)),
        Ok(findings) => {
            // One of each rule comes first, so that many of one kind can't crowd out another.
            let shown = if findings.len() <= MOST_FINDINGS {
                findings.clone()
            } else {
                findings.iter().unique_by(|finding| finding.rule).cloned().collect()
            };
            add_findings(page, STILL_FOUND, &shown);
            if shown.len() < findings.len() {
                page.line(format!("  and {} more, listed above", findings.len() - shown.len()));
            }
            for command in shown.iter().map(|finding| remedies::command(&finding.remedy)).unique() {
                page.field("To mend", command);
            }
        }
        Err(error) => {
            page.row(&[(out::BOLD, &"\n`verify` will reach no verdict")]);
            page.row(&[(out::NOTICE, &format!("  {}", text::printable(&error.to_string())))]);
            if let Some(way_out) = errors::way_out(error) {
                page.field("To mend", way_out);
            }
        }
    }
}
