//! The file `route.yaml`, which pins an intent's stages as they were at the start.
//!
//! Format 1 has the whole workflow in block style. Format 2 has the same keys, but only the route's
//! stages, and is written compactly.

pub(super) mod added;
mod compact;
mod file;
#[cfg(test)]
mod tests;
mod workflow;

use serde::Deserialize;
use serde_yaml::Value;

use self::file::StoredRoute;
use crate::error::{Context, Error, Result};
use crate::model::names::{FormatVersion, IntentId, layout};
use crate::model::remedy::Help;
use crate::model::workflow::{Route, RouteHead};
use crate::model::{text, yaml};

const HEADING: &str = "# Written by `git aidlc start`. It never changes.";

/// Reads and checks a route. Errors point into the file called `name`.
pub fn parse(name: &str, bytes: &[u8]) -> Result<Route> {
    let content = text::decode(bytes);
    require_known_format(name, &content)?;
    let stored: StoredRoute = yaml::parse(name, bytes).map_err(|error| error.help(Help::RepairRoute))?;
    let route = Route::from(stored);
    route.ensure_valid(name, &content)?;
    Ok(route)
}

/// Every format has a line `format: N`, so a newer file is recognised whatever else it holds.
fn require_known_format(name: &str, content: &str) -> Result<()> {
    let stated = content.lines().find_map(|line| line.strip_prefix("format:"));
    // A version that is missing or no number is reported, with its line, when the file is decoded.
    match stated.map(|number| number.trim().parse::<u32>()) {
        Some(Ok(number)) if FormatVersion::try_from(number).is_err() => Err(Error::newer_format(name, number)),
        _ => Ok(()),
    }
}

pub fn render(route: &Route) -> Result<String> {
    let mut pinned = route.clone();
    pinned.workflow.stages = route.stages_at_start();
    let value = serde_yaml::to_value(StoredRoute::from(pinned)).could_not("write the route")?;
    if let (FormatVersion::Two, Value::Mapping(keys)) = (route.format, &value) {
        let body = compact::render(keys);
        // A huge route would have more brackets than a reader accepts, and is written in block style.
        if yaml::is_cheap_to_read(&body) {
            return Ok(format!("{HEADING}\n{body}"));
        }
    }
    let body = serde_yaml::to_string(&value).could_not("write the route")?;
    Ok(format!("{HEADING}\n{body}"))
}

#[derive(Deserialize)]
struct StoredHead {
    intent: IntentId,
    root: String,
    codekb: String,
    #[serde(default)]
    imported: bool,
}

impl RouteHead {
    /// Returns nothing for a file that can't be read, so that one broken record doesn't hide the others.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let content = text::decode(bytes);
        // The workflow comes last and is by far the larger part.
        let top = content.split("\nworkflow:").next()?;
        let stored: StoredHead = yaml::parse(layout::ROUTE, top.as_bytes()).ok()?;
        Some(Self { intent: stored.intent, root: stored.root, codekb: stored.codekb, imported: stored.imported })
    }
}
