//! An event as canonical fields: the form that ids and signatures are made from, and that both
//! trailers and audit entries spell out. A value is words with single spaces between them.

use std::fmt::{self, Display};
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::FORMAT;
use crate::digest::Digest;
use crate::documents::units::{self, Unit};
use crate::engine::{Action, Artifacts, Event, EventId, Prose, RouteChange, Seal, Submission};
use crate::workflow::{Part, Place};

const SIGNATURE: &str = "Signature";
const NOT_IN_A_WORD: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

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

#[derive(Debug, Default)]
pub struct Fields(pub Vec<(&'static str, String)>);

impl Fields {
    pub(super) fn put(&mut self, key: &'static str, value: impl ToString) -> &mut Self {
        self.0.push((key, value.to_string()));
        self
    }

    /// No words, no field.
    fn put_all<T: ToString>(&mut self, key: &'static str, words: impl IntoIterator<Item = T>) -> &mut Self {
        let value = words.into_iter().map(|word| word.to_string()).collect::<Vec<_>>().join(" ");
        if value.is_empty() { self } else { self.put(key, value) }
    }

    fn put_place(&mut self, name: &str, place: &Place) -> &mut Self {
        self.put("Event", name).put("Stage", &place.stage).put_all("Unit", &place.unit)
    }

    fn put_route_change(&mut self, change: &RouteChange) -> &mut Self {
        self.put_all("Add", &change.add).put_all("Drop", &change.drop)
    }

    fn put_submission(&mut self, submission: &Submission) -> &mut Self {
        let files = submission.artifacts.0.iter().map(|(name, content)| format!("{content} {}", word(name)));
        self.put("Content", submission.artifacts.digest()).put_all("Artifacts", files);
        self.put_all("Units", submission.units.iter().map(unit_word)).put_route_change(&submission.route)
    }

    /// What a signature signs, and what the id is the digest of.
    pub fn canonical_text(&self) -> String {
        self.0
            .iter()
            .filter(|(key, _)| *key != SIGNATURE)
            .flat_map(|(key, value)| ["AIDLC-", key, ": ", value, "\n"])
            .collect()
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.canonical_text())
    }
}

fn word(text: &str) -> String {
    utf8_percent_encode(text, NOT_IN_A_WORD).to_string()
}

fn unword(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

/// `name/kind:dependency,dependency`
fn unit_word(unit: &Unit) -> String {
    let kind = unit.kind.map(|kind| format!("/{kind}")).unwrap_or_default();
    let dependencies = unit.depends_on.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(",");
    format!("{}{kind}{}{dependencies}", unit.name, if dependencies.is_empty() { "" } else { ":" })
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

pub fn encode(event: &Event) -> Fields {
    let mut fields = Fields::default();
    fields.put("Format", FORMAT).put("Intent", event.intent);
    encode_action(&mut fields, &event.action);
    fields
        .put_all("Prev", &event.prev)
        .put("Time", event.time)
        .put("Writer", &event.writer)
        .put_all("Evidence", event.evidence);
    fields.put_all("Text", event.prose.as_ref().map(|prose| prose.digest)).put_all("Entries", &event.notes);
    if let Some(seal) = &event.seal {
        fields
            .put("Target", word(&seal.target))
            .put("Base", seal.base)
            .put("Work", seal.work)
            .put("Covers", seal.events);
        fields.put_all(SIGNATURE, seal.signature.as_bytes().chunks(70).map(String::from_utf8_lossy));
    }
    fields
}

pub fn id(event: &Event) -> EventId {
    EventId(encode(event).digest())
}

fn encode_action<'a>(f: &'a mut Fields, action: &Action) -> &'a mut Fields {
    let plan = |part: &Part| Some(*part).filter(|part| *part == Part::Plan);
    match action {
        Action::Start { route } => f.put("Event", "WORKFLOW_STARTED").put("Content", route),
        Action::Submit { at, part, submission, source, replaces } => {
            f.put_place("STAGE_AWAITING_APPROVAL", at).put_all("Part", plan(part)).put_all("Gate", replaces);
            f.put_submission(submission).put("Source", source)
        }
        Action::Finish { at, submission } => f.put_place("STAGE_COMPLETED", at).put_submission(submission),
        Action::Approve { at, part, gate, content } | Action::AcceptAsIs { at, part, gate, content } => {
            f.put_place("GATE_APPROVED", at).put_all("Part", plan(part)).put("Gate", gate).put("Content", content);
            f.put_all("Option", matches!(action, Action::AcceptAsIs { .. }).then_some("accept-as-is"))
        }
        Action::Reject { at, gate } => f.put_place("GATE_REJECTED", at).put("Gate", gate),
        Action::Amend { at, submission } => f.put_place("ARTIFACT_UPDATED", at).put_submission(submission),
        Action::Skip { at } => f.put_place("STAGE_SKIPPED", at),
        Action::JumpForward { to } => f.put_place("STAGE_JUMPED", to).put("Direction", "forward"),
        Action::JumpBack { to } => f.put_place("STAGE_JUMPED", to).put("Direction", "back"),
        Action::Keep { places } => f.put("Event", "ARTIFACT_REUSED").put_all("Keep", places),
        Action::Recompose { change } => f.put("Event", "RECOMPOSED").put_route_change(change),
        Action::SetScope { scope, change } => {
            f.put("Event", "SCOPE_CHANGED").put("Scope", scope).put_route_change(change)
        }
        Action::SetDepth(level) => f.put("Event", "DEPTH_CHANGED").put("Level", level),
        Action::SetTestStrategy(level) => f.put("Event", "TEST_STRATEGY_CHANGED").put("Level", level),
        Action::SetAutonomy(autonomy) => f.put("Event", "AUTONOMY_MODE_SET").put("Mode", autonomy),
        Action::Park => f.put("Event", "WORKFLOW_PARKED"),
        Action::Resume => f.put("Event", "WORKFLOW_UNPARKED"),
        Action::Abandon => f.put("Event", "WORKFLOW_ABANDONED"),
        Action::StartUnit { unit, branch } => {
            f.put("Event", "UNIT_STARTED").put("Unit", unit).put("Branch", word(branch))
        }
        Action::Learn => f.put("Event", "RULE_LEARNED"),
        Action::Redact { texts } => f.put("Event", "TEXT_REDACTED").put_all("Redacts", texts),
        Action::Sign => f.put("Event", "WORK_SIGNED"),
        Action::Waive { removes } => {
            f.put("Event", "CHANGE_WAIVED").put_all("Removes", removes.iter().map(|path| word(path)))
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

    pub(super) fn check_format(&self) -> Result<(), Malformed> {
        match self.one::<String>("Format")? {
            format if format.parse() == Ok(FORMAT) => Ok(()),
            format => Err(Malformed::NewerFormat(format)),
        }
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
            crate::workflow::is_safe_path(name.strip_prefix('/').unwrap_or(&name))
                .then_some((name, pair[0].parse().ok()?))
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
            "UNIT_STARTED" => {
                Action::StartUnit { unit: self.one("Unit")?, branch: unword(&self.one::<String>("Branch")?) }
            }
            "RULE_LEARNED" => Action::Learn,
            "TEXT_REDACTED" => Action::Redact { texts: self.all("Redacts")? },
            "WORK_SIGNED" => Action::Sign,
            "CHANGE_WAIVED" => Action::Waive { removes: self.words("Removes").map(unword).collect() },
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
            target: unword(target),
            base: self.one("Base")?,
            work: self.one("Work")?,
            events: self.one("Covers")?,
            signature,
        }))
    }
}

fn invalid(key: &str) -> Malformed {
    Malformed::Broken(format!("its {key} field is invalid"))
}

/// Accepts only what [`encode`] writes, so that no field can hide beside a signed event.
pub fn decode(found: &Found<'_>) -> Result<(Event, Fields), Malformed> {
    found.check_format()?;
    let event = Event {
        intent: found.one("Intent")?,
        action: found.action()?,
        prev: found.all("Prev")?,
        time: found.one("Time")?,
        writer: found.one("Writer")?,
        evidence: found.maybe("Evidence")?,
        prose: found.maybe("Text")?.map(|digest| Prose { digest, body: None }),
        notes: found.all("Entries")?,
        seal: found.seal()?,
    };
    if !event.prev.is_sorted_by(|a, b| a < b) {
        return Err(invalid("Prev"));
    }
    let canonical = encode(&event);
    match canonical.0.iter().find(|(key, value)| found.text(key) != Some(value)) {
        Some((key, _)) => Err(invalid(key)),
        None if canonical.0.len() != found.0.len() => Err(Malformed::Broken("it has a field too many".into())),
        None => Ok((event, canonical)),
    }
}
