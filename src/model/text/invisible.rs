//! Characters that a reader can't see, by Unicode's own properties.

use icu_properties::CodePointSetData;
use icu_properties::props::{BinaryProperty, DefaultIgnorableCodePoint, Emoji, ExtendedPictographic, Ideographic};
use unicode_normalization::char::canonical_combining_class;

const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const KEYCAP: char = '\u{20e3}';
const VIRAMA_CLASS: u8 = 9;

fn has<P: BinaryProperty>(c: char) -> bool {
    CodePointSetData::new::<P>().contains(c)
}

/// Whether a terminal draws nothing for `c`, or obeys it.
pub fn is_invisible(c: char) -> bool {
    if c.is_ascii() {
        return c.is_control();
    }
    let is_annotation_mark = matches!(c, '\u{fff9}'..='\u{fffb}');
    super::is_deceptive(c) || is_annotation_mark || has::<DefaultIgnorableCodePoint>(c)
}

/// Whether `c` looks like a space and isn't one. The ideographic space is visibly wider.
pub fn is_false_space(c: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    c == BLANK_BRAILLE || (c.is_whitespace() && !c.is_ascii() && c != '\u{3000}')
}

/// Whether the invisible `c` does its ordinary job between these neighbours: it picks the form of
/// the character before it, or joins two. A run of them never does, so no message fits in them.
pub fn shapes_its_neighbours(before: Option<char>, c: char, after: Option<char>) -> bool {
    let Some(before) = before else { return false };
    match c {
        // The text and emoji forms. Digits, `#` and `*` count as emoji, but only on a keycap.
        '\u{fe0e}' | '\u{fe0f}' => has::<Emoji>(before) && (!before.is_ascii() || after == Some(KEYCAP)),
        // The forms of a kanji, as in many Japanese names. Those in use have the first few selectors.
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e011f}' => has::<Ideographic>(before),
        JOINER if ends_an_emoji(before) => after.is_some_and(has::<ExtendedPictographic>),
        JOINER | NON_JOINER => {
            let is_in_arabic_word = is_arabic_letter(before) && after.is_some_and(is_arabic_letter);
            is_in_arabic_word || canonical_combining_class(before) == VIRAMA_CLASS
        }
        _ => false,
    }
}

fn ends_an_emoji(c: char) -> bool {
    c == '\u{fe0f}' || (!c.is_ascii() && has::<Emoji>(c))
}

fn is_arabic_letter(c: char) -> bool {
    matches!(c, '\u{620}'..='\u{6ff}') && c.is_alphabetic()
}

#[cfg(test)]
mod tests {
    use crate::model::text::{printable, spelled_out, stored_line};

    #[test]
    fn ordinary_writing_stays_as_it_is() {
        let family = "👨\u{200d}👩\u{200d}👧";
        let emoji = ["❤\u{fe0f}", family, "👩🏽\u{200d}💻", "🏳\u{fe0f}\u{200d}🌈", "1\u{fe0f}\u{20e3}", "🇯🇵"];
        let words = ["承認\u{3000}します", "葛\u{e0100}飾", "か\u{3099}", "می\u{200c}روم", "क्\u{200d}ष", "a\tb"];
        for text in emoji.into_iter().chain(words) {
            assert_eq!(spelled_out(text), text);
        }
    }

    #[test]
    fn whatever_takes_no_space_is_spelled_out() {
        for c in
            "\u{ad}\u{34f}\u{115f}\u{180e}\u{200c}\u{200d}\u{3164}\u{fe01}\u{fe0f}\u{ffa0}\u{fff9}\u{e0158}".chars()
        {
            assert_eq!(printable(&format!("1{c}b")), format!("1{}b", c.escape_unicode()));
        }
    }

    #[test]
    fn no_message_hides_behind_an_emoji_or_a_kanji() {
        assert_eq!(printable("😀\u{fe0f}\u{fe0f}\u{e0101}"), "😀\u{fe0f}\\u{fe0f}\\u{e0101}");
        assert_eq!(printable("葛\u{e0100}\u{e0101}葛\u{e0158}"), "葛\u{e0100}\\u{e0101}葛\\u{e0158}");
        assert_eq!(printable("😀\u{200d}\u{200d}😀"), "😀\\u{200d}\\u{200d}😀");
    }

    #[test]
    fn a_false_space_is_spelled_out_in_code_only() {
        assert_eq!(spelled_out("a\u{a0}b\u{2800}"), "a\\u{a0}b\\u{2800}");
        assert_eq!(printable("oui\u{a0}!"), "oui\u{a0}!");
    }

    #[test]
    fn what_is_stored_does_not_follow_the_unicode_tables() {
        assert_eq!(stored_line("a\u{3164}\u{202e}"), "a\u{3164}\\u{202e}");
    }
}
