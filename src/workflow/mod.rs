//! Workflows, scopes and routes. Pure: the engine knows no stage by name.

mod catalog;
mod definition;
mod names;
mod route;
mod scopes;
mod validate;

pub use catalog::{Catalog, built_in_files, built_in_text};
pub use definition::*;
pub use names::{IntentId, Level, Place, Slug};
pub use route::{Part, ProjectType, Route};
pub use scopes::propose_scope;
pub use validate::is_safe_path;
