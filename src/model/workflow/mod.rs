//! Workflows, scopes and routes. Pure: the engine knows no stage by name.

mod catalog;
mod definition;
mod lookup;
mod overrides;
mod paperwork;
mod route;
mod scopes;
mod validate;

pub use self::catalog::{Catalog, built_in_files, built_in_text, role_summary};
pub use self::definition::*;
pub use self::overrides::StageOverride;
pub use self::paperwork::Need;
pub use self::route::{Part, ProjectType, Route, RouteHead};
pub use self::scopes::scope_by_keywords;
