//! Every screen that a person or an agent reads, held whole.
//!
//! Each test plays one long scene, and compares its transcript with the file of the same name in
//! `transcripts/`. `AIDLC_BLESS=1` writes those anew.
#![cfg(unix)]

mod agents;
mod masks;
mod proof;
mod refusals;
mod scene;
mod setup;
mod workflows;
mod working;
