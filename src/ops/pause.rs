//! Putting an intent aside, and taking it up again.

use super::decide::{self, Grounds, PendingEvent, Presence, Response};
use super::steer::{self, Jump};
use crate::error::Result;
use crate::model::engine::Action;
use crate::store::{Draft, Intent, Workspace, compaction, put_question, registry};

/// What parking an intent leaves to be said.
pub struct Parked {
    /// The files with uncommitted work, which a push of the branch would leave behind.
    pub uncommitted: Vec<String>,
}

/// Pauses the intent: no gate passes and no source changes until it is resumed. The `reason` may be empty.
pub fn park(workspace: &mut Workspace, intent: &mut Intent, reason: String) -> Result<Parked> {
    workspace.record(intent, Draft::new(Action::Park).saying(Some(reason)))?;
    Ok(Parked { uncommitted: workspace.repo.uncommitted(&[])? })
}

/// Gives the intent up. Its record stays, and its source can't merge. The `reason` may be empty.
pub fn abandon<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    reason: String,
    presence: &Presence,
) -> Result<Response<'a, ()>> {
    decide::decide(workspace, intent, Draft::new(Action::Abandon).saying(Some(reason)), presence, ())
}

/// An intent whose branch is checked out, before anyone has chosen how it goes on.
pub struct Arrival {
    /// The intent.
    pub intent: Intent,
    /// Says so if the intent has moved since the agent's context was compacted.
    pub compaction_warning: Option<String>,
}

/// Gets onto the branch of the intent called `name`, or else of the current one, or of the only unfinished one.
pub fn arrive(workspace: &mut Workspace, name: Option<&str>) -> Result<Arrival> {
    let current = workspace.current_record()?;
    let wanted = match (name, &current) {
        (Some(name), _) => registry::find(workspace, name)?.record,
        (None, Some(record)) => record.clone(),
        (None, None) => workspace.only_unfinished()?,
    };
    let intent = if current.as_ref() == Some(&wanted) {
        workspace.load(&workspace.head, &wanted)?
    } else {
        workspace.go_to(&wanted)?
    };
    let compaction_warning = compaction::take_warning(&workspace.repo, &intent);
    Ok(Arrival { intent, compaction_warning })
}

/// Where a resumed intent goes on.
pub enum ResumePoint {
    /// Where it stood.
    WhereItStood,
    /// At the top of its stage.
    TopOfStage,
    /// At the stage or phase of this name.
    Stage(String),
}

/// An intent that is about to be taken up again.
pub struct Resumption {
    /// Whether it goes on in a new branch, because the trunk has taken part of the old one.
    pub is_on_new_branch: bool,
    point: ResumePoint,
    /// The intent as it will be once its pause has ended.
    resumed: Intent,
}

/// Readies the branch on which `intent` goes on. No event is recorded until [`Resumption::decide`].
pub fn resume(workspace: &mut Workspace, intent: &mut Intent, point: ResumePoint) -> Result<Resumption> {
    let is_on_new_branch = workspace.leave_merged_part(intent)?;
    let mut resumed = intent.clone();
    resumed.state = resumed.state.resumed();
    Ok(Resumption { is_on_new_branch, point, resumed })
}

impl Resumption {
    /// The jump that goes with it, unless the intent goes on where it stood.
    pub fn jump(&self) -> Result<Option<Jump>> {
        match &self.point {
            ResumePoint::WhereItStood => Ok(None),
            ResumePoint::TopOfStage => steer::redo(&self.resumed, None).map(Some),
            ResumePoint::Stage(name) => steer::jump(&self.resumed, name, None).map(Some),
        }
    }

    /// Ends the pause and takes the jump. If the jump is refused, the intent stays paused.
    pub fn decide<'a>(
        self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        let Some(jump) = self.jump()? else {
            end_pause(workspace, intent)?;
            // Taking an intent up shows its open gate again, even if it was never paused.
            put_question::put_gate(&workspace.repo, intent)?;
            return Ok(Response::Done(()));
        };
        let legal = workspace.check(&self.resumed, Draft::new(jump.action))?;
        let grounds = Grounds::find(workspace, &self.resumed, &legal, presence)?;
        PendingEvent::in_intent(workspace, intent, legal, ()).preceded_by(end_pause).proceed(grounds)
    }
}

fn end_pause(workspace: &mut Workspace, intent: &mut Intent) -> Result<()> {
    if intent.state.status().is_paused() {
        workspace.record(intent, Draft::new(Action::Resume))?;
    }
    Ok(())
}
