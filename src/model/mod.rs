//! Names, workflows, documents, policy and the engine. Pure: no git, disk, clock or terminal.

pub mod approvers;
pub mod digest;
pub mod documents;
pub mod engine;
pub mod finding;
pub mod limits;
pub mod names;
pub mod policy;
pub mod remedy;
pub mod secrets;
pub mod text;
pub mod workflow;
pub mod yaml;
