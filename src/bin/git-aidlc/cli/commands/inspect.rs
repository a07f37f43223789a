use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::foreign::history::{self, Incident, Incidents};
use git_aidlc::foreign::{Record, Survey};
use git_aidlc::git::Repo;
use git_aidlc::model::names::short_id;
use git_aidlc::model::text;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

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

#[derive(Default, Serialize)]
struct Report {
    records: Vec<Record>,
    #[serde(flatten)]
    history: Incidents,
    /// The clone lacks earlier commits, so there may be more to find.
    shallow: bool,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let mut repo = Repo::discover()?;
        repo.cache_objects();
        let tip = self.revision.as_deref().map_or_else(|| repo.head(), |revision| repo.require(revision).map(Some))?;
        let mut report = Report { shallow: repo.is_shallow(), ..Report::default() };
        if let Some(tip) = tip {
            let survey = Survey::whole(&repo, repo.tree_of(tip)?)?;
            report.records = survey.sites.iter().map(|site| survey.record(&repo, site)).collect::<Result<_>>()?;
            let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
            let show = |done, total| {
                bar.update(|state| {
                    state.set_len(total as u64);
                    state.set_pos(done as u64);
                })
            };
            report.history = history::read(&repo, tip, &survey.sites, &show)?;
        }
        if self.json {
            return out::json(&report);
        }
        show(&report);
        Ok(())
    }
}

fn show(Report { records, history, shallow }: &Report) {
    records.iter().for_each(show_record);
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
    record.imported_as.iter().for_each(|intent| out::field("Imported", format!("as {intent}")));
    let open: Vec<_> = record.plans.iter().filter(|plan| plan.boxes.done < plan.boxes.total).collect();
    foreign::list("Plans with open boxes", &open, |plan| {
        format!("{:<21}{}", progress::bar(plan.boxes.done, plan.boxes.total), text::printable(&plan.path))
    });
    foreign::quotes("Unanswered questions", &record.unanswered_questions);
    foreign::quotes("Approvals with no human turn", &record.approvals_without_turn);
    out::line("");
}

fn incident(Incident { commit, merge, path, message }: &Incident) -> String {
    text::printable(&format!("{}{} {path}: {message}", short_id(*commit), if *merge { " (merge)" } else { "" }))
}
