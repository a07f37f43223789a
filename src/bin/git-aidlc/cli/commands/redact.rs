use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::digest::Digest;
use git_aidlc::model::text;
use git_aidlc::ops::redact::{RecordRedaction, Redaction, Target};

use crate::cli::decide::Decision;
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
        let target = match self.containing {
            Some(secret) => Target::Containing(secret),
            None => Target::Entries(self.entries),
        };
        let redaction = Redaction::find(&workspace, intent.as_ref(), &target)?;
        redaction.clear_waiting(&workspace.repo)?;
        for RecordRedaction { record, draft, entries } in redaction.records.iter().cloned() {
            out::line(format!("This removes the text of: {}", text::listed(entries.iter().map(Digest::short))));
            match &mut intent {
                Some(intent) if intent.record == record => self.decision.record(&mut workspace, intent, draft)?,
                _ => self.decision.record_in_waiver(&mut workspace, &record, draft)?,
            }
        }
        redaction.forget_private(&workspace.repo)?;
        if !redaction.private.is_empty() {
            out::line(format!("Removed {} that only this clone had.", text::counted(redaction.private.len(), "text")));
        }
        if redaction.records.is_empty() {
            return Ok(());
        }
        out::line(
            "Redacted. Earlier commits still hold the text: revoke the secret, and squash this branch before \
             you push or merge it.",
        );
        Ok(())
    }
}
