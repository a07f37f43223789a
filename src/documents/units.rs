//! The graph of units, from a fenced YAML block that starts `units:`.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::markdown::Fence;
use super::{Problem, markdown};
use crate::names::UnitName;
use crate::{limits, text, yaml};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum UnitKind {
    Service,
    Spec,
    Ui,
    Packaging,
    Library,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub name: UnitName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<UnitKind>,
    #[serde(default, alias = "depends-on", alias = "dependsOn", alias = "dependencies")]
    pub depends_on: Vec<UnitName>,
}

#[derive(Deserialize)]
struct Graph {
    units: Vec<Unit>,
}

/// The units in dependency order; none where the document has no such block.
pub fn parse(text: &str) -> Result<Vec<Unit>, Problem> {
    let fences = markdown::fences(text);
    let Some(fence) = fences.iter().find(|fence| holds_graph(fence)) else { return Ok(Vec::new()) };
    if !yaml::is_cheap_to_read(&fence.content) {
        return Err(Problem::new(fence.line, "the units block is too large, or has too many aliases or nested lists"));
    }
    let graph: Graph = serde_yaml::from_str(&fence.content).map_err(|error| {
        let line = fence.line + error.location().map_or(0, |location| location.line());
        // The parser counts lines from the fence, which would mislead.
        let message = error.to_string();
        Problem::new(line, format!("the units block is invalid: {}", message.split(" at line ").next().unwrap_or("")))
    })?;
    ordered(graph.units).map_err(|message| Problem::new(fence.line, message))
}

fn holds_graph(fence: &Fence) -> bool {
    matches!(fence.language.as_str(), "yaml" | "yml" | "") && fence.content.lines().any(|l| l.starts_with("units:"))
}

/// Checks the graph, and puts each unit after those it depends on, otherwise as declared.
pub fn ordered(units: Vec<Unit>) -> Result<Vec<Unit>, String> {
    if units.len() > limits::UNITS {
        return Err(format!("{} units are past the limit of {} units", units.len(), limits::UNITS));
    }
    let dependents = dependents(&units)?;
    let mut waiting: Vec<usize> = units.iter().map(|unit| unit.depends_on.len()).collect();
    let mut ready: BTreeSet<usize> = (0..units.len()).filter(|&index| waiting[index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(units[index].clone());
        for &dependent in &dependents[index] {
            waiting[dependent] -= 1;
            ready.extend((waiting[dependent] == 0).then_some(dependent));
        }
    }
    if order.len() < units.len() {
        let stuck = units.iter().zip(waiting).filter(|(_, waiting)| *waiting > 0).map(|(unit, _)| &unit.name);
        return Err(format!("a cycle of dependencies holds up these units: {}", text::listed(stuck.take(20))));
    }
    Ok(order)
}

fn dependents(units: &[Unit]) -> Result<Vec<Vec<usize>>, String> {
    let mut positions = HashMap::new();
    for (index, unit) in units.iter().enumerate() {
        if positions.insert(&unit.name, index).is_some() {
            return Err(format!("the unit `{}` is declared twice", unit.name));
        }
    }
    let mut dependents = vec![Vec::new(); units.len()];
    for (index, unit) in units.iter().enumerate() {
        for needed in &unit.depends_on {
            let undeclared = || format!("`{}` depends on `{needed}`, which is not declared", unit.name);
            dependents[*positions.get(needed).ok_or_else(undeclared)?].push(index);
        }
    }
    Ok(dependents)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::as_saved;

    fn check(units: &str, expected: &str) {
        for text in as_saved(&format!("# Units\n\n```yaml\nunits: {units}\n```\n")) {
            let outcome = match parse(&text) {
                Ok(units) => text::listed(units.iter().map(|unit| &unit.name)),
                Err(problem) => format!("{}: {}", problem.line, problem.message),
            };
            assert!(outcome.starts_with(expected), "{outcome}");
        }
    }

    #[test]
    fn units_come_in_dependency_order() {
        check("[{name: c, depends_on: [b, b]}, {name: b, kind: ui}, {name: a}]", "b, c, a");
        check("\n  - name: a\n    depends_on:\n    note: kept for people", "a");
        assert_eq!(parse("```yaml\nother: 1\n```"), Ok(Vec::new()));
    }

    #[test]
    fn a_bad_graph_is_refused_with_its_line() {
        check("[{name: a}, {name: a}]", "3: the unit `a` is declared twice");
        check("[{name: a, depends_on: [b]}]", "3: `a` depends on `b`");
        check("[{name: a, depends_on: [a]}, {name: b}]", "3: a cycle of dependencies holds up these units: a");
        check("\n  - name: a\n  - name: ../b", "6: the units block is invalid");
        check(&format!("[{}]", "{name: a},".repeat(1001)), "3: 1001 units are past the limit");
        check(&format!("[&a {{name: a}}{}]", ", *a".repeat(5000)), "3: the units block is too large");
        check(&"[".repeat(5000), "3: the units block is too large");
    }
}
