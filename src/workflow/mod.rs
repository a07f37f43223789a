//! Workflows, scopes and routes. Pure: the engine knows no stage by name.

mod catalog;
mod definition;
mod lookup;
mod route;
mod scopes;
mod validate;

pub use catalog::{Catalog, built_in_files, built_in_text, role_summary};
pub use definition::*;
pub use route::{Part, ProjectType, Route, RouteHead};
pub use scopes::propose_scope;
