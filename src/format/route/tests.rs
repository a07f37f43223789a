use std::sync::Arc;

use proptest::prelude::*;

use super::{added, parse, render};
use crate::model::engine::tests::{SimulatedClone, seeded};
use crate::model::names::FormatVersion;
use crate::model::workflow::{Catalog, Route};

fn bugfix() -> Route {
    Arc::unwrap_or_clone(SimulatedClone::start("bugfix").state().route)
}

#[test]
fn every_built_in_route_reads_back_with_its_own_stages_and_no_others() {
    let catalog = Catalog::default();
    for name in catalog.workflow_names() {
        let workflow = catalog.workflow(&name.parse().unwrap()).unwrap();
        let scopes = catalog.scopes(&workflow).unwrap();
        for scope in scopes.iter().map(Some).chain([None]) {
            let execute: Vec<_> = workflow.stages_in(scope).map(|stage| stage.slug.clone()).collect();
            let route = Route { workflow: workflow.clone(), execute: execute.clone(), ..bugfix() };
            let read = parse("route.yaml", render(&route).unwrap().as_bytes()).unwrap();
            assert!(read.workflow.is_excerpt_of(&workflow));
            let held = read.stages().iter().map(|stage| &stage.slug);
            let others: Vec<_> = held.filter(|slug| !execute.contains(slug)).collect();
            assert!(others.iter().all(|slug| workflow.code_from.as_ref() == Some(slug)), "{name}: {others:?}");
        }
    }
}

#[test]
fn format_1_keeps_the_whole_workflow() {
    let workflow = Catalog::default().workflow(&"aidlc".parse().unwrap()).unwrap();
    let route = Route { format: FormatVersion::One, workflow, ..bugfix() };
    assert_eq!(parse("route.yaml", render(&route).unwrap().as_bytes()).unwrap(), route);
}

#[test]
fn a_newer_format_is_recognised_before_its_keys_are_read() {
    let error = parse("route.yaml", b"novelty: [\nformat: 3\n").unwrap_err().to_string();
    assert!(error.contains('3') && !error.contains("novelty"), "{error}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_text_in_a_stage_reads_back(text in "(null|No|[a1 :,#%\"'\\\\\\[\\]{}\n\t\u{85}\u{2028}\u{ffff}在😀-]){0,12}") {
        let mut route = bugfix();
        let stage = route.workflow.stages.last_mut().unwrap();
        stage.skip_if = Some(text.clone());
        stage.commands = vec![text];
        prop_assert_eq!(&parse("route.yaml", render(&route).unwrap().as_bytes()).unwrap(), &route);

        let value = added::encode(route.stages());
        prop_assert!(value.is_ascii() && !value.contains("  ") && !value.contains(['\\', '\n']));
        prop_assert_eq!(added::decode(&value).unwrap(), route.workflow.stages);
    }
}
