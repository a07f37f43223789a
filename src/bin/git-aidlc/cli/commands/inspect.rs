use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::names::short_id;
use git_aidlc::model::text;
use git_aidlc::ops::inspect::{self, Incident, Inspection, Record};
use indicatif::{ProgressBar, ProgressFinish};

use crate::screens::{foreign, out, progress};

/// Read the records of AI-DLC v1 and v2, cc-sdd and Kiro, and what history did to them
#[derive(Args)]
pub struct Inspect {
    /// The commit to read; by default HEAD
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let inspection = inspect_with_progress_bar(self.revision.as_deref())?;
        if self.json {
            return out::json(&inspection);
        }
        show(&inspection);
        Ok(())
    }
}

/// The bar is gone by the time that this returns.
fn inspect_with_progress_bar(revision: Option<&str>) -> Result<Inspection> {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    let show_progress = |done, total| {
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        })
    };
    inspect::inspect(&mut Repo::discover()?, revision, &show_progress)
}

fn show(Inspection { records, history, shallow }: &Inspection) {
    for record in records {
        show_record(record);
    }
    if records.is_empty() {
        out::line("No record of AI-DLC v1 or v2, cc-sdd or Kiro is committed here.\n");
    }
    let extent = if *shallow { ", in a shallow clone; `git fetch --unshallow` gets the rest" } else { "" };
    out::field("History", format!("{} changed records{extent}", text::counted(history.commits, "commit")));
    if history.audit_losses.is_empty() {
        out::row(&[(out::GOOD, &"None of them lost an audit entry.")]);
    }
    foreign::list("Lost audit entries", &history.audit_losses, incident);
    foreign::list("Misplaced audit entries", &history.audit_misplacements, incident);
    foreign::list("Artifacts changed after approval", &history.changed_after_approval, incident);
    if !history.audit_losses.is_empty() {
        out::line("After `git aidlc init`, hooks refuse such commits, and `git aidlc repair` restores the entries.");
    }
    if let Some(record) = records.iter().find(|record| record.imported_as.is_none()) {
        out::next_command(foreign::import_command(&record.root) + " --dry-run");
    }
}

fn show_record(record: &Record) {
    foreign::heading(record);
    if let Some(intent) = &record.imported_as {
        out::field("Imported", format!("as {intent}"));
    }
    let open: Vec<_> = record.plans.iter().filter(|plan| plan.boxes.done < plan.boxes.total).collect();
    foreign::list("Plans with open boxes", &open, |plan| {
        format!("{:<21}{}", progress::bar(plan.boxes.done, plan.boxes.total), text::printable(&plan.path))
    });
    foreign::quotes("Unanswered questions", &record.unanswered_questions);
    foreign::quotes("Approvals with no human turn", &record.approvals_without_turn);
    out::line("");
}

fn incident(Incident { commit, merge, path, message }: &Incident) -> String {
    let kind = if *merge { " (merge)" } else { "" };
    text::printable(&format!("{}{kind} {path}: {message}", short_id(*commit)))
}
