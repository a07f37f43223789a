//! Finds a plan's steps, how they nest, and what each is called.

use std::collections::{HashMap, HashSet};

use super::id::{after_step_word, split_number};
use super::{Step, StepId};
use crate::documents::Problem;
use crate::documents::checkbox::{Checkbox, Count};
use crate::documents::markdown::{Document, Line, plain};
use crate::limits;

pub(super) fn steps(text: &str) -> Result<Vec<Step>, Problem> {
    let mut reader = Reader::default();
    for line in Document::parse(text).prose {
        reader.read(&line);
        if reader.steps.len() > limits::STEPS {
            let message = format!("the plan is past the limit of {} steps; split it", limits::STEPS);
            return Err(Problem::new(line.number, message));
        }
    }
    let mut steps = reader.steps;
    assign_ids(&mut steps);
    pass_progress_up(&mut steps);
    Ok(steps)
}

/// Until [`assign_ids`] runs, a step's id is the number that it claims, and empty if it has none.
#[derive(Default)]
struct Reader {
    steps: Vec<Step>,
    /// The task headings that enclose the current line, outermost first.
    tasks: Vec<Task>,
    /// The indentation and index of each list item that encloses the current line.
    items: Vec<(usize, usize)>,
    latest_numbered: HashMap<StepId, usize>,
    /// The step that a line such as `_Depends: 1.2_` would describe.
    described: Option<usize>,
}

struct Task {
    level: usize,
    state: TaskState,
}

enum TaskState {
    /// A heading is a step only once it has a box to tick.
    Boxless(Box<Step>),
    Step(usize),
}

impl Reader {
    fn read(&mut self, line: &Line) {
        let checkbox = Checkbox::of(line);
        if let Some((level, title)) = line.heading() {
            return self.read_heading(line, level, title, checkbox);
        }
        if line.item().is_some() || (line.indent() == 0 && !line.is_blank()) {
            let indent = line.indent();
            self.items.truncate(self.items.partition_point(|&(outer, _)| outer + 1 < indent));
        }
        match checkbox {
            Some(checkbox) => self.read_item(line, &checkbox),
            None => self.read_detail(line),
        }
    }

    fn read_heading(&mut self, line: &Line, level: usize, title: &str, checkbox: Option<Checkbox>) {
        self.items.clear();
        self.tasks.retain(|task| task.level < level);
        self.described = None;
        if let Some(checkbox) = checkbox {
            let index = self.push(new_step(line, checkbox.label), self.enclosing_task());
            self.steps[index].add(&checkbox);
            self.tasks.push(Task { level, state: TaskState::Step(index) });
        } else if after_step_word(&plain(title)).is_some() {
            let step = new_step(line, title);
            if step.is_numbered() {
                self.tasks.push(Task { level, state: TaskState::Boxless(step.into()) });
            }
        }
    }

    fn read_item(&mut self, line: &Line, checkbox: &Checkbox) {
        let mut step = new_step(line, checkbox.label);
        let outer_item = self.items.last().map(|&(_, index)| index);
        if !step.is_numbered() && outer_item.is_none() {
            if let Some(task) = self.task_for_criterion() {
                self.described = Some(task);
                return self.steps[task].add(checkbox);
            }
            let marker = line.item().and_then(|(marker, _)| marker.strip_suffix(['.', ')']));
            step.id = StepId(marker.unwrap_or_default().to_owned());
        }
        step.optional |= checkbox.starred;
        step.add(checkbox);
        let index = self.push(step, outer_item.or(self.enclosing_task()));
        self.items.push((line.indent(), index));
    }

    fn read_detail(&mut self, line: &Line) {
        let step = match (self.described, self.tasks.last_mut().map(|task| &mut task.state)) {
            (Some(index), _) | (None, Some(&mut TaskState::Step(index))) => &mut self.steps[index],
            (None, Some(TaskState::Boxless(step))) => step,
            (None, None) => return,
        };
        let detail = plain(line.content());
        let Some((key, value)) = detail.split_once(':') else { return };
        let value = value.trim_matches([' ', '_']);
        let ids = value.split([',', '、', ' ']).map(|id| id.trim_matches(['(', ')', '.']));
        let ids = ids.filter(|id| id.contains(|c: char| c.is_ascii_digit()));
        match key.trim_end_matches('_').to_lowercase().as_str() {
            "requirements" | "requirement" | "要件" => step.requirements.extend(ids.map(String::from)),
            "depends" | "depends on" | "dependencies" | "依存" => step.depends_on.extend(ids.map(StepId::typed)),
            "blocked" => step.blocked = Some(value.to_owned()),
            _ => {}
        }
    }

    fn enclosing_task(&self) -> Option<usize> {
        self.tasks.iter().rev().find_map(|task| match task.state {
            TaskState::Step(index) => Some(index),
            TaskState::Boxless(_) => None,
        })
    }

    /// The innermost task heading, which is a step from now on.
    fn task_for_criterion(&mut self) -> Option<usize> {
        let Task { level, state } = self.tasks.pop()?;
        let index = match state {
            TaskState::Step(index) => index,
            TaskState::Boxless(step) => self.push(*step, self.enclosing_task()),
        };
        self.tasks.push(Task { level, state: TaskState::Step(index) });
        Some(index)
    }

    fn push(&mut self, mut step: Step, enclosing: Option<usize>) -> usize {
        let index = self.steps.len();
        // cc-sdd leaves sub-tasks unindented: only their numbers tie them to a parent.
        let by_number = step.id.outer().and_then(|outer| self.latest_numbered.get(&outer).copied());
        step.parent_index = by_number.max(enclosing);
        step.optional |= step.parent_index.is_some_and(|parent| self.steps[parent].optional);
        self.latest_numbered.insert(step.id.clone(), index);
        self.steps.push(step);
        self.described = Some(index);
        index
    }
}

fn new_step(line: &Line, label: &str) -> Step {
    let label = plain(label);
    let sequential = label.replace("(P)", "").replace("[P]", "");
    let (number, title) = split_number(sequential.trim());
    let id = number.unwrap_or(StepId(String::new()));
    Step {
        title: title.to_owned(),
        done: true,
        optional: label.starts_with("~~") || title.starts_with("~~"),
        parallel: sequential.len() != label.len(),
        line: line.number,
        parent: None,
        group: id.clone(),
        id,
        depends_on: Vec::new(),
        requirements: Vec::new(),
        blocked: None,
        boxes: Count::default(),
        open_marks: Vec::new(),
        ticks: Vec::new(),
        begun: false,
        parent_index: None,
    }
}

impl Step {
    fn is_numbered(&self) -> bool {
        !self.id.0.is_empty()
    }

    fn add(&mut self, checkbox: &Checkbox) {
        let is_optional_criterion = checkbox.starred && self.boxes.total > 0;
        self.boxes.total += 1;
        self.begun |= !checkbox.is_empty();
        if checkbox.is_ticked() {
            self.boxes.done += 1;
            self.ticks.push(checkbox.range.clone());
        } else if !is_optional_criterion {
            self.done = false;
            self.open_marks.push(checkbox.range.clone());
        }
    }
}

/// The first step to claim a number keeps it. Others go by their position among their siblings.
fn assign_ids(steps: &mut [Step]) {
    let mut taken = HashSet::new();
    let keeps: Vec<bool> = steps.iter().map(|s| s.is_numbered() && taken.insert(s.id.0.to_lowercase())).collect();
    let mut children: HashMap<Option<usize>, usize> = HashMap::new();
    for (index, keeps_number) in keeps.into_iter().enumerate() {
        let (before, step) = steps.split_at_mut(index);
        let step = &mut step[0];
        let parent = step.parent_index.map(|parent| &before[parent]);
        let position = *children.entry(step.parent_index).and_modify(|count| *count += 1).or_insert(1);
        if !keeps_number {
            let place = parent.map_or(position.to_string(), |parent| format!("{}.{position}", parent.id));
            let candidates = std::iter::once(place.clone()).chain((2..).map(|n| format!("{place}-{n}")));
            step.id = StepId(candidates.into_iter().find(|id| taken.insert(id.to_lowercase())).unwrap_or(place));
        }
        step.parent = parent.map(|parent| parent.id.clone());
        step.group = parent.map_or_else(|| step.id.outermost(), |parent| parent.group.clone());
    }
}

fn pass_progress_up(steps: &mut [Step]) {
    for index in (0..steps.len()).rev() {
        if let Some(parent) = steps[index].parent_index {
            steps[parent].begun |= steps[index].begun;
        }
    }
}
