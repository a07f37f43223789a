//! The text of the scripts in `hooks/`, filled in.

use std::path::Path;

use git_aidlc::error::{Context, Result};
use regex_lite::Regex;

use crate::setup::lines;
use crate::setup::site::Site;

const SHIM: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/shim.sh"));
const CHAIN: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/chain.sh"));
const CHAIN_INPUT: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/chain-input.sh"));
const DEFER: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/defer.sh"));
const FORWARD: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/forward.sh"));
/// This shell word finds the program on `PATH` when the hook runs.
const FROM_PATH: &str = r#""$(command -v git-aidlc)""#;
/// Every script that we write has this line, which tells it from a user's.
const MARK: &str = "# Written by `git aidlc init`";

/// A git hook that gets a shim, which is a short script that hands over to git-aidlc.
#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum GitHook {
    PreCommit,
    CommitMsg,
    PreMergeCommit,
    PrePush,
    PreReceive,
}

impl GitHook {
    pub const IN_A_CLONE: &[Self] = &[Self::PreCommit, Self::CommitMsg, Self::PreMergeCommit, Self::PrePush];

    pub fn all_for(site: &Site) -> &'static [Self] {
        if site.is_bare { &[Self::PreReceive] } else { Self::IN_A_CLONE }
    }
}

/// The project's own hook, which a shim runs first. Each field is a piece of shell script.
pub struct ChainedHook {
    /// This word is the path of the hook, which the other two fields know as `$theirs`.
    pub path: String,
    /// The hook is run only if this condition holds.
    pub when: String,
    /// This command runs the hook.
    pub run: &'static str,
}

impl ChainedHook {
    /// Describes a hook that git itself would run, at a path given as a shell word.
    pub fn program(path: String) -> Self {
        Self { path, when: r#"[ -x "$theirs" ]"#.into(), run: r#""$theirs""# }
    }
}

pub fn script(site: &Site, hook: GitHook, theirs: Option<&ChainedHook>) -> Result<String> {
    let mut first = String::new();
    if let Some(theirs) = theirs {
        // Where git gives the hook input, both their hook and ours must get all of it.
        let template = if matches!(hook, GitHook::PrePush | GitHook::PreReceive) { CHAIN_INPUT } else { CHAIN };
        first = fill(template, &[("PATH", &theirs.path), ("WHEN", &theirs.when), ("RUN", theirs.run)]);
    }
    if matches!(hook, GitHook::PreCommit) {
        first.push_str(DEFER);
    }
    Ok(fill(SHIM, &[("FIRST", &first), ("HOOK", &hook.to_string()), ("BINARY", &this_binary(site)?)]))
}

/// Returns this program's path as a shell word. An agent can replace a copy inside the working tree, so the hooks
/// then go by `PATH` alone.
pub fn this_binary(site: &Site) -> Result<String> {
    let binary = std::env::current_exe().could_not("find this program's path")?;
    let is_in_working_tree = fs_err::canonicalize(&binary)?.starts_with(fs_err::canonicalize(&site.root)?);
    if is_in_working_tree && !site.is_bare {
        return Ok(FROM_PATH.into());
    }
    shell_word(&binary)
}

/// Returns a script that only runs the hook at `path`.
pub fn forwarder(path: &Path) -> Result<String> {
    Ok(fill(FORWARD, &[("PATH", &shell_word(path)?)]))
}

pub fn is_ours(path: &Path) -> Result<bool> {
    lines::contains(path, MARK)
}

/// Whether every line of `script` comes from one of our templates, whatever was filled in.
pub fn is_unedited(script: &str) -> bool {
    let templates = [SHIM, CHAIN, CHAIN_INPUT, DEFER, FORWARD].join("\n");
    let is_from_a_template = |line: &str| templates.lines().any(|template| is_filled_from(line, template));
    script.contains(MARK) && script.lines().all(is_from_a_template)
}

fn is_filled_from(line: &str, template: &str) -> bool {
    const ANY_WORD: &str = r#"(?:[^\s'";&|]|'[^']*'|"[^"]*")+"#;
    if line == template {
        return true;
    }
    let values = [
        ("PATH", ANY_WORD),
        ("BINARY", ANY_WORD),
        ("HOOK", "[a-z-]+"),
        ("WHEN", r#"\[ -[xf] "\$theirs" \](?: && \[ "\$\{0%\.legacy\}" = "\$0" \])?"#),
        ("RUN", r#"(?:AIDLC_CHAINED=1 sh -e )?"\$theirs""#),
    ];
    let pattern = format!("^{}$", fill(&regex_lite::escape(template), &values));
    template.contains('@') && Regex::new(&pattern).expect("a valid pattern").is_match(line)
}

/// Quotes `path` as one word for sh, which wants forward slashes on Windows too.
pub fn shell_word(path: &Path) -> Result<String> {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(shlex::try_quote(&path).could_not(format_args!("quote {path}"))?.into_owned())
}

/// Replaces each `@NAME@` in one pass, so that a value is never taken for a name.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('@') {
        filled.push_str(before);
        if let Some((name, after_name)) = after.split_once('@')
            && let Some((_, value)) = values.iter().find(|(known, _)| *known == name)
        {
            filled.push_str(value);
            rest = after_name;
        } else {
            // This `@` is the script's own, as in `"$@"`.
            filled.push('@');
            rest = after;
        }
    }
    filled + rest
}
