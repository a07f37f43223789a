//! What proves that a person decided: approvers, signatures, the work digest and forge reviews.

pub mod approvers;
pub mod forge;
pub mod identity;
pub mod keys;
pub mod signature;
pub mod work;
