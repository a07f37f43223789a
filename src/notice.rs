//! What a person should hear while a command goes on. The library prints nothing, so the front end listens.

use std::path::PathBuf;
use std::sync::OnceLock;

static LISTENER: OnceLock<fn(&Notice)> = OnceLock::new();

/// Something that a person should hear of, and that is no part of an operation's result.
pub enum Notice {
    /// This prompt has just been committed in the clear.
    PromptRecorded(String),
    /// These words of a person's have just been committed in the clear.
    WordsRecorded(String),
    /// Another command holds this lock.
    WaitingForLock(PathBuf),
    /// An uncommitted version of `path` had to give way, and is now at `copy`.
    Replaced { path: String, copy: PathBuf },
    /// The branch is checked out, though git reported this failure afterwards.
    FailedAfterCheckout(String),
    /// Uncommitted changes conflict with the branch that they were carried to.
    ChangesStashed,
}

impl Notice {
    pub(crate) fn tell(&self) {
        if let Some(listener) = LISTENER.get() {
            listener(self);
        }
    }
}

/// The first listener stays for the life of the process, as a logger does, so that no command can forget to tell.
pub fn listen(listener: fn(&Notice)) {
    LISTENER.get_or_init(|| listener);
}
