//! From fields as they were found back to an event.

use std::fmt::{self, Display};
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::fields::{Fields, GATE_NOTES, PRIVATE, REASONS, SIGNATURE, TEXT, encode};
use crate::model::documents::units::{self, Unit};
use crate::model::engine::{Action, Artifacts, Content, Event, Prose, RouteChange, Seal, Submission};
use crate::model::names::{Branch, FormatVersion, Place, paths};
use crate::model::workflow::Part;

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

/// Fields as they were found.
pub struct Found<'a>(pub Vec<(&'a str, &'a str)>);

impl Found<'_> {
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

    pub(super) fn format(&self) -> Result<FormatVersion, Malformed> {
        let written: String = self.one("Format")?;
        written.parse().map_err(|_| Malformed::NewerFormat(written))
    }

    /// A text as canonical fields name it, which is without its body.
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
        Ok(RouteChange { add: self.all("Add")?, drop: self.all("Drop")? })
    }

    fn submission(&self) -> Result<Submission, Malformed> {
        let words: Vec<_> = self.words("Artifacts").collect();
        let file = |pair: &[&str]| {
            let name = unword(pair.get(1)?);
            paths::is_safe(name.strip_prefix('/').unwrap_or(&name)).then_some((name, pair[0].parse().ok()?))
        };
        let artifacts = words.chunks(2).map(file).collect::<Option<_>>().ok_or_else(|| invalid("Artifacts"))?;
        let units = self.words("Units").map(parse_unit).collect::<Option<_>>().ok_or_else(|| invalid("Units"))?;
        let units = units::ordered(units).map_err(Malformed::Broken)?;
        Ok(Submission { artifacts: Artifacts(artifacts), units, route: self.route_change()? })
    }

    fn action(&self) -> Result<Action, Malformed> {
        let part = self.maybe("Part")?.unwrap_or(Part::Result);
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
                let (at, gate, content) = (self.place()?, self.one("Gate")?, self.one("Content")?);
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
            "DEPTH_CHANGED" => Action::SetDepth(self.one("Level")?),
            "TEST_STRATEGY_CHANGED" => Action::SetTestStrategy(self.one("Level")?),
            "AUTONOMY_MODE_SET" => Action::SetAutonomy(self.one("Mode")?),
            "WORKFLOW_PARKED" => Action::Park,
            "WORKFLOW_UNPARKED" => Action::Resume,
            "WORKFLOW_ABANDONED" => Action::Abandon,
            "UNIT_STARTED" => Action::StartUnit {
                unit: self.one("Unit")?,
                branch: Branch::new(unword(&self.one::<String>("Branch")?)),
            },
            "FOLDER_RENAMED" if self.format()? > FormatVersion::One => Action::RenameFolder {
                label: unword(&self.one::<String>("Label")?).parse().map_err(|_| invalid("Label"))?,
            },
            "RULE_LEARNED" => Action::Learn,
            "TEXT_REDACTED" => Action::Redact { texts: self.all("Redacts")? },
            "WORK_SIGNED" => Action::Sign,
            "CHANGE_WAIVED" => {
                let removes = self.words("Removes").map(|word| unword(word).parse().map_err(|_| invalid("Removes")));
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
            target: Branch::new(unword(target)),
            base: self.one("Base")?,
            work: self.one("Work")?,
            events: self.one("Covers")?,
            signatures: self.maybe("Countersigns")?,
            is_by_author: self.maybe("By-Author")?.unwrap_or(false),
            signature,
        }))
    }
}

fn invalid(key: &str) -> Malformed {
    Malformed::Broken(format!("its {key} field is invalid"))
}

/// Accepts only what [`encode`] writes, so that no field can hide beside a signed event.
pub fn decode(found: &Found<'_>) -> Result<(Event, Fields), Malformed> {
    let event = Event {
        format: found.format()?,
        intent: found.one("Intent")?,
        action: found.action()?,
        prev: found.all("Prev")?,
        time: found.one("Time")?,
        writer: found.one("Writer")?,
        evidence: found.maybe("Evidence")?,
        prose: found.prose(TEXT)?,
        reasons: found.prose(REASONS)?,
        gate_notes: found.prose(GATE_NOTES)?,
        notes: found.all("Entries")?,
        seal: found.seal()?,
    };
    if !event.prev.is_sorted_by(|a, b| a < b) {
        return Err(invalid("Prev"));
    }
    let has_one_text = event.format == FormatVersion::One;
    if event.reasons.is_some() && (has_one_text || event.prose.is_none()) {
        return Err(invalid(REASONS));
    }
    let is_submission = matches!(event.action, Action::Submit { .. } | Action::Finish { .. });
    if event.gate_notes.is_some() && (has_one_text || !is_submission) {
        return Err(invalid(GATE_NOTES));
    }
    if event.format == FormatVersion::One && event.seal.as_ref().is_some_and(|seal| seal.is_by_author) {
        return Err(invalid("By-Author"));
    }
    let canonical = encode(&event);
    match canonical.0.iter().find(|(key, value)| found.text(key) != Some(value)) {
        Some((key, _)) => Err(invalid(key)),
        None if canonical.0.len() != found.0.len() => Err(Malformed::Broken("it has a field too many".into())),
        None => Ok((event, canonical)),
    }
}

fn unword(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

fn parse_unit(word: &str) -> Option<Unit> {
    let (name, dependencies) = word.split_once(':').unwrap_or((word, ""));
    let (name, kind) = name.split_once('/').map_or((name, None), |(name, kind)| (name, Some(kind)));
    Some(Unit {
        name: name.parse().ok()?,
        kind: kind.map(str::parse).transpose().ok()?,
        depends_on: dependencies.split_terminator(',').map(|name| name.parse().ok()).collect::<Option<_>>()?,
    })
}
