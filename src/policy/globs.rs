//! Path patterns.

use std::fmt;
use std::str::FromStr;

use derive_more::Display;
use gix::glob::wildmatch;
use gix::glob::wildmatch::Mode;
use serde::Deserialize;
use serde_with::DeserializeFromStr;

use crate::text;

/// Patterns from the top of the repository. `*` stays within a folder and `**` doesn't; a pattern
/// that matches a folder matches all that it holds.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Globs(Vec<Glob>);

#[derive(Debug, Clone, PartialEq, Display, DeserializeFromStr)]
struct Glob(String);

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        self.matches_with(path, Mode::empty())
    }

    /// For rules that restrict: on some file systems `SRC/auth` is `src/auth`.
    pub fn matches_in_any_case(&self, path: &str) -> bool {
        self.matches_with(path, Mode::IGNORE_CASE)
    }

    fn matches_with(&self, path: &str, mode: Mode) -> bool {
        let prefixes = || path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        let fits = |glob: &Glob, prefix: &str| {
            wildmatch(glob.0.as_str().into(), prefix.into(), mode | Mode::NO_MATCH_SLASH_LITERAL)
        };
        // Only a pattern without a wildcard at its end names a folder: `*.md` is no pass for `x.md/main.rs`.
        let names_folder = |glob: &Glob| !glob.0.rsplit('/').next().is_some_and(|last| last.contains(['*', '?', '[']));
        self.0
            .iter()
            .any(|glob| if names_folder(glob) { prefixes().any(|prefix| fits(glob, prefix)) } else { fits(glob, path) })
    }
}

impl fmt::Display for Globs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::listed(&self.0))
    }
}

impl FromStr for Glob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = text.trim_start_matches("./").trim_matches('/');
        if pattern.is_empty() || pattern.starts_with('!') || pattern.contains(['{', '\\']) {
            return Err(format!(
                "`{text}` can't be used: write one path pattern with / and *, not negated and without braces"
            ));
        }
        Ok(Self(pattern.into()))
    }
}

/// For a name that is no path, so that `*` matches slashes too.
pub fn fits(pattern: &str, name: &str) -> bool {
    wildmatch(pattern.into(), name.into(), Mode::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_start_at_the_top() {
        for (pattern, path, matches) in [
            ("docs/**", "docs/a/b.md", true),
            ("docs/", "docs/a/b.md", true),
            ("./docs", "docs/a.md", true),
            ("docs", "src/docs/a.py", false),
            ("*.md", "README.md", true),
            ("*.md", "src/README.md", false),
            ("*.md", "x.md/main.rs", false),
            ("**/*.md", "README.md", true),
            ("**/*.md", "src/a/README.md", true),
        ] {
            assert_eq!(Globs(vec![pattern.parse().unwrap()]).matches(path), matches, "{pattern} on {path}");
        }
    }
}
