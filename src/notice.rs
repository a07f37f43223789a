//! What a person should hear while a command goes on. The library prints nothing, so the front end listens.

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
