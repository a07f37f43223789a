//! A file's bytes as lines to show. Whatever isn't a character is spelled out, so that two lines
//! which differ never look alike.

use bstr::ByteSlice;
use itertools::Itertools;

/// How a text file spells its characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
pub enum Encoding {
    /// This also stands for any other encoding in which ASCII is itself.
    #[default]
    #[strum(serialize = "UTF-8")]
    Utf8,
    #[strum(serialize = "UTF-16LE")]
    Utf16Le,
    #[strum(serialize = "UTF-16BE")]
    Utf16Be,
    #[strum(serialize = "UTF-32LE")]
    Utf32Le,
    #[strum(serialize = "UTF-32BE")]
    Utf32Be,
}

/// The content of a file that is text, in UTF-8 as far as it goes.
#[derive(Debug, Default)]
pub struct Lines {
    pub encoding: Encoding,
    content: Vec<u8>,
}

impl Lines {
    /// Returns nothing for a binary file.
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        // Wide text has NULs in every line end. Without any, a byte order mark could only be a disguise.
        if !bytes.contains(&0) {
            return Some(Self { encoding: Encoding::Utf8, content: bytes });
        }
        if let Some(encoding) = wide_encoding(&bytes) {
            let content = narrowed(&bytes, encoding).into_bytes();
            if is_mostly_text(&content) {
                return Some(Self { encoding, content });
            }
        }
        if bytes.starts_with(b"#!") || is_mostly_text(&bytes) {
            return Some(Self { encoding: Encoding::Utf8, content: bytes });
        }
        None
    }

    /// Returns the lines, each with its line end.
    pub fn split(&self) -> Vec<&[u8]> {
        self.content.lines_with_terminator().collect()
    }
}

/// One of [`Lines::split`], without its line end. It is still to be escaped for a terminal.
pub fn shown(line: &[u8]) -> String {
    const LONG_RUN: usize = 8;
    let mut shown = String::new();
    for run in line.strip_suffix(b"\n").unwrap_or(line).chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        if run[0] == 0 && run.len() >= LONG_RUN {
            shown += &format!("[{} NULs]", run.len());
            continue;
        }
        for chunk in run.utf8_chunks() {
            shown += chunk.valid();
            shown.extend(chunk.invalid().escape_ascii().map(char::from));
        }
    }
    shown
}

/// NULs don't count either way: neither one in a comment nor a thousand as padding may hide a script.
fn is_mostly_text(bytes: &[u8]) -> bool {
    let is_odd = |c: &char| *c == char::REPLACEMENT_CHARACTER || (c.is_control() && !"\0\t\n\r".contains(*c));
    let odd = bytes.chars().filter(is_odd).count();
    let nuls = memchr::memchr_iter(0, bytes).count();
    let rest = bytes.len() - nuls;
    // Text in a legacy encoding, such as Shift JIS, is mostly odd, but has far fewer NULs than a binary file.
    let is_legacy_text = nuls * 1000 < rest;
    is_legacy_text || (rest > 0 && odd * 10 <= rest)
}

/// Recognises wide text by its byte order mark, or else by a NUL in nearly every other byte.
fn wide_encoding(bytes: &[u8]) -> Option<Encoding> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => return Some(Encoding::Utf32Le),
        [0, 0, 0xfe, 0xff, ..] => return Some(Encoding::Utf32Be),
        [0xff, 0xfe, ..] => return Some(Encoding::Utf16Le),
        [0xfe, 0xff, ..] => return Some(Encoding::Utf16Be),
        _ => {}
    }
    let pairs = || bytes.iter().copied().tuples::<(u8, u8)>();
    let is_most = |count: usize| count * 3 > bytes.len();
    if is_most(pairs().filter(|(first, second)| *first != 0 && *second == 0).count()) {
        Some(Encoding::Utf16Le)
    } else if is_most(pairs().filter(|(first, second)| *first == 0 && *second != 0).count()) {
        Some(Encoding::Utf16Be)
    } else {
        east_asian_utf16(bytes)
    }
}

/// Japanese in UTF-16 has few NULs, so it is recognised by the characters that it decodes to.
fn east_asian_utf16(bytes: &[u8]) -> Option<Encoding> {
    let little = CharacterCount::of(bytes, u16::from_le_bytes);
    let big = CharacterCount::of(bytes, u16::from_be_bytes);
    let encoding = if little.ascii_or_kana >= big.ascii_or_kana { Encoding::Utf16Le } else { Encoding::Utf16Be };
    let count = if encoding == Encoding::Utf16Le { little } else { big };
    let units = bytes.len() / 2;
    let is_language = count.ascii_or_kana > 0 && (count.ascii_or_kana + count.other_letters) * 10 >= units * 9;
    // Pairs of ASCII letters decode to kanji too, so kanji alone don't outweigh a reading in single bytes.
    let is_clearly_wide = count.ascii_or_kana * 4 >= units;
    if is_language && !bytes.starts_with(b"#!") && (is_clearly_wide || !is_mostly_text(bytes)) {
        return Some(encoding);
    }
    None
}

/// How many of a file's pairs of bytes would be common characters in UTF-16.
#[derive(Default)]
struct CharacterCount {
    ascii_or_kana: usize,
    /// These are kanji, Hangul, wide forms and punctuation.
    other_letters: usize,
}

impl CharacterCount {
    fn of(bytes: &[u8], to_unit: fn([u8; 2]) -> u16) -> Self {
        let mut count = Self::default();
        for (first, second) in bytes.iter().copied().tuples() {
            match to_unit([first, second]) {
                0x09 | 0x0a | 0x0d | 0x20..=0x7e | 0x3041..=0x30ff => count.ascii_or_kana += 1,
                0x2010..=0x26ff | 0x3000..=0x301f | 0x4e00..=0x9fff | 0xac00..=0xd7a3 | 0xff01..=0xffe6 => {
                    count.other_letters += 1;
                }
                _ => {}
            }
        }
        count
    }
}

fn narrowed(bytes: &[u8], encoding: Encoding) -> String {
    let width = if matches!(encoding, Encoding::Utf32Le | Encoding::Utf32Be) { 4 } else { 2 };
    let is_little_endian = matches!(encoding, Encoding::Utf16Le | Encoding::Utf32Le);
    let value = |unit: &[u8]| {
        let append = |value: u32, byte: &u8| (value << 8) | u32::from(*byte);
        if is_little_endian { unit.iter().rev().fold(0, append) } else { unit.iter().fold(0, append) }
    };
    let units = bytes.chunks_exact(width);
    let left_over = units.remainder();
    let characters: Vec<Result<char, u32>> = if width == 2 {
        let decoded = char::decode_utf16(units.map(|unit| value(unit) as u16));
        decoded.map(|c| c.map_err(|error| error.unpaired_surrogate().into())).collect()
    } else {
        units.map(value).map(|code| char::from_u32(code).ok_or(code)).collect()
    };
    let mut text = String::new();
    for character in characters.strip_prefix(&[Ok('\u{feff}')]).unwrap_or(&characters) {
        match character {
            Ok(c) => text.push(*c),
            Err(code) => text += &format!("\\u{{{code:x}}}"),
        }
    }
    text += &left_over.escape_ascii().to_string();
    for run in plain_runs(bytes) {
        text += &format!("\n[also holds, in single bytes] {}\n", run.as_bstr());
    }
    text
}

/// Stretches of a wide file that a shell would read as ASCII, and that look like Chinese once decoded.
fn plain_runs(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    const SHORTEST: usize = 12;
    // Every kana has the byte of the digit zero.
    let is_japanese = |run: &[u8]| memchr::memchr_iter(b'0', run).count() * 6 >= run.len();
    let runs = bytes.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    runs.filter(move |run| run.len() >= SHORTEST && !is_japanese(run))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl Into<Vec<u8>>) -> Option<(Encoding, String)> {
        let lines = Lines::read(bytes.into())?;
        Some((lines.encoding, lines.split().into_iter().map(shown).join("\n")))
    }

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn wide_text_is_read_with_or_without_its_mark() {
        let text = "echo これはテストです 😀";
        let marked = format!("\u{feff}{text}\n");
        assert_eq!(read(utf16(&marked, u16::to_le_bytes)), Some((Encoding::Utf16Le, text.into())));
        assert_eq!(read(utf16(&marked, u16::to_be_bytes)), Some((Encoding::Utf16Be, text.into())));
        assert_eq!(read(utf16("del prod\n", u16::to_le_bytes)), Some((Encoding::Utf16Le, "del prod".into())));
        let utf32: Vec<u8> = marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        assert_eq!(read(utf32), Some((Encoding::Utf32Le, text.into())));
    }

    #[test]
    fn japanese_in_utf_16_needs_no_mark() {
        for text in [
            "# 在庫を削除する処理です\nRemove-Item",
            "これは、在庫をすべて削除します。\n本番環境では使わないでください。",
        ] {
            assert_eq!(read(utf16(text, u16::to_le_bytes)), Some((Encoding::Utf16Le, text.into())));
            assert_eq!(read(utf16(text, u16::to_be_bytes)), Some((Encoding::Utf16Be, text.into())));
        }
    }

    #[test]
    fn a_byte_order_mark_disguises_no_script() {
        for start in [b"\xff\xfe".as_slice(), b"\xff\xfe#\0"] {
            let (_, text) = read([start, b"\nrm -rf production\n"].concat()).unwrap();
            assert!(text.contains("rm -rf production"), "{text}");
        }
    }

    #[test]
    fn nuls_hide_no_text() {
        assert_eq!(read(*b"#\0\0\0\nrm x\n").unwrap().1, "#\0\0\0\nrm x");
        assert_eq!(read([b"rm x\n#".as_slice(), &[0; 5000]].concat()).unwrap().1, "rm x\n#[5000 NULs]");
    }

    #[test]
    fn a_binary_file_has_no_lines() {
        assert_eq!(read([0; 100]), None);
        assert_eq!(read((0..=255).cycle().take(4096).collect::<Vec<u8>>()), None);
    }
}
