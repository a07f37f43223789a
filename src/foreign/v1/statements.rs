//! What the lines of a v1 state file say about single stages.

use super::vocabulary::{
    LONE_NAMES, PHASES, STAGES, StatedStatus, V1Phase, V1Stage, first_mention, folded, opening_status,
};
use crate::model::documents::checkbox::Checkbox;
use crate::model::documents::markdown::Line;
use crate::model::text;

/// A statement is what one line, or one cell of a table, says about one stage.
#[derive(Debug, Clone, Copy)]
pub struct Statement<'a> {
    pub line: Line<'a>,
    pub stage: V1Stage,
    pub status: StatedStatus,
    /// The stage was carried out for at least one unit, whatever its status is now.
    pub was_done: bool,
    /// The box says one thing, and the words another.
    pub is_contradictory: bool,
}

/// This is a label that is about a stage. Its other words may give the stage's status.
struct StageLabel {
    stage: V1Stage,
    other_words: String,
}

pub fn statements<'a>(lines: &[Line<'a>]) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    // While a table is being read, this holds the stage that each of its columns is about.
    let mut columns: Option<Vec<Option<V1Stage>>> = None;
    for line in lines {
        let Some(cells) = line.cells() else {
            columns = None;
            read_line(line, &mut found);
            continue;
        };
        match &columns {
            None => columns = Some(cells.iter().map(|cell| stage_named_by(cell)).collect()),
            Some(columns) if columns.iter().flatten().count() > 1 => found.extend(in_unit_row(line, &cells, columns)),
            Some(_) => found.extend(in_stage_row(line, &cells)),
        }
    }
    found
}

/// Running text is passed over, because it mentions stages without giving their status.
fn read_line<'a>(line: &Line<'a>, found: &mut Vec<Statement<'a>>) {
    if line.item().is_none() && line.heading().is_none() && !line.text.starts_with("**") {
        return;
    }
    let checkbox = Checkbox::of(line);
    let label = match &checkbox {
        Some(checkbox) => stage_label(checkbox.label).or_else(|| stage_label_after_unit(checkbox.label)),
        None => stage_label(line.content()),
    };
    if let Some(label) = label {
        found.extend(stated(line, label.stage, checkbox.as_ref(), &label.other_words));
    } else if checkbox.is_some_and(|checkbox| checkbox.is_ticked()) {
        credit_unit(found, line);
    }
}

/// A ticked unit below a line such as `- [~] Code Generation` shows that the stage was carried out once.
fn credit_unit(found: &mut [Statement], line: &Line) {
    if let Some(above) = found.last_mut()
        && above.line.indent() < line.indent()
        && above.stage.phase() == V1Phase::Construction
    {
        above.was_done = true;
    }
}

/// Reads a row that is about one unit, under columns that name stages.
fn in_unit_row<'a>(line: &Line<'a>, cells: &[&'a str], columns: &[Option<V1Stage>]) -> Vec<Statement<'a>> {
    columns.iter().zip(cells).filter_map(|(&stage, cell)| in_cell(line, stage?, cell)).collect()
}

/// Reads a row that names a stage in one of its first two cells.
fn in_stage_row<'a>(line: &Line<'a>, cells: &[&'a str]) -> Option<Statement<'a>> {
    for (index, cell) in cells.iter().enumerate().take(2) {
        let Some(stage) = stage_named_by(cell) else { continue };
        let said: Vec<_> = cells[index + 1..].iter().take(2).filter_map(|cell| in_cell(line, stage, cell)).collect();
        // A column for the plan often stands before the status, and its "EXECUTE" reads as pending.
        let beyond_pending = said.iter().find(|statement| statement.status != StatedStatus::Pending);
        return beyond_pending.or(said.first()).copied();
    }
    None
}

fn in_cell<'a>(line: &Line<'a>, stage: V1Stage, cell: &'a str) -> Option<Statement<'a>> {
    match Checkbox::leading(line, cell) {
        Some(checkbox) => stated(line, stage, Some(&checkbox), &opening(checkbox.label)),
        None => stated(line, stage, None, &opening(cell)),
    }
}

/// Only the start of a text is searched, so that a very long line costs no more than a short one.
fn opening(text: &str) -> String {
    folded(&text::shortened(text, 120))
}

/// The stage that a label is about, and the words around its name.
fn stage_named_by(cell: &str) -> Option<V1Stage> {
    stage_label(cell).map(|label| label.stage)
}

/// Reads a label whose subject is a stage. One that merely mentions a stage gives nothing.
fn stage_label(label: &str) -> Option<StageLabel> {
    let label = opening(label);
    if let Some(name) = first_mention(STAGES, &label) {
        let opens_label = name.before.split(|c: char| !c.is_alphanumeric()).all(is_lead_in);
        // "Reverse Engineering Needed" is a fact about the workspace, not the stage's status.
        if !opens_label || name.after.starts_with(" needed") {
            return None;
        }
        // An emoji before the name may be the status.
        let symbols: String = name.before.chars().filter(|c| !c.is_ascii() && !c.is_alphanumeric()).collect();
        return Some(StageLabel { stage: name.meaning, other_words: symbols + name.after });
    }
    let name = first_mention(LONE_NAMES, &label)?;
    if !name.before.is_empty() || !name.after.is_empty() {
        return None;
    }
    Some(StageLabel { stage: name.meaning, other_words: String::new() })
}

/// Tells whether a word only places the stage that follows it, as `Unit 2` and `INCEPTION` do.
fn is_lead_in(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        || ["", "unit", "uow", "phase", "stage", "step", "per"].contains(&word)
        || first_mention(PHASES, word).is_some()
}

/// Reads a label such as `Billing API - Code Generation`.
fn stage_label_after_unit(label: &str) -> Option<StageLabel> {
    const LONGEST_UNIT_NAME: usize = 59;
    let splits = [" - ", " — ", " – ", ": "].into_iter().filter_map(|separator| label.split_once(separator));
    splits.filter(|(unit, _)| unit.len() <= LONGEST_UNIT_NAME).find_map(|(_, rest)| stage_label(rest))
}

fn status_of_box(checkbox: &Checkbox) -> StatedStatus {
    if checkbox.is_ticked() {
        StatedStatus::Done
    } else if checkbox.is_empty() {
        StatedStatus::Pending
    } else if matches!(checkbox.mark, "-" | "S" | "s") {
        StatedStatus::Skipped
    } else {
        StatedStatus::Begun
    }
}

/// The box alone doesn't give the status: a skipped stage is as often ticked as not.
fn stated<'a>(line: &Line<'a>, stage: V1Stage, checkbox: Option<&Checkbox>, words: &str) -> Option<Statement<'a>> {
    let said = opening_status(words);
    let marked = checkbox.map(status_of_box);
    let status = match (marked, said) {
        (Some(marked), None | Some(StatedStatus::Pending)) => marked,
        (_, said) => said?,
    };
    let is_contradictory = matches!(
        (marked, status),
        (Some(StatedStatus::Done), StatedStatus::Begun) | (Some(StatedStatus::Pending), StatedStatus::Done)
    );
    Some(Statement { line: *line, stage, status, was_done: status == StatedStatus::Done, is_contradictory })
}
