use clap::ValueEnum;
use git_aidlc::model::digest::Digest;
use git_aidlc::model::engine::EventId;
use git_aidlc::model::finding::{Finding, Rule};
use git_aidlc::model::names::ObjectId;
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use git_aidlc::ops::verify::{DecisionRow, LandingRow, ProofRow, Report, WaiverRow};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::{Format, render};

const AWKWARD: &[&str] = &[
    "plain 在庫",
    "::warning::a",
    "a\n::warning::b\r::warning::c",
    "a ##[warning]b ###[group]c ##vso[task.logissue]d",
    "\u{1b}[2J\u{9b}0m\u{202e}\u{e0041}",
    "</td><script>a</script> ]]> &amp; \"",
    "a | b \\| `c` **d** [e](f) ![g](h) <https://i> ~~j~~ $k$",
    "50%0A, a: b",
];

fn commit() -> ObjectId {
    "a".repeat(40).parse().unwrap()
}

/// Returns a report with `words` in every field that a branch can influence.
fn quoting(words: &str) -> Report {
    let quoted = || words.to_string();
    let finding = |rule| {
        Finding::new(rule, words, Remedy::Amend { path: words.into() }).in_file(words).on_line(3).in_commit(commit())
    };
    Report {
        findings: vec![finding(Rule::Unproven), finding(Rule::Unproven)],
        notes: vec![finding(Rule::Checkbox)],
        decisions: vec![DecisionRow {
            void: None,
            event: EventId(Digest::of(words)),
            intent: quoted(),
            what: quoted(),
            who: vec![quoted()],
            time: quoted(),
            evidence: quoted(),
            words: Some(quoted()),
            reasons: Some(quoted()),
        }],
        proofs: vec![ProofRow { who: quoted(), evidence: quoted(), time: Some(quoted()) }],
        waivers: vec![WaiverRow {
            reason: quoted(),
            who: Some(quoted()),
            time: quoted(),
            removes: Vec::from_iter(format!("aidlc/spaces/a/intents/{words}").parse()),
        }],
        landings: vec![LandingRow { base: commit(), head: commit(), subject: quoted(), ok: true, proofs: Vec::new() }],
        ok: false,
        ..Report::new(commit(), commit())
    }
}

fn shown(report: &Report, format: Format) -> String {
    let styles = regex_lite::Regex::new("\u{1b}\\[[0-9;]*m").unwrap();
    styles.replace_all(&render(report, format), "").into_owned()
}

fn parsed(report: &Report, format: Format) -> Value {
    serde_json::from_str(&render(report, format)).unwrap()
}

#[test]
fn no_format_lets_the_branch_command_a_terminal_or_a_runner() {
    for &format in Format::value_variants() {
        for words in AWKWARD {
            let output = shown(&quoting(words), format);
            let commands = output.lines().filter(|line| line.trim_start().starts_with("::")).count();
            assert_eq!(commands, if format == Format::Github { 4 } else { 0 }, "{output}");
            assert!(!output.contains("##[") && !output.contains("##vso["), "{output}");
            assert!(!output.chars().any(|c| c != '\n' && text::is_deceptive(c)), "{output:?}");
        }
    }
}

#[test]
fn every_format_names_findings_notes_and_waivers() {
    for &format in Format::value_variants() {
        let mut report = quoting("words");
        report.findings[0].remedy = Remedy::Amend { path: "the remedy".into() };
        report.notes[0].message = "the slip".into();
        report.waivers[0].reason = "the reason".into();
        let output = shown(&report, format);
        for expected in ["unproven", "the remedy", "checkbox", "the slip", "the reason"] {
            assert!(output.contains(expected), "{expected} is not in {output}");
        }
    }
}

#[test]
fn json_reads_back_exactly() {
    for words in AWKWARD {
        assert_eq!(parsed(&quoting(words), Format::Json)["findings"][0]["message"], *words);
    }
}

#[test]
fn markdown_renders_the_branch_as_text() {
    let outline = |words: &str| {
        let markdown = render(&quoting(words), Format::Markdown);
        let mut structure = Vec::new();
        let mut text = String::new();
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Text(part) => text.push_str(&part),
                other => structure.push(other.into_static()),
            }
        }
        (structure, text)
    };
    let (expected, _) = outline("plain");
    assert_eq!(expected.iter().filter(|event| matches!(event, Event::Start(Tag::Table(_)))).count(), 4);
    for words in AWKWARD {
        assert_eq!(outline(words).0, expected, "{words}");
    }
    assert!(outline("a | `b` <c> [d](e)").1.contains("a | `b` <c> [d](e)"));
    assert!(render(&quoting("@team a@example.com"), Format::Markdown).contains("@<!---->team a@example.com"));
}

#[test]
fn a_step_summary_stays_under_its_limit() {
    let one = quoting(&"\u{e0041}".repeat(2000));
    let mut report = Report { ok: false, ..Report::new(commit(), commit()) };
    for _ in 0..300 {
        report.findings.extend(one.findings.clone());
        report.notes.extend(one.notes.clone());
        report.decisions.extend(one.decisions.clone());
        report.proofs.extend(one.proofs.clone());
        report.waivers.extend(one.waivers.clone());
        report.landings.extend(one.landings.clone());
    }
    let summary = render(&report, Format::Markdown);
    assert!(summary.len() < 1 << 20 && summary.contains("more, which"));
}

#[test]
fn annotations_encode_their_delimiters() {
    assert_eq!(
        shown(&quoting("5%, a: b"), Format::Github).lines().next().unwrap(),
        "::error file=5%25%2C a%3A b,line=3,title=unproven::5%25, a: b (commit aaaaaaaaaa). To fix: git aidlc amend '5%25, a: b'"
    );
}

#[test]
fn sarif_holds_no_link_or_placeholder() {
    let result = &parsed(&quoting("[a](b) {0}"), Format::Sarif)["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().starts_with(r"\[a\](b) {{0}}"));
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "%5Ba%5D%28b%29%20%7B0%7D");
}

#[test]
fn code_quality_issues_have_a_file_and_a_fingerprint_of_their_own() {
    let issues = parsed(&quoting("a"), Format::Gitlab);
    assert_ne!(issues[0]["fingerprint"], issues[1]["fingerprint"]);
    assert_eq!(issues[2]["location"], json!({"path": ".aidlc/config.yaml", "lines": {"begin": 1}}));
}

#[test]
fn junit_escapes_markup() {
    let xml = render(&quoting("<a> & \"\u{ffff}"), Format::Junit);
    assert!(xml.contains("message=\"&lt;a&gt; &amp; &quot;\u{fffd} (commit"), "{xml}");
}

#[test]
fn report_only_findings_fail_nothing() {
    let failures = [
        (Format::Github, "::error"),
        (Format::Sarif, "\"error\""),
        (Format::Junit, "<failure"),
        (Format::Gitlab, "blocker"),
    ];
    for (format, failure) in failures {
        assert!(render(&quoting("a"), format).contains(failure));
        assert!(!render(&Report { report_only: true, ..quoting("a") }, format).contains(failure));
    }
}
