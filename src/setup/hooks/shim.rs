//! The text of the scripts in `hooks/`, filled in.

use std::path::Path;

use crate::error::{Context, Result};
use crate::setup::lines;
use crate::setup::site::Site;

const SHIM: &str = include_str!("../../../hooks/shim.sh");
const CHAIN: &str = include_str!("../../../hooks/chain.sh");
const CHAIN_INPUT: &str = include_str!("../../../hooks/chain-input.sh");
const DEFER: &str = include_str!("../../../hooks/defer.sh");
const FORWARD: &str = include_str!("../../../hooks/forward.sh");
const FROM_PATH: &str = r#""$(command -v git-aidlc)""#;
const MARK: &str = "# Written by `git aidlc init`";

#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    PreCommit,
    CommitMsg,
    PreMergeCommit,
    PrePush,
    PreReceive,
}

impl Hook {
    pub const IN_A_CLONE: &[Self] = &[Self::PreCommit, Self::CommitMsg, Self::PreMergeCommit, Self::PrePush];

    pub fn all_for(site: &Site) -> &'static [Self] {
        if site.is_bare { &[Self::PreReceive] } else { Self::IN_A_CLONE }
    }
}

/// The project's own hook, in shell. `when` and `run` know its path as `$theirs`.
pub struct Theirs {
    pub path: String,
    pub when: String,
    pub run: &'static str,
}

impl Theirs {
    /// A hook that git itself would run, at a path given as a shell word.
    pub fn program(path: String) -> Self {
        Self { path, when: r#"[ -x "$theirs" ]"#.into(), run: r#""$theirs""# }
    }
}

pub fn script(site: &Site, hook: Hook, theirs: Option<&Theirs>) -> Result<String> {
    let chain = theirs.map_or_else(String::new, |theirs| {
        let template = if matches!(hook, Hook::PrePush | Hook::PreReceive) { CHAIN_INPUT } else { CHAIN };
        fill(template, &[("PATH", &theirs.path), ("WHEN", &theirs.when), ("RUN", theirs.run)])
    });
    let first = chain + if matches!(hook, Hook::PreCommit) { DEFER } else { "" };
    Ok(fill(SHIM, &[("FIRST", &first), ("HOOK", &hook.to_string()), ("BINARY", &this_binary(site)?)]))
}

/// As a shell word. An agent can replace a copy inside the working tree, so the hooks then go by `PATH` alone.
pub fn this_binary(site: &Site) -> Result<String> {
    let binary = std::env::current_exe().could_not("find this program's path")?;
    let is_in_working_tree = fs_err::canonicalize(&binary)?.starts_with(fs_err::canonicalize(&site.root)?);
    if is_in_working_tree && !site.is_bare {
        return Ok(FROM_PATH.into());
    }
    word(&binary)
}

/// A script that only runs the hook at `path`.
pub fn forwarder(path: &Path) -> Result<String> {
    Ok(fill(FORWARD, &[("PATH", &word(path)?)]))
}

pub fn is_ours(path: &Path) -> Result<bool> {
    lines::contains(path, MARK)
}

/// `path` as one word for sh, which wants forward slashes on Windows too.
pub fn word(path: &Path) -> Result<String> {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(shlex::try_quote(&path).could_not(format_args!("quote {path}"))?.into_owned())
}

/// Replaces each `@NAME@` in one pass, so that a value is never taken for a name.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('@') {
        let named =
            values.iter().find_map(|(name, value)| Some((*value, after.strip_prefix(name)?.strip_prefix('@')?)));
        let (value, after) = named.unwrap_or(("@", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}
