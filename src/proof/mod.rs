//! What proves that a person decided: approvers, signatures, the work digest and forge reviews.

pub mod delivery;
pub mod forge;
pub mod identity;
pub mod keys;
pub mod push;
pub mod signature;
pub mod signing;
pub mod verify;
pub mod work;
