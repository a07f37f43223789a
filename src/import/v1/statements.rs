//! What the lines of a v1 state file say about single stages.

use super::vocabulary::{LONE_NAMES, PHASES, Phase, STAGES, Stage, Status, find, folded, opening_status};
use crate::documents::checkbox::Checkbox;
use crate::documents::markdown::Line;
use crate::text;

#[derive(Debug, Clone, Copy)]
pub struct Statement<'a> {
    pub line: Line<'a>,
    pub stage: Stage,
    pub status: Status,
    /// Carried out, at least for one unit.
    pub was_done: bool,
    /// The box says one thing, and the words another.
    pub is_contradictory: bool,
}

pub fn statements<'a>(lines: &[Line<'a>]) -> Vec<Statement<'a>> {
    let (mut found, mut columns) = (Vec::<Statement>::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match line.cells() {
            Some(cells) if index == 0 || lines[index - 1].cells().is_none() => {
                columns = cells.iter().map(|cell| named(cell).map(|(stage, _)| stage)).collect();
            }
            Some(cells) => found.extend(in_row(line, &cells, &columns)),
            None if line.item().is_some() || line.heading().is_some() || line.text.starts_with("**") => {
                let checkbox = Checkbox::of(line);
                let label = checkbox.as_ref().map_or(line.content(), |checkbox| checkbox.label);
                match named(label).or_else(|| checkbox.as_ref().and_then(|_| named_after_unit(label))) {
                    Some((stage, words)) => found.extend(stated(line, stage, checkbox.as_ref(), &words)),
                    None if checkbox.is_some_and(|checkbox| checkbox.is_ticked()) => credit_unit(&mut found, line),
                    None => {}
                }
            }
            None => {}
        }
    }
    found
}

/// A ticked unit below `- [~] Code Generation`.
fn credit_unit(found: &mut [Statement], line: &Line) {
    if let Some(stage) = found.last_mut().filter(|above| above.line.indent() < line.indent()) {
        stage.was_done |= stage.stage.phase() == Phase::Construction;
    }
}

/// A row for a unit, under columns that name stages; or a row for a stage.
fn in_row<'a>(line: &Line<'a>, cells: &[&'a str], columns: &[Option<Stage>]) -> Vec<Statement<'a>> {
    let in_cell = |stage, cell| {
        let checkbox = Checkbox::leading(line, cell);
        stated(line, stage, checkbox.as_ref(), &opening(checkbox.as_ref().map_or(cell, |checkbox| checkbox.label)))
    };
    if columns.iter().flatten().count() > 1 {
        return columns.iter().zip(cells).filter_map(|(stage, cell)| in_cell((*stage)?, cell)).collect();
    }
    let Some((index, (stage, _))) = cells.iter().take(2).enumerate().find_map(|(i, cell)| Some((i, named(cell)?)))
    else {
        return Vec::new();
    };
    // A plan column ("EXECUTE") often stands before the status.
    let said: Vec<_> = cells[index + 1..].iter().take(2).filter_map(|cell| in_cell(stage, cell)).collect();
    said.iter().find(|said| said.status != Status::Pending).or(said.first()).copied().into_iter().collect()
}

fn opening(text: &str) -> String {
    folded(&text::shortened(text, 120))
}

/// The stage that a label is about, and the words around its name.
fn named(label: &str) -> Option<(Stage, String)> {
    let label = opening(label);
    if let Some((before, stage, after)) = find(STAGES, &label) {
        let is_lead_in = |word: &str| {
            word.contains(|c: char| c.is_ascii_digit())
                || ["", "unit", "uow", "phase", "stage", "step", "per"].contains(&word)
                || find(PHASES, word).is_some()
        };
        let marks: String = before.chars().filter(|c| !c.is_ascii() && !c.is_alphanumeric()).collect();
        let is_subject = before.split(|c: char| !c.is_alphanumeric()).all(is_lead_in) && !after.starts_with(" needed");
        return is_subject.then(|| (stage, marks + after));
    }
    let (before, stage, after) = find(LONE_NAMES, &label)?;
    (before.is_empty() && after.is_empty()).then(|| (stage, String::new()))
}

/// As in `Billing API - Code Generation`.
fn named_after_unit(label: &str) -> Option<(Stage, String)> {
    let parts = [" - ", " — ", " – ", ": "].into_iter().filter_map(|separator| label.split_once(separator));
    parts.filter(|(unit, _)| unit.len() < 60).find_map(|(_, rest)| named(rest))
}

/// The box alone doesn't give the status: a skipped stage is as often ticked as not.
fn stated<'a>(line: &Line<'a>, stage: Stage, checkbox: Option<&Checkbox>, words: &str) -> Option<Statement<'a>> {
    let said = opening_status(words);
    let marked = checkbox.map(|checkbox| match checkbox.mark {
        _ if checkbox.is_ticked() => Status::Done,
        _ if checkbox.is_empty() => Status::Pending,
        "-" | "S" | "s" => Status::Skipped,
        _ => Status::Begun,
    });
    let status = match (marked, said) {
        (Some(marked), None | Some(Status::Pending)) => marked,
        (_, said) => said?,
    };
    let is_contradictory =
        matches!((marked, status), (Some(Status::Done), Status::Begun) | (Some(Status::Pending), Status::Done));
    Some(Statement { line: *line, stage, status, was_done: status == Status::Done, is_contradictory })
}
