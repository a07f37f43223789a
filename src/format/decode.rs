//! From fields as they were found back to an event.

use std::fmt::{self, Display};
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::fields::{DEFINES, Fields, GATE_NOTES, PRIVATE, REASONS, SIGNATURE, STAGE_ORDER, TEXT, encode};
use super::route::added;
use super::words::{HasWord, Word};
use crate::model::documents::units::{self, Unit, UnitKind};
use crate::model::engine::{Action, Artifacts, Content, Event, Prose, RouteChange, Seal, StageDefinitions, Submission};
use crate::model::names::{Branch, FormatVersion, Place, paths};
use crate::model::workflow::Part;

/// Why trailers or an audit entry can't be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Malformed {
    NewerFormat(String),
    Broken(String),
}

impl Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(f, "it has AIDLC-Format {format}: upgrade git-aidlc"),
            Self::Broken(why) => f.write_str(why),
        }
    }
}

/// The keys and values that were found in trailers or in an audit entry, before any is checked.
pub(super) struct RawFields<'a>(pub Vec<(&'a str, &'a str)>);

impl RawFields<'_> {
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(found, _)| found.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        self.text(key).unwrap_or_default().split_ascii_whitespace()
    }

    fn all<T: FromStr>(&self, key: &str) -> Result<Vec<T>, Malformed> {
        self.words(key).map(|word| word.parse().map_err(|_| invalid(key))).collect()
    }

    pub(super) fn maybe<T: FromStr>(&self, key: &str) -> Result<Option<T>, Malformed> {
        self.text(key).map(|value| value.parse().map_err(|_| invalid(key))).transpose()
    }

    pub(super) fn one<T: FromStr>(&self, key: &str) -> Result<T, Malformed> {
        self.maybe(key)?.ok_or_else(|| Malformed::Broken(format!("its {key} field is missing")))
    }

    fn maybe_word<T: HasWord>(&self, key: &str) -> Result<Option<T>, Malformed> {
        Ok(self.maybe::<Word<T>>(key)?.map(|word| word.0))
    }

    fn one_word<T: HasWord>(&self, key: &str) -> Result<T, Malformed> {
        Ok(self.one::<Word<T>>(key)?.0)
    }

    pub(super) fn format(&self) -> Result<FormatVersion, Malformed> {
        let written: String = self.one("Format")?;
        written.parse().map_err(|_| Malformed::NewerFormat(written))
    }

    /// Reads a text as canonical fields name it: by its digest, without its body.
    pub(super) fn prose(&self, key: &str) -> Result<Option<Prose>, Malformed> {
        let Some(value) = self.text(key) else { return Ok(None) };
        let (digest, content) = match value.split_once(' ') {
            Some((digest, PRIVATE)) if self.format()? > FormatVersion::One => (digest, Content::Private),
            _ => (value, Content::Missing),
        };
        Ok(Some(Prose { digest: digest.parse().map_err(|_| invalid(key))?, content }))
    }

    fn place(&self) -> Result<Place, Malformed> {
        Ok(Place { stage: self.one("Stage")?, unit: self.maybe("Unit")? })
    }

    fn route_change(&self) -> Result<RouteChange, Malformed> {
        Ok(RouteChange { add: self.all("Add")?, drop: self.all("Drop")?, definitions: self.definitions()? })
    }

    fn definitions(&self) -> Result<Option<Box<StageDefinitions>>, Malformed> {
        let Some(value) = self.text(DEFINES) else { return Ok(None) };
        if self.format()? == FormatVersion::One {
            return Err(invalid(DEFINES));
        }
        let stages = added::decode(value).ok_or_else(|| invalid(DEFINES))?;
        Ok(Some(Box::new(StageDefinitions { stages, order: self.all(STAGE_ORDER)? })))
    }

    fn submission(&self) -> Result<Submission, Malformed> {
        Ok(Submission { artifacts: self.artifacts()?, units: self.units()?, route: self.route_change()? })
    }

    /// Each artifact is two words: its digest and its name.
    fn artifacts(&self) -> Result<Artifacts, Malformed> {
        const KEY: &str = "Artifacts";
        let mut artifacts = Artifacts::default();
        let mut words = self.words(KEY);
        while let Some(digest) = words.next() {
            let name = percent_decoded(words.next().ok_or_else(|| invalid(KEY))?);
            if !paths::is_safe(name.strip_prefix('/').unwrap_or(&name)) {
                return Err(invalid(KEY));
            }
            artifacts.0.insert(name, digest.parse().map_err(|_| invalid(KEY))?);
        }
        Ok(artifacts)
    }

    fn units(&self) -> Result<Vec<Unit>, Malformed> {
        let mut found = Vec::new();
        for word in self.words("Units") {
            found.push(parse_unit(word).ok_or_else(|| invalid("Units"))?);
        }
        units::ordered(found).map_err(Malformed::Broken)
    }

    fn action(&self) -> Result<Action, Malformed> {
        let part = self.maybe_word("Part")?.unwrap_or(Part::Result);
        Ok(match self.one::<String>("Event")?.as_str() {
            "WORKFLOW_STARTED" => Action::Start { route: self.one("Content")? },
            "STAGE_AWAITING_APPROVAL" => Action::Submit {
                at: self.place()?,
                part,
                submission: self.submission()?,
                source: self.one("Source")?,
                replaces: self.maybe("Gate")?,
            },
            "STAGE_COMPLETED" => Action::Finish { at: self.place()?, submission: self.submission()? },
            "GATE_APPROVED" => {
                let at = self.place()?;
                let gate = self.one("Gate")?;
                let content = self.one("Content")?;
                match self.text("Option") {
                    Some(_) => Action::AcceptAsIs { at, part, gate, content },
                    None => Action::Approve { at, part, gate, content },
                }
            }
            "GATE_REJECTED" => Action::Reject { at: self.place()?, gate: self.one("Gate")? },
            "ARTIFACT_UPDATED" => Action::Amend { at: self.place()?, submission: self.submission()? },
            "STAGE_SKIPPED" => Action::Skip { at: self.place()? },
            "STAGE_JUMPED" if self.text("Direction") == Some("back") => Action::JumpBack { to: self.place()? },
            "STAGE_JUMPED" => Action::JumpForward { to: self.place()? },
            "ARTIFACT_REUSED" => Action::Keep { places: self.all("Keep")? },
            "RECOMPOSED" => Action::Recompose { change: self.route_change()? },
            "SCOPE_CHANGED" => Action::SetScope { scope: self.one("Scope")?, change: self.route_change()? },
            "DEPTH_CHANGED" => Action::SetDepth(self.one_word("Level")?),
            "TEST_STRATEGY_CHANGED" => Action::SetTestStrategy(self.one_word("Level")?),
            "AUTONOMY_MODE_SET" => Action::SetAutonomy(self.one_word("Mode")?),
            "WORKFLOW_PARKED" => Action::Park,
            "WORKFLOW_UNPARKED" => Action::Resume,
            "WORKFLOW_ABANDONED" => Action::Abandon,
            "UNIT_STARTED" => Action::StartUnit {
                unit: self.one("Unit")?,
                branch: Branch::new(percent_decoded(&self.one::<String>("Branch")?)),
            },
            "FOLDER_RENAMED" if self.format()? > FormatVersion::One => Action::RenameFolder {
                label: percent_decoded(&self.one::<String>("Label")?).parse().map_err(|_| invalid("Label"))?,
            },
            "RULE_LEARNED" => Action::Learn,
            "TEXT_REDACTED" => Action::Redact { texts: self.all("Redacts")? },
            "WORK_SIGNED" => Action::Sign,
            "CHANGE_WAIVED" => {
                let removes =
                    self.words("Removes").map(|word| percent_decoded(word).parse().map_err(|_| invalid("Removes")));
                Action::Waive { removes: removes.collect::<Result<_, _>>()? }
            }
            other => return Err(Malformed::Broken(format!("there is no event {other}"))),
        })
    }

    fn seal(&self) -> Result<Option<Seal>, Malformed> {
        let Some(target) = self.text("Target") else { return Ok(None) };
        let signature = self.words(SIGNATURE).collect::<String>();
        if !signature.bytes().all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(&b)) {
            return Err(invalid(SIGNATURE));
        }
        Ok(Some(Seal {
            target: Branch::new(percent_decoded(target)),
            base: self.one("Base")?,
            work: self.one("Work")?,
            events: self.one("Covers")?,
            signatures: self.maybe("Countersigns")?,
            is_by_author: self.maybe("By-Author")?,
            signature,
        }))
    }
}

fn invalid(key: &str) -> Malformed {
    Malformed::Broken(format!("its {key} field is invalid"))
}

/// Accepts only what [`encode`] writes, so that no field can hide beside a signed event.
pub(super) fn decode(found: &RawFields<'_>) -> Result<(Event, Fields), Malformed> {
    let event = Event {
        format: found.format()?,
        intent: found.one("Intent")?,
        action: found.action()?,
        prev: found.all("Prev")?,
        time: found.one("Time")?,
        writer: found.one("Writer")?,
        evidence: found.maybe_word("Evidence")?,
        prose: found.prose(TEXT)?,
        reasons: found.prose(REASONS)?,
        gate_notes: found.prose(GATE_NOTES)?,
        notes: found.all("Entries")?,
        seal: found.seal()?,
    };
    if !event.prev.is_sorted_by(|a, b| a < b) {
        return Err(invalid("Prev"));
    }
    require_fitting_format(&event)?;
    let canonical = encode(&event);
    for (key, value) in &canonical.0 {
        if found.text(key) != Some(value) {
            return Err(invalid(key));
        }
    }
    if canonical.0.len() != found.0.len() {
        return Err(Malformed::Broken("it has a field too many".into()));
    }
    Ok((event, canonical))
}

/// Refuses a field that the event's format, or its kind of action, doesn't have.
fn require_fitting_format(event: &Event) -> Result<(), Malformed> {
    let is_format_1 = event.format == FormatVersion::One;
    if event.reasons.is_some() && (is_format_1 || event.prose.is_none()) {
        return Err(invalid(REASONS));
    }
    let is_submission = matches!(event.action, Action::Submit { .. } | Action::Finish { .. });
    if event.gate_notes.is_some() && (is_format_1 || !is_submission) {
        return Err(invalid(GATE_NOTES));
    }
    if is_format_1 && event.seal.as_ref().is_some_and(|seal| seal.is_by_author.is_some()) {
        return Err(invalid("By-Author"));
    }
    Ok(())
}

fn percent_decoded(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

/// Reads `name/kind:dependency,dependency`.
fn parse_unit(word: &str) -> Option<Unit> {
    let (name_and_kind, dependencies) = word.split_once(':').unwrap_or((word, ""));
    let depends_on = dependencies.split_terminator(',').map(|name| name.parse().ok()).collect::<Option<_>>()?;
    match name_and_kind.split_once('/') {
        Some((name, kind)) => {
            Some(Unit { name: name.parse().ok()?, kind: Some(UnitKind::from_word(kind)?), depends_on })
        }
        None => Some(Unit { name: name_and_kind.parse().ok()?, kind: None, depends_on }),
    }
}
