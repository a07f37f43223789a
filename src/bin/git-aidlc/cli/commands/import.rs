use std::path::PathBuf;

use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::names::Label;
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use git_aidlc::ops::import::{self, ClaimedOutcome, ImportOptions, ImportOutcome, Takeover};

use crate::screens::{foreign, out, progress};

/// Take over a record of AI-DLC v1 or v2, cc-sdd or Kiro as an intent at the same stage
#[derive(Args)]
pub struct Import {
    /// The record's folder, as `inspect` shows it; needed where there are several
    root: Option<PathBuf>,
    /// Go on at this stage, whatever the record says
    #[arg(long)]
    stage: Option<String>,
    /// The name of the intent's record and branch; by default the original's
    #[arg(long)]
    label: Option<Label>,
    /// Show what would be recorded, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let mut workspace = self.open()?;
        let options = ImportOptions { root: self.root, stage: self.stage, label: self.label, dry_run: self.dry_run };
        match import::import(&mut workspace, &options)? {
            ImportOutcome::Previewed(takeover) => show("Would import ", &takeover),
            ImportOutcome::Recorded(takeover, intent) => {
                show("Imported ", &takeover);
                out::line(progress::line(&intent));
                out::next_move(&intent.next_move());
            }
            ImportOutcome::AlreadyDone { root, intent, is_current } => {
                out::line(text::printable(&format!("{root} is already imported as {}.", intent.record)));
                let remedy = if is_current { intent.next_move() } else { Remedy::SwitchIntent(intent.record) };
                out::next_move(&remedy);
            }
        }
        Ok(())
    }

    /// A dry run needs no set-up.
    fn open(&self) -> Result<Workspace> {
        if self.dry_run
            && let Some(workspace) = Workspace::lenient(Repo::discover()?)?
        {
            return Ok(workspace);
        }
        Workspace::open_for_writing()
    }
}

fn show(verb: &str, Takeover { root, reading, route, branch, claims }: &Takeover) {
    let adopted = if route.adopted { ", adopting its code" } else { "" };
    let place = format!(" on {branch}{adopted}");
    out::row(&[
        (out::GOOD, &verb),
        (out::PLAIN, &format!("{root} as ")),
        (out::BOLD, &route.label),
        (out::PLAIN, &place),
    ]);
    out::field("Id", route.intent);
    out::field("Stage", reading.continues_at.as_deref().unwrap_or("none is left"));
    if !route.units.is_empty() {
        out::field("Units", text::listed(route.units.iter().map(|unit| &unit.name)));
    }
    for (label, outcome) in [
        ("Approved", ClaimedOutcome::Approved),
        ("Plan", ClaimedOutcome::PlanApproved),
        ("Skipped", ClaimedOutcome::Skipped),
    ] {
        let places = text::listed(claims.iter().filter(|claim| claim.outcome == outcome).map(|claim| &claim.at));
        if !places.is_empty() {
            out::field(label, places);
        }
    }
    foreign::quotes("Ambiguous", &reading.ambiguities);
    out::line("Past approvals are claims: a person proves them with `git aidlc sign`.");
}
