//! What `doctor` says about the coding agents.

use git_aidlc::error::Result;
use git_aidlc::git::Repo;

use super::install::{self, Installer};
use crate::setup::{Diagnosis, Health};

pub fn examine(repo: &Repo) -> Result<Vec<Diagnosis>> {
    let installer = Installer::of(repo)?;
    let roles = install::roles(repo)?;
    let mut found = Vec::new();
    for harness in installer.installed() {
        let profile = harness.profile();
        let remedy = format!("run `git aidlc harness add {harness}`");
        let title = profile.title;
        if let Some(path) = installer.retired(harness) {
            let message = format!("{title}: {path} lets hooks and tests that the agent wrote run outside its sandbox");
            found.push(Diagnosis::problem(message, &remedy));
        }
        found.push(match installer.outdated(harness, &roles) {
            Ok(None) => Diagnosis::fine(format!("{title} is set up")),
            Ok(Some(path)) => Diagnosis::problem(format!("{title}: {path} is missing or out of date"), remedy),
            Err(error) => error.into(),
        });
        for quirk in profile.quirks {
            found.push(Diagnosis { health: Health::Note, message: format!("{title}: {quirk}"), remedy: None });
        }
    }
    Ok(found)
}
