//! Coding agents: setting each one up, and understanding its hooks.

pub mod ancestors;
pub mod files;
pub mod health;
pub mod hooks;
pub mod install;
pub mod payload;
pub mod reply;
mod settings;
pub mod table;
pub mod turn;
