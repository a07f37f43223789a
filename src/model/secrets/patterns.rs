//! Credentials that a vendor's prefix, or the syntax around them, gives away.

use std::ops::Range;

use regex_lite::Regex;

use super::shape::{Shape, runs};

/// Lower-case clues, and the pattern to try where one occurs: compiling them all would cost more
/// than the rest of a hook. The secret is group 1, where there is one, or else the whole match.
type Pattern = (&'static [&'static str], &'static str);

/// Whatever these match is a secret.
pub(super) const CERTAIN: &[Pattern] = &[
    (&["private key"], r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\z)"),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (&["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-"], r"gl(?:pat|dt|rt|ptt|cbt)-[\w.-]{20,}"),
    (&["akia", "asia"], r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (&["sk-"], r"\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20,})"),
    (&["_live_", "_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    (&["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    (&["hooks.slack.com/", "/api/webhooks/"], r"(?:hooks\.slack\.com/\w+/|/api/webhooks/)([\w/-]{20,})"),
    (&["aiza", "ya29.", "gocspx-"], r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    (&["npm_", "hf_", "dop_v1_", "shpat_", "gsk_", "xai-"], r"\b(?:npm_|hf_|dop_v1_|shpat_|gsk_|xai-)[A-Za-z0-9]{30,}"),
    (&["pypi-", "dckr_pat_", "hvs.", "age-secret-key-"], r"\b(?:pypi-Ag|dckr_pat_|hvs\.|AGE-SECRET-KEY-)[\w-]{20,}"),
    (&["dapi", "key-"], r"\b(?:dapi|key-)[0-9a-f]{32}\b"),
    (&["sg."], r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (&["eyj"], r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (&["$2a$", "$2b$", "$2y$", "$6$", "$argon2"], r"\$(?:2[aby]|6|argon2id?)\$[\w./+=,$]{30,}"),
    (&["authorization"], r#"(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) +([\w.~+/=-]{8,})"#),
    (&["bearer "], r"(?i)bearer +([\w.~+/=-]{20,})"),
    (&["://"], r"://([0-9A-Za-z]{20,})@"),
    (&["cookie"], r#"(?i)\bcookie["']?: *["']?[\w.-]+=([^\s;"']{8,}(?:; *[\w.-]+=[^\s;"']*)*)"#),
];

/// These mark the place of a password, where there may also be a variable or a placeholder.
pub(super) const PLACES: &[Pattern] = &[
    // A port and a path may come before an @ too.
    (&["://"], r"://[^\s/:@]*:((?:\d*[^\s\d/?#]\S*|\d+))@[\w\[]"),
    (&["@tcp("], r"\w:(\S+)@tcp\("),
    (&["mysql", "mariadb"], r#"\b(?:mysql|mariadb)\w*\b[^\n]{0,200}? -p('[^'\n]+'|"[^"\n]+"|[!-_a-~]{3,})"#),
    (
        &["sshpass", " login ", "mongo"],
        r#"\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)? -)[^\n]{0,200}?-p +('[^'\n]+'|"[^"\n]+"|[!-_a-~]+)"#,
    ),
    (&["redis-cli"], r#"\bredis-cli\b[^\n]{0,200}? -a +('[^'\n]+'|"[^"\n]+"|[!-_a-~]+)"#),
    (&["sqlcmd"], r#"\bsqlcmd\b[^\n]{0,200}? -P *('[^'\n]+'|"[^"\n]+"|[!-_a-~]+)"#),
    (&["sqlplus"], r"\bsqlplus +\w+/([^\s@]+)"),
    (&["curl"], r#"\bcurl\b[^\n]{0,400}? (?:-u *|--user[ =])["']?[^\s:"']+:([^\s"'`]+)"#),
    (&["identified "], r#"(?i)\bidentified (?:with \w+ )?by +('[^'\n]+'|"[^"\n]+")"#),
    (&["openssl"], r"\bopenssl\b[^\n]{0,200}? (?:-k +|pass:)([!-_a-~]+)"),
    (&["zip "], r"\b(?:un)?zip [^\n]{0,200}?-P +([!-_a-~]+)"),
    (&["ldap"], r"\bldap[a-z]+ [^\n]{0,200}?-w +([!-_a-~]+)"),
    (&["htpasswd"], r"\bhtpasswd +-\w*b\w* +\S+ +\S+ +([!-_a-~]+)"),
    (&["machine "], r"\bmachine \S+\s+login \S+\s+password (\S+)"),
];

/// A variable that is set to a long run of hex holds a key, unless its name says what else that is.
pub(super) const HEX_SETTINGS: Pattern = (&["="], r#"\b[A-Z][A-Z0-9_]+=["']?[0-9a-fA-F]{32,}[\w/+=-]*"#);
const PUBLIC_HEX: [&str; 9] = ["SHA", "COMMIT", "REV", "REF", "HASH", "DIGEST", "SUM", "MD5", "_ID"];

/// A user's name and what may be their password, as in "log in with admin / Tr0ub4dor3".
pub(super) const PAIRS: &[Pattern] = &[(
    &["login", "log in", "sign in", "cred", "account", "admin", "root", "/p", "ログイン", "アカウント", "認証情報"],
    concat!(
        r"(?i)(?:(?:\blog ?in|\bsign in|\bcred(?:ential)?s?|\baccount|/ ?(?:pw|pass(?:word)?|パスワード)|ログイン(?:情報)?",
        r"|アカウント|認証情報)(?: (?:is|are|as|with))?[ :：は、　]+[\w.@+-]+|(?:^|[^\w/.-])(?:admin|root))",
        r"(?: / |[/:／])([!-&(-+\-.0-9<-_a-~]{6,})(?:[^!-~]|[,;]|$)"
    ),
)];

pub fn find(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut secrets = matches(text, &lower, CERTAIN);
    let shape = |found: &Range<usize>| Shape::of(text[found.clone()].trim_matches(['"', '\'']));
    secrets.extend(matches(text, &lower, PLACES).into_iter().filter(|found| shape(found) != Shape::Reference));
    secrets.extend(matches(text, &lower, PAIRS).into_iter().filter(|found| shape(found) == Shape::Scrambled));
    let has_long_hex = runs(text, |c| c.is_ascii_hexdigit()).any(|run| run.len() >= 32);
    if has_long_hex {
        for setting in matches(text, &lower, &[HEX_SETTINGS]) {
            let (name, value) = text[setting.clone()].split_once('=').unwrap_or_default();
            if !PUBLIC_HEX.iter().any(|word| name.contains(word)) {
                secrets.push(setting.end - value.trim_start_matches(['"', '\'']).len()..setting.end);
            }
        }
    }
    secrets
}

fn matches(text: &str, lower: &str, patterns: &[Pattern]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (_, pattern) in patterns.iter().filter(|(clues, _)| clues.iter().any(|clue| lower.contains(clue))) {
        let regex = Regex::new(pattern).expect("the tests compile every pattern");
        found.extend(regex.captures_iter(text).filter_map(|groups| Some(groups.get(1).or(groups.get(0))?.range())));
    }
    found
}
