//! A person as a commit names them, which is often not as `approvers` does.

use unicode_normalization::UnicodeNormalization;

/// Mailboxes that many people have, each at their own domain.
const COMMON_MAILBOXES: [&str; 10] =
    ["admin", "contact", "dev", "git", "github", "hello", "info", "mail", "me", "noreply"];

/// The name and the address of a commit's author or co-author.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    pub address: String,
}

impl Identity {
    /// Reads the lines of a commit message that read `KEY Name <address>`.
    pub fn named_in(message: &str, key: &str) -> Vec<Self> {
        let read = |line: &str| {
            let (start, rest) = line.trim().split_at_checked(key.len())?;
            if !start.eq_ignore_ascii_case(key) {
                return None;
            }
            let (name, address) = rest.strip_suffix('>')?.rsplit_once('<')?;
            Some(Self { name: name.trim().into(), address: address.into() })
        };
        message.lines().filter_map(read).collect()
    }

    /// The forge login in an address such as `12+ann@users.noreply.github.com` or GitLab's `12-ann@…`.
    pub fn login(&self) -> Option<&str> {
        login_in(&self.address)
    }

    /// Whether this could be the person who is listed as `listed`, by an address or a short name.
    pub fn resembles(&self, listed: &str) -> bool {
        let Some(theirs) = handle(listed) else { return false };
        handle(&self.address).is_some_and(|own| own == theirs) || letters(&self.name) == theirs
    }

    /// Whether the two have the same name, case and punctuation aside.
    pub fn shares_name_with(&self, other: &Self) -> bool {
        let name = letters(&self.name);
        !name.is_empty() && name == letters(&other.name)
    }
}

fn login_in(address: &str) -> Option<&str> {
    let (mailbox, domain) = address.split_once('@')?;
    if !domain.to_lowercase().starts_with("users.noreply.") {
        return None;
    }
    match mailbox.split_once(['+', '-']) {
        Some((number, login)) if number.bytes().all(|byte| byte.is_ascii_digit()) => Some(login),
        _ => Some(mailbox),
    }
}

/// What tends to stay the same across one person's addresses: `annlee` for `Ann.Lee+git@home.example`.
fn handle(address: &str) -> Option<String> {
    let mailbox = login_in(address).or_else(|| address.split(['@', '+']).next())?;
    let handle = letters(mailbox);
    if handle.is_empty() || COMMON_MAILBOXES.contains(&handle.as_str()) {
        return None;
    }
    Some(handle)
}

/// The letters and digits of a text, in lower case.
fn letters(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_persons_addresses_resemble_each_other() {
        for (author, listed, is_alike) in [
            ("A <12+ann@users.noreply.github.com>", "ann@example.com", true),
            ("A <12-ann-lee@users.noreply.gitlab.com>", "ann.lee@example.com", true),
            ("A <Ann+git@laptop.local>", "ann@example.com", true),
            ("A <ann@example.com>", "ann", true),
            ("Ann Lee <al@home.example>", "ann.lee@example.com", true),
            ("Joann <joann@example.com>", "ann@example.com", false),
            ("Bob <me@bob.example>", "me@ann.example", false),
        ] {
            let identities = Identity::named_in(&format!("Subject\n\nco-authored-by: {author}\n"), "Co-authored-by:");
            assert_eq!(identities[0].resembles(listed), is_alike, "{author} and {listed}");
        }
    }
}
