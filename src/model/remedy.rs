//! Ways out, as data. Each front end words them in its own terms, such as a command line or a button.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::documents::plan::StepId;
use super::names::{Branch, GitOperation, Label, ObjectId, Place, RecordPath, Slug};
use crate::model::digest::Digest;

/// One thing to do, which works in the state that gave rise to it.
#[serde_as]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    ReadBrief,
    ShowStatus,
    Tick(StepId),
    Approve,
    AcceptAsIs,
    Reject,
    Amend {
        path: String,
    },
    AddStage(Slug),
    Jump(Place),
    Redo,
    SetScope(Slug),
    Resume,
    Abandon,
    /// Start an intent on the branch at hand.
    StartHere,
    SwitchIntent(RecordPath),
    RenameFolder,
    Redact {
        entry: Digest,
    },
    Repair,
    Sign,
    SignForTarget(Branch),
    SignOnBase(#[serde_as(as = "DisplayFromStr")] ObjectId),
    SignIntent(RecordPath),
    Waive,
    WaiveRemoval(RecordPath),
    Verify,

    Stage {
        path: String,
    },
    /// Take these paths out of the index. They are bytes, since a file's name may be in any encoding.
    Unstage(Vec<Vec<u8>>),
    UnstageAll,
    Untrack(Vec<u8>),
    RestoreFile {
        path: String,
    },
    RestoreSettingsFrom(#[serde_as(as = "DisplayFromStr")] ObjectId),
    Fetch,
    Pull,
    Merge(#[serde_as(as = "DisplayFromStr")] ObjectId),
    Abort(GitOperation),
    SwitchBranch(Branch),
    NewBranch,
    EnterWorktree(PathBuf),
    /// Look at what a landing brought in. Nothing can mend one that has merged.
    ReadCommits {
        #[serde_as(as = "DisplayFromStr")]
        base: ObjectId,
        #[serde_as(as = "DisplayFromStr")]
        tip: ObjectId,
    },
    /// Each of these in turn.
    InOrder(Vec<Remedy>),
}

impl Remedy {
    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self::InOrder(vec![self, next])
    }
}

/// What a finding says besides its remedy: another way out, or how to go about this one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    RouteChangesByEvent,
    RepairRestoresRecord,
    RepairMayRestoreEntry,
    StartAdoptsBranch,
    /// `open` is the first open step, and `done` the latest finished one.
    NameAStep {
        open: StepId,
        done: Option<StepId>,
    },
    FinishAndTick(StepId),
}

/// The way out of an error.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Help {
    Do(Remedy),
    /// A sentence that is right as it stands. The library's own name no command and no option.
    Advice(String),

    // The repository.
    OpenRepository,
    MakeFirstCommit,
    CheckObjects,
    FetchOrCorrectTrunk,
    FindMalformedTree,
    CheckGitVersion,
    CheckPromisorRemote,
    Unshallow,
    CheckRevision,
    FetchTrunk {
        remote: String,
    },
    FetchBranch {
        remote: Option<String>,
        branch: Branch,
    },
    AddRemote {
        name: String,
        existing: Vec<String>,
    },
    MoveBranchAside(Branch),
    PruneWorktrees,
    GoOnIn(PathBuf),
    FinishOperation(GitOperation),
    /// The folders at the top of the working tree that a sparse checkout should have.
    WidenSparseCheckout(Vec<String>),
    RenameToUtf8 {
        path: String,
    },

    // Set-up and policy.
    Init,
    InitIfTrunkIs(Branch),
    AdministratorSetsUp {
        branch: String,
    },
    AdministratorSetsUpTrunk,
    AdministratorAddsKey {
        branch: String,
    },
    AdministratorMendsPolicy {
        trunk: Branch,
    },
    MendPolicyByWaiver,
    NameServersTrunk,
    MendApproversLine,
    ChooseAllowedRoute,
    ChooseNoScope,
    ChooseAnotherScopeName,

    // Intents.
    StartOrNameIntent,
    FetchOrStart,
    ResumeByName(RecordPath),
    ListIntents,
    CreateSpace(Slug),
    PutWorkOnOwnBranch,
    MendPushThenOpen {
        remote: String,
        branch: Branch,
    },
    ForceOrPullThenOpen {
        remote: String,
        branch: Branch,
    },
    ListQuestions,
    DescribeIntent,
    NameRouteOrMendDefault,
    AskForNoAutonomy,
    PersonGrantsAutonomy,
    SwitchBranchToo,
    CommitRecordOrStart,
    CommitRecordFirst {
        root: String,
    },
    /// These are the folders of the records.
    ImportOneOf(Vec<String>),
    ListEntries,
    ListEntriesOfAnyIntent,
    NameStageToImportAt(Vec<Slug>),
    ReadBriefThenSubmit,
    MakeCommandPassThenSubmit,
    SubmitAgain,
    RestoreOrRedo(Slug),
    RebaseThenResume {
        onto: ObjectId,
        merged: ObjectId,
    },
    CommitOrDropEvents(RecordPath),
    RepairOnceMended,
    RepairRoute,
    FetchOrRemoveRecord(RecordPath),
    RenameThenSign,
    ChooseAnotherLabel(Label),

    // Decisions.
    AskThePerson {
        /// A reply in chat that would decide it, if any would.
        phrase: Option<String>,
        /// Whether what they have said may be a request for changes at a gate.
        may_be_feedback: bool,
    },
    PutGateOrRevise,
    /// A yes would decide it, and so would this phrase.
    PutProposal {
        phrase: String,
    },
    ApproveOrAskWhatToChange,
    ConfirmOrSign,
    GiveSkipReason,
    GiveWaiverReason,
    GiveRuleItself,

    // Keys and proof.
    NameOrMakeKey,
    MakeOrNameKey,
    TypePassphrase,
    ProtectKey(PathBuf),
    NameApproverInOneWord,
    NameKeysOwner,
    NameKeyFile,
    ListKeys,
    ListOrEnrolKeys,
    CheckSigningProgram,
    ChangeOnNewBranch,
    MergeThenSign(ObjectId),
    NameRevisions,
    NameBase,
    NameHeadOrBase,
    RevertInstead,
}

impl From<Remedy> for Help {
    fn from(remedy: Remedy) -> Self {
        Self::Do(remedy)
    }
}

impl From<&str> for Help {
    fn from(advice: &str) -> Self {
        Self::Advice(advice.into())
    }
}

impl From<String> for Help {
    fn from(advice: String) -> Self {
        Self::Advice(advice)
    }
}
