use super::*;

/// Replies that agree at a gate whose first option is "Approve", parted by `|` or a line end.
const AGREEING: &str = include_str!("agreeing.txt");
/// Replies that must never be taken for agreement.
const OTHER: &str = include_str!("other.txt");

fn at_a_gate(message: &str) -> Option<Reply> {
    let names = ["1", "1 Approve", "option 1", "1番"].map(String::from);
    Reply::read(message, &names, &["Genehmigt".into(), "ok".into()])
}

fn replies(table: &str) -> impl Iterator<Item = &str> {
    table.split(['|', '\n']).map(str::trim).filter(|reply| !reply.is_empty())
}

#[test]
fn assent_and_courtesy_agree() {
    let missed: Vec<_> = replies(AGREEING).filter(|reply| at_a_gate(reply).is_none()).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn nothing_else_agrees() {
    let others = replies(OTHER).chain(["", " \n", "ok :|", "ok\nbut rename it", "no\nproblem"]);
    let wrong: Vec<_> = others.filter(|reply| at_a_gate(reply).is_some()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_other_matter_spoils_any_agreement() {
    for reply in replies(AGREEING) {
        for matter in ["?", " but rename it", ", not yet", " if the tests pass", "、でも直して", "か", "ではない"]
        {
            assert_eq!(at_a_gate(&format!("{reply}{matter}")), None, "{reply}{matter}");
        }
        for matter in ["no, ", "don't ", "is it ", "wait. ", "まだ", "直したら"] {
            assert_eq!(at_a_gate(&format!("{matter}{reply}")), None, "{matter}{reply}");
        }
    }
}

#[test]
fn a_bare_assent_is_told_from_an_approval() {
    let says_what = |message| at_a_gate(message).map(|reply| reply.approves || reply.names_decision);
    for message in ["lgtm, thanks", "承認して次へ", "1でお願いします", "yes, approve", "genehmigt!"] {
        assert_eq!(says_what(message), Some(true), "{message}");
    }
    for message in ["yes", "ok", "go ahead", "はい", "進めてください", "👍", "+1", "1. yes", "continue"] {
        assert_eq!(says_what(message), Some(false), "{message}");
    }
}

#[test]
fn every_phrase_is_written_as_plain_text() {
    for (phrase, _) in lexicon::PHRASES.iter() {
        assert_eq!(plain_phrase(phrase), *phrase);
    }
}
