use std::path::PathBuf;

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::foreign::claims::{Claim, ClaimedOutcome, Source};
use git_aidlc::foreign::{RecordSite, Survey};
use git_aidlc::git::Repo;
use git_aidlc::model::names::Label;
use git_aidlc::model::text;
use git_aidlc::model::workflow::Route;
use git_aidlc::ops::{import, start};
use git_aidlc::store::registry::Sighting;
use git_aidlc::store::{Intent, Workspace};

use crate::screens::remedies;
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
        let unset = if self.dry_run { Workspace::lenient(Repo::discover()?)? } else { None };
        let mut workspace = unset.map_or_else(Workspace::open_for_writing, Ok)?;
        let survey = Survey::whole(&workspace.repo, workspace.head.tree)?;
        let site = self.choose(&workspace.repo, &survey.sites)?;
        let files = survey.load(&workspace.repo, site)?;
        let mut reading = site.read(&files);
        reading.continues_at = self.stage.clone().or(reading.continues_at);
        let source = Source { site, files: &files, reading: &reading };
        match import::holder(&workspace, &site.root)? {
            Some(holder) => self.again(&mut workspace, &source, &holder),
            None => self.first(&mut workspace, &source),
        }
    }

    fn choose<'a>(&self, repo: &Repo, sites: &'a [RecordSite]) -> Result<&'a RecordSite> {
        let typed = self.root.as_deref().map(|root| (root, repo.relative_path(root).unwrap_or_default()));
        let is_meant = |site: &&RecordSite| {
            typed.as_ref().is_none_or(|(root, path)| {
                site.root == *path || [&site.root, site.name()].map(PathBuf::from).contains(&root.into())
            })
        };
        let commands =
            sites.iter().map(|site| format!("\n{}", foreign::import_command(&site.root))).collect::<String>();
        match sites.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [site] => Ok(site),
            _ if sites.is_empty() => {
                Err(Error::refused("no record of AI-DLC v1 or v2, cc-sdd or Kiro is committed here")
                    .help("commit the record first, or begin afresh with `git aidlc start \"TEXT\"`"))
            }
            [] => {
                Err(Error::refused("no record is committed in that folder")
                    .help(format!("run one of these:{commands}")))
            }
            _ => Err(Error::refused("there are several records").help(format!("run one of these:{commands}"))),
        }
    }

    fn first(&self, workspace: &mut Workspace, source: &Source<'_>) -> Result<()> {
        let root = &source.site.root;
        if !workspace.repo.uncommitted(std::slice::from_ref(root))?.is_empty() {
            let word = text::shell_word(root);
            let help = format!("commit them first: `git add -- {word} && git commit -m \"Update the record\"`");
            return Err(Error::refused(format!("{root} has uncommitted changes")).help(help));
        }
        if !self.dry_run {
            start::commit_settings(workspace)?;
        }
        let plan = import::plan(workspace, source, self.label.clone())?;
        let claims = source.claims(&plan.route)?;
        import::require_recordable(workspace, &plan.route, &claims)?;
        if self.dry_run {
            let branch = plan.new_branch.as_ref().map_or(workspace.branch_name(), |(branch, _)| branch);
            show("Would import ", source, &plan.route, branch, &claims);
            return Ok(());
        }
        let (mut intent, _) = start::begin(workspace, plan)?;
        finish(workspace, &mut intent, source, &claims)
    }

    /// Changes nothing, unless the first import was cut short.
    fn again(&self, workspace: &mut Workspace, source: &Source<'_>, holder: &Sighting) -> Result<()> {
        let is_current = workspace.current_record()?.as_ref() == Some(&holder.record);
        let mut intent = workspace.load(&workspace.repo.commit(holder.commit)?, &holder.record)?;
        if is_current && !self.dry_run && self.stage.is_none() && import::is_untouched(workspace, &intent)? {
            let (claims, before) = (source.claims(&intent.state.route)?, workspace.head.id);
            import::record(workspace, &mut intent, &claims)?;
            if workspace.head.id != before {
                return finish(workspace, &mut intent, source, &claims);
            }
        }
        out::line(text::printable(&format!("{} is already imported as {}.", source.site.root, holder.record)));
        out::next_command(if is_current {
            remedies::command(&intent.next_move())
        } else {
            format!("git aidlc switch {}", holder.record.name())
        });
        Ok(())
    }
}

fn finish(workspace: &mut Workspace, intent: &mut Intent, source: &Source<'_>, claims: &[Claim]) -> Result<()> {
    import::record(workspace, intent, claims)?;
    show("Imported ", source, &intent.state.route, workspace.branch_name(), claims);
    out::line(progress::line(intent));
    out::next_move(&intent.next_move());
    Ok(())
}

fn show(verb: &str, source: &Source<'_>, route: &Route, branch: &str, claims: &[Claim]) {
    let adopted = if route.adopted { ", adopting its code" } else { "" };
    let place = format!(" on {branch}{adopted}");
    out::row(&[
        (out::GOOD, &verb),
        (out::PLAIN, &format!("{} as ", source.site.root)),
        (out::BOLD, &route.label),
        (out::PLAIN, &place),
    ]);
    out::field("Id", route.intent);
    out::field("Stage", source.reading.continues_at.as_deref().unwrap_or("none is left"));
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
    foreign::quotes("Ambiguous", &source.reading.ambiguities);
    out::line("Past approvals are claims: a person proves them with `git aidlc sign`.");
}
