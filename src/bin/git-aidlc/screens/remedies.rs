//! Words the library's remedies as command lines.

use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::layout::{CONFIG, SETTINGS};
use git_aidlc::model::names::short_id;
use git_aidlc::model::remedy::{Help, Hint, Remedy};
use git_aidlc::model::text::{self, shell_word};
use git_aidlc::ops::commit_hooks::STEP;
use itertools::Itertools;

/// The command line that does what `remedy` says, from any folder of the working tree.
pub fn command(remedy: &Remedy) -> String {
    match remedy {
        Remedy::ReadBrief => "git aidlc next".into(),
        Remedy::ShowStatus => "git aidlc status".into(),
        Remedy::Tick(step) => format!("git aidlc tick {step}"),
        Remedy::Approve => "git aidlc approve".into(),
        Remedy::AcceptAsIs => "git aidlc approve --as-is".into(),
        Remedy::Reject => "git aidlc reject".into(),
        Remedy::Amend { path } => format!("git aidlc amend {}", shell_word(path)),
        Remedy::AddStage(stage) => format!("git aidlc add-stage {stage}"),
        Remedy::Jump(place) => match &place.unit {
            Some(unit) => format!("git aidlc jump {} --unit {unit}", place.stage),
            None => format!("git aidlc jump {}", place.stage),
        },
        Remedy::Redo => "git aidlc redo".into(),
        Remedy::SetScope(scope) => format!("git aidlc set --scope {scope}"),
        Remedy::Resume => "git aidlc resume".into(),
        Remedy::Abandon => "git aidlc abandon".into(),
        Remedy::StartHere => "git aidlc start \"TEXT\" --here".into(),
        Remedy::SwitchIntent(record) => format!("git aidlc switch {}", shell_word(record.name())),
        Remedy::RenameFolder => "git aidlc rename".into(),
        Remedy::Redact { entry } => format!("git aidlc redact {}", entry.short()),
        Remedy::Repair => "git aidlc repair".into(),
        Remedy::Sign => "git aidlc sign".into(),
        Remedy::SignForTarget(target) => format!("git aidlc sign --target {}", shell_word(target)),
        Remedy::SignOnBase(base) => format!("git aidlc sign --base {base}"),
        Remedy::SignIntent(record) => format!("git aidlc sign --intent {}", shell_word(record.name())),
        Remedy::Waive => "git aidlc waive \"REASON\"".into(),
        Remedy::WaiveRemoval(record) => format!("git aidlc waive --remove {} \"REASON\"", shell_word(record.as_str())),
        Remedy::Verify => "git aidlc verify".into(),

        Remedy::Stage { path } => format!("git add {}", shell_path(path)),
        Remedy::Unstage(paths) => {
            format!("git restore --staged -- {}", paths.iter().map(|path| pathspec(path)).join(" "))
        }
        Remedy::UnstageAll => "git restore --staged :/".into(),
        Remedy::Untrack(path) => format!("git rm --cached --sparse {}", pathspec(path)),
        Remedy::RestoreFile { path } => format!("git restore {}", shell_word(path)),
        Remedy::RestoreSettingsFrom(commit) => format!("git restore --source {commit} {SETTINGS}"),
        Remedy::Fetch => "git fetch".into(),
        Remedy::Pull => "git pull --ff-only".into(),
        Remedy::Merge(commit) => format!("git merge {commit}"),
        Remedy::Abort(operation) => format!("git {operation} --abort"),
        Remedy::SwitchBranch(branch) => format!("git switch {}", shell_word(branch)),
        Remedy::NewBranch => "git switch -c NAME".into(),
        Remedy::EnterWorktree(folder) => format!("cd {}", shell_word(&folder.to_string_lossy())),
        Remedy::ReadCommits { base, tip } => format!("git log --patch {}..{}", short_id(*base), short_id(*tip)),
        Remedy::InOrder(remedies) => remedies.iter().map(command).join(" && "),
    }
}

/// What was found, with its hint.
pub fn message(finding: &Finding) -> String {
    format!("{}{}", finding.message, hint_after(finding))
}

/// The same, after the rule and the place.
pub fn located_message(finding: &Finding) -> String {
    format!("{finding}{}", hint_after(finding))
}

/// The same, with its remedy, for a gate's notes.
pub fn with_command(finding: &Finding) -> String {
    format!("{} (`{}`)", located_message(finding), command(&finding.remedy))
}

fn hint_after(finding: &Finding) -> String {
    match &finding.hint {
        Some(hint) => format!("; {}", word_hint(hint)),
        None => String::new(),
    }
}

fn word_hint(hint: &Hint) -> String {
    match hint {
        Hint::RouteChangesByEvent => "`git aidlc set` and `compose` change it by an event".into(),
        Hint::RepairRestoresRecord => "`git aidlc repair` puts it back".into(),
        Hint::RepairMayRestoreEntry => "`git aidlc repair` restores it if history still has it".into(),
        Hint::StartAdoptsBranch => "`git aidlc start TEXT --here` adopts the branch".into(),
        Hint::NameAStep { open, done } => {
            let mut hint = format!(
                "tick the one that it finishes and commit the plan too, or commit with --trailer \"{STEP}: {open} wip\""
            );
            if let Some(done) = done {
                hint += &format!("; more work on a finished step takes --trailer \"{STEP}: {done}\"");
            }
            hint
        }
        Hint::FinishAndTick(step) => format!("finish it and run `git aidlc tick {step}`"),
    }
}

/// The way out of an error, as a sentence with its commands.
pub fn help(help: &Help) -> String {
    match help {
        Help::Do(remedy) => format!("run `{}`", command(remedy)),
        Help::Advice(advice) => advice.clone(),

        Help::OpenRepository => "go to your project's repository, or run `git init` first".into(),
        Help::MakeFirstCommit => "make a first one: `git add -A && git commit -m \"Start\"`".into(),
        Help::FetchOrCorrectTrunk => "run `git fetch`, or correct `trunk` in .aidlc/config.yaml".into(),
        Help::CheckObjects => "run `git fsck`, then `git fetch --refetch`".into(),
        Help::FindMalformedTree => "run `git fsck --strict` to find it".into(),
        Help::CheckGitVersion => {
            "it needs git 2.39 or later; if an object is missing, run `git fetch --refetch`".into()
        }
        Help::CheckPromisorRemote => "this partial clone needs its remote; check `git fetch`".into(),
        Help::Unshallow => "run `git fetch --unshallow`; in CI, set `fetch-depth: 0` or `GIT_DEPTH: 0`".into(),
        Help::CheckRevision => "check the name, or run `git fetch`".into(),
        Help::FetchTrunk { remote } => format!("run `{}`", fetch_trunk(remote)),
        Help::FetchBranch { remote, branch } => {
            // Spelled out in full, so that it works in a single-branch clone too.
            let remote = remote.as_deref().unwrap_or("REMOTE");
            let refspec = shell_word(&format!("{branch}:refs/remotes/{remote}/{branch}"));
            format!("run `git fetch {remote} {refspec}`, or name another branch")
        }
        Help::AddRemote { name, existing } => {
            let add = format!("add it with `git remote add {} URL`", shell_word(name));
            if existing.is_empty() { add } else { format!("name one of {}, or {add}", text::listed(existing)) }
        }
        Help::MoveBranchAside(branch) => {
            let aside = shell_word(&format!("{branch}-old"));
            format!("run `git branch --move {} {aside}`, then run the command again", shell_word(branch))
        }
        Help::PruneWorktrees => "that folder is gone: run `git worktree prune`, then run the command again".into(),
        Help::GoOnIn(folder) => format!("go on there: `cd {}`", shell_word(&folder.to_string_lossy())),
        Help::FinishOperation(operation) => {
            format!("finish it with `git {operation} --continue`, or give it up with `git {operation} --abort`")
        }
        Help::WidenSparseCheckout(folders) => format!(
            "the sparse checkout leaves out this intent's files; run `git sparse-checkout add {}` at the top of the \
             working tree",
            folders.iter().map(|folder| shell_word(folder)).join(" ")
        ),
        Help::RenameToUtf8 { path } => {
            let old = path.split(char::REPLACEMENT_CHARACTER).map(shell_word).join("?");
            let new = shell_word(&path.replace(char::REPLACEMENT_CHARACTER, "_"));
            let folder = shell_path(path.rsplit_once('/').map_or("", |(folder, _)| folder));
            format!(
                "rename it, as in `mv -n {old} {new} && git add --sparse {folder} && git commit -m \"Rename a file\" \
                 {folder}`"
            )
        }

        Help::Init => "run `git aidlc init`".into(),
        Help::InitIfTrunkIs(branch) => format!("if {branch} is the trunk, run `git aidlc init`"),
        Help::AdministratorSetsUp { branch } => {
            format!(
                "an administrator runs `git aidlc init` and `git aidlc keys add` on {branch}, and pushes the result"
            )
        }
        Help::AdministratorSetsUpTrunk => {
            "an administrator runs `git aidlc init` and `git aidlc keys add` on the trunk".into()
        }
        Help::AdministratorAddsKey { branch } => {
            format!("an administrator runs `git aidlc keys add` on {branch}, and pushes the result")
        }
        Help::AdministratorMendsPolicy { trunk } => {
            format!("an administrator corrects {CONFIG} on {trunk} and pushes it; then run `git fetch`")
        }
        Help::MendPolicyByWaiver => "on a new branch from the trunk, correct that and change nothing outside .aidlc/; \
                                     then run `git aidlc waive \"mend the policy\"` and merge it"
            .into(),
        Help::NameServersTrunk => {
            "push the trunk with its approvers, and name it with `git symbolic-ref HEAD refs/heads/NAME`".into()
        }
        Help::MendApproversLine => {
            "a line reads `name@example.com ssh-ed25519 AAAA...`; correct it, or delete it and run `git aidlc keys add`"
                .into()
        }
        Help::ChooseAllowedRoute => {
            "name one of those with --scope, or with `git aidlc start TEXT --workflow NAME` if it is a workflow".into()
        }
        Help::ChooseNoScope => "leave out --scope".into(),
        Help::ChooseAnotherScopeName => "pass another name to --save".into(),

        Help::StartOrNameIntent => {
            "start one with `git aidlc start \"TEXT\"`, or name one from `git aidlc intents` with --intent".into()
        }
        Help::FetchOrStart => "run `git fetch`, or start one with `git aidlc start \"TEXT\"`".into(),
        Help::ResumeByName(record) => format!("name one, as in `git aidlc resume --intent {}`", record.name()),
        Help::ListIntents => "`git aidlc intents` lists them".into(),
        Help::ListQuestions => "`git aidlc questions` lists them".into(),
        Help::DescribeIntent => "say what is to be done, as in `git aidlc start \"fix the rounding bug\"`".into(),
        Help::NameRouteOrMendDefault => "have that corrected on the trunk; until then, name one with --workflow".into(),
        Help::AskForNoAutonomy => "leave out -y".into(),
        Help::PersonGrantsAutonomy => {
            "they type `/aidlc TEXT -y` or \"grant autonomy\", or run this in their own terminal".into()
        }
        Help::SwitchBranchToo => "leave out --here".into(),
        Help::CommitRecordOrStart => "commit the record first, or begin afresh with `git aidlc start \"TEXT\"`".into(),
        Help::CommitRecordFirst { root } => {
            format!("commit them first: `git add -- {} && git commit -m \"Update the record\"`", shell_word(root))
        }
        Help::ImportOneOf(roots) => {
            format!("run one of these:\n{}", roots.iter().map(|root| super::foreign::import_command(root)).join("\n"))
        }
        Help::ListEntries => "`git aidlc log` shows the ids".into(),
        Help::ListEntriesOfAnyIntent => {
            "`git aidlc log` shows the entries and their ids; --intent names another intent".into()
        }
        Help::NameStageToImportAt(stages) => {
            format!("name the stage to go on at with `git aidlc import --stage STAGE`: {}", text::listed(stages))
        }
        Help::ReadBriefThenSubmit => "`git aidlc next` says what to write; then run `git aidlc submit` again".into(),
        Help::MakeCommandPassThenSubmit => "make it pass, then run `git aidlc submit` again".into(),
        Help::SubmitAgain => "run `git aidlc submit` to open it again".into(),
        Help::RestoreOrRedo(stage) => format!("restore it, or run `git aidlc jump {stage}`"),
        Help::RebaseThenResume { onto, merged } => {
            format!("run `git rebase --onto {onto} {merged}`, resolve the conflicts, then `git aidlc resume`")
        }
        Help::CommitOrDropEvents(record) => format!(
            "commit them with `git add --sparse {} && git commit -m \"Keep the events\"`, or give them up with \
             `git restore --staged --worktree {}`",
            shell_path(record.as_str()),
            shell_path(&record.audit_folder())
        ),
        Help::RepairOnceMended => "the event is recorded; once that is mended, run `git aidlc repair`".into(),
        Help::CreateSpace(name) => format!("run `git aidlc spaces create {name}`"),
        Help::PutWorkOnOwnBranch => "put the work on a branch of its own: `git switch -c NAME`".into(),
        Help::MendPushThenOpen { remote, branch } => {
            format!(
                "get `git push {} {}` to work, then run `git aidlc pr` again",
                shell_word(remote),
                shell_word(branch)
            )
        }
        Help::ForceOrPullThenOpen { remote, branch } => {
            let there = format!("{} {}", shell_word(remote), shell_word(branch));
            format!(
                "after a rebase, run `git push --force-with-lease --force-if-includes {there}`; if someone else \
                 pushed, `git pull {there}`. Then run `git aidlc pr` again"
            )
        }
        Help::RepairRoute => "run `git aidlc repair` to restore it".into(),
        Help::FetchOrRemoveRecord(record) => {
            format!("fetch the branch that has it, or remove it with `git aidlc waive --remove {record} \"REASON\"`")
        }
        Help::ChooseAnotherLabel(label) => format!("pick another name, as in `git aidlc rename {label}`"),
        Help::RenameThenSign => "run `git aidlc rename`, then `git aidlc sign`".into(),

        Help::AskThePerson { phrase, may_be_feedback } => {
            let mut help = String::new();
            if *may_be_feedback {
                help += "if they want a change, run `git aidlc reject`. Otherwise ";
            }
            if let Some(phrase) = phrase {
                help += &format!("ask them, and once their whole answer is \"{phrase}\", run this again; or ");
            }
            help + "they can run it in their own terminal"
        }
        Help::PutGateOrRevise => {
            "put the gate to them; to revise the work yourself, edit it and run `git aidlc submit` again".into()
        }
        Help::PutProposal { phrase } => format!(
            "ask them now, and once they answer yes or \"{phrase}\", run this again; or they can run it in their own \
             terminal"
        ),
        Help::ApproveOrAskWhatToChange => {
            "if they approve, run `git aidlc approve`; otherwise ask them what should change, and run this again".into()
        }
        Help::ConfirmOrSign => "they run this in their own terminal, or with --sign".into(),
        Help::GiveSkipReason => "give one, as in `git aidlc skip \"there is no user interface\"`".into(),
        Help::GiveWaiverReason => "give one, as in `git aidlc waive \"only a typo\"`".into(),
        Help::GiveRuleItself => "give the rule itself, as in `git aidlc learn \"Prefer integers\"`".into(),

        Help::NameOrMakeKey => "name a key with --key, or make one with `git aidlc keys add`".into(),
        Help::MakeOrNameKey => "run `git aidlc keys add`, or pass --key FILE".into(),
        Help::TypePassphrase => "run `git aidlc keys add` at a terminal, and type one".into(),
        Help::ProtectKey(file) => format!(
            "give it one with `ssh-keygen -p -f {}`, or leave out --key to make a new key",
            shell_word(&file.to_string_lossy())
        ),
        Help::NameKeysOwner => "pass --name, or set git's user.email".into(),
        Help::NameKeyFile => "pass --key FILE".into(),
        Help::ListKeys => "`git aidlc keys list` shows them".into(),
        Help::NameApproverInOneWord => "pass one word, such as --name you@example.com".into(),
        Help::ListOrEnrolKeys => "`git aidlc keys list` shows the approvers; `git aidlc keys add` enrols a key".into(),
        Help::CheckSigningProgram => "check `git config --global gpg.ssh.program`".into(),
        Help::ChangeOnNewBranch => "run `git switch -c NAME`, and make the change there".into(),
        Help::MergeThenSign(base) => format!("run `git merge {base}`, resolve the conflict, then `git aidlc sign`"),
        Help::NameRevisions => {
            "name the revisions yourself: git aidlc verify --base REF --head REF --policy REF".into()
        }
        Help::NameBase => "pass the branch that this one merges into as --base".into(),
        Help::NameHeadOrBase => "pass the pull request's branch as --head, or its target as --base".into(),
        Help::RevertInstead => "run `git pull`, and undo a change with `git revert`".into(),
    }
}

/// A path from the repository's top, as git takes it in any folder.
fn shell_path(path: &str) -> String {
    shell_word(&format!(":/{path}"))
}

/// The same for a name in any encoding. A byte that can't be shown, such as a Latin-1 letter, becomes
/// a pattern that matches no printable ASCII.
fn pathspec(raw: &[u8]) -> String {
    if let Ok(path) = str::from_utf8(raw)
        && text::printable(path) == path
    {
        return shell_path(path);
    }
    let mut pattern = String::new();
    for byte in raw {
        match byte {
            b'*' | b'?' | b'[' | b'\\' => pattern.extend(['\\', char::from(*byte)]),
            b' '..=b'~' => pattern.push(char::from(*byte)),
            _ => pattern.push_str("[! -~]"),
        }
    }
    shell_path(&pattern)
}

/// Widens a single-branch clone, and asks the remote for its default branch.
pub fn fetch_trunk(remote: &str) -> String {
    let remote = shell_word(remote);
    format!("git remote set-branches {remote} '*' && git fetch {remote} && git remote set-head {remote} --auto")
}
