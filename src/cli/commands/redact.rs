use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::{Which, out};
use crate::error::Result;
use crate::intent::redact::{self, Target};
use crate::text;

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
        let (mut workspace, mut intent) = self.which.write()?;
        let target = self.containing.map_or(Target::Entries(self.entries), Target::Containing);
        let (draft, affected) = redact::prepare(&workspace, &intent.record, &target)?;
        out::line(format!(
            "This removes the text of: {}",
            text::listed(affected.iter().map(|entry| entry.id().short()))
        ));
        self.decision.record(&mut workspace, &mut intent, draft)?;
        out::line(
            "Redacted. Earlier commits still hold the text: revoke the secret, and squash this branch before \
             you push or merge it.",
        );
        Ok(())
    }
}
