use std::path::PathBuf;

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::disk;
use git_aidlc::ops::report;

use crate::cli::Which;
use crate::screens::out;
use crate::screens::report::page;

/// Write one self-contained HTML page of an intent's route, gates, proofs and steps
#[derive(Args)]
pub struct Report {
    /// Where to write it, or - for standard output; by default inside .git, which keeps the working tree clean
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the page's path as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let (mut workspace, intent) = self.which.read()?;
        workspace.repo.cache_objects();
        let page = page::render(&report::dossier(&workspace, &intent)?).into_string();
        let path = match self.output {
            Some(path) if path.as_os_str() == "-" => {
                out::raw(&page);
                return Ok(());
            }
            Some(path) => {
                fs_err::write(&path, page)?;
                path
            }
            None => {
                let path = workspace.repo.local_file(&format!("reports/{}.html", intent.state.route.label));
                disk::replace(&path, page.as_bytes())?;
                path
            }
        };
        if self.json {
            return out::json(&serde_json::json!({"path": path.display().to_string()}));
        }
        out::line(path.display());
        Ok(())
    }
}
