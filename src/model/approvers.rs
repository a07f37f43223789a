//! `.aidlc/approvers`, in OpenSSH's allowed_signers syntax.

use std::collections::BTreeSet;

use chrono::{DateTime, NaiveDateTime, Utc};
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, PublicKey};

use crate::error::{Error, Result};
use crate::model::documents::markdown;
use crate::model::names::layout::APPROVERS;
use crate::model::remedy::Help;
use crate::model::{limits, policy, text};

/// The SSH signature namespace of an approval, so that a signature made for anything else can't pass as one.
pub const NAMESPACE: &str = "git-aidlc";

/// The keys that may sign approvals, in the order of the file.
#[derive(Debug, Clone, Default)]
pub struct Approvers(pub Vec<Approver>);

/// One line of the file: a key, whose it is, and when it counts.
#[derive(Debug, Clone)]
pub struct Approver {
    /// The line's number, from 1.
    pub line: usize,
    /// What its holder is called, usually an email address.
    pub names: Vec<String>,
    pub key: PublicKey,
    /// A line's `namespaces` option may keep its key to other uses, such as signing commits.
    may_sign_approvals: bool,
    valid_after: Option<DateTime<Utc>>,
    valid_before: Option<DateTime<Utc>>,
}

impl Approver {
    /// The key's fingerprint, as `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(Default::default()).to_string()
    }

    /// Whether this line lists `key`, whatever the comment on either.
    pub fn holds(&self, key: &PublicKey) -> bool {
        self.key.key_data() == key.key_data()
    }

    /// Whether this line lets `other`'s key sign at every time that `other` does.
    pub fn allows_all_of(&self, other: &Self) -> bool {
        let starts_as_early = self.valid_after <= other.valid_after;
        let ends_as_late = self.valid_before.is_none_or(|end| other.valid_before.is_some_and(|other| other <= end));
        let serves_as_much = self.may_sign_approvals || !other.may_sign_approvals;
        self.holds(&other.key) && serves_as_much && starts_as_early && ends_as_late
    }

    fn counts_at(&self, now: DateTime<Utc>) -> bool {
        let has_begun = self.valid_after.is_none_or(|start| start <= now);
        let has_ended = self.valid_before.is_some_and(|end| end < now);
        self.may_sign_approvals && has_begun && !has_ended
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// Someone, with every name that their keys are listed under.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub names: Vec<String>,
}

impl Person {
    /// The name that reports give them: the first in the file.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

impl Approvers {
    /// Reads the file, and fails at the first line that is damaged.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        limits::CONFIGURATION.check(APPROVERS, bytes.len() as u64)?;
        let content = text::decode(bytes);
        let mut approvers = Vec::new();
        for (number, line) in entries(&content) {
            let approver = parse_line(number, line).map_err(|why| {
                let error = Error::cannot_run(format!("{APPROVERS}:{number}: {why}")).at(APPROVERS, &content, number);
                error.help(Help::MendApproversLine)
            })?;
            approvers.push(approver);
        }
        Ok(Self(approvers))
    }

    /// Reads what a damaged file still lists. Leaving a line out only ever takes a signer away.
    pub fn sound_lines(bytes: &[u8]) -> Self {
        Self(entries(&text::decode(bytes)).filter_map(|(number, line)| parse_line(number, line).ok()).collect())
    }

    /// Adds the lines of another version of the file.
    pub fn absorb(&mut self, other: Self) {
        for added in other.0 {
            if !self.0.iter().any(|line| line.holds(&added.key) && line.names == added.names) {
                let line = self.0.last().map_or(1, |last| last.line + 1);
                self.0.push(Approver { line, ..added });
            }
        }
    }

    /// Everyone who has a line, each once.
    pub fn people(&self) -> BTreeSet<Person> {
        self.0.iter().map(|line| self.holder(line)).collect()
    }

    /// Whose line this is.
    pub fn holder(&self, line: &Approver) -> Person {
        self.person(line.names.first().map_or("", String::as_str))
    }

    /// Whose key this is at `now`, which is the verifier's time and never one that a signer chose.
    pub fn owner(&self, key: &KeyData, now: DateTime<Utc>) -> Option<Person> {
        let line = self.0.iter().find(|line| line.key.key_data() == key && line.counts_at(now))?;
        Some(self.person(line.names.first()?))
    }

    /// Lines that share a name or a key are one person, who counts once.
    pub fn person(&self, name: &str) -> Person {
        let mut theirs: Vec<&Approver> = Vec::new();
        // Each line that is found brings names and a key, which may lead to further lines.
        while let Some(line) = self.further_line_of(name, &theirs) {
            theirs.push(line);
        }
        if theirs.is_empty() {
            return Person { names: vec![name.into()] };
        }
        theirs.sort_by_key(|line| line.line);
        Person { names: theirs.iter().flat_map(|line| line.names.iter().cloned()).collect() }
    }

    /// Finds a line that isn't `known` yet, and that has `name`, or a name or the key of a known line.
    fn further_line_of(&self, name: &str, known: &[&Approver]) -> Option<&Approver> {
        self.0.iter().find(|line| {
            let is_known = known.iter().any(|other| other.line == line.line);
            let is_tied_to =
                |other: &&Approver| other.holds(&line.key) || other.names.iter().any(|name| line.is_called(name));
            !is_known && (line.is_called(name) || known.iter().any(is_tied_to))
        })
    }
}

/// The lines that are neither blank nor comments, each with its number.
fn entries(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = markdown::lines(content).map(|line| (line.number, line.text.trim()));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The line that enrols `key`.
pub fn line_for(name: &str, key: &PublicKey) -> Result<String> {
    if name.is_empty()
        || name.starts_with('#')
        || name.contains(|c: char| c.is_whitespace() || text::is_deceptive(c) || ",\"*?!".contains(c))
    {
        return Err(Error::refused(format!("`{name}` can't be an approver's name")).help(Help::NameApproverInOneWord));
    }
    let bare = PublicKey::from(key.key_data().clone()).to_openssh().map_err(Error::cannot_run)?;
    Ok(format!("{name} namespaces=\"{NAMESPACE}\" {bare}"))
}

/// The file's text less the lines with these numbers, and with `added` at its end.
pub fn edited(content: &str, removed: &[usize], added: Option<&str>) -> String {
    let kept = markdown::lines(content).filter(|line| !removed.contains(&line.number));
    kept.map(|line| line.text).chain(added).flat_map(|line| [line, "\n"]).collect()
}

/// Splits where `is_gap` holds outside double quotes.
fn split_unquoted(text: &str, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let pieces = text.split(move |c| {
        is_quoted ^= c == '"';
        !is_quoted && is_gap(c)
    });
    pieces.filter(|piece| !piece.is_empty())
}

/// A line reads `NAMES [OPTIONS] KEY_TYPE KEY [COMMENT]`.
fn parse_line(line: usize, text: &str) -> Result<Approver, String> {
    let words: Vec<_> = split_unquoted(text, char::is_whitespace).collect();
    let is_key_type =
        |word: &str| Algorithm::new(word).is_ok_and(|algorithm| !matches!(algorithm, Algorithm::Other(_)));
    let (names, options, kind, data) = match words[..] {
        [kind, ..] if is_key_type(kind) => return Err("the key has no name before it".into()),
        [names, kind, data, ..] if is_key_type(kind) => (names, "", kind, data),
        [names, options, kind, data, ..] if is_key_type(kind) => (names, options, kind, data),
        _ => return Err("the line holds no key of a known type".into()),
    };
    let mut approver = Approver {
        line,
        names: names.trim_matches('"').split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect(),
        key: PublicKey::from_openssh(&format!("{kind} {data}"))
            .map_err(|error| format!("the key is damaged ({error})"))?,
        may_sign_approvals: true,
        valid_after: None,
        valid_before: None,
    };
    for option in split_unquoted(options, |c| c == ',') {
        let (name, quoted_value) = option.split_once('=').unwrap_or((option, ""));
        let value = quoted_value.trim_matches('"');
        match name.to_lowercase().as_str() {
            "namespaces" => approver.may_sign_approvals = admits_our_namespace(value),
            "valid-after" => approver.valid_after = Some(parse_time(value)?),
            "valid-before" => approver.valid_before = Some(parse_time(value)?),
            "cert-authority" => {
                return Err("certificate authorities are not supported: list each person's own key".into());
            }
            _ => return Err(format!("there is no option `{name}`")),
        }
    }
    Ok(approver)
}

fn admits_our_namespace(patterns: &str) -> bool {
    let fits = |pattern: &str| policy::fits(pattern, NAMESPACE);
    let is_included = patterns.split(',').any(fits);
    let is_excluded = patterns.split(',').filter_map(|pattern| pattern.strip_prefix('!')).any(fits);
    is_included && !is_excluded
}

/// A time is always read as UTC, so that every verifier agrees.
fn parse_time(text: &str) -> Result<DateTime<Utc>, String> {
    let digits = text.trim_end_matches(['Z', 'z']);
    let is_day_minute_or_second = matches!(digits.len(), 8 | 12 | 14);
    match NaiveDateTime::parse_from_str(&format!("{digits:0<14}"), "%Y%m%d%H%M%S") {
        Ok(time) if is_day_minute_or_second => Ok(time.and_utc()),
        _ => Err(format!("`{text}` is not a time such as 20270131 or 202701311800")),
    }
}

#[cfg(test)]
mod tests {
    use ssh_key::public::Ed25519PublicKey;

    use super::*;

    fn key(seed: u8) -> PublicKey {
        KeyData::Ed25519(Ed25519PublicKey([seed; 32])).into()
    }

    fn parse(content: &str) -> Result<Approvers> {
        let with = |content: String, seed| content.replace(&format!("KEY{seed}"), &key(seed).to_openssh().unwrap());
        Approvers::parse([1, 2].into_iter().fold(content.into(), with).as_bytes())
    }

    fn owner(content: &str, seed: u8) -> Option<String> {
        let now = "2027-01-02T10:00:00Z".parse().unwrap();
        parse(content).unwrap().owner(key(seed).key_data(), now).map(|person| person.name().into())
    }

    #[test]
    fn options_decide_whether_a_key_counts() {
        for (line, counts) in [
            ("\u{feff}# team\r\n\r\n  ann KEY1 her laptop\r\n", true),
            ("# team\rann KEY1\r", true),
            ("ann namespaces=\"git,git-aidlc\",valid-after=20270102 KEY1", true),
            ("ann NAMESPACES=\"git*\" KEY1", true),
            ("ann namespaces=\"git\" KEY1", false),
            ("ann namespaces=\"*,!git-aidlc\" KEY1", false),
            ("ann valid-before=\"202701020959Z\" KEY1", false),
            ("ann KEY2", false),
        ] {
            assert_eq!(owner(line, 1).is_some(), counts, "{line}");
        }
    }

    #[test]
    fn two_keys_of_one_person_are_one_person() {
        assert_eq!(owner("ann KEY1\nann@home,Ann KEY2", 2).as_deref(), Some("ann"));
    }

    #[test]
    fn a_broken_line_is_named() {
        for (content, cause) in [
            ("\nKEY1", ":2: the key has no name"),
            ("ann ssh-ed25519 AAAA", "damaged"),
            ("ann cert-authority KEY1", "not supported"),
        ] {
            let error = parse(content).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
