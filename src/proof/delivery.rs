//! How far a complete intent has come towards its target. A signature is called good only where the
//! verifier says so.

use chrono::Utc;
use serde::{Deserialize, Serialize};

use super::verify::report::Report;
use super::verify::{Trust, VerifyRequest, verify};
use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::Status;
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;
use crate::store::{Intent, Workspace, cache};

/// The name under which the cache keeps the last verdict.
const CACHED_VERDICT: &str = "delivery";

/// What stands between a complete intent and its target.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    /// Its last event has no signature.
    Unsigned,
    /// `verify` passes.
    Signed,
    /// No signature covers the branch as it stands.
    Stale(Finding),
    /// A signature covers the branch, and `verify` asks for more.
    Insufficient(Finding),
    /// `verify` reaches no verdict.
    Unchecked {
        /// Why it doesn't.
        cause: String,
    },
    /// The trunk has its record as it stands.
    Merged,
}

#[derive(Serialize, Deserialize)]
struct CachedVerdict {
    /// A digest of everything that the verdict depends on.
    question: Digest,
    delivery: Delivery,
}

impl Delivery {
    /// An intent has no delivery until it is complete. Only one that ends in a signature costs a verdict.
    pub fn of(workspace: &Workspace, intent: &Intent) -> Result<Option<Self>> {
        if intent.state.status() != Status::Completed {
            return Ok(None);
        }
        let record_at = |commit| workspace.repo.snapshot_at(commit)?.folder(intent.record.as_str());
        let own_record = record_at(intent.commit)?;
        for tip in workspace.trunk_tips()? {
            if record_at(*tip)? == own_record {
                return Ok(Some(Self::Merged));
            }
        }
        if !intent.state.ends_signed {
            return Ok(Some(Self::Unsigned));
        }
        match Self::by_verdict(workspace, intent) {
            Ok(delivery) => Ok(Some(delivery)),
            Err(error) => Ok(Some(Self::Unchecked { cause: error.to_string() })),
        }
    }

    fn by_verdict(workspace: &Workspace, intent: &Intent) -> Result<Self> {
        let repo = &workspace.repo;
        let target = workspace.target(Some(intent))?;
        let base = repo.require_tip(&target)?;
        let trunk = workspace.trunk_tip()?;
        // A key can expire while no commit moves.
        let minute = Utc::now().timestamp() / 60;
        let question = Digest::of(format!("{} {target} {base} {trunk} {minute}", intent.commit));
        if let Some(cached) = cache::read::<CachedVerdict>(repo, CACHED_VERDICT)
            && cached.question == question
        {
            return Ok(cached.delivery);
        }
        let trust = Trust::at(repo, trunk, &workspace.trunk)?;
        let report = verify(repo, &trust, &VerifyRequest::new(base, intent.commit, Some(target)))?;
        let delivery = Self::from_report(&report);
        cache::write(repo, CACHED_VERDICT, &CachedVerdict { question, delivery: delivery.clone() });
        Ok(delivery)
    }

    fn from_report(report: &Report) -> Self {
        let is_about_proof = |finding: &&Finding| matches!(finding.rule, Rule::Unproven | Rule::WorkChanged);
        let obstacle = report.findings.iter().find(is_about_proof).or(report.findings.first());
        match obstacle {
            None => Self::Signed,
            Some(finding) if report.proofs.is_empty() => Self::Stale(finding.clone()),
            Some(finding) => Self::Insufficient(finding.clone()),
        }
    }

    /// The word for it in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unsigned => "unsigned",
            Self::Signed => "signed",
            Self::Stale(_) => "stale",
            Self::Insufficient(_) => "insufficient",
            Self::Unchecked { .. } => "unchecked",
            Self::Merged => "merged",
        }
    }

    /// What moves the intent on, given how far it has come.
    pub fn next_move(delivery: Option<&Self>, intent: &Intent) -> Remedy {
        match delivery {
            Some(Self::Stale(finding) | Self::Insufficient(finding)) => finding.remedy.clone(),
            // The verifier itself gives the way out of an error, which is seldom a single step.
            Some(Self::Unchecked { .. }) => Remedy::Verify,
            _ => intent.next_move(),
        }
    }
}
