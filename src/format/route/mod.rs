//! The file `route.yaml`.

use serde::Deserialize;

use crate::error::{Context, Error, Result};
use crate::model::names::{FormatVersion, layout};
use crate::model::remedy::Help;
use crate::model::workflow::{Route, RouteHead};
use crate::model::{text, yaml};

impl RouteHead {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        // The workflow comes last and is by far the larger part.
        yaml::parse(layout::ROUTE, text::decode(bytes).split("\nworkflow:").next()?.as_bytes()).ok()
    }
}

pub fn parse(name: &str, bytes: &[u8]) -> Result<Route> {
    let route: Route = yaml::parse(name, bytes).map_err(|error| {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match yaml::parse(name, bytes) {
            Ok(Version { format }) if FormatVersion::try_from(format).is_err() => Error::newer_format(name, format),
            _ => error.help(Help::RepairRoute),
        }
    })?;
    if route.first_root.is_some() {
        return Err(
            Error::cannot_run(format!("{name} has a first_root, which only an event can set")).help(Help::RepairRoute)
        );
    }
    route.ensure_valid(name, &text::decode(bytes))?;
    Ok(route)
}

pub fn render(route: &Route) -> Result<String> {
    let body = serde_yaml::to_string(route).could_not("write the route")?;
    Ok(format!("# Written by `git aidlc start`. It never changes.\n{body}"))
}
