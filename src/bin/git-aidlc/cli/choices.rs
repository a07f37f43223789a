//! How the library's choices are typed on the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use git_aidlc::model::engine::Autonomy;
use git_aidlc::model::workflow::Level;
use git_aidlc::ops::checkup::Forge;

pub fn level() -> impl TypedValueParser<Value = Level> {
    one_of([
        (PossibleValue::new("minimal"), Level::Minimal),
        (PossibleValue::new("standard"), Level::Standard),
        (PossibleValue::new("comprehensive"), Level::Comprehensive),
    ])
}

pub fn autonomy() -> impl TypedValueParser<Value = Autonomy> {
    one_of([
        (PossibleValue::new("gated").help("A person decides at every gate"), Autonomy::Gated),
        (
            PossibleValue::new("units").help("The gates of the units after the first pass by themselves"),
            Autonomy::Units,
        ),
        (PossibleValue::new("yes").help("The gates that the workflow opens to -y pass by themselves"), Autonomy::Yes),
    ])
}

pub fn forge() -> impl TypedValueParser<Value = Forge> {
    one_of([(PossibleValue::new("github"), Forge::Github), (PossibleValue::new("gitlab"), Forge::Gitlab)])
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(PossibleValue, T); N],
) -> impl TypedValueParser<Value = T> {
    let words = choices.clone().map(|(word, _)| word);
    PossibleValuesParser::new(words).map(move |typed| {
        let chosen = choices.iter().find(|(word, _)| word.matches(&typed, true));
        chosen.expect("the parser has accepted only these words").1
    })
}
