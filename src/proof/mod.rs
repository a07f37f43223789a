//! What proves that a person decided: keys, signatures, the work digest and forge reviews.

pub mod delivery;
pub mod forge;
mod identity;
pub mod keys;
pub mod push;
pub mod signature;
pub mod signing;
pub mod verify;
mod work;
