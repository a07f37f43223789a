//! The words that stand for the model's choices in events and routes.
//!
//! Ids and signatures are made from them, so they are listed here and don't follow from the names
//! of the model's variants. A word is never changed, and a new one needs a new format.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::NoteKind;
use crate::model::documents::units::UnitKind;
use crate::model::engine::{Autonomy, Evidence};
use crate::model::text;
use crate::model::workflow::{ArtifactKind, ArtifactUse, Gate, Level, Mode, Part, ProjectFact, ProjectType};

/// A type each of whose values is stored as one fixed word.
pub trait HasWord: Copy + 'static {
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

/// A value that is written and read as its stored word.
#[derive(Debug, Clone, Copy, Default, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Word<T>(pub T);

impl<T: HasWord> fmt::Display for Word<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.word())
    }
}

impl<T: HasWord> FromStr for Word<T> {
    type Err = String;

    fn from_str(found: &str) -> Result<Self, String> {
        if let Some(value) = T::ALL.iter().find(|value| value.word().eq_ignore_ascii_case(found)) {
            return Ok(Self(*value));
        }
        let known = text::listed(T::ALL.iter().map(|value| value.word()));
        Err(format!("`{}` is not one of {known}", text::printable(&text::shortened(found, 70))))
    }
}

/// A variant that is missing from a list is a compile error.
macro_rules! words {
    ($($choice:ty { $($variant:ident = $word:literal),+ $(,)? })+) => {$(
        impl HasWord for $choice {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }
    )+};
}

words! {
    Evidence { Chat = "chat", Terminal = "terminal", Auto = "auto", Import = "import", Key = "key", Touch = "touch" }
    Autonomy { Gated = "gated", Units = "units", Yes = "yes" }
    Level { Minimal = "minimal", Standard = "standard", Comprehensive = "comprehensive" }
    Part { Plan = "plan", Result = "result" }
    UnitKind { Service = "service", Spec = "spec", Ui = "ui", Packaging = "packaging", Library = "library" }
    NoteKind {
        HumanTurn = "HUMAN_TURN",
        DecisionRecorded = "DECISION_RECORDED",
        SessionCompacted = "SESSION_COMPACTED",
    }
    ProjectType { Greenfield = "greenfield", Brownfield = "brownfield" }
    ProjectFact { Greenfield = "greenfield", Scanned = "scanned" }
    Mode { Inline = "inline", Subagent = "subagent", Pipeline = "pipeline", Mob = "mob" }
    Gate { Person = "person", PersonOrYes = "person-or-yes", None = "none" }
    ArtifactKind {
        Document = "document",
        Plan = "plan",
        Questions = "questions",
        Units = "units",
        Traceability = "traceability",
    }
    ArtifactUse { Requirements = "requirements", Stories = "stories", Design = "design", Ears = "ears", Route = "route" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_words<T: HasWord + PartialEq + fmt::Debug>(expected: &str) {
        assert_eq!(text::listed(T::ALL.iter().map(|value| value.word())), expected);
        for value in T::ALL {
            assert_eq!(T::from_word(value.word()), Some(*value));
        }
    }

    #[test]
    fn the_words_that_event_ids_depend_on_never_change() {
        assert_words::<Evidence>("chat, terminal, auto, import, key, touch");
        assert_words::<Autonomy>("gated, units, yes");
        assert_words::<Level>("minimal, standard, comprehensive");
        assert_words::<Part>("plan, result");
        assert_words::<UnitKind>("service, spec, ui, packaging, library");
        assert_words::<NoteKind>("HUMAN_TURN, DECISION_RECORDED, SESSION_COMPACTED");
    }
}
