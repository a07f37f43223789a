//! Enrolling, listing and removing the approvers' keys.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::approvers::{self, Approver, Approvers};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{APPROVERS, CONFIG};
use crate::model::remedy::Help;
use crate::model::text;
pub use crate::proof::keys::KeyPrompts;
use crate::proof::keys::{DEFAULT_KEY, Key};
use crate::store::Workspace;

/// A key that is to be enrolled.
#[derive(Debug, Default)]
pub struct NewKey {
    /// An existing key, or its public half. Without one, the user's dedicated key is taken, or made.
    pub file: Option<PathBuf>,
    /// Whose key it is; by default git's `user.email`.
    pub name: Option<String>,
}

/// What came of adding a key.
#[derive(Debug)]
pub enum KeyAdded {
    /// A commit has added it to the approvers.
    Enrolled {
        /// The name that it is listed under.
        name: String,
        /// Its fingerprint, for its owner to read out to whoever signs the change.
        fingerprint: String,
        /// Where the commit is.
        commit: ApproversCommit,
    },
    /// The approvers already list it.
    AlreadyEnrolled {
        /// The names that it is listed under.
        names: Vec<String>,
        /// Whether this clone signs with it from now on.
        is_now_default: bool,
    },
}

/// What came of removing keys.
#[derive(Debug)]
pub struct KeysRemoved {
    /// How many there were.
    pub count: usize,
    /// Where the commit that removes them is.
    pub commit: ApproversCommit,
}

/// Where a change to the approvers was committed, which decides how it comes to count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ApproversCommit {
    /// It is the first key, and is on the trunk, so it only needs a push.
    FirstOnTrunk,
    /// It is the first key, which nobody can sign for, so an administrator must put it on the trunk.
    FirstOnBranch,
    /// It is on the trunk with no signature, which an audit will show.
    UnsignedOnTrunk,
    /// It counts once an approver has signed this branch and it has merged.
    AwaitsSignature,
}

/// Lists the approvers as this working tree has them. Only the trunk's count in a verdict.
pub fn list(workspace: &Workspace) -> Result<Vec<Approver>> {
    Ok(ApproversFile::read(workspace)?.approvers.0)
}

/// Enrols a key in a commit of its own, and makes it this clone's default unless it is someone else's.
///
/// A key whose secret half lies unencrypted on this machine is refused. If a key has to be made,
/// `before_making` is first told where, since the person is about to be asked for a passphrase.
pub fn add(
    workspace: &mut Workspace,
    new: NewKey,
    prompts: KeyPrompts,
    before_making: impl FnOnce(&Path),
) -> Result<KeyAdded> {
    let file = ApproversFile::read(workspace)?;
    let own_name = workspace.repo.config("user.email");
    let Some(name) = new.name.or(own_name.clone()) else {
        return Err(Error::refused("the key needs a name").help(Help::NameKeysOwner));
    };
    let key = match &new.file {
        Some(path) => Key::load(path)?,
        None => dedicated_key(&name, prompts, before_making)?,
    };
    key.require_protected()?;
    let line = approvers::line_for(&name, &key.public)?;
    // Someone else's public key is of no use for signing here.
    let signs_here = own_name.as_ref() == Some(&name) || !key.is_public_only();

    let added = match file.approvers.0.iter().find(|known| known.holds(&key.public)) {
        Some(known) => KeyAdded::AlreadyEnrolled { names: known.names.clone(), is_now_default: signs_here },
        None => {
            let content = approvers::edited(&file.content, &[], Some(&line));
            let commit = file.replace(workspace, &content, "add an approver")?;
            KeyAdded::Enrolled { name, fingerprint: key.public.fingerprint(Default::default()).to_string(), commit }
        }
    };
    if signs_here {
        workspace.repo.set_config(DEFAULT_KEY, &key.path.to_string_lossy())?;
    }
    Ok(added)
}

fn dedicated_key(name: &str, prompts: KeyPrompts, before_making: impl FnOnce(&Path)) -> Result<Key> {
    let Some(path) = Key::dedicated_path() else {
        return Err(Error::cannot_run("there is no home folder for the key").help(Help::NameKeyFile));
    };
    if path.exists() {
        return Key::load(&path);
    }
    before_making(&path);
    Key::generate(&path, &format!("git-aidlc {name}"), prompts)
}

/// Removes keys in a commit of its own. `who` is a person's name, a fingerprint, or the path of a key.
pub fn remove(workspace: &mut Workspace, who: &str) -> Result<KeysRemoved> {
    let file = ApproversFile::read(workspace)?;
    // A name or a fingerprint is no key's path, so failing to read it as one means nothing.
    let named_key = Key::load(Path::new(who)).ok();
    let mut lines = Vec::new();
    for approver in &file.approvers.0 {
        let is_named_key = named_key.as_ref().is_some_and(|key| approver.holds(&key.public));
        if is_named_key || approver.fingerprint() == who || approver.is_called(who) {
            lines.push(approver.line);
        }
    }
    if lines.is_empty() {
        return Err(Error::refused(format!("no approver or key is called {who}")).help(Help::ListKeys));
    }
    let content = approvers::edited(&file.content, &lines, None);
    let commit = file.replace(workspace, &content, "remove an approver")?;
    Ok(KeysRemoved { count: lines.len(), commit })
}

/// `.aidlc/approvers`, with its text, so that an edit keeps its comments.
struct ApproversFile {
    content: String,
    approvers: Approvers,
}

impl ApproversFile {
    fn read(workspace: &Workspace) -> Result<Self> {
        let mut bytes = workspace.repo.read_file(APPROVERS, CONFIGURATION)?;
        if bytes.is_none() {
            bytes = workspace.committed().read(APPROVERS, CONFIGURATION)?;
        }
        // A branch from before adoption has no approvers of its own.
        if bytes.is_none()
            && let Some(trunk) = workspace.trunk_settings()?
        {
            bytes = trunk.read(APPROVERS, CONFIGURATION)?;
        }
        let bytes = bytes.unwrap_or_default();
        Ok(Self { content: text::decode(&bytes).into_owned(), approvers: Approvers::parse(&bytes)? })
    }

    /// Commits `content` in its place, with the policy too if that has only just been written.
    fn replace(&self, workspace: &mut Workspace, content: &str, subject: &str) -> Result<ApproversCommit> {
        workspace.repo.write_file(APPROVERS, content)?;
        let mut paths = vec![APPROVERS.to_owned()];
        if workspace.repo.exists(CONFIG) && !workspace.committed().has(CONFIG)? {
            paths.push(CONFIG.to_owned());
        }
        workspace.commit_files(&paths, &format!("chore(aidlc): {subject}"))?;

        let is_first = self.approvers.0.is_empty();
        if workspace.is_on(&workspace.trunk) {
            Ok(if is_first { ApproversCommit::FirstOnTrunk } else { ApproversCommit::UnsignedOnTrunk })
        } else {
            Ok(if is_first { ApproversCommit::FirstOnBranch } else { ApproversCommit::AwaitsSignature })
        }
    }
}
