//! A pull request's title and body, from the committed record.

use git_aidlc::Intent;
use git_aidlc::model::documents::markdown::{Document, plain};
use git_aidlc::model::documents::questions::Question;
use git_aidlc::model::engine::{Action, Event, Evidence};
use git_aidlc::model::names::paths;
use git_aidlc::model::{secrets, text};
use git_aidlc::ops::pull_request::Story;

use super::verdict::markdown::{literal, row, section_within, table};

/// Four sections of this size fit on a Windows command line, and so in any forge's limit.
const SECTION_BYTES: usize = 6_000;

pub struct Description {
    pub title: String,
    pub body: String,
}

impl Description {
    /// `files` is the address under which the head's files can be seen.
    pub fn of(intent: &Intent, story: &Story, files: Option<&str>) -> Self {
        let state = &intent.state;
        let (gates, others): (Vec<_>, Vec<_>) = story.events.iter().partition(|event| is_at_gate(&event.action));
        let decided = others.into_iter().filter(|event| event.action.is_decision());
        let answers = story.questions.iter().filter_map(answered);
        let request = secrets::mask(&state.description);
        let body = [
            format!("**Request:** {}\n\n{}\n", literal(&request.replace('\n', " ")), standing(intent)),
            section("### Requirements\n\n", story.requirements.iter().flat_map(|text| headlines(text)).map(item)),
            section("### Decisions\n\n", decided.map(decision).chain(answers).map(item)),
            section(&table("Gates", &["Gate", "Evidence", "Their words"]), gates.into_iter().map(gate)),
            section("### Record\n\n", record(intent).map(|path| link(&path, files))),
        ];
        Self { title: title(&request), body: body.concat() }
    }

    /// For a branch that has no intent.
    pub fn of_waivers(waivers: &[Event]) -> Self {
        let reasons = waivers.iter().map(|waiver| waiver.words().unwrap_or_default());
        let opening = "This change has no intent; `git aidlc verify` says who waived one.\n\n### Reasons\n\n";
        let title = title(reasons.clone().next().unwrap_or_default());
        Self { title, body: section(opening, reasons.map(|reason| item(reason.into()))) }
    }
}

fn title(request: &str) -> String {
    text::printable(&text::shortened(request.lines().next().unwrap_or_default(), 100))
}

fn standing(intent: &Intent) -> String {
    let state = &intent.state;
    let (done, total) = state.stages_passed();
    let scope = state.scope.as_ref().map(|scope| format!(", scope {scope}")).unwrap_or_default();
    let signed = if state.ends_signed { "ends in a signature" } else { "is not signed yet" };
    let workflow = &state.route.workflow.name;
    format!(
        "Workflow {workflow}{scope}: {done} of {total} stages done. The record {signed}; \
         `git aidlc verify` says what is proven."
    )
}

/// The lines that name a requirement, or else the document's outline.
fn headlines(text: &str) -> Vec<String> {
    let document = Document::parse(text);
    let names_one = |line: &String| {
        let rest = ["Requirement", "要件", "FR", "NFR"].iter().find_map(|start| line.strip_prefix(start));
        rest.is_some_and(|rest| rest.trim_start_matches([' ', '-']).starts_with(char::is_numeric))
    };
    let contents = document
        .prose
        .iter()
        .map(|line| line.cells().map_or_else(|| plain(line.content()), |cells| plain(&cells.join(" "))));
    let named: Vec<_> = contents.filter(names_one).collect();
    if named.is_empty() {
        document.headings().filter(|(level, _)| *level == 2).map(|(_, title)| plain(title)).collect()
    } else {
        named
    }
}

fn answered(question: &Question) -> Option<String> {
    let answer = question.answer.as_ref()?;
    let chosen = question.options.iter().find(|option| plain(answer).eq_ignore_ascii_case(&option.letter.to_string()));
    Some(format!("{} → {}", question.text, chosen.map_or(answer, |option| &option.text)))
}

fn is_at_gate(action: &Action) -> bool {
    matches!(action, Action::Approve { .. } | Action::AcceptAsIs { .. } | Action::Reject { .. })
}

fn decision(event: &Event) -> String {
    event.full_text().map_or_else(|| event.action.to_string(), |words| format!("{}: {words}", event.action))
}

fn gate(event: &Event) -> String {
    let evidence = event.evidence.as_ref().map(Evidence::to_string).unwrap_or_default();
    row(&[&event.action.to_string(), &evidence, &event.full_text().unwrap_or_default()].map(|cell| brief(cell)))
}

fn record(intent: &Intent) -> impl Iterator<Item = String> {
    [intent.record.view(), intent.record.audit_folder()]
        .into_iter()
        .chain(intent.state.approved_artifacts().into_keys())
}

fn link(path: &str, files: Option<&str>) -> String {
    let name = literal(paths::name(path));
    files.map_or_else(|| item(path.into()), |files| format!("- [{name}]({files}/{})\n", paths::percent_encoded(path)))
}

fn brief(words: &str) -> String {
    literal(&text::shortened(&words.replace('\n', " "), 200))
}

fn item(words: String) -> String {
    format!("- {}\n", brief(&words))
}

fn section(opening: &str, lines: impl Iterator<Item = String>) -> String {
    section_within(SECTION_BYTES, "which the record holds", opening, lines.collect::<Vec<_>>().into_iter())
}
