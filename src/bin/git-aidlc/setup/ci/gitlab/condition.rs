//! The expressions in GitLab's `rules:if`, such as `$CI_COMMIT_BRANCH == "main" || $NIGHTLY`.

use std::collections::BTreeMap;

use regex_lite::Regex;

pub type Variables = BTreeMap<String, String>;

const TOKEN: &str = r#"\$\{?\w+\}?|"[^"]*"|'[^']*'|/(?:\\.|[^/\\])*/[a-zA-Z]*|null|&&|\|\||[=!][=~]|\S"#;
/// GitLab itself takes no more, and the limit bounds the recursion below.
const MOST_TOKENS: usize = 200;

/// None for an expression that this doesn't understand.
pub fn holds(expression: &str, variables: &Variables) -> Option<bool> {
    let token = Regex::new(TOKEN).expect("a valid pattern");
    let tokens: Vec<&str> = token.find_iter(expression).map(|found| found.as_str()).collect();
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let mut reader = Reader { rest: &tokens, variables };
    let holds = reader.alternatives()?;
    reader.rest.is_empty().then_some(holds)
}

/// Whether `text` matches a pattern written as `/pattern/flags`. None where it is no such pattern.
pub fn matches(text: &str, pattern: &str) -> Option<bool> {
    let (body, flags) = pattern.strip_prefix('/')?.rsplit_once('/')?;
    let flags = if flags.is_empty() { String::new() } else { format!("(?{flags})") };
    Some(Regex::new(&(flags + &body.replace("\\/", "/"))).ok()?.is_match(text))
}

struct Reader<'a> {
    rest: &'a [&'a str],
    variables: &'a Variables,
}

/// An unset variable is `Null`, which equals no text, not even the empty one.
#[derive(PartialEq)]
enum Operand<'a> {
    Null,
    Text(&'a str),
}

impl<'a> Operand<'a> {
    fn text(&self) -> &'a str {
        match self {
            Self::Null => "",
            Self::Text(text) => text,
        }
    }
}

impl<'a> Reader<'a> {
    fn takes(&mut self, token: &str) -> bool {
        let is_next = self.rest.first() == Some(&token);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn alternatives(&mut self) -> Option<bool> {
        let mut any_holds = self.conjunction()?;
        while self.takes("||") {
            any_holds |= self.conjunction()?;
        }
        Some(any_holds)
    }

    fn conjunction(&mut self) -> Option<bool> {
        let mut all_hold = self.comparison()?;
        while self.takes("&&") {
            all_hold &= self.comparison()?;
        }
        Some(all_hold)
    }

    fn comparison(&mut self) -> Option<bool> {
        if self.takes("!") {
            return self.comparison().map(|holds| !holds);
        }
        if self.takes("(") {
            let holds = self.alternatives()?;
            return self.takes(")").then_some(holds);
        }
        let left = self.operand()?;
        if self.takes("==") {
            Some(left == self.operand()?)
        } else if self.takes("!=") {
            Some(left != self.operand()?)
        } else if self.takes("=~") {
            matches(left.text(), self.operand()?.text())
        } else if self.takes("!~") {
            matches(left.text(), self.operand()?.text()).map(|is_match| !is_match)
        } else {
            Some(!left.text().is_empty())
        }
    }

    fn operand(&mut self) -> Option<Operand<'a>> {
        let (&token, rest) = self.rest.split_first()?;
        self.rest = rest;
        if token == "null" {
            return Some(Operand::Null);
        }
        match token.chars().next()? {
            '$' => match self.variables.get(token.trim_matches(['$', '{', '}'])) {
                Some(value) => Some(Operand::Text(value)),
                None => Some(Operand::Null),
            },
            '"' | '\'' => token.get(1..token.len() - 1).map(Operand::Text),
            '/' => Some(Operand::Text(token)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_are_read_as_gitlab_documents_them() {
        let variables = Variables::from([("REF".into(), "Topic/1".into()), ("EMPTY".into(), String::new())]);
        let cases = [
            ("$REF", Some(true)),
            ("$EMPTY || $UNSET", Some(false)),
            ("$UNSET == null && $EMPTY != null && ${EMPTY} == ''", Some(true)),
            (r"$REF =~ /^topic\/\d/i", Some(true)),
            ("$REF !~ /^Topic/", Some(false)),
            ("$REF || $UNSET && $UNSET", Some(true)),
            ("($REF || $UNSET) && $UNSET", Some(false)),
            ("$REF == \"a && b\"", Some(false)),
            ("$REF =~ $UNSET", None),
            ("$[[ inputs.run ]]", None),
            ("($REF", None),
            ("\"", None),
        ];
        for (expression, expected) in cases {
            assert_eq!(holds(expression, &variables), expected, "{expression}");
        }
    }
}
