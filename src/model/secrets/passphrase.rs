//! Passphrases of several words. What follows "the password is" is usually a description of it, so a
//! run of words counts only where it has no grammar and says nothing about passwords.

use super::shape::{Shape, is_listed};

const FEWEST_WORDS: usize = 3;
const MOST_WORDS: usize = 24;

/// A person goes on with these once the passphrase is over.
const SEQUELS: &str = "and for on if but so now please by btw";

/// No run of words that were picked at random is likely to have one of these, and few descriptions lack one.
const GRAMMAR: &str = "a an the this that these those it its my your our their his her we you they i not no never \
    always still also only just too very then than here there in at to of from with without into onto via per as or \
    nor when what where which why how while since because unless until after before during across through between \
    within under over about like using whenever wherever whether though although is are was were be been being has have had does do did must should shall can \
    could will would may might need needs want wants get gets seems looks all any both each every some more most \
    less least many much such either neither up out off again already enough";

/// Words with which people describe a password, or ask for work on one.
const SHOP_TALK: &str = "password passwords passphrase character characters chars letter letters digit digits word \
    words symbol symbols byte bytes length min max minimum maximum hash salt text plaintext field input form column \
    visible value string user users client server side login log logs rule rules policy check checks test tests error \
    errors message validation support add use make show hide remove allow reject accept require enforce fix";

/// How many bytes at the start of `text` are a passphrase, up to the end of the clause.
pub fn length_at(text: &str) -> Option<usize> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == ' ' || c == '-';
    let run = text.split(|c| !is_part(c)).next()?;
    if text[run.len()..].starts_with(['\'', '’', '=', '_', '/']) {
        return None;
    }
    let mut length = 0;
    for word in run.split_inclusive(' ') {
        if is_listed(SEQUELS, word.trim_end()) {
            break;
        }
        length += word.len();
    }
    let phrase = run[..length].trim_end_matches([' ', '-']);
    if is_one(phrase) { Some(phrase.len()) } else { None }
}

/// Whether the whole of `phrase` is one.
pub fn is_one(phrase: &str) -> bool {
    let lower = phrase.to_ascii_lowercase();
    let words: Vec<&str> = lower.split([' ', '-']).collect();
    if !(FEWEST_WORDS..=MOST_WORDS).contains(&words.len()) {
        return false;
    }
    let is_plain = |word: &&str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_talk = |word: &&str| is_listed(GRAMMAR, word) || is_listed(SHOP_TALK, word);
    if !words.iter().all(is_plain) || words.iter().any(is_talk) {
        return false;
    }
    // A description tends to open with a participle or an adverb, as in "sent twice daily".
    let opens_like_a_description = ["ed", "ly"].iter().any(|ending| words[0].len() > 4 && words[0].ends_with(ending));
    // A password of one word may be followed by a remark, which is to stay.
    let opens_with_a_password = Shape::of(words[0]) == Shape::Scrambled;
    let unexpected = words.iter().filter(|word| Shape::of(word) == Shape::Word).count();
    !opens_like_a_description && !opens_with_a_password && unexpected >= FEWEST_WORDS.max(words.len() / 2)
}
