//! Works out an intent's [`Delivery`]. A signature is called good only where the verifier says so.

use chrono::Utc;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::Status;
use crate::model::finding::Rule;
use crate::proof::delivery::Delivery;
use crate::proof::verify::{Trust, VerifyRequest, verify};
use crate::store::{Intent, Workspace, cache};

const VERDICT: &str = "delivery";

#[derive(Serialize, Deserialize)]
struct Remembered {
    /// Of everything that the verdict depends on.
    question: Digest,
    delivery: Delivery,
}

impl Delivery {
    /// None until the intent is complete. Only a complete one that ends in a signature costs a verdict.
    pub fn of(workspace: &Workspace, intent: &Intent) -> Result<Option<Self>> {
        if intent.state.status() != Status::Completed {
            return Ok(None);
        }
        let record_at = |commit| workspace.repo.snapshot_at(commit)?.folder(intent.record.as_str());
        let own = record_at(intent.commit)?;
        for tip in workspace.trunk_tips()? {
            if record_at(*tip)? == own {
                return Ok(Some(Self::Merged));
            }
        }
        if !intent.state.ends_signed {
            return Ok(Some(Self::Unsigned));
        }
        Ok(Some(judged(workspace, intent).unwrap_or_else(|error| Self::Unchecked { cause: error.to_string() })))
    }
}

fn judged(workspace: &Workspace, intent: &Intent) -> Result<Delivery> {
    let repo = &workspace.repo;
    let target = workspace.target(Some(intent))?;
    let base = repo.require_tip(&target)?;
    let trunk = workspace.trunk_tip()?;
    // A key can expire while no commit moves.
    let minute = Utc::now().timestamp() / 60;
    let question = Digest::of(format!("{} {target} {base} {trunk} {minute}", intent.commit));
    if let Some(known) = cache::read::<Remembered>(repo, VERDICT).filter(|known| known.question == question) {
        return Ok(known.delivery);
    }
    let trust = Trust::at(repo, trunk, &workspace.trunk)?;
    let report = verify(repo, &trust, &VerifyRequest::new(base, intent.commit, Some(target)))?;
    let about_proof = report.findings.iter().find(|finding| matches!(finding.rule, Rule::Unproven | Rule::WorkChanged));
    let delivery = match about_proof.or(report.findings.first()) {
        None => Delivery::Signed,
        Some(finding) if report.proofs.is_empty() => Delivery::Stale(finding.clone()),
        Some(finding) => Delivery::Insufficient(finding.clone()),
    };
    cache::write(repo, VERDICT, &Remembered { question, delivery: delivery.clone() });
    Ok(delivery)
}
