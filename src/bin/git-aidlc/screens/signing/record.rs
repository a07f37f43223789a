//! The part of the screen that tells the record: every text in full, the route, and the decisions.

use git_aidlc::model::engine::{Action, Event, State};
use git_aidlc::model::finding::Finding;
use git_aidlc::model::text;
use git_aidlc::model::workflow::Gate;
use git_aidlc::ops::sign::{Note, NoteKind, Signer, Signing, UnseenEntry};

use crate::screens::findings;
use crate::screens::out::{self, Page};

pub fn add(page: &mut Page, signing: &Signing<'_>) {
    let (decisions, others): (Vec<_>, Vec<_>) = signing.unseen.iter().partition(|entry| is_decisive(entry));
    add_entries(page, "Also in the record", &others);
    for state in signing.intents() {
        add_route(page, state);
    }
    add_entries(page, "Decisions", &decisions);
    add_findings(page, "Slips that you sign off", &signing.slips);
}

/// Whether a person decided or signed something with it.
fn is_decisive(entry: &UnseenEntry) -> bool {
    let UnseenEntry::Event { event, signer, .. } = entry else { return false };
    let is_objection = matches!(event.action, Action::Reject { .. } | Action::JumpBack { .. } | Action::Abandon);
    event.action.is_decision() || is_objection || signer.is_some()
}

/// The signature that is being made, and a note with no text, have nothing to read.
fn is_blank(entry: &UnseenEntry) -> bool {
    match entry {
        UnseenEntry::Note(note) => note.prose.body().is_none(),
        UnseenEntry::Event { event, signer, .. } => {
            event.action == Action::Sign && signer.is_none() && event.texts().next().is_none()
        }
    }
}

fn add_entries(page: &mut Page, heading: &str, entries: &[&UnseenEntry]) {
    let textless = entries.iter().filter(|entry| matches!(entry, UnseenEntry::Note(_)) && is_blank(entry)).count();
    let shown: Vec<_> = entries.iter().filter(|entry| !is_blank(entry)).collect();
    if shown.is_empty() && textless == 0 {
        return;
    }
    page.row(&[(out::BOLD, &format!("\n{heading}"))]);
    for entry in shown {
        match entry {
            UnseenEntry::Note(note) => add_note(page, note),
            UnseenEntry::Event { event, is_void, signer } => {
                if *is_void {
                    page.raw(&out::styled(out::NOTICE, "  void:"));
                } else {
                    page.raw(" ");
                }
                add_event(page, event, signer.as_ref());
            }
        }
    }
    if textless > 0 {
        page.row(&[(out::DIM, &format!("  {} as a digest, with no text", text::counted(textless, "prompt")))]);
    }
}

fn add_note(page: &mut Page, note: &Note) {
    let what = match note.kind {
        NoteKind::HumanTurn => "prompt",
        NoteKind::DecisionRecorded => "question",
        NoteKind::SessionCompacted => "compaction",
    };
    add_saying(page, &format!("  {what}"), "", Some(note.prose.text()));
}

fn add_event(page: &mut Page, event: &Event, signer: Option<&Signer>) {
    let removes = match event.action.removed_records() {
        [] => String::new(),
        records => format!(", removing {}", text::listed(records)),
    };
    let evidence = event.evidence.map(|evidence| format!(" [{evidence}]")).unwrap_or_default();
    let signed = match (signer, &event.seal) {
        (Some(signer), Some(seal)) => format!(" by {}, for {}", signer_name(signer), seal.target),
        _ => String::new(),
    };
    let (words, reasons) = event.words_and_reasons();
    add_saying(page, &format!(" {}{removes}", event.action), &format!("{evidence}{signed}"), words);
    if let Some(reasons) = reasons {
        add_quoted(page, reasons);
    }
    if let Some(notes) = &event.gate_notes {
        add_quoted(page, notes.text());
    }
}

fn signer_name(signer: &Signer) -> String {
    match signer {
        Signer::Approver(person) => person.name().to_owned(),
        Signer::Stranger { fingerprint } => format!("the key {fingerprint}, which is no approver's"),
        Signer::Nobody => "nobody, as the signature doesn't match".into(),
    }
}

/// Words of one line follow their heading. Longer ones go below it, each line behind a bar, so
/// that none can pose as a part of the screen.
fn add_saying(page: &mut Page, heading: &str, remark: &str, words: Option<&str>) {
    let heading = text::printable(heading);
    let remark = text::printable(remark);
    match words {
        Some(words) if !words.contains('\n') => {
            page.row(&[(out::PLAIN, &heading), (out::DIM, &remark), (out::PLAIN, &format!(" \"{words}\""))]);
        }
        _ => {
            page.row(&[(out::PLAIN, &heading), (out::DIM, &remark)]);
            add_quoted(page, words.unwrap_or_default());
        }
    }
}

fn add_quoted(page: &mut Page, words: &str) {
    for line in words.lines() {
        page.row(&[(out::DIM, &"    | "), (out::PLAIN, &line)]);
    }
}

pub fn add_findings(page: &mut Page, heading: &str, found: &[Finding]) {
    if !found.is_empty() {
        page.row(&[(out::BOLD, &format!("\n{heading}"))]);
        for finding in found {
            page.raw(&format!("  {}", findings::line(out::NOTICE, finding)));
        }
    }
}

fn add_route(page: &mut Page, state: &State) {
    let route = &state.route;
    // The request is shown in full with the event that holds it.
    let request = text::printable(&text::shortened(&state.description, 300));
    page.row(&[(out::BOLD, &format!("\n{}", route.label)), (out::PLAIN, &format!(": {request}"))]);
    let scope = state.scope.as_ref().map(|scope| format!(", scope {scope}")).unwrap_or_default();
    let adopted = if route.adopted { "; adopted, so code came before its gates" } else { "" };
    page.field("Workflow", format!("{}{scope}{adopted}", route.workflow.title));
    let stages = state.stages().filter(|stage| !stage.is_automatic()).map(|stage| {
        let gate = if stage.gate == Gate::None { ", no gate" } else { "" };
        format!("{} ({}{gate})", stage.slug, state.overall_state(stage, None))
    });
    page.field("Route", text::listed(stages));
    let folders = [&route.root].into_iter().chain(&route.workflow.guidance);
    let elsewhere: Vec<_> = folders.filter(|folder| **folder != route.record.as_str()).collect();
    if !elsewhere.is_empty() {
        page.field("Documents", text::listed(elsewhere));
    }
}
