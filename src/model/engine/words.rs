//! A turn decides only what its words say.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::next::{GateOption, Next};
use super::state::State;
use super::{Action, Autonomy};
use crate::model::names::{Place, Slug};
use crate::model::workflow::{Phase, Stage};

pub const APPROVING: [&str; 15] = [
    "approve",
    "approved",
    "I approve",
    "approve plan",
    "approve & continue",
    "approve and continue",
    "continue to next stage",
    "lgtm",
    "looks good",
    "looks good to me",
    "承認",
    "承認します",
    "承認する",
    "承認です",
    "承認でお願いします",
];

/// The message without case, width and punctuation; nothing for a question.
fn essence(message: &str) -> Option<String> {
    let plain = message.nfkc().collect::<String>().to_lowercase();
    // "-1" is a vote against, not option 1; "!approve" and "~~approve~~" say the opposite too.
    let start = plain.trim_start();
    let is_negated = start.starts_with('!')
        || plain.contains("~~")
        || start.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
    if plain.contains('?') || is_negated {
        return None;
    }
    let is_gap =
        |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "。、・「」『』【】“”‘’–—¡«»\u{feff}".contains(c);
    let mut words = plain.split(is_gap).filter(|word| !word.is_empty()).peekable();
    words.next_if_eq(&"aidlc");
    Some(words.join(" ")).filter(|essence| !essence.is_empty())
}

/// Whether the whole message is one of the phrases.
pub fn says<P: AsRef<str>>(message: &str, phrases: impl IntoIterator<Item = P>) -> bool {
    essence(message)
        .is_some_and(|said| phrases.into_iter().any(|phrase| essence(phrase.as_ref()).as_ref() == Some(&said)))
}

/// Whether a rejection's message only picks the option, and so tells nothing of what to change.
pub(super) fn only_rejects(message: &str) -> bool {
    says(message, ["2", "option 2", "request changes", "2 request changes", "reject", "redo", "2 redo"])
}

/// The options of a typed command such as `/aidlc --scope mvp --depth minimal`, with their values.
pub fn typed_options(message: &str) -> Vec<String> {
    let plain = message.nfkc().collect::<String>().to_lowercase().replace('=', " ");
    let words: Vec<_> = plain.split_whitespace().collect();
    if plain.contains('?') || !words.first().is_some_and(|word| ["/aidlc", "$aidlc"].contains(word)) {
        return Vec::new();
    }
    let with_value = words.windows(2).filter(|pair| pair[0].starts_with("--")).map(|pair| pair.join(" "));
    words.iter().filter(|word| word.starts_with('-')).map(|word| word.to_string()).chain(with_value).collect()
}

/// Whether a person who sends `message` asks for one of the phrases.
pub fn asks_for(message: &str, phrases: &[String]) -> bool {
    says(message, phrases) || typed_options(message).iter().any(|option| phrases.contains(option))
}

/// Each way of saying "do `action`" while `next` is due. The first is the one to suggest.
pub fn phrases(state: &State, next: &Next<'_>, action: &Action, approving: &[String]) -> Vec<String> {
    let own = |phrases: &[&str]| phrases.iter().map(|phrase| phrase.to_string()).collect::<Vec<_>>();
    let option = |option: GateOption| {
        let number = state.options(next).iter().position(|offered| *offered == option);
        number.map_or_else(Vec::new, |index| {
            let label = state.option_label(next, &option);
            vec![format!("{} {label}", index + 1), (index + 1).to_string(), format!("option {}", index + 1), label]
        })
    };
    let naming = |verbs: &[&str], slug: &Slug| {
        let names = state.route.stage(slug).map(names_of).unwrap_or_default();
        verbs.iter().flat_map(|verb| names.iter().map(move |name| format!("{verb} {name}"))).collect::<Vec<_>>()
    };
    // At an open gate, a bare "approve" is about the gate.
    let assent = if matches!(next, Next::Gate { .. } | Next::Stale { .. }) { Vec::new() } else { approving.to_vec() };
    match action {
        Action::Approve { .. } => [approving.to_vec(), option(GateOption::Approve)].concat(),
        Action::AcceptAsIs { .. } => {
            [own(&["accept as-is", "現状のまま承認"]), option(GateOption::AcceptAsIs)].concat()
        }
        Action::Keep { places } => {
            let stale = if let Next::Stale { places, .. } = next { places.as_slice() } else { &[] };
            // A name that also fits a kept stage would have stopped there.
            let kept: Vec<_> = places.iter().flat_map(|place| names_of_place(state, place)).collect();
            let names = stale.get(places.len()).into_iter().flat_map(|redone| names_of_place(state, redone));
            let until = names.filter(|name| !kept.contains(name)).map(|name| format!("keep until {name}")).collect();
            let all = own(&["keep", "keep all", "keep them", "維持"]);
            [until, all, approving.to_vec(), option(GateOption::Approve)].concat()
        }
        Action::Amend { .. } => {
            [own(&["amend", "approve the amendment", "approve amendment", "修正を承認"]), assent].concat()
        }
        Action::Skip { at } => {
            [naming(&["skip"], &at.stage), own(&["skip", "skip it", "skip this stage", "スキップ"])].concat()
        }
        Action::JumpForward { to } => {
            let mut phrases = naming(&["jump to", "jump", "skip to", "go to", "--stage"], &to.stage);
            phrases.extend(phase_openings(state, &to.stage));
            phrases
        }
        Action::Recompose { change } => match (change.add.as_slice(), change.drop.is_empty()) {
            ([slug], true) => {
                [naming(&["add", "add stage"], slug), option(GateOption::AddStage(slug.clone())), route_phrases()]
                    .concat()
            }
            _ => [route_phrases(), assent].concat(),
        },
        Action::SetScope { scope, .. } => {
            ["set scope", "--scope", "scope", "change scope to"].map(|verb| format!("{verb} {scope}")).into()
        }
        Action::SetAutonomy(Autonomy::Yes) => own(&["grant autonomy", "--autonomy yes"]),
        Action::SetAutonomy(_) => {
            own(&["grant autonomy", "autonomous", "continue autonomously", "--autonomy units", "自律実行"])
        }
        Action::Redact { .. } => own(&["redact", "redact it"]),
        _ => Vec::new(),
    }
}

/// The phrase to ask for. Someone whose latest `turn` is in Japanese is offered the Japanese one.
pub fn phrase_to_suggest<'a>(phrases: &'a [String], turn: Option<&str>) -> Option<&'a str> {
    if turn.is_some_and(is_japanese)
        && let Some(phrase) = phrases.iter().find(|phrase| is_japanese(phrase))
    {
        return Some(phrase);
    }
    phrases.first().map(String::as_str)
}

fn is_japanese(text: &str) -> bool {
    text.contains(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'))
}

fn route_phrases() -> Vec<String> {
    ["approve the route", "approve route", "ルートを承認"].map(String::from).into()
}

fn names_of(stage: &Stage) -> Vec<String> {
    let aliases = stage.aliases.iter().map(Slug::to_string);
    [stage.slug.to_string(), stage.number.clone(), stage.name.clone()].into_iter().chain(aliases).collect()
}

/// By its stage, its unit, or both.
pub fn names_of_place(state: &State, place: &Place) -> Vec<String> {
    let of_stage = state.route.stage(&place.stage).map(names_of).unwrap_or_default();
    let of_unit = place.unit.iter().flat_map(|unit| [place.to_string(), unit.to_string()]);
    of_unit.chain(of_stage).collect()
}

/// Ways to name the stage by its phase, where it is the first of that phase on the route.
fn phase_openings(state: &State, slug: &Slug) -> Vec<String> {
    let phase = state.route.stage(slug).and_then(|stage| state.route.workflow.phase_of(stage));
    let opens = |phase: &&Phase| {
        state.stages().find(|stage| stage.phase == phase.slug).is_some_and(|first| first.slug == *slug)
    };
    let names = phase
        .filter(opens)
        .into_iter()
        .flat_map(|phase| [Some(phase.slug.to_string()), phase.number.map(|n| n.to_string())]);
    names
        .flatten()
        .flat_map(|name| ["--phase", "--stage", "jump to", "jump"].map(|verb| format!("{verb} {name}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_message_approves() {
        let approves = |message| says(message, APPROVING.into_iter().chain(["1"]));
        for message in ["approve", " Approve!\n", "ＬＧＴＭ", "承認。", "１.", "/aidlc approve", "**Approved**"]
        {
            assert!(approves(message), "{message}");
        }
        let others = [
            "No, do not approve this",
            "approve, but fix X",
            "approve?",
            "承認？",
            "承認しない",
            "-1",
            "!approve",
            "~~approve~~",
            "1.1",
            "",
            "...",
            "approve 👎",
        ];
        for message in others {
            assert!(!approves(message), "{message}");
        }
    }

    #[test]
    fn a_typed_command_asks_for_each_of_its_options() {
        let asks = |message| asks_for(message, &["--scope mvp".into()]);
        assert!(asks("/aidlc --scope mvp") && asks("$aidlc --depth minimal --scope=MVP"));
        assert!(!asks("don't run /aidlc --scope mvp") && !asks("/aidlc --scope mvp?") && !asks("/aidlc --scope poc"));
    }
}
