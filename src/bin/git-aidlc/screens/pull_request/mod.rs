//! A pull request's title and body. The change comes first, and the process is folded away below it.

mod escape;

use git_aidlc::Intent;
use git_aidlc::model::documents::excerpt::{Block, BlockKind};
use git_aidlc::model::documents::markdown::plain;
use git_aidlc::model::documents::questions::Question;
use git_aidlc::model::engine::{Event, Evidence, Prose};
use git_aidlc::model::names::paths;
use git_aidlc::model::text;
use git_aidlc::ops::pull_request::{Revision, Story, Warning};
use itertools::Itertools;

use super::progress;

/// No section is longer than this, in UTF-16 units. All eleven then fit on a Windows command line, which is how
/// glab takes them, and in half of the 65,536 characters that GitHub allows.
const SECTION_LENGTH: usize = 2_700;

/// A reviewer reads no more of a section than this many paragraphs and items.
const MOST_BLOCKS: usize = 20;

const MOST_PATHS: usize = 8;

pub struct Description {
    pub title: String,
    pub body: String,
}

impl Description {
    /// `files` is the address under which the head's files can be seen.
    pub fn of(intent: &Intent, story: &Story, files: Option<&str>) -> Self {
        let title = match &story.request {
            Some(request) => title(request),
            None => intent.state.route.label.to_string(),
        };
        let sections = [
            section("Problem", &problem(story, &title)),
            section("The agent's summary", &summaries(story)),
            section("Approach", &story.gist.approach),
            // Where no document states an approach, the steps are the nearest thing to one.
            section(if story.gist.approach.is_empty() { "Approach" } else { "Steps" }, &steps(story)),
            section("Decisions", &story.gist.decisions),
            section("Questions answered", &story.questions.iter().filter_map(answered).unique().collect::<Vec<_>>()),
            section("Criteria", &story.gist.criteria),
            section("Changed between rounds", &story.revisions.iter().flat_map(revision).collect::<Vec<_>>()),
            section("Open warnings", &warnings(&story.warnings)),
            format!("---\n\n{}\n\n", standing(intent)),
            gates(&story.decisions),
            documents(intent, story, files),
        ];
        Self { title, body: sections.concat() }
    }

    /// Describes a branch that has no intent.
    pub fn of_waivers(waivers: &[Event]) -> Self {
        let reasons: Vec<&str> = waivers.iter().map(|waiver| waiver.words().unwrap_or_default()).collect();
        let items: Vec<_> = reasons.iter().map(|reason| Block::item(reason)).collect();
        let opening = "This change has no intent; `git aidlc verify` says who waived one.\n\n";
        let title = title(reasons.first().unwrap_or(&""));
        Self { title, body: format!("{opening}{}", section("Reasons", &items)) }
    }
}

fn title(request: &str) -> String {
    text::printable(&text::shortened(request.lines().next().unwrap_or_default(), 100))
}

/// The request is repeated only where it says more than the title, or where nothing else states the problem.
fn problem(story: &Story, title: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(request) = &story.request
        && (request.trim() != title || story.gist.problem.is_empty())
    {
        blocks.push(Block::typed(BlockKind::Paragraph, &format!("Requested: {request}")));
    }
    blocks.extend_from_slice(&story.gist.problem);
    blocks
}

fn summaries(story: &Story) -> Vec<Block> {
    let mut blocks = Vec::new();
    for summary in &story.summaries {
        if story.summaries.len() > 1 {
            blocks.push(Block::typed(BlockKind::Heading { level: 3 }, &text::capitalized(&summary.gate)));
        }
        blocks.extend_from_slice(&summary.blocks);
    }
    blocks
}

fn steps(story: &Story) -> Vec<Block> {
    let mut blocks = Vec::new();
    for step in &story.steps {
        let remark = if step.done { "" } else { " (not done)" };
        blocks.push(Block::item(&format!("{}{remark}", step.title)));
    }
    blocks
}

fn answered(question: &Question) -> Option<Block> {
    let answer = question.answer.as_ref()?;
    if answer.contains(Prose::PRIVATE) {
        return None;
    }
    let chosen = question.options.iter().find(|option| plain(answer).eq_ignore_ascii_case(&option.letter.to_string()));
    Some(Block::item(&format!("{} → {}", question.text, chosen.map_or(answer, |option| &option.text))))
}

fn revision(revision: &Revision) -> Vec<Block> {
    let detail = |words: String| Block::typed(BlockKind::Item { depth: 1 }, &words);
    let mut blocks = vec![Block::item(&format!("{}, round {}", text::capitalized(&revision.gate), revision.round))];
    for feedback in &revision.feedback {
        blocks.push(detail(format!("Asked for: {feedback}")));
    }
    if let Some(summary) = &revision.summary {
        blocks.push(detail(format!("The agent: {summary}")));
    }
    let mut names: Vec<_> = revision.paths.iter().map(|path| format!("`{}`", paths::name(path))).collect();
    if names.len() > MOST_PATHS {
        let others = names.split_off(MOST_PATHS);
        names.push(format!("and {} more", others.len()));
    }
    blocks.push(detail(if names.is_empty() {
        "No file changed".into()
    } else {
        format!("Changed: {}", names.join(", "))
    }));
    blocks
}

fn warnings(warnings: &[Warning]) -> Vec<Block> {
    let mut skipped = Vec::new();
    let mut sentences = Vec::new();
    for warning in warnings {
        match warning {
            Warning::Skipped(stage) => skipped.push(stage),
            Warning::Stale(stage) => sentences.push(format!("{stage}: its inputs changed after it was approved")),
            Warning::AcceptedAsIs(gate) => sentences.push(format!("{gate}: accepted as-is after requests for changes")),
            Warning::Noted { gate, note } => sentences.push(format!("{gate}: {note}")),
        }
    }
    if !skipped.is_empty() {
        sentences.insert(0, format!("Skipped: {}", text::listed(skipped)));
    }
    sentences.iter().map(|sentence| Block::item(&text::capitalized(sentence))).collect()
}

fn standing(intent: &Intent) -> String {
    let state = &intent.state;
    let count = state.stage_count();
    let scope = state.scope.as_ref().map(|scope| format!(", scope {scope}")).unwrap_or_default();
    let signed = if state.ends_signed { "ends in a signature" } else { "is not signed yet" };
    format!(
        "Workflow {}{scope}: {} of {} stages done{}. The record {signed}; `git aidlc verify` says what is proven.",
        state.route.workflow.name,
        count.done,
        count.total,
        progress::skipped(count.skipped)
    )
}

fn gates(decisions: &[Event]) -> String {
    let mut rows = Vec::new();
    for event in decisions {
        let evidence = event.evidence.as_ref().map(Evidence::to_string).unwrap_or_default();
        let cells = [event.action.to_string(), evidence, event.full_text().unwrap_or_default()];
        rows.push(format!("| {} |\n", cells.map(|cell| escape::cell(&cell)).join(" | ")));
    }
    let title = format!("Gates: {}", text::counted(rows.len(), "decision"));
    folded(&title, "| Decision | Evidence | Their words |\n|---|---|---|\n", &rows)
}

/// The intent's own documents come first, since a scan of the code may have many.
fn documents(intent: &Intent, story: &Story, files: Option<&str>) -> String {
    let mut listed = vec![intent.record.view(), intent.record.audit_folder()];
    listed.extend_from_slice(&story.documents);
    listed.sort_by_key(|path| !paths::is_under(path, intent.record.as_str()));
    let mut items = Vec::new();
    for path in &listed {
        items.push(match files {
            Some(files) => {
                let name = escape::code(&text::printable(paths::name(path)));
                format!("- [{name}]({files}/{})\n", paths::percent_encoded(path))
            }
            None => format!("- {}\n", escape::code(&text::printable(path))),
        });
    }
    folded("Record and documents", "", &items)
}

fn folded(title: &str, header: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!("<details><summary>{title}</summary>\n\n{header}{}\n</details>\n\n", within_limit(lines, lines.len()))
}

fn section(title: &str, blocks: &[Block]) -> String {
    if blocks.is_empty() {
        return String::new();
    }
    let mut lines = Vec::new();
    // An excerpt may start inside a list, and an item can be only one level below the one before it.
    let mut depth_before: Option<usize> = None;
    for block in blocks.iter().take(MOST_BLOCKS) {
        let goes_on_with_list = depth_before.is_some() && matches!(block.kind, BlockKind::Item { .. });
        let gap = if goes_on_with_list { "" } else { "\n" };
        let deepest = depth_before.take().map_or(0, |depth| depth + 1);
        let line = match block.kind {
            BlockKind::Item { depth } => {
                let depth = depth.min(deepest);
                depth_before = Some(depth);
                format!("{}- {}", "  ".repeat(depth), escape::line(block))
            }
            BlockKind::Heading { .. } => format!("#### {}", escape::line(block)),
            BlockKind::Paragraph => escape::line(block),
            BlockKind::Listing => escape::listing(&block.text()),
        };
        lines.push(format!("{gap}{line}\n"));
    }
    format!("### {title}\n{}\n", within_limit(&lines, blocks.len()))
}

/// Joins as many of `lines` as fit, and says how many of `total` are left out.
fn within_limit(lines: &[String], total: usize) -> String {
    let mut joined = String::new();
    let mut length = 0;
    let mut shown = 0;
    for line in lines {
        length += line.encode_utf16().count();
        if length > SECTION_LENGTH {
            break;
        }
        joined += line;
        shown += 1;
    }
    if shown < total {
        joined += &format!("\n…and {} more, which the record holds.\n", total - shown);
    }
    joined
}
