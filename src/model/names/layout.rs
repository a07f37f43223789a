//! Where settings and records live in a repository.

pub const SETTINGS: &str = ".aidlc";
pub const CONFIG: &str = ".aidlc/config.yaml";
pub const APPROVERS: &str = ".aidlc/approvers";
pub const RULES: &str = ".aidlc/rules";
pub const SPACES: &str = "aidlc/spaces";
pub const DEFAULT_SPACE: &str = "default";
/// These two files lie inside an intent's record.
pub const ROUTE: &str = "route.yaml";
pub const VIEW: &str = "aidlc-state.md";

/// Whether `path` lies in the settings. Letter case is ignored, since on some file systems `.AIDLC/` is the same folder.
pub fn is_setting(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case(SETTINGS))
}

pub fn space_folder(space: &str) -> String {
    format!("{SPACES}/{space}")
}
