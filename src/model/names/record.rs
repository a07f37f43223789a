//! The folder of a record, and the files in it.

use std::str::FromStr;

use derive_more::Display;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::layout::{ROUTE, SPACES, VIEW};
use super::{Branch, IntentId, Label, Slug, Writer, paths};

/// The positions of the parts of `aidlc/spaces/<space>/<intents or waivers>/<name>`.
const SPACE: usize = 2;
const KIND: usize = 3;
const NAME: usize = 4;

/// The folder of one intent or one waiver.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, SerializeDisplay, DeserializeFromStr)]
pub struct RecordPath(String);

impl RecordPath {
    pub fn of_intent(space: &Slug, date: &str, label: &Label, id: IntentId) -> Self {
        Self(format!("{SPACES}/{space}/intents/{date}-{label}-{}", id.tag()))
    }

    pub fn of_waiver(space: &Slug, id: IntentId) -> Self {
        Self(format!("{SPACES}/{space}/waivers/{id}"))
    }

    /// The record that `path` lies in, and the path inside it.
    pub fn containing(path: &str) -> Option<(Self, &str)> {
        if !path.starts_with(SPACES) {
            return None;
        }
        let (end, _) = path.match_indices('/').nth(NAME)?;
        Some((path[..end].parse().ok()?, &path[end + 1..]))
    }

    fn part(&self, position: usize) -> &str {
        // Every record's path has all its parts, since it was parsed.
        self.0.split('/').nth(position).unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn space(&self) -> &str {
        self.part(SPACE)
    }

    /// The last folder: `<YYMMDD>-<label>-<tag>`, or a waiver's id. Format 1 has no tag.
    pub fn name(&self) -> &str {
        self.part(NAME)
    }

    /// The day on which the intent started, as `YYMMDD`.
    pub fn date(&self) -> &str {
        self.name().split_once('-').map_or("", |(date, _)| date)
    }

    /// The label and the tag.
    pub fn undated_name(&self) -> &str {
        self.name().split_once('-').map_or(self.name(), |(_, label)| label)
    }

    /// The label alone. It takes the intent's id to tell a tag from the last word of a label that has none.
    pub fn label(&self, id: IntentId) -> &str {
        let name = self.undated_name();
        name.strip_suffix(&format!("-{}", id.tag())).unwrap_or(name)
    }

    pub fn in_space(&self, space: &str) -> Option<Self> {
        format!("{SPACES}/{space}/{}/{}", self.part(KIND), self.name()).parse().ok()
    }

    pub fn sibling(&self, name: &str) -> Option<Self> {
        format!("{SPACES}/{}/{}/{name}", self.space(), self.part(KIND)).parse().ok()
    }

    /// The branch that `start` cuts for it.
    pub fn branch(&self) -> Branch {
        Branch::new(format!("aidlc/{}", self.name()))
    }

    pub fn is_waiver(&self) -> bool {
        self.part(KIND) == "waivers"
    }

    pub fn route(&self) -> String {
        format!("{self}/{ROUTE}")
    }

    pub fn view(&self) -> String {
        format!("{self}/{VIEW}")
    }

    /// Whether `path` is the view or an audit file, which change with every event.
    pub fn is_bookkeeping(&self, path: &str) -> bool {
        self.audit_owner(path).is_some() || path == self.view()
    }

    pub fn audit_folder(&self) -> String {
        format!("{self}/audit")
    }

    /// A writer's files count from 1, and sort in that order.
    pub fn audit_file(&self, writer: &Writer, number: usize) -> String {
        match number {
            1 => format!("{self}/audit/{writer}.md"),
            _ => format!("{self}/audit/{writer}_{number:04}.md"),
        }
    }

    /// The writer and number of the audit file at `path`, if it is one of this record's.
    pub fn audit_owner(&self, path: &str) -> Option<(Writer, usize)> {
        let stem = path.strip_prefix(&self.0)?.strip_prefix("/audit/")?.strip_suffix(".md")?;
        let (writer, number) = stem.split_once('_').unwrap_or((stem, "1"));
        let writer = writer.parse().ok()?;
        let number = number.parse().ok()?;
        // A number has only one spelling.
        if self.audit_file(&writer, number) == path { Some((writer, number)) } else { None }
    }
}

impl FromStr for RecordPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let path = text.trim_end_matches('/');
        match path.split('/').collect::<Vec<_>>().as_slice() {
            ["aidlc", "spaces", _, "intents" | "waivers", _] if paths::is_safe(path) => Ok(Self(path.into())),
            _ => Err(format!(
                "`{text}` is not a record: that is a folder such as {SPACES}/default/intents/270102-fix-add-4c0e17"
            )),
        }
    }
}
