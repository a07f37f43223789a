//! End-to-end tests on real git and OpenSSH: one module per behaviour, all on the rig in `room`.

mod bad_input;
mod ci_install;
mod clients;
mod demo;
mod doctor;
mod foreign_audits;
mod forge;
mod gates;
mod harness_hooks;
mod harness_setup;
mod history;
mod hook_install;
mod hook_managers;
mod import;
mod inspect;
mod method;
mod pull_request;
mod pushes;
mod quick_start;
#[allow(dead_code, unused_imports)]
mod room;
mod rules;
mod runner;
mod signatures;
mod walk;
