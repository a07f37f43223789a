//! The page's markup. maud escapes every value, and `shown` exposes what would hide or reorder text.

use std::collections::HashMap;

use git_aidlc::git::ChangeTag;
use git_aidlc::model::engine::EventId;
use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::{ObjectId, short_id};
use git_aidlc::model::text::{self, printable_block as shown};
use git_aidlc::model::workflow::Part;
use git_aidlc::ops::log::LogLine;
use git_aidlc::ops::report::commits::{PlanCommits, StepCommits};
use git_aidlc::ops::report::gates::{ChangedFile, GateHistory, Round};
use git_aidlc::ops::report::{DecisionRow, Dossier, Report};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::picture;
use crate::screens::{log, progress, remedies};

const LONGEST_WORDS: usize = 4000;

/// A dossier, with what its reports say indexed for rendering.
struct DossierPage<'a> {
    dossier: &'a Dossier<'a>,
    reports: Vec<&'a Report>,
    decisions: HashMap<EventId, &'a DecisionRow>,
}

pub fn render(dossier: &Dossier<'_>) -> Markup {
    let mut reports = vec![&dossier.landed];
    if let Some(Ok(pending)) = &dossier.pending {
        reports.push(pending);
    }
    let decisions = reports.iter().flat_map(|report| &report.decisions).map(|row| (row.event, row)).collect();
    let page = DossierPage { dossier, reports, decisions };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (dossier.state.route.label) ": evidence" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (page.body()) }
        }
    }
}

impl DossierPage<'_> {
    fn body(&self) -> Markup {
        let Dossier { state, gates, plans, timeline, commit, .. } = self.dossier;
        let count = state.stage_count();
        html! {
            h1 { (state.route.label) }
            p.words { (shown(&state.description)) }
            p.quiet {
                (shown(&state.route.workflow.title))
                @if let Some(scope) = &state.scope { " · " (scope) }
                " · " (state.status()) ", " (count.done) " of " (count.total) " stages" (progress::skipped(count.skipped))
            }
            (self.proof())
            h2 { "Route" }
            .scroll { (picture::route(state)) }
            @if !gates.is_empty() { h2 { "Gates" } }
            @for gate in gates { (self.gate(gate)) }
            @if !plans.is_empty() { h2 { "Steps" } }
            @for plan in plans { (self.plan(plan)) }
            h2 { "Timeline" }
            ol.timeline { @for line in timeline { (self.moment(line)) } }
            (self.commits())
            footer.quiet {
                "Made from commit " code { (commit) } " of " code { (shown(state.route.record.as_str())) } ". "
                "Times are what each clone claimed. This page proves nothing by itself: "
                code { "git aidlc verify --merged" } " checks the signatures again."
            }
        }
    }

    fn proof(&self) -> Markup {
        let Dossier { landed, pending, target, .. } = self.dossier;
        let target = shown(target);
        html! {
            @for landing in &landed.landings {
                p.verdict.good[landing.ok].bad[!landing.ok] {
                    b { "Landed on " (target) } " as " (self.link(landing.head)) ". Proof: " (shown(&landing.outcome()))
                }
            }
            (findings(&landed.findings))
            @match pending {
                Some(Ok(report)) => {
                    p.verdict.good[report.ok].bad[!report.ok] {
                        b { @if report.ok { "Ready" } @else { "Not ready" } " to merge into " (target) "." }
                        @for proof in &report.proofs { " Proof: " (shown(&proof.sentence())) "." }
                    }
                    (findings(&report.findings))
                }
                Some(Err(error)) => p.verdict.bad { b { "No verdict: " } (error) },
                None => {}
            }
            @for waiver in self.reports.iter().flat_map(|report| &report.waivers) {
                p.verdict.loud { b { "Waiver " } (shown(&waiver.sentence())) }
            }
            @for report in self.reports.iter().filter(|report| !report.notes.is_empty()) {
                h3 { "Slips that a proof covers" }
                (findings(&report.notes))
            }
        }
    }

    fn gate(&self, gate: &GateHistory) -> Markup {
        html! {
            section.gate {
                h3 { (gate.place) @if gate.part == Part::Plan { " (plan)" } }
                @for (index, round) in gate.rounds.iter().enumerate() {
                    @if gate.rounds.len() > 1 { h4 { "Round " (index + 1) } }
                    @if index > 0 && round.changes.is_empty() { p.quiet { "Nothing changed since the round before." } }
                    (self.round(round))
                }
            }
        }
    }

    fn round(&self, round: &Round) -> Markup {
        let timeline = &self.dossier.timeline;
        html! {
            @for file in &round.changes { (changed_file(file)) }
            ol.timeline {
                (self.moment(&timeline[round.submitted]))
                @for index in &round.decided { (self.moment(&timeline[*index])) }
            }
        }
    }

    fn moment(&self, line: &LogLine) -> Markup {
        let decision = self.decisions.get(&EventId(line.id()));
        html! {
            li.quiet[line.event().is_none()] {
                time { (line.time()) }
                div {
                    @if let Some(decision) = decision {
                        b { (shown(&line.what())) } " "
                        span.tag { (decision.evidence) } " "
                        @if decision.who.is_empty() { span.tag.bad { "unproven" } }
                        @else { span.tag.good { "proof: " (shown(&text::listed(&decision.who))) } }
                    } @else { (shown(&line.what())) }
                    @if let Some(remark) = log::remark(line) { " " span.tag.loud { (shown(&remark)) } }
                    @if let Some(words) = line.words() {
                        blockquote.words { (shown(&text::shortened(&words, LONGEST_WORDS))) }
                    }
                }
            }
        }
    }

    fn plan(&self, plan: &PlanCommits) -> Markup {
        html! {
            h3 { (plan.place) }
            table {
                @for StepCommits { step, commits } in &plan.steps {
                    tr {
                        td { @if step.done { span.tag.good { "done" } } @else { span.tag { "open" } } }
                        td.wide { (shown(&format!("{}. {}", step.id, step.title))) }
                        td { @for commit in commits { (self.step_link(*commit)) " " } }
                    }
                }
            }
        }
    }

    fn step_link(&self, commit: ObjectId) -> Markup {
        html! { a href={ "#" (commit) } { code { (short_id(commit)) } } }
    }

    fn link(&self, commit: ObjectId) -> Markup {
        html! {
            @if let Some(address) = &self.dossier.commits.address {
                a href={ (address) (commit) } rel="noreferrer" { code { (short_id(commit)) } }
            } @else { code { (short_id(commit)) } }
        }
    }

    fn commits(&self) -> Markup {
        let work = self.dossier.commits.without_events();
        html! {
            h2 { "Commits" }
            @if work.is_empty() { p.quiet { "No work commit names this intent; a squash keeps none." } }
            table {
                @for commit in &work {
                    tr id=(commit.id) {
                        td { (self.link(commit.id)) }
                        td.wide { (shown(commit.message.lines().next().unwrap_or_default())) }
                        td.quiet { (shown(&commit.author_email)) }
                    }
                }
            }
        }
    }
}

fn findings(findings: &[Finding]) -> Markup {
    html! {
        @if !findings.is_empty() {
            ul { @for finding in findings { li.words { (shown(&remedies::located_message(finding))) } } }
        }
    }
}

fn changed_file(ChangedFile { path, hunks }: &ChangedFile) -> Markup {
    html! {
        details open {
            summary { "Changed: " code { (text::printable(path)) } }
            @if hunks.is_none() { p.quiet { "Its lines can't be shown: it isn't text, or a squash took the commits." } }
            @for hunk in hunks.iter().flatten() {
                pre {
                    span.quiet { "line " (hunk.first_line) }
                    @for (tag, line) in &hunk.lines {
                        span.good[*tag == ChangeTag::Insert].bad[*tag == ChangeTag::Delete] {
                            (tag) " " (text::printable(line))
                        }
                    }
                }
            }
        }
    }
}
