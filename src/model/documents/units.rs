//! The graph of units, from a fenced YAML block that starts `units:`.

use std::collections::{BTreeSet, HashMap};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::markdown::{self, Fence};
use super::{Problem, pattern};
use crate::model::names::{UnitName, choice};
use crate::model::{limits, text, yaml};

choice! {
    #[derive(Hash)]
    pub enum UnitKind {
        Service,
        Spec,
        Ui,
        Packaging,
        Library,
    }
}

/// A unit is a part of the work that goes through the per-unit stages by itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub name: UnitName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<UnitKind>,
    #[serde(default, alias = "depends-on", alias = "dependsOn", alias = "dependencies")]
    pub depends_on: Vec<UnitName>,
}

/// The block is read twice: once as units, and once as plain mappings to find misspelled keys.
#[derive(Deserialize)]
struct Graph<T> {
    units: Vec<T>,
}

/// Returns the units in dependency order. A document without such a block has none.
pub fn parse(text: &str) -> Result<Vec<Unit>, Problem> {
    let fences = markdown::fences(text);
    let Some(fence) = fences.iter().find(|fence| holds_graph(fence)) else { return Ok(Vec::new()) };
    if !yaml::is_cheap_to_read(&fence.content) {
        return Err(Problem::new(fence.line, "the units block is too large, or has too many aliases or nested lists"));
    }
    let units: Vec<Unit> = read(fence)?;
    let mappings: Vec<serde_yaml::Mapping> = read(fence)?;
    for mapping in &mappings {
        check_keys(mapping).map_err(|message| Problem::new(fence.line, message))?;
    }
    ordered(units).map_err(|message| Problem::new(fence.line, message))
}

fn read<T: DeserializeOwned>(fence: &Fence) -> Result<Vec<T>, Problem> {
    let graph: Graph<T> = serde_yaml::from_str(&fence.content).map_err(|error| invalid_block(fence, &error))?;
    Ok(graph.units)
}

fn invalid_block(fence: &Fence, error: &serde_yaml::Error) -> Problem {
    let line_in_block = error.location().map_or(0, |location| location.line());
    let message = error.to_string();
    // The parser counts lines from the fence, which would mislead.
    let without_position = message.split(" at line ").next().unwrap_or_default();
    let cause = yaml::hidden_cause(&fence.content, line_in_block).unwrap_or(without_position);
    Problem::new(fence.line + line_in_block, format!("the units block is invalid: {cause}"))
}

/// A unit may have keys for people to read, but dependencies under one of those would be lost.
fn check_keys(unit: &serde_yaml::Mapping) -> Result<(), String> {
    if ["depends_on", "depends-on", "dependsOn", "dependencies"].iter().any(|key| unit.contains_key(key)) {
        return Ok(());
    }
    let looks_like_dependencies =
        |key: &&str| pattern!(r"(?i)^(depends|dependenc|(deps|needs|requires|after)$)").is_match(key);
    match unit.keys().filter_map(|key| key.as_str()).find(looks_like_dependencies) {
        Some(key) => Err(format!("a unit has the key `{}`: write `depends_on`", text::shortened(key, 40))),
        None => Ok(()),
    }
}

fn holds_graph(fence: &Fence) -> bool {
    let may_be_yaml = matches!(fence.language.as_str(), "yaml" | "yml" | "");
    may_be_yaml && fence.content.lines().any(|line| line.starts_with("units:"))
}

/// Checks the graph, and puts each unit after those it depends on, otherwise as declared.
pub fn ordered(units: Vec<Unit>) -> Result<Vec<Unit>, String> {
    if units.len() > limits::UNITS {
        return Err(format!("{} units are past the limit of {} units", units.len(), limits::UNITS));
    }
    let dependents = dependents(&units)?;
    let mut unmet_needs: Vec<usize> = units.iter().map(|unit| unit.depends_on.len()).collect();
    let mut ready: BTreeSet<usize> = (0..units.len()).filter(|&index| unmet_needs[index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(units[index].clone());
        for &dependent in &dependents[index] {
            unmet_needs[dependent] -= 1;
            if unmet_needs[dependent] == 0 {
                ready.insert(dependent);
            }
        }
    }
    if order.len() < units.len() {
        let stuck = (0..units.len()).filter(|&index| unmet_needs[index] > 0).map(|index| &units[index].name);
        return Err(format!("a cycle of dependencies holds up these units: {}", text::listed(stuck.take(20))));
    }
    Ok(order)
}

/// Returns, for each unit, the indices of the units that depend on it.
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
            let Some(&position) = positions.get(needed) else {
                return Err(format!("`{}` depends on `{needed}`, which is not declared", unit.name));
            };
            dependents[position].push(index);
        }
    }
    Ok(dependents)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::documents::as_saved;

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
        check("[{name: API, depends_on: [core], needs: a database}, {name: Core, kind: Library}]", "core, api");
        assert_eq!(parse("```yaml\nother: 1\n```"), Ok(Vec::new()));
    }

    #[test]
    fn a_bad_graph_is_refused_with_its_line() {
        for key in ["deps", "Depends_On", "depends on"] {
            check(&format!("[{{name: a, {key}: [b]}}, {{name: b}}]"), &format!("3: a unit has the key `{key}`"));
        }
        check("\n\t- name: a", "5: the units block is invalid: a line is indented with a tab");
        check("[{name: a}, {name: a}]", "3: the unit `a` is declared twice");
        check("[{name: a, depends_on: [b]}]", "3: `a` depends on `b`");
        check("[{name: a, depends_on: [a]}, {name: b}]", "3: a cycle of dependencies holds up these units: a");
        check("\n  - name: a\n  - name: ../b", "6: the units block is invalid");
        check(&format!("[{}]", "{name: a},".repeat(1001)), "3: 1001 units are past the limit");
        check(&format!("[&a {{name: a}}{}]", ", *a".repeat(5000)), "3: the units block is too large");
        check(&"[".repeat(5000), "3: the units block is too large");
    }
}
