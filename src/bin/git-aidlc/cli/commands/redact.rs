use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::digest::Digest;
use git_aidlc::model::text;
use git_aidlc::ops::redact::{self, Selection};

use crate::cli::decide::{self, Decision};
use crate::cli::{Which, open_for_work};
use crate::screens::{damage, out};

/// Take a leaked secret out of the audit; links and signatures stay whole
#[derive(Args)]
pub struct Redact {
    /// The entries whose text goes, by the ids that `log` shows
    #[arg(value_name = "ID", required_unless_present = "containing")]
    entries: Vec<String>,
    /// Instead, every entry whose text holds this
    #[arg(long, value_name = "TEXT", conflicts_with = "entries")]
    containing: Option<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Redact {
    pub fn run(self) -> Result<()> {
        let mut workspace = open_for_work()?;
        let mut intent = workspace.find_intent(self.which.intent.as_deref())?;
        if let Some(intent) = &intent {
            damage::show(&workspace, intent);
        }
        let selection = match self.containing {
            Some(secret) => Selection::Containing(secret),
            None => Selection::Entries(self.entries),
        };
        let redaction = redact::redact(&workspace, intent.as_ref(), &selection)?;
        for record in &redaction.records {
            out::line(format!("This removes the text of: {}", text::listed(record.entries.iter().map(Digest::short))));
            decide::settle(record.decide(&mut workspace, intent.as_mut(), &self.decision.presence())?)?;
        }
        let forgotten = redaction.finish(&workspace)?;
        if forgotten > 0 {
            out::line(format!("Removed {} that only this clone had.", text::counted(forgotten, "text")));
        }
        if !redaction.records.is_empty() {
            out::line(
                "Redacted. Earlier commits still hold the text: revoke the secret, and squash this branch before \
                 you push or merge it.",
            );
        }
        Ok(())
    }
}
