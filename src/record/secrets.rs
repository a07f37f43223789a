//! Masks credentials in text that is about to be committed.

use std::borrow::Cow;

use regex_lite::{Captures, Regex};

const MASK: &str = "[masked]";

/// Lower-case clues, and the pattern to try where one occurs: compiling them all would cost more
/// than the rest of a hook. Group 1, where there is one, is context to keep.
const PATTERNS: &[(&[&str], &str)] = &[
    (&["private key"], r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\z)"),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (&["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-"], r"gl(?:pat|dt|rt|ptt|cbt)-[\w.-]{20,}"),
    (&["akia", "asia"], r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (&["sk-"], r"\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20,})"),
    (&["_live_", "_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    (&["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    (&["hooks.slack.com/", "/api/webhooks/"], r"(hooks\.slack\.com/\w+/|/api/webhooks/)[\w/-]{20,}"),
    (&["aiza", "ya29.", "gocspx-"], r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    (&["npm_", "hf_", "dop_v1_", "shpat_", "gsk_", "xai-"], r"\b(?:npm_|hf_|dop_v1_|shpat_|gsk_|xai-)[A-Za-z0-9]{30,}"),
    (&["pypi-", "dckr_pat_", "hvs.", "age-secret-key-"], r"\b(?:pypi-Ag|dckr_pat_|hvs\.|AGE-SECRET-KEY-)[\w-]{20,}"),
    (&["sg."], r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (&["eyj"], r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (&["://"], r"(://[^\s/:@]*:)[^\s/]+(@)"),
    (&["authorization"], r#"(?i)(authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) +)[\w.~+/=-]{8,}"#),
    (&["bearer "], r"(?i)(bearer +)[\w.~+/=-]{20,}"),
];

const NAMES: [&str; 10] =
    ["passw", "passphrase", "pwd", "secret", "token", "key", "credential", "sig=", "パスワード", "トークン"];
/// Group 1 is the name and what joins it to the value.
const NAMED_VALUE: &str = concat!(
    r"(?i)((?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|secret|private|account|auth)[ _-]?key",
    r#"|credentials?|\bsig|パスワード|トークン)["']?(?:[ \t]*(?:=|:|：|は)[ \t]*| is )"#,
    r"|--(?:password|token|api-key) )",
    r#"("[^"\n]{4,}"|'[^'\n]{4,}'|[!#-&(-~]{6,})"#,
);

pub fn mask(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let has_any = |clues: &[&str]| clues.iter().any(|clue| lower.contains(clue));
    let mut masked = Cow::Borrowed(text);
    for (_, pattern) in PATTERNS.iter().filter(|(clues, _)| has_any(clues)) {
        masked = replace(&masked, pattern, |found| {
            let group = |index| found.get(index).map_or("", |group| group.as_str());
            format!("{}{MASK}{}", group(1), group(2))
        })
        .into();
    }
    if has_any(&NAMES) {
        let hide = |found: &Captures<'_>| {
            if is_credential(&found[1], &found[2]) { format!("{}{MASK}", &found[1]) } else { found[0].into() }
        };
        masked = replace(&masked, NAMED_VALUE, hide).into();
    }
    masked.into_owned()
}

fn replace(text: &str, pattern: &str, with: impl Fn(&Captures<'_>) -> String) -> String {
    Regex::new(pattern).expect("the tests compile every pattern").replace_all(text, with).into_owned()
}

/// Tells `password=swordfish` and `token: a8Xk2` from prose such as "the token is expired".
fn is_credential(name: &str, value: &str) -> bool {
    let is_assigned = name.ends_with('=')
        || name.starts_with("--")
        || (name.to_lowercase().starts_with("pass") && name.contains(':'));
    let word = value.trim_end_matches(['.', ',', ';', '!', '?', ')']);
    let is_plain_word = word.chars().skip(1).all(|c| c.is_ascii_lowercase() || c == '-') && word.len() < 20;
    let is_reference = value.starts_with(['$', '<', '{', '[', '`']) || value.contains('(');
    !is_reference && (is_assigned || !is_plain_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        PATTERNS
            .iter()
            .map(|(_, pattern)| *pattern)
            .chain([NAMED_VALUE])
            .for_each(|pattern| drop(Regex::new(pattern).unwrap()));
    }

    #[test]
    fn credentials_are_masked_in_their_context() {
        let tail = "a1B2c3".repeat(6);
        for (text, masked) in [
            (format!("use ghp_{tail} for 在庫"), "use [masked] for 在庫"),
            (format!("キーはsk-ant-{tail}です"), "キーは[masked]です"),
            (format!("id AKIA{}, ok", "A1".repeat(8)), "id [masked], ok"),
            (format!("AWS_SECRET_ACCESS_KEY={tail}/+x"), "AWS_SECRET_ACCESS_KEY=[masked]"),
            (format!("-H 'Authorization: Bearer {tail}'"), "-H 'Authorization: Bearer [masked]'"),
            (
                format!("a\n-----BEGIN OPENSSH PRIVATE KEY-----\n{tail}\n-----END OPENSSH PRIVATE KEY-----\nb"),
                "a\n[masked]\nb",
            ),
            ("postgres://app:p@ss@db/shop".into(), "postgres://app:[masked]@db/shop"),
            (r#"{"password": "two words"}"#.into(), r#"{"password": [masked]}"#),
            ("my password is hunter2 now".into(), "my password is [masked] now"),
        ] {
            assert_eq!(mask(&text), masked);
        }
    }

    #[test]
    fn talk_about_credentials_stays_verbatim() {
        for text in [
            "the token is expired.",
            "risk-assessment-for-the-new-payment-flow",
            "set API_KEY=$API_KEY",
            "token = lexer.next()",
            "https://example.com:8080/a@b",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
