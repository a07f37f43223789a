//! The one check that an action is allowed, and the proof of it that recording asks for.

use super::{Draft, Intent, Workspace};
use crate::error::{Error, Result};
use crate::model::engine::{Action, EventId, Evidence, Illegal};
use crate::model::finding::Rule;
use crate::model::remedy::Remedy;

/// A draft whose action the intent allows. Only [`Workspace::check`] makes one, and its action can't
/// be changed afterwards. Its evidence and words can, since a person is only asked about what is legal.
pub struct LegalDraft {
    draft: Draft,
    /// The latest events of the state that allowed it.
    checked_after: Vec<EventId>,
}

impl LegalDraft {
    /// What is to be recorded.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// As [`Draft::on`].
    pub fn on(self, evidence: Evidence) -> Self {
        Self { draft: self.draft.on(evidence), ..self }
    }

    /// As [`Draft::decided_with`].
    pub fn decided_with(self, words: String) -> Self {
        Self { draft: self.draft.decided_with(words), ..self }
    }

    /// Gives the draft up for recording, if its evidence is enough. The check holds for one state
    /// only, so it is made again if the intent has moved on since.
    pub(super) fn for_recording(mut self, intent: &Intent) -> Result<Draft> {
        let action = &self.draft.action;
        let checked = if intent.state.heads.iter().eq(&self.checked_after) {
            intent.state.check_evidence(action, self.draft.evidence)
        } else {
            intent.state.check(action, self.draft.evidence)
        };
        checked.map_err(|illegal| refusal(intent, action, &illegal))?;
        intent.state.define_added_stages(&mut self.draft.action);
        Ok(self.draft)
    }
}

impl Workspace {
    /// Fails unless the intent is on this branch, sound, and would allow the action if a person asked for it.
    pub fn check(&self, intent: &Intent, draft: Draft) -> Result<LegalDraft> {
        self.require_legal(intent, &draft.action, Some(Evidence::Terminal))?;
        Ok(LegalDraft { draft, checked_after: intent.state.heads.iter().copied().collect() })
    }

    /// Fails unless the intent is on this branch, sound, and allows the action. It is for refusing
    /// early, before the work of making a draft.
    pub fn require_legal(&self, intent: &Intent, action: &Action, evidence: Option<Evidence>) -> Result<()> {
        self.require_writable(intent)?;
        intent.state.check(action, evidence).map_err(|illegal| refusal(intent, action, &illegal))
    }

    /// Fails unless the intent is on this branch and has lost nothing.
    pub fn require_writable(&self, intent: &Intent) -> Result<()> {
        self.writable_branch()?;
        if !self.holds(&intent.record)? {
            let error = Error::refused(format!("{} is on another branch", intent.state.route.label));
            return Err(error.help(self.way_to(&intent.record)?));
        }
        match intent.loss() {
            Some(loss) => Err(Error::refused(loss).by_rule(Rule::AuditAppendOnly).help(Remedy::Repair)),
            None => Ok(()),
        }
    }
}

fn refusal(intent: &Intent, action: &Action, illegal: &Illegal) -> Error {
    intent.refusal(format!("can't {action}: {}", illegal.0)).by_rule(Rule::Event)
}
