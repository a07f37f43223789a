//! Reads the labelled lines with which an agent ends its reply.

use crate::documents::markdown::plain;

/// What follows the last `LABEL:` that begins a line, however it was set off.
pub fn labelled(reply: &str, label: &str) -> Option<String> {
    reply.lines().rev().find_map(|line| {
        let (name, value) = line.split_once(':')?;
        let is_label = name.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(label);
        is_label.then(|| value.trim_matches(['*', ' ', '\r']).to_owned()).filter(|value| !value.is_empty())
    })
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
}

pub fn verdict(reply: &str) -> Option<Verdict> {
    match plain(&labelled(reply, "verdict")?).trim_end_matches('.').to_lowercase().as_str() {
        "pass" => Some(Verdict::Pass),
        fail if fail.starts_with("fail") => Some(Verdict::Fail),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_last_verdict_passes() {
        let cases = [
            ("Fine.\r\n**Verdict:** PASS\r\n", Some(Verdict::Pass)),
            ("`VERDICT: PASS`", Some(Verdict::Pass)),
            ("VERDICT: PASS\nBut wait.\n## VERDICT: FAIL, no tests", Some(Verdict::Fail)),
            ("VERDICT: PASS or FAIL", None),
            ("End with the line `VERDICT: PASS`", None),
            ("", None),
        ];
        for (reply, expected) in cases {
            assert_eq!(verdict(reply), expected, "{reply}");
        }
    }
}
