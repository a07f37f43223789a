//! The part of the screen that tells the record: every text in full, the route, and the decisions.

use git_aidlc::model::engine::{Action, Event, State};
use git_aidlc::model::finding::Finding;
use git_aidlc::model::text;
use git_aidlc::model::workflow::Gate;
use git_aidlc::ops::sign::{Note, NoteKind, Signer, Signing, UnseenEntry};

use crate::screens::{findings, out};

pub fn show(signing: &Signing<'_>) {
    let (decisions, others): (Vec<_>, Vec<_>) = signing.unseen.iter().partition(|entry| is_decisive(entry));
    show_entries("Also in the record", &others);
    for state in signing.intents() {
        show_route(state);
    }
    show_entries("Decisions", &decisions);
    show_findings("Slips that you sign off", &signing.slips);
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

fn show_entries(heading: &str, entries: &[&UnseenEntry]) {
    let textless = entries.iter().filter(|entry| matches!(entry, UnseenEntry::Note(_)) && is_blank(entry)).count();
    let shown: Vec<_> = entries.iter().filter(|entry| !is_blank(entry)).collect();
    if shown.is_empty() && textless == 0 {
        return;
    }
    out::row(&[(out::BOLD, &format!("\n{heading}"))]);
    for entry in shown {
        match entry {
            UnseenEntry::Note(note) => show_note(note),
            UnseenEntry::Event { event, is_void, signer } => {
                if *is_void {
                    out::raw(&out::styled(out::NOTICE, "  void:"));
                } else {
                    out::raw(" ");
                }
                show_event(event, signer.as_ref());
            }
        }
    }
    if textless > 0 {
        out::row(&[(out::DIM, &format!("  {} as a digest, with no text", text::counted(textless, "prompt")))]);
    }
}

fn show_note(note: &Note) {
    let what = match note.kind {
        NoteKind::HumanTurn => "prompt",
        NoteKind::DecisionRecorded => "question",
        NoteKind::SessionCompacted => "compaction",
    };
    show_saying(&format!("  {what}"), "", Some(note.prose.text()));
}

fn show_event(event: &Event, signer: Option<&Signer>) {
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
    show_saying(&format!(" {}{removes}", event.action), &format!("{evidence}{signed}"), words);
    if let Some(reasons) = reasons {
        show_quoted(reasons);
    }
    if let Some(notes) = &event.gate_notes {
        show_quoted(notes.text());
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
fn show_saying(heading: &str, remark: &str, words: Option<&str>) {
    let heading = text::printable(heading);
    let remark = text::printable(remark);
    match words {
        Some(words) if !words.contains('\n') => {
            out::row(&[(out::PLAIN, &heading), (out::DIM, &remark), (out::PLAIN, &format!(" \"{words}\""))]);
        }
        _ => {
            out::row(&[(out::PLAIN, &heading), (out::DIM, &remark)]);
            show_quoted(words.unwrap_or_default());
        }
    }
}

fn show_quoted(words: &str) {
    for line in words.lines() {
        out::row(&[(out::DIM, &"    | "), (out::PLAIN, &line)]);
    }
}

pub fn show_findings(heading: &str, found: &[Finding]) {
    if !found.is_empty() {
        out::row(&[(out::BOLD, &format!("\n{heading}"))]);
        found.iter().for_each(|finding| out::raw(&format!("  {}", findings::line(out::NOTICE, finding))));
    }
}

fn show_route(state: &State) {
    let route = &state.route;
    // The request is shown in full with the event that holds it.
    let request = text::printable(&text::shortened(&state.description, 300));
    out::row(&[(out::BOLD, &format!("\n{}", route.label)), (out::PLAIN, &format!(": {request}"))]);
    let scope = state.scope.as_ref().map(|scope| format!(", scope {scope}")).unwrap_or_default();
    let adopted = if route.adopted { "; adopted, so code came before its gates" } else { "" };
    out::field("Workflow", format!("{}{scope}{adopted}", route.workflow.title));
    let stages = state.stages().filter(|stage| !stage.is_automatic()).map(|stage| {
        let gate = if stage.gate == Gate::None { ", no gate" } else { "" };
        format!("{} ({}{gate})", stage.slug, state.overall_state(stage, None))
    });
    out::field("Route", text::listed(stages));
    let folders = [&route.root].into_iter().chain(&route.workflow.guidance);
    let elsewhere: Vec<_> = folders.filter(|folder| **folder != route.record.as_str()).collect();
    if !elsewhere.is_empty() {
        out::field("Documents", text::listed(elsewhere));
    }
}
