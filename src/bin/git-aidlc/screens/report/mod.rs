//! One intent's evidence, as a page that needs no network and runs no script.

pub mod page;
pub mod picture;
