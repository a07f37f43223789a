//! Values that follow the name of a credential, in a setting or in a sentence.
//!
//! Three things decide: how surely the name means a secret, what joins it to the value, and the
//! value's shape. The weaker the first two, the less like language the value has to look.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::passphrase;
use super::shape::{Shape, is_like_a_password, is_listed, runs};

const PASSWORD_WORDS: &str = "password passwd passphrase passcode pwd pw rootpw bindpw pswd pword";
const PASSWORD_ENDINGS: [&str; 7] =
    ["password", "passwd", "passphrase", "dbpass", "storepass", "keypass", "requirepass"];
const SECRET_WORDS: &str = "credential credentials creds auth sig pat otp totp salt pepper sessionid sid";
const SECRET_ENDINGS: [&str; 6] = ["secret", "token", "apikey", "secretkey", "accesskey", "sessid"];
/// These make a key a secret one.
const KEY_KINDS: &str = "api access secret private account auth master app encryption signing license client admin";
/// After these, a name is about the credential and doesn't hold it, as in `PASSWORD_MIN_LENGTH`.
const ATTRIBUTES: &str = "min max length len size file path dir url uri endpoint name field label header prefix ttl \
    expiry expires expiration lifetime timeout age policy type kind count limit id ids reset regex pattern rule rules \
    algorithm method mode provider enabled required error message input form page hasher encoder strength version rate";

const JAPANESE_NAMES: [(&str, Name); 13] = [
    ("パスワード", Name::Password),
    ("ぱすわーど", Name::Password),
    ("パスフレーズ", Name::Password),
    ("パスコード", Name::Password),
    ("パスワ", Name::Password),
    ("暗証番号", Name::Password),
    ("合言葉", Name::Password),
    ("トークン", Name::Secret),
    ("シークレット", Name::Secret),
    ("認証コード", Name::Pin),
    ("パス", Name::Vague),
    ("キー", Name::Vague),
    ("鍵", Name::Vague),
];

/// No more of a value is judged, so that a long text takes linear time.
const MOST_JUDGED: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// Only digits, or a short code with digits all through it, can be one.
    Pin,
    /// Such as "key" or "pass", which often mean something else.
    Vague,
    /// A machine makes these, so they are never words.
    Secret,
    /// A person chooses these, so they may be.
    Password,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `NAME=value`, `--name value` or `<name>value`.
    Setting,
    /// `name: value`, `name = value`, "name is value" or "nameはvalue".
    Statement,
    /// Only space, or words that promise no value.
    Nearness,
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    for (place, name) in names(text) {
        if secrets.last().is_some_and(|secret| place.start < secret.end) {
            continue;
        }
        secrets.extend(secret_after(text, place, name));
    }
    secrets
}

/// In order of place.
pub fn names(text: &str) -> Vec<(Range<usize>, Name)> {
    let identifiers = runs(text, |c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let mut names: Vec<_> = identifiers
        .filter(|place| !text[place.clone()].ends_with('.'))
        .filter_map(|place| Some((place.clone(), classify_in_sentence(text, place)?)))
        .collect();
    for (word, name) in JAPANESE_NAMES {
        names.extend(text.match_indices(word).map(|(start, _)| (start..start + word.len(), name)));
    }
    // Of the names that start at one place, such as パス and パスワード, the longest is meant.
    names.sort_by_key(|(place, _)| (place.start, Reverse(place.end)));
    names.dedup_by_key(|(place, _)| place.start);
    names
}

/// "API key" is one name, as `api_key` is.
fn classify_in_sentence(text: &str, place: Range<usize>) -> Option<Name> {
    let name = classify(&text[place.clone()])?;
    let before = text[..place.start].strip_suffix(' ').unwrap_or_default();
    let word_before = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    if text[place].eq_ignore_ascii_case("key") && is_listed(KEY_KINDS, &word_before.to_ascii_lowercase()) {
        return Some(Name::Secret);
    }
    Some(name)
}

/// Whether the name only begins a longer one, such as "password reset" or "パスワード入力欄".
pub fn is_continued(after_name: &str) -> bool {
    let rest = after_name.strip_prefix(' ').unwrap_or_default();
    let next_word = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    is_listed(ATTRIBUTES, next_word) || after_name.starts_with(|c| matches!(c, 'ァ'..='ヶ' | '一'..='龥'))
}

fn classify(identifier: &str) -> Option<Name> {
    if identifier.len() > MOST_JUDGED {
        return None;
    }
    let words = words_of(identifier);
    let mut name = None;
    for (index, word) in words.iter().enumerate() {
        let is_qualified = words[..index].last().is_some_and(|kind| is_listed(KEY_KINDS, kind));
        let found = match word.as_str() {
            "pass" if index > 0 || identifier == "PASS" => Some(Name::Password),
            "pin" => Some(Name::Pin),
            "key" if is_qualified => Some(Name::Secret),
            "pass" | "key" | "signature" | "session" | "cookie" => Some(Name::Vague),
            _ if is_listed(PASSWORD_WORDS, word) || ends_with_any(word, &PASSWORD_ENDINGS) => Some(Name::Password),
            _ if is_listed(SECRET_WORDS, word) || ends_with_any(word, &SECRET_ENDINGS) => Some(Name::Secret),
            _ => None,
        };
        // A session's id is as good as a password, and a key's id is not.
        let is_session_id = word == "id" && words[..index].last().is_some_and(|last| last == "session");
        name = if is_listed(ATTRIBUTES, word) && !is_session_id { None } else { name.max(found) };
    }
    name
}

fn ends_with_any(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

/// The words of `dbPassword2` or `DB_PASSWORD`, in lower case.
fn words_of(identifier: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(identifier.chars()).tuple_windows() {
        if before.is_ascii_lowercase() && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c.to_ascii_lowercase());
    }
    spaced.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn secret_after(text: &str, place: Range<usize>, name: Name) -> Option<Range<usize>> {
    let written = &text[place.clone()];
    let is_option = written.starts_with('-');
    let is_element = text[..place.start].ends_with('<');
    let after = &text[place.end..];
    if after.starts_with(['}', '/', ',', ';']) {
        return None;
    }
    let mut candidates = links(after);
    if is_option && let Some(rest) = after.strip_prefix(' ') {
        candidates.insert(0, (Link::Setting, rest));
    }
    if is_element && let Some(rest) = after.strip_prefix('>') {
        let length = rest[..rest.floor_char_boundary(MOST_JUDGED)].find("</")?;
        let value = Value { text: &rest[..length], length, is_quoted: true, after: "" };
        let start = text.len() - rest.len();
        return is_secret(name, Link::Setting, &value).then_some(start..start + length);
    }
    candidates.into_iter().find_map(|(link, rest)| {
        let start = text.len() - rest.len();
        // The words after an option are the command's other arguments.
        if name == Name::Password
            && link != Link::Nearness
            && !is_option
            && let Some(length) = passphrase::length_at(&rest[..rest.floor_char_boundary(MOST_JUDGED)])
        {
            return Some(start..start + length);
        }
        let value = Value::at(rest)?;
        // `--password is ...` is a sentence about the option.
        let is_talk = is_option && after.starts_with(' ') && Shape::of(value.text) == Shape::Ordinary;
        (!is_talk && is_secret(name, link, &value)).then(|| start..start + value.full_length(rest))
    })
}

/// Each way in which a value may follow a name, with the text from that value on.
fn links(after_name: &str) -> Vec<(Link, &str)> {
    const STATEMENTS: [&str; 14] = ["=>", ":=", "->", "=", "＝", ":", "：", "→", "は", "が", "を", "も", "って", "|"];
    const VERBS: &str = "is was are to be now still just as set changed should will been has reset currently it's";
    const ASIDES: &str = "for of on in at";
    const MOST_WORDS: usize = 6;

    // A closing quote or bracket, Markdown's bold, or a prompt's default as in `Key [None]:`.
    let mut rest = after_name.trim_start_matches(['"', '\'', '`', ']', '*', '」', '】']);
    for (open, close) in [(" [", ']'), (" (", ')'), ("（", '）'), ("(", ')')] {
        if let Some(inside) = rest.strip_prefix(open)
            && let Some(end) = inside[..inside.floor_char_boundary(40)].find(close)
        {
            rest = &inside[end + close.len_utf8()..];
        }
    }
    if let Some(value) = rest.strip_prefix('=')
        && !value.starts_with(['=', '>', ' '])
    {
        return vec![(Link::Setting, value)];
    }
    if rest.trim_start().starts_with("==") {
        return Vec::new();
    }
    let mut links = Vec::new();
    let mut link = Link::Nearness;
    let mut is_in_aside = false;
    for _ in 0..=MOST_WORDS {
        rest = rest.trim_start_matches([' ', '\t', '\u{3000}']);
        if let Some(value) = STATEMENTS.iter().find_map(|sign| rest.strip_prefix(sign)) {
            let value = value.strip_prefix("** ").unwrap_or(value);
            let value = value.trim_start_matches([' ', '\t', '\u{3000}', '、', ':', '：', '=']);
            // What stands on the next line may be a new sentence.
            let below = value.trim_start();
            links.push(if below.len() == value.len() { (Link::Statement, value) } else { (Link::Nearness, below) });
            break;
        }
        if !is_in_aside {
            links.push((link, rest));
        }
        let length = rest.bytes().take(40).take_while(|b| b.is_ascii_alphanumeric() || b"'-_@.".contains(b)).count();
        let word = rest[..length].to_ascii_lowercase();
        if is_listed(VERBS, &word) {
            is_in_aside = false;
            // "Move the password to Vault" gives no password away, and "the password is Vault" does.
            link = if is_listed("is was it's", &word) || link == Link::Statement { Link::Statement } else { link };
        } else if is_listed(ASIDES, &word) && link == Link::Nearness {
            is_in_aside = true;
        } else if !is_in_aside || word.is_empty() || word.ends_with('.') {
            break;
        }
        rest = &rest[length..];
    }
    links
}

struct Value<'a> {
    /// Without its quotes, or the punctuation after it.
    text: &'a str,
    /// With its quotes.
    length: usize,
    is_quoted: bool,
    after: &'a str,
}

fn is_value_character(c: char) -> bool {
    c.is_ascii_graphic() && c != '`'
}

impl<'a> Value<'a> {
    fn at(text: &'a str) -> Option<Self> {
        let judged = &text[..text.floor_char_boundary(MOST_JUDGED)];
        for (open, close) in [('"', '"'), ('\'', '\''), ('`', '`'), ('「', '」'), ('『', '』'), ('“', '”'), ('‘', '’')]
        {
            let Some(inside) = judged.strip_prefix(open) else { continue };
            if let Some(end) = inside.find([close, '\n']).filter(|end| inside[*end..].starts_with(close)) {
                let length = open.len_utf8() + end + close.len_utf8();
                return Some(Self { text: &inside[..end], length, is_quoted: true, after: &text[length..] });
            }
        }
        let word = judged.split(|c| !is_value_character(c)).next()?;
        let mut bare = word.trim_end_matches(['.', ',', ';', ':', '?', '"', '\'']);
        if !bare.contains(['(', '[', '{']) {
            bare = bare.trim_end_matches([')', ']', '}', '"', '\'']);
        }
        let length = bare.len();
        // An exclamation mark may be the end of a password or of a sentence.
        let bare = bare.trim_end_matches('!');
        (!bare.is_empty()).then(|| Self { text: bare, length, is_quoted: false, after: &text[length..] })
    }

    /// With whatever lies beyond the part that was judged. `text` starts with the value.
    fn full_length(&self, text: &str) -> usize {
        if self.is_quoted || self.length < MOST_JUDGED - 4 {
            return self.length;
        }
        text.find(|c| !is_value_character(c)).unwrap_or(text.len())
    }

    /// Whether the clause ends here, so that the value isn't the first word of a description.
    fn ends_its_clause(&self) -> bool {
        const JAPANESE: [&str; 8] = ["です", "だ", "にな", "でログイン", "でお願い", "で入", "に変更", "に設定"];
        let after = self.after.trim_start_matches([' ', '\u{3000}']);
        let next = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        after.is_empty()
            || after.starts_with(['\n', '\r', '.', ',', ';', ')', '}', '(', '。', '、', '）', '（'])
            || JAPANESE.iter().any(|ending| after.starts_with(ending))
            || is_listed("and for on if but so now please by btw", next)
    }

    fn is_a_quantity(&self) -> bool {
        const UNITS: [&str; 14] = [
            "char",
            "digit",
            "bit",
            "byte",
            "sec",
            "ms",
            "iter",
            "round",
            "文字",
            "桁",
            "秒",
            "回",
            "ビット",
            "バイト",
        ];
        UNITS.iter().any(|unit| self.after.trim_start().starts_with(unit))
    }
}

fn is_secret(name: Name, link: Link, value: &Value<'_>) -> bool {
    let length = value.text.len();
    if !value.text.is_ascii() {
        let is_kana = value.text.chars().all(|c| matches!(c, 'ぁ'..='ゖ' | 'ー' | '0'..='9'));
        let is_given = link == Link::Setting || (is_kana && length >= 12 && value.ends_its_clause());
        return name == Name::Password && is_given && length > 4;
    }
    if name == Name::Password && passphrase::is_one(value.text) {
        return value.is_quoted || link != Link::Nearness;
    }
    let is_keyword = is_listed("true false null nil none undefined yes no on off", &value.text.to_ascii_lowercase());
    let is_digits = value.text.bytes().all(|b| b.is_ascii_digit()) && !value.is_a_quantity();
    match (Shape::of(value.text), name, link) {
        (Shape::Reference, ..) => false,
        // The next attribute of a tag, or the next argument of a call.
        (_, _, Link::Nearness) if value.text.contains('=') => false,
        // A chip's pin, such as GPIO17, has its digits in one place.
        (Shape::Scrambled, Name::Pin, Link::Setting | Link::Statement) => {
            let is_code = length >= 6 && value.text.bytes().all(|b| b.is_ascii_alphanumeric());
            is_code && runs(value.text, |c| c.is_ascii_digit()).count() >= 2
        }
        (_, Name::Pin, _) => is_digits && (4..=8).contains(&length),
        (Shape::Identifier, Name::Password, Link::Setting) => value.is_quoted || !value.text.contains('.'),
        (_, Name::Password, Link::Setting) => length >= 3 && !is_keyword,
        (Shape::Scrambled, ..) if value.text.contains(' ') => name == Name::Password && link == Link::Statement,
        (Shape::Scrambled, Name::Password, Link::Statement) => length >= 4,
        (Shape::Scrambled, Name::Password, Link::Nearness) => length >= 6,
        (Shape::Scrambled, Name::Secret, Link::Setting | Link::Statement) => length >= 6,
        (Shape::Scrambled, Name::Secret, Link::Nearness) | (Shape::Scrambled, Name::Vague, _) => {
            if link != Link::Nearness && is_like_a_password(value.text) {
                return true;
            }
            let digits = runs(value.text, |c| c.is_ascii_digit()).count();
            length >= 8 && digits >= 3 && (length >= 16 || link != Link::Nearness) && !value.text.contains(['{', '.'])
        }
        (Shape::Word, Name::Password, Link::Statement) => length >= 4 && (value.is_quoted || value.ends_its_clause()),
        (Shape::Word, Name::Password, Link::Nearness) => length >= 4 && value.is_quoted,
        (Shape::Word, Name::Secret, Link::Setting) => length >= 6,
        (Shape::Identifier, Name::Secret, Link::Setting) => length >= 6 && !value.text.contains('.'),
        (Shape::Word, Name::Secret, Link::Statement) => length >= 20 || (length >= 8 && value.is_quoted),
        (Shape::Number, Name::Password, _) | (Shape::Number, Name::Secret, Link::Setting | Link::Statement) => {
            let shortest = if name == Name::Password { 4 } else { 6 };
            length >= shortest && is_digits
        }
        _ => false,
    }
}
