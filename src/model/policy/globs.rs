//! Path patterns.

use std::fmt;
use std::str::FromStr;

use derive_more::Display;
use gix::glob::wildmatch;
use gix::glob::wildmatch::Mode;
use itertools::Itertools;
use serde::Deserialize;
use serde_with::DeserializeFromStr;
use unicode_normalization::UnicodeNormalization;

use super::Edition;
use crate::model::text;

/// The part of a pattern that stands for any number of folders.
const ANY_DEPTH: &str = "**";

/// Patterns from the top of the repository. `*` stays within a folder and `**` doesn't; a pattern
/// that names a folder matches all that it holds.
///
/// A pattern that lets a change through is read narrowly, and one that asks more of it broadly.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Globs(Vec<Glob>);

#[derive(Debug, Clone, PartialEq, Display, DeserializeFromStr)]
pub struct Glob(String);

/// Whether one part of a pattern fits the name of one file or folder.
type PartFits = fn(&str, &str) -> bool;

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Glob> {
        self.0.iter()
    }

    /// Whether a rule with these patterns applies to `path`.
    pub(super) fn apply_to(&self, path: &str, edition: Edition) -> bool {
        match edition {
            Edition::First => self.iter().any(|glob| glob.matches(path, fits_as_wildcards_in_any_case)),
            // The root of `vendor/lib/**` is itself a changed path where it is a submodule or a link.
            Edition::Current => {
                self.iter().any(|glob| glob.matches(path, fits_broadly) || glob.matches(&format!("{path}/"), fits_root))
            }
        }
    }

    /// Whether a pattern leads through `path`, as `vendor/lib/src/*.c` leads through `vendor/lib`.
    pub(super) fn lead_through(&self, path: &str) -> bool {
        self.iter().any(|glob| {
            let mut parts = glob.parts().take_while(|part| *part != ANY_DEPTH);
            path.split('/').all(|name| parts.next().is_some_and(|part| fits_broadly(part, name)))
        })
    }

    /// Whether these patterns surely match all that `other` does.
    pub fn include(&self, other: &Glob) -> bool {
        self.iter().any(|glob| glob.includes(other))
    }
}

impl Glob {
    fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/')
    }

    /// Whether this pattern lets a change to `path` through.
    pub(super) fn permits(&self, path: &str, edition: Edition) -> bool {
        match edition {
            Edition::First => self.matches(path, fits),
            Edition::Current => self.matches(path, fits_as_written),
        }
    }

    /// Whether one of its parts is `name`, with no wildcard.
    pub(super) fn spells_out(&self, name: &str) -> bool {
        self.parts().any(|part| part.eq_ignore_ascii_case(name))
    }

    /// Only a pattern without a wildcard at its end names a folder: `*.md` is no pass for `x.md/main.rs`.
    fn names_folder(&self) -> bool {
        self.parts().next_back().is_some_and(|last| !last.contains(['*', '?']))
    }

    fn matches(&self, path: &str, fits: PartFits) -> bool {
        let names: Vec<_> = path.split('/').collect();
        // How many of the path's names the parts so far may have used up, in rising order.
        let mut used = vec![0];
        let mut parts = self.parts().peekable();
        while let Some(part) = parts.next() {
            let Some(&fewest) = used.first() else { return false };
            if part != ANY_DEPTH {
                used.retain(|count| names.get(*count).is_some_and(|name| fits(part, name)));
                for count in &mut used {
                    *count += 1;
                }
            } else if parts.peek().is_some() {
                used = (fewest..=names.len()).collect();
            } else {
                return fewest < names.len();
            }
        }
        if self.names_folder() { !used.is_empty() } else { used.contains(&names.len()) }
    }

    fn includes(&self, other: &Self) -> bool {
        if self == other || self.0 == ANY_DEPTH {
            return true;
        }
        let folder = match self.0.strip_suffix("/**") {
            Some(folder) => folder,
            None if self.names_folder() => &self.0,
            None => return false,
        };
        other.0.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

fn fits_as_wildcards_in_any_case(part: &str, name: &str) -> bool {
    wildmatch(part.into(), name.into(), Mode::IGNORE_CASE)
}

/// Brackets are ordinary characters, since web frameworks name folders `[org]`.
fn fits_as_written(part: &str, name: &str) -> bool {
    if part.contains('[') { fits(&part.replace('[', "\\["), name) } else { fits(part, name) }
}

/// On some file systems `SRC` is `src`, and an accent is the same however it is composed. Whoever
/// wrote `[ab]` may have meant either letter.
fn fits_broadly(part: &str, name: &str) -> bool {
    let folded = |text: &str| text.to_lowercase().nfc().collect::<String>();
    let part = folded(part);
    let name = folded(name);
    fits_as_written(&part, &name) || fits(&part, &name)
}

/// For a path with a slash at its end, whose last, empty name only `**` may stand for.
fn fits_root(part: &str, name: &str) -> bool {
    !name.is_empty() && fits_broadly(part, name)
}

impl fmt::Display for Globs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::listed(&self.0))
    }
}

impl FromStr for Glob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = text.split('/').filter(|part| !["", "."].contains(part)).join("/");
        let leaves_the_tree = pattern.split('/').any(|part| part == "..");
        if pattern.is_empty() || leaves_the_tree || pattern.starts_with('!') || pattern.contains(['{', '\\']) {
            return Err(format!(
                "`{text}` can't be used: write one path pattern with / and *, not negated and without braces or `..`"
            ));
        }
        Ok(Self(pattern))
    }
}

/// Whether `name` fits a pattern of wildcards. The name is no path, so `*` matches slashes too.
pub fn fits(pattern: &str, name: &str) -> bool {
    wildmatch(pattern.into(), name.into(), Mode::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glob(pattern: &str) -> Glob {
        pattern.parse().unwrap()
    }

    #[test]
    fn patterns_start_at_the_top() {
        for (pattern, path, matches) in [
            ("docs/**", "docs/a/b.md", true),
            ("docs/", "docs/a/b.md", true),
            ("./docs//a", "docs/a/b.md", true),
            ("docs", "src/docs/a.py", false),
            ("*.md", "README.md", true),
            ("*.md", "src/README.md", false),
            ("*.md", "x.md/main.rs", false),
            ("**/*.md", "README.md", true),
            ("**/*.md", "src/a/README.md", true),
            ("src/*", "src", false),
            ("a/**/b/**/c", "a/b/x/b/c/d", true),
            ("app/[org]/billing/**", "app/[org]/billing/page.tsx", true),
            ("app/[org]", "app/[org]/page.tsx", true),
            ("app/[[...slug]]/*.tsx", "app/[[...slug]]/page.tsx", true),
        ] {
            assert_eq!(glob(pattern).permits(path, Edition::Current), matches, "{pattern} permits {path}");
            assert_eq!(Globs(vec![glob(pattern)]).apply_to(path, Edition::Current), matches, "{pattern} guards {path}");
        }
    }

    #[test]
    fn a_doubtful_match_guards_and_does_not_permit() {
        for (pattern, path) in [
            ("app/[org]/**", "app/o/page.tsx"),
            ("app/[org]/*.[jt]s", "app/[org]/page.ts"),
            ("vendor/lib/**", "vendor/lib"),
            ("src/auth", "SRC/Auth/login.py"),
            ("caf\u{e9}/**", "CAFE\u{301}/menu"),
        ] {
            assert!(Globs(vec![glob(pattern)]).apply_to(path, Edition::Current), "{pattern} guards {path}");
            assert!(!glob(pattern).permits(path, Edition::Current), "{pattern} permits {path}");
        }
    }

    #[test]
    fn a_folder_includes_the_patterns_inside_it() {
        for (outer, inner, includes) in [
            ("src", "src/auth/**", true),
            ("src/**", "src/*.py", true),
            ("**", "*.md", true),
            ("src/auth/**", "src/**", false),
            ("src/*", "src/*/keys", false),
            ("src", "src2", false),
        ] {
            assert_eq!(glob(outer).includes(&glob(inner)), includes, "{outer} and {inner}");
        }
    }
}
