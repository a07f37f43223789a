//! What shows that a person approved the work.

pub mod forge;
