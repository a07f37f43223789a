//! Picks out of an intent's documents what a reviewer wants to know first.
//!
//! Workflows and teams name their sections as they like, so a topic is found by the usual words in a heading.
//! Where none fits, the topic stays empty, since a wrong excerpt is worse than none.

use itertools::Itertools;

use super::excerpt::{self, Block, BlockKind};
use super::markdown::words;
use super::review;
use crate::model::workflow::{Artifact, ArtifactKind, ArtifactUse};

const PROBLEM: &[&str] = &["problem", "problems", "problem statement", "why", "motivation", "課題", "問題", "问题"];
const INTRODUCTION: &[&str] = &[
    "intent",
    "introduction",
    "background",
    "context",
    "purpose",
    "overview",
    "summary",
    "背景",
    "目的",
    "概要",
    "はじめに",
    "项目描述",
    "简介",
    "概述",
];
const APPROACH: &[&str] = &["approach", "solution", "what changes", "方針", "アプローチ", "方案"];
const OVERVIEW: &[&str] = &["overview", "summary", "概要", "概述"];
const DECISIONS: &[&str] = &["decision", "decisions", "trade offs", "決定", "設計判断", "决策"];
const CRITERIA: &[&str] = &["criteria", "受け入れ基準", "受入基準", "受け入れ条件", "验收标准"];
const REQUIREMENTS: &[&str] = &["requirements", "capabilities", "要件", "要求", "需求"];

/// An analysis of the request has these lines too, which are about the process and not the problem.
const ESTIMATES: &[&str] = &["Request Type:", "Scope Estimate:", "Complexity Estimate:", "Depth:"];

/// The start of a line that names one requirement, before its number.
const REQUIREMENT_IDS: &[&str] = &["Requirement", "要件", "需求", "FR", "NFR", "REQ", "AC"];

/// One of an intent's documents, without any review that was appended to it.
pub struct SourceDocument<'a> {
    artifact: &'a Artifact,
    blocks: Vec<Block>,
}

impl<'a> SourceDocument<'a> {
    pub fn read(artifact: &'a Artifact, text: &str) -> Self {
        Self { artifact, blocks: excerpt::blocks(&review::reviewed(text)) }
    }

    fn is_for(&self, purpose: ArtifactUse) -> bool {
        self.artifact.uses.contains(&purpose)
    }

    /// Returns the main sections whose titles fit. A title further down belongs to some detail.
    fn sections(&self, fits: impl Fn(&str) -> bool) -> Vec<Block> {
        excerpt::under(&self.blocks, |heading| heading.heading_level() == Some(2) && fits(&title_of(heading)))
    }

    fn sections_starting(&self, names: &[&str]) -> Vec<Block> {
        self.sections(|title| names.iter().any(|name| starts_with_word(title, name)))
    }

    /// A title such as "Criteria Traceability" is about something else, so the word has to come last.
    fn criteria(&self) -> Vec<Block> {
        self.sections(|title| CRITERIA.iter().any(|name| title.ends_with(name)) && !title.contains("trace"))
    }

    fn sections_mentioning(&self, names: &[&str]) -> Vec<Block> {
        self.sections(|title| mentions(title, names))
    }
}

/// What the documents say on each topic. Any of them may be empty.
pub struct Gist {
    pub problem: Vec<Block>,
    pub approach: Vec<Block>,
    pub decisions: Vec<Block>,
    pub criteria: Vec<Block>,
}

impl Gist {
    /// The documents are in working order.
    pub fn of(documents: &[SourceDocument<'_>]) -> Self {
        Self {
            problem: problem(documents),
            approach: approach(documents),
            decisions: documents.iter().map(decisions).unique().flatten().collect(),
            criteria: criteria(documents),
        }
    }
}

fn problem(documents: &[SourceDocument<'_>]) -> Vec<Block> {
    let stated = documents.iter().map(|document| document.sections_starting(PROBLEM));
    let requirements = documents.iter().filter(|document| document.is_for(ArtifactUse::Requirements));
    let mut problem = first_found(stated.chain(requirements.map(|document| document.sections_starting(INTRODUCTION))));
    problem.retain(|block| !ESTIMATES.iter().any(|label| block.text().starts_with(label)));
    problem
}

fn approach(documents: &[SourceDocument<'_>]) -> Vec<Block> {
    let stated = documents.iter().map(|document| document.sections_mentioning(APPROACH));
    let designs = documents.iter().filter(|document| document.is_for(ArtifactUse::Design));
    first_found(stated.chain(designs.map(|document| document.sections_starting(OVERVIEW))))
}

/// Where each decision has a heading, that and what was decided are enough. The reasoning stays in the document.
fn decisions(document: &SourceDocument<'_>) -> Vec<Block> {
    let blocks = if document.artifact.name.as_str().ends_with("decisions") {
        document.blocks.iter().filter(|block| block.heading_level() != Some(1)).cloned().collect()
    } else {
        let is_about_decisions = |heading: &Block| {
            heading.heading_level().is_some_and(|level| level > 1) && mentions(&title_of(heading), DECISIONS)
        };
        excerpt::under(&document.blocks, is_about_decisions)
    };
    let Some(top_level) = blocks.iter().filter_map(Block::heading_level).min() else { return blocks };
    let mut decisions = Vec::new();
    for section in blocks.chunk_by(|_, next| next.heading_level() != Some(top_level)) {
        let [heading, body @ ..] = section else { continue };
        if heading.heading_level().is_none() {
            decisions.extend_from_slice(section);
            continue;
        }
        decisions.push(heading.with_kind(BlockKind::Item { depth: 0 }));
        if let Some(decided) = what_was_decided(body) {
            decisions.push(decided.with_kind(BlockKind::Item { depth: 1 }));
        }
    }
    decisions
}

/// Finds the first text from the word "Decision" on, or else the first text of all.
fn what_was_decided(body: &[Block]) -> Option<&Block> {
    let announces = |block: &Block| DECISIONS.iter().any(|name| starts_with_word(&title_of(block), name));
    let start = body.iter().position(announces).unwrap_or(0);
    body[start..].iter().find(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item { .. }))
}

fn criteria(documents: &[SourceDocument<'_>]) -> Vec<Block> {
    let mut criteria = Vec::new();
    let states_criteria = |document: &&SourceDocument<'_>| {
        document.is_for(ArtifactUse::Requirements) || document.artifact.kind == ArtifactKind::Plan
    };
    for document in documents.iter().filter(states_criteria) {
        let stated = document.criteria();
        if document.is_for(ArtifactUse::Requirements) {
            let mut named = named_requirements(document);
            named.retain(|requirement| !stated.iter().any(|block| block.spans == requirement.spans));
            if named.is_empty() && stated.is_empty() {
                named = first_found([document.sections_mentioning(REQUIREMENTS), outline(document)]);
            }
            criteria.extend(named);
        }
        criteria.extend(stated);
    }
    if criteria.is_empty() {
        let stated = documents.iter().map(SourceDocument::criteria);
        return first_found(stated.chain(documents.iter().map(|document| document.sections_starting(REQUIREMENTS))));
    }
    criteria
}

/// Lists each requirement once, where it is first named. `FR1.2` is left out where `FR1` is there.
fn named_requirements(document: &SourceDocument<'_>) -> Vec<Block> {
    let named = document.blocks.iter().filter_map(|block| Some((requirement_id(&block.text())?, block)));
    let named: Vec<_> = named.unique_by(|(id, _)| id.clone()).collect();
    let is_part_of_another = |id: &str| {
        let Some((whole, _)) = id.split_once('.') else { return false };
        named.iter().any(|(other, _)| other == whole)
    };
    let wholes = named.iter().filter(|(id, _)| !is_part_of_another(id));
    wholes.map(|(_, block)| block.with_kind(BlockKind::Item { depth: 0 })).collect()
}

fn requirement_id(line: &str) -> Option<String> {
    let prefix = REQUIREMENT_IDS.iter().find(|prefix| line.starts_with(**prefix))?;
    let rest = line[prefix.len()..].trim_start_matches([' ', '-']);
    let number: String = rest.chars().take_while(|c| c.is_numeric() || *c == '.').collect();
    let number = number.trim_end_matches('.');
    if number.is_empty() { None } else { Some(format!("{prefix}{number}")) }
}

fn outline(document: &SourceDocument<'_>) -> Vec<Block> {
    let headings = document.blocks.iter().filter(|block| block.heading_level() == Some(2));
    headings.map(|heading| heading.with_kind(BlockKind::Item { depth: 0 })).collect()
}

fn first_found(candidates: impl IntoIterator<Item = Vec<Block>>) -> Vec<Block> {
    candidates.into_iter().find(|blocks| !blocks.is_empty()).unwrap_or_default()
}

/// Returns the words in lower case, without any numbering before them.
fn title_of(block: &Block) -> String {
    words(&block.text()).into_iter().skip_while(|word| word.chars().all(char::is_numeric)).join(" ")
}

fn starts_with_word(title: &str, name: &str) -> bool {
    title.strip_prefix(name).is_some_and(|rest| !name.is_ascii() || rest.is_empty() || rest.starts_with(' '))
}

/// Japanese and Chinese have no spaces between words, so their names may stand anywhere.
fn mentions(title: &str, names: &[&str]) -> bool {
    let spaced = format!(" {title} ");
    names.iter().any(|name| if name.is_ascii() { spaced.contains(&format!(" {name} ")) } else { title.contains(name) })
}
