//! What a person should hear while a command goes on. The library prints nothing, so the front end listens.

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;

static LISTENER: OnceLock<fn(&Notice)> = OnceLock::new();

pub enum Notice {
    WaitingForLock(PathBuf),
    /// An uncommitted version of `path` had to give way, and is now at `copy`.
    Replaced {
        path: String,
        copy: PathBuf,
    },
    /// The branch is checked out, though git reported this failure afterwards.
    FailedAfterCheckout(String),
    /// Uncommitted changes conflict with the branch that they were carried to.
    ChangesStashed,
}

impl Notice {
    pub fn tell(self) {
        if let Some(listener) = LISTENER.get() {
            listener(&self);
        }
    }
}

/// The first listener stays for the life of the process.
pub fn listen(listener: fn(&Notice)) {
    LISTENER.get_or_init(|| listener);
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WaitingForLock(lock) => {
                write!(f, "waiting for another git-aidlc command to end; it holds the lock {}", lock.display())
            }
            Self::Replaced { path, copy } => {
                write!(f, "{path} had uncommitted changes that couldn't stay; they are kept in {}", copy.display())
            }
            Self::FailedAfterCheckout(failure) => write!(f, "the branch is checked out, but {failure}"),
            Self::ChangesStashed => f.write_str(
                "your uncommitted changes conflict with the new branch; resolve the files that `git status` lists, \
                 and `git stash show --patch` still has them as they were",
            ),
        }
    }
}
