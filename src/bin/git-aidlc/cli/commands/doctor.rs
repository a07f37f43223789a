use std::process::ExitCode;

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use serde_json::json;

use crate::agents::harness::health;
use crate::screens::out;
use crate::setup::{self, Diagnosis, Health};

/// Check that the hooks run, the policy is sound, and the approval key needs a person
#[derive(Args)]
pub struct Doctor {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub fn run(self) -> Result<ExitCode> {
        let repo = Repo::discover()?;
        let mut about_agents = Vec::new();
        if repo.has_working_tree() {
            about_agents = health::examine(&repo).unwrap_or_else(|error| vec![error.into()]);
        }
        let mut found = setup::examine(repo)?;
        found.extend(about_agents);
        let ok = found.iter().all(|diagnosis| diagnosis.health != Health::Problem);
        if self.json {
            out::json(&json!({"ok": ok, "checks": found}))?;
        } else {
            found.iter().for_each(print);
        }
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn print(diagnosis: &Diagnosis) {
    let (style, label) = match diagnosis.health {
        Health::Fine => (out::GOOD, "ok"),
        Health::Note => (out::NOTICE, "note"),
        Health::Problem => (out::BAD, "problem"),
    };
    out::row(&[(style, &format!("{label:<10}")), (out::PLAIN, &text::printable(&diagnosis.message))]);
    if let Some(remedy) = &diagnosis.remedy {
        out::field("", remedy);
    }
}
