//! What a value looks like, whatever it is called.

use std::ops::Range;

use itertools::Itertools;

/// Words that say something about a credential. Those with a telling ending are in [`ENDINGS`].
const ORDINARY: &str = "a an the this that these those it its my your our their his her not no yes never always now \
    still also only just too very so then here there in on at to of for from by with without and or but if when what \
    where which why how is are was be been must should can will may all any both each one same other new old long \
    short weak strong wrong right correct incorrect bad good fine ok okay empty blank null nil none true false unset \
    set reset sent kept lost shown hidden given taken known unknown chosen written stolen broken forgotten gone done \
    read put left held built leaked valid invalid safe unsafe secure insecure plain plaintext cleartext clear text \
    string str number int integer bool boolean bytes varchar char secret public private random unique default \
    simple easy hard complex case part out up off over under about again already later next first last enough \
    input output field value type hash bcrypt scrypt argon todo tbd fixme important different present absent \
    sufficient consistent current relevant irrelevant redundant temporary necessary unnecessary mandatory optional \
    critical minimum maximum min max length lowercase uppercase numeric alphanumeric ascii unicode static dynamic \
    stale obsolete use add make check show hide remove mask store keep see ask please we you they i password \
    passwords pass token key user username email login admin required somewhere nowhere everywhere elsewhere \
    below above inside something nothing anything whatever less more cut readonly option flag argument parameter switch passphrase credential credentials fake garbage nonsense junk bogus dummy overkill";

const ENDINGS: [&str; 11] = ["ed", "ing", "ly", "able", "ible", "ive", "less", "ful", "ous", "tion", "ment"];

/// Algorithms, encodings and the like, whose names end in digits.
const TERMS: &str = "sha md aes rsa hs rs es ps base utf argon pbkdf oauth uuid uuidv ed x ec ecdsa pkcs tls tlsv http \
    ipv iso rfc fips int uint u i v cp latin chacha blake crc curve secp python log win auth k s fr nfr ac";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It stands for a value: a variable, a placeholder, a call or a path.
    Reference,
    /// A word that people use about credentials, or a technical term.
    Ordinary,
    /// Several words joined as in code, such as `nextToken` or `api_key_v2`.
    Identifier,
    /// Any other word.
    Word,
    Number,
    /// Letters with digits or symbols among them, as no language has.
    Scrambled,
}

impl Shape {
    pub fn of(value: &str) -> Self {
        let lower = value.to_ascii_lowercase();
        let has_letter = value.contains(|c: char| c.is_ascii_alphabetic());
        let has_digit = value.contains(|c: char| c.is_ascii_digit());
        if is_reference(value) {
            Self::Reference
        } else if !has_letter {
            if has_digit { Self::Number } else { Self::Ordinary }
        } else if is_ordinary(&lower) || is_term(&lower) {
            Self::Ordinary
        } else if is_identifier(value) {
            Self::Identifier
        } else if value.chars().all(|c| c.is_ascii_alphabetic() || " -'/".contains(c)) {
            Self::Word
        } else {
            Self::Scrambled
        }
    }
}

/// Whether a word looks like a password even with nothing to say so: letters and digits in one piece,
/// and no version, file, ticket, commit or name from code.
pub fn is_like_a_password(word: &str) -> bool {
    let has = |is_wanted: fn(&u8) -> bool| word.as_bytes().iter().any(is_wanted);
    let is_commit = word.bytes().all(|b| b.is_ascii_hexdigit());
    let is_name_in_code = word.contains(['.', '/', '_', ':', '=', '#', '-', '(']);
    // `OAuth2Client` and `Base64Url` have a whole word after their digits.
    let after_digits = word.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let ends_in_a_word = after_digits.len() >= 3 && after_digits.starts_with(|c: char| c.is_ascii_uppercase());
    word.len() >= 7
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && !is_commit
        && !is_name_in_code
        && (!ends_in_a_word || variety(word) >= 0.33)
        && Shape::of(word) == Shape::Scrambled
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_reference(value: &str) -> bool {
    const OPENINGS: [&str; 12] = ["${", "$(", "{", "<", "[", "(", "#{", "%(", "./", "../", "~/", "http"];
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || "_.:->".contains(c));
    let is_variable = value.strip_prefix(['$', '%', '@', '&']).is_some_and(|name| {
        let name = name.trim_end_matches('%');
        is_name(name) || !name.contains(|c: char| c.is_ascii_lowercase())
    });
    let is_call = value.split_once(['(', '[', '<']).is_some_and(|(name, rest)| {
        let is_argument = rest.starts_with(['"', '\'', ':']) || rest.contains([')', ']', '>']) || is_name(rest);
        is_name(name) && is_argument
    });
    let is_path = value.starts_with('/') && !value.contains(|c: char| c.is_ascii_uppercase());
    let is_blanked = value.chars().all(|c| "*xX.".contains(c));
    is_variable || is_call || is_path || is_blanked || OPENINGS.iter().any(|opening| value.starts_with(opening))
}

fn is_ordinary(lower: &str) -> bool {
    let is_ordinary_word = |word: &str| {
        let has_ending = ENDINGS.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending));
        is_listed(ORDINARY, word) || has_ending || word.ends_with("n't")
    };
    let is_prose = lower.chars().all(|c| c.is_ascii_alphabetic() || " -'/".contains(c));
    is_prose && lower.split([' ', '-', '/']).any(is_ordinary_word)
}

/// Such as `sha256`, `AES-256-GCM`, `argon2id`, `base64-encoded` or `32-byte`.
fn is_term(lower: &str) -> bool {
    let Some(first_digit) = lower.find(|c: char| c.is_ascii_digit()) else { return false };
    let (name, rest) = lower.split_at(first_digit);
    let ending = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_plain_ending = ending.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '+');
    if name.is_empty() {
        return is_plain_ending
            && (ending.starts_with(['-', '+']) || ending.len() <= 5)
            && rest.len() - ending.len() <= 4;
    }
    let name = name.trim_end_matches('-').rsplit('-').next().unwrap_or_default();
    is_plain_ending && is_listed(TERMS, name) && rest.len() - ending.len() <= 5
}

fn is_identifier(value: &str) -> bool {
    // A file and a line, as in `auth.py:42`.
    if let Some((file, line)) = value.rsplit_once(':')
        && file.contains('.')
        && line.chars().all(|c| c.is_ascii_digit() || c == '-')
    {
        return true;
    }
    let parts: Vec<_> = value.split(['_', '.', '/', ':']).collect();
    let is_part =
        |part: &&str| part.chars().all(|c| c.is_ascii_alphabetic() || c == '-') || is_term(&part.to_lowercase());
    if !parts.iter().all(is_part) || variety(value) > 0.5 {
        return false;
    }
    let has_hump = value.chars().tuple_windows().any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    has_hump || value.contains(['_', '.', ':'])
}

/// How often a character is of another class than the one before it, not counting the step from a
/// capital to its word. Random text has about 0.45, and names in code under 0.25.
fn variety(value: &str) -> f32 {
    let class = |c: char| (c.is_ascii_uppercase(), c.is_ascii_digit());
    let is_change =
        |(a, b): &(char, char)| class(*a) != class(*b) && !(a.is_ascii_uppercase() && b.is_ascii_lowercase());
    let changes = value.chars().filter(char::is_ascii_alphanumeric).tuple_windows().filter(is_change).count();
    changes as f32 / value.len().max(1) as f32
}

/// Long runs of random letters and digits, which are keys even with no name beside them. Hex is
/// left alone, since commits and digests are written so, and so are links, whose ids look the same.
pub fn find_random(text: &str) -> Vec<Range<usize>> {
    const PUBLIC: [&str; 7] = ["://", "sha256", "sha384", "sha512", "SHA256:", "AAAA", "base64,"];
    let is_part = |c: char| c.is_ascii_alphanumeric() || "+/_-".contains(c);
    let mut found = Vec::new();
    for word in runs(text, |c| c.is_ascii_graphic()) {
        let word_text = &text[word.clone()];
        if PUBLIC.iter().any(|mark| word_text.contains(mark)) {
            continue;
        }
        let random = runs(word_text, is_part).filter(|run| is_random(&word_text[run.clone()]));
        found.extend(random.map(|run| word.start + run.start..word.start + run.end));
    }
    found
}

fn is_random(run: &str) -> bool {
    let count = |is_counted: fn(&u8) -> bool| run.bytes().filter(is_counted).count();
    run.len() >= 24
        && count(u8::is_ascii_digit) >= 2
        && count(u8::is_ascii_uppercase) >= 4
        && count(u8::is_ascii_lowercase) >= 4
        && variety(run) >= 0.33
}

/// The longest stretches of characters that belong.
pub fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(&belongs)?;
        end = text[start..].find(|c| !belongs(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}
