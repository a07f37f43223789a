//! Finds a plan's steps, how they nest, and what each is called.

use std::collections::{HashMap, HashSet};

use super::id::{NumberedLabel, after_step_word, split_number};
use super::{Step, StepId};
use crate::model::documents::Problem;
use crate::model::documents::checkbox::{Checkbox, Count};
use crate::model::documents::markdown::{Document, Heading, Line, plain};
use crate::model::limits;

pub(super) fn steps(text: &str) -> Result<Vec<Step>, Problem> {
    let mut reader = PlanReader::default();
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

/// The reader takes a plan line by line. Until [`assign_ids`] runs, a step's id is the number that it
/// claims, and empty if it has none.
#[derive(Default)]
struct PlanReader {
    steps: Vec<Step>,
    /// These task headings enclose the current line, outermost first.
    tasks: Vec<TaskHeading>,
    /// These list items enclose the current line, outermost first.
    items: Vec<EnclosingItem>,
    /// This holds, for each number, the index of the last step that claimed it.
    latest_numbered: HashMap<StepId, usize>,
    /// This is the index of the step that a line such as `_Depends: 1.2_` would describe.
    described: Option<usize>,
}

/// This is a list item that is a step, and under which more deeply indented steps nest.
struct EnclosingItem {
    indent: usize,
    step_index: usize,
}

/// This is a heading such as `## Task 2`, under which unnumbered boxes are acceptance criteria.
struct TaskHeading {
    level: usize,
    state: TaskState,
}

enum TaskState {
    /// A heading is a step only once it has a box to tick.
    Boxless(Box<Step>),
    /// The heading has become the step at this index.
    Step(usize),
}

impl PlanReader {
    fn read(&mut self, line: &Line) {
        let checkbox = Checkbox::of(line);
        if let Some(heading) = line.heading() {
            self.read_heading(line, heading, checkbox);
            return;
        }
        if line.item().is_some() || (line.indent() == 0 && !line.is_blank()) {
            let indent = line.indent();
            // One more space than the item above is a slip, not a level.
            let still_enclosing = self.items.partition_point(|item| item.indent + 1 < indent);
            self.items.truncate(still_enclosing);
        }
        match checkbox {
            Some(checkbox) => self.read_item(line, &checkbox),
            None => self.read_detail(line),
        }
    }

    fn read_heading(&mut self, line: &Line, heading: Heading, checkbox: Option<Checkbox>) {
        let Heading { level, title } = heading;
        self.items.clear();
        self.tasks.retain(|task| task.level < level);
        self.described = None;
        if let Some(checkbox) = checkbox {
            let index = self.push(new_step(line, checkbox.label), self.enclosing_task());
            self.steps[index].add_box(&checkbox);
            self.tasks.push(TaskHeading { level, state: TaskState::Step(index) });
        } else if after_step_word(&plain(title)).is_some() {
            let step = new_step(line, title);
            if step.is_numbered() {
                self.tasks.push(TaskHeading { level, state: TaskState::Boxless(step.into()) });
            }
        }
    }

    fn read_item(&mut self, line: &Line, checkbox: &Checkbox) {
        let mut step = new_step(line, checkbox.label);
        let outer_item = self.items.last().map(|item| item.step_index);
        if !step.is_numbered() && outer_item.is_none() {
            if let Some(task) = self.task_for_criterion() {
                self.described = Some(task);
                self.steps[task].add_box(checkbox);
                return;
            }
            let marker = line.item().and_then(|item| item.marker.strip_suffix(['.', ')']));
            step.id = StepId(marker.unwrap_or_default().to_owned());
        }
        step.optional |= checkbox.starred;
        step.add_box(checkbox);
        let index = self.push(step, outer_item.or(self.enclosing_task()));
        self.items.push(EnclosingItem { indent: line.indent(), step_index: index });
    }

    fn read_detail(&mut self, line: &Line) {
        let Some(step) = self.described_step() else { return };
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

    fn described_step(&mut self) -> Option<&mut Step> {
        if let Some(index) = self.described {
            return Some(&mut self.steps[index]);
        }
        match &mut self.tasks.last_mut()?.state {
            TaskState::Step(index) => Some(&mut self.steps[*index]),
            TaskState::Boxless(step) => Some(step),
        }
    }

    fn enclosing_task(&self) -> Option<usize> {
        self.tasks.iter().rev().find_map(|task| match task.state {
            TaskState::Step(index) => Some(index),
            TaskState::Boxless(_) => None,
        })
    }

    /// Makes a step of the innermost task heading, unless it is one already, and returns its index.
    fn task_for_criterion(&mut self) -> Option<usize> {
        let TaskHeading { level, state } = self.tasks.pop()?;
        let index = match state {
            TaskState::Step(index) => index,
            TaskState::Boxless(step) => self.push(*step, self.enclosing_task()),
        };
        self.tasks.push(TaskHeading { level, state: TaskState::Step(index) });
        Some(index)
    }

    fn push(&mut self, mut step: Step, enclosing: Option<usize>) -> usize {
        let index = self.steps.len();
        // cc-sdd leaves sub-tasks unindented: only their numbers tie them to a parent.
        let by_number = step.id.outer().and_then(|outer| self.latest_numbered.get(&outer).copied());
        // Of two possible parents, the later one is the nearer.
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
    let without_parallel_mark = label.replace("(P)", "").replace("[P]", "");
    let unnumbered = NumberedLabel { number: StepId(String::new()), title: without_parallel_mark.trim() };
    let NumberedLabel { number: id, title } = split_number(without_parallel_mark.trim()).unwrap_or(unnumbered);
    Step {
        title: title.to_owned(),
        // The step stays done only if no open box is added to it.
        done: true,
        optional: label.starts_with("~~") || title.starts_with("~~"),
        parallel: without_parallel_mark.len() != label.len(),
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

    fn add_box(&mut self, checkbox: &Checkbox) {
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
    let mut keeps_number = Vec::with_capacity(steps.len());
    for step in steps.iter() {
        let is_first_claim = step.is_numbered() && taken.insert(step.id.0.to_lowercase());
        keeps_number.push(is_first_claim);
    }

    let mut children_seen: HashMap<Option<usize>, usize> = HashMap::new();
    for (index, keeps_its_number) in keeps_number.into_iter().enumerate() {
        let (earlier, rest) = steps.split_at_mut(index);
        let step = &mut rest[0];
        let parent = step.parent_index.map(|parent| &earlier[parent]);
        let position = children_seen.entry(step.parent_index).or_default();
        *position += 1;
        if !keeps_its_number {
            let wanted = match parent {
                Some(parent) => format!("{}.{position}", parent.id),
                None => position.to_string(),
            };
            step.id = take_free_id(&wanted, &mut taken);
        }
        step.parent = parent.map(|parent| parent.id.clone());
        step.group = match parent {
            Some(parent) => parent.group.clone(),
            None => step.id.outermost(),
        };
    }
}

/// Takes the `wanted` id, or else the first of `wanted-2`, `wanted-3` and so on that is free.
fn take_free_id(wanted: &str, taken: &mut HashSet<String>) -> StepId {
    let mut id = wanted.to_owned();
    let mut suffix = 2;
    while !taken.insert(id.to_lowercase()) {
        id = format!("{wanted}-{suffix}");
        suffix += 1;
    }
    StepId(id)
}

fn pass_progress_up(steps: &mut [Step]) {
    for index in (0..steps.len()).rev() {
        if let Some(parent) = steps[index].parent_index {
            steps[parent].begun |= steps[index].begun;
        }
    }
}
