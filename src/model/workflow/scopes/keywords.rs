//! Guesses a scope from the words of a request. It is only the fallback for when nobody has recommended one, so it
//! would rather find nothing than take a word out of its context: "add a bug report form" is no bug.

use unicode_normalization::UnicodeNormalization;

use crate::model::workflow::Scope;

/// Past this many words a keyword says little, unless it opens the request.
const SHORT_REQUEST: usize = 5;

/// These words may come before the one that says what is asked for.
const COURTESIES: &[&str] = &["please", "can", "could", "would", "you", "i", "we", "want", "need", "to", "let's"];

/// After one of these, a keyword counts only as the very thing to be made, as in "build a prototype of the cart".
const MAKING_VERBS: &[&str] = &["add", "build", "create", "do", "implement", "make", "prepare", "run", "write"];
const ARTICLES: &[&str] = &["a", "an", "the", "our", "some", "quick", "small"];
/// One of these shows that the name of the thing to be made has ended.
const LINKS: &[&str] = &["about", "for", "in", "of", "on", "that", "to", "with"];

/// After one of these, a keyword is only the subject of some other change, as in "show the deploy time".
const OTHER_VERBS: &[&str] = &[
    "allow",
    "delete",
    "display",
    "document",
    "enable",
    "export",
    "filter",
    "hide",
    "let",
    "list",
    "log",
    "move",
    "rename",
    "search",
    "show",
    "sort",
    "support",
    "translate",
];

/// Besides hiragana, only these may follow a keyword that a Japanese sentence asks for. They say to do or to make it.
const DOING_IN_JAPANESE: &[&str] =
    &["作成", "構築", "対応", "実施", "準備", "開催", "発生", "調査", "作", "直", "行", "出", "願", "下", "欲"];
/// These turn "do it" into "make it possible" or "don't do it".
const NOT_ASKING_IN_JAPANESE: &[&str] = &["でき", "れる", "せる", "ように", "ない", "せず"];

impl Scope {
    /// A vulnerability must never pass for a lesser change, so this scope's keywords count anywhere in a request.
    pub fn takes_precedence(&self) -> bool {
        self.name.as_str() == "security-patch"
    }
}

/// Finds the scope that the request's own words point to, if any does.
pub fn scope_by_keywords<'a>(scopes: &'a [Scope], request: &str) -> Option<&'a Scope> {
    let request = normalized(request);
    if let Some(urgent) = scopes.iter().find(|scope| scope.takes_precedence() && is_mentioned(scope, &request)) {
        return Some(urgent);
    }
    let mut best = None;
    for scope in scopes {
        for keyword in &scope.keywords {
            if let Some(distance) = distance_from_main_verb(&request, &normalized(keyword))
                && best.is_none_or(|(least, _)| distance < least)
            {
                best = Some((distance, scope));
            }
        }
    }
    best.map(|(_, scope)| scope)
}

fn normalized(text: &str) -> String {
    text.trim().nfkc().collect::<String>().to_lowercase()
}

/// Here even part of a name counts, as "cve" does in "CVE-2027-1234".
fn is_mentioned(scope: &Scope, request: &str) -> bool {
    let mut keywords = scope.keywords.iter().map(|keyword| normalized(keyword));
    keywords.any(|keyword| !occurrences(request, &keyword, |c| c.is_ascii_alphanumeric()).is_empty())
}

/// This is the text on either side of a keyword.
struct Occurrence<'a> {
    before: &'a str,
    after: &'a str,
}

fn occurrences<'a>(request: &'a str, keyword: &str, continues_word: fn(char) -> bool) -> Vec<Occurrence<'a>> {
    let mut found = Vec::new();
    for (start, _) in request.match_indices(keyword) {
        let before = &request[..start];
        let after = &request[start + keyword.len()..];
        // Scripts without spaces have no word boundaries to respect.
        let is_part_of_a_word =
            keyword.is_ascii() && (before.ends_with(continues_word) || after.starts_with(continues_word));
        if !keyword.is_empty() && !is_part_of_a_word {
            found.push(Occurrence { before, after });
        }
    }
    found
}

/// Returns how many bytes lie between the keyword and the place of the main verb, if the keyword says what is asked
/// for. That place is the start of the request, or in Japanese the end of a sentence.
fn distance_from_main_verb(request: &str, keyword: &str) -> Option<usize> {
    let has_kana = request.contains(|c| matches!(c, 'ぁ'..='ヿ'));
    let has_ideographs = request.contains(|c| matches!(c, '一'..='鿿'));
    let distance = |Occurrence { before, after }| {
        if has_kana || (has_ideographs && !before.is_empty()) {
            return distance_in_japanese(after);
        }
        if is_asked_for_in_english(request, before, after) { Some(before.len()) } else { None }
    };
    let continues_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    occurrences(request, keyword, continues_name).into_iter().filter_map(distance).min()
}

/// Other languages that put spaces between words get the same rule, without the help of the lists.
fn is_asked_for_in_english(request: &str, before: &str, after: &str) -> bool {
    let leading: Vec<_> = words(before).skip_while(|word| COURTESIES.contains(word)).collect();
    let Some((verb, between)) = leading.split_first() else { return true };
    if MAKING_VERBS.contains(verb) {
        let ends_the_name = words(after).next().is_none_or(|word| LINKS.contains(&word));
        return ends_the_name && between.iter().all(|word| ARTICLES.contains(word));
    }
    !OTHER_VERBS.contains(verb) && words(request).nth(SHORT_REQUEST).is_none()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
        .map(|word| word.trim_matches([',', '.', ':', ';', '!', '?', '"', '-']))
        .filter(|word| !word.is_empty())
}

fn distance_in_japanese(after: &str) -> Option<usize> {
    let ending = after.split(['。', '!', '?', ':', '\n']).next().unwrap_or_default();
    if NOT_ASKING_IN_JAPANESE.iter().any(|form| ending.contains(form)) {
        return None;
    }
    let mut rest = ending.to_owned();
    for verb in DOING_IN_JAPANESE {
        rest = rest.replace(verb, "");
    }
    let names_nothing_more = rest.chars().all(|c| matches!(c, 'ぁ'..='ゖ') || !c.is_alphanumeric());
    if names_nothing_more { Some(ending.len()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::workflow::Catalog;

    /// Each row has a scope, or `none`, and the requests that point to it.
    fn check(table: &[(&str, &[&str])]) {
        let catalog = Catalog::default();
        let scopes = catalog.scopes(&catalog.workflow(&"aidlc".parse().unwrap()).unwrap()).unwrap();
        let mut misread = Vec::new();
        for (expected, requests) in table {
            for request in *requests {
                let found = scope_by_keywords(&scopes, request).map_or("none", |scope| scope.name.as_str());
                if found != *expected {
                    misread.push(format!("{request}: {found}, not {expected}"));
                }
            }
        }
        assert!(misread.is_empty(), "{misread:#?}");
    }

    #[test]
    fn ordinary_requests_in_english() {
        check(&[
            (
                "none",
                &[
                    "rename _isnumber",
                    "rename fix_total",
                    "round totals",
                    "add a prefix option",
                    "add a bug report form",
                    "add a deploy button",
                    "add a PATCH endpoint",
                    "add a training page",
                    "show the deploy time",
                    "let customers report a bug",
                    "let customers report a bug from inside the app",
                    "fixed-width font for ids",
                    "update the README with the steps for a deployment",
                    "",
                ],
            ),
            (
                "bugfix",
                &[
                    "Fix the rounding BUG",
                    "fix the total that is rounded twice on the invoice page",
                    "Could you please fix the total on the invoice page?",
                    "fix the deploy script",
                    "login is broken",
                    "app crashes on login",
                    "add() subtracts, please fix it",
                ],
            ),
            (
                "security-patch",
                &[
                    "fix the XSS vulnerability",
                    "fix XSS",
                    "fix a security bug",
                    "fix the SQL injection in the search box of the admin page",
                    "bump lodash, since CVE-2027-1234 affects the version that we use",
                    "refactor the login so that it is no longer open to CSRF",
                ],
            ),
            (
                "refactor",
                &["clean up the parser", "simplify the bug tracker", "please refactor the cart and its tests"],
            ),
            ("poc", &["build a prototype of the search page", "spike: streaming uploads"]),
            ("mvp", &["create an MVP for a recipe app"]),
            ("infra", &["deploy the API to a second region"]),
            ("express", &["express: wish lists"]),
        ]);
    }

    #[test]
    fn ordinary_requests_in_japanese() {
        check(&[
            (
                "none",
                &[
                    "注文を修正できる画面を作る",
                    "注文を修正できるようにする",
                    "注文の修正機能を追加して",
                    "注文修正画面",
                    "バグを報告するフォームを追加する",
                    "料金表を見直して",
                    "デプロイの履歴を表示する",
                    "研修の申込ページを作る",
                    "関数の名前を変える",
                ],
            ),
            (
                "bugfix",
                &[
                    "ログインのバグを修正する",
                    "ログインのバグを直す",
                    "合計の丸めを直してください。",
                    "バグ直して",
                    "不具合修正",
                    "検索に不具合があります。空の文字列で落ちます",
                    "デプロイを修正してほしい",
                ],
            ),
            (
                "security-patch",
                &["XSSの脆弱性を修正する", "検索欄のSQLインジェクションを直して", "セキュリティのバグを直す"],
            ),
            ("refactor", &["パーサーをリファクタリングしたい", "決済まわりのコードを整理する"]),
            ("poc", &["検索のプロトタイプを作って"]),
            ("mvp", &["ＭＶＰを作る"]),
            ("infra", &["ステージングのインフラを構築する"]),
        ]);
    }
}
