//! End-to-end tests on real git and OpenSSH: one module per behaviour, all on the rig in `room`.

mod ci_install;
mod demo;
mod doctor;
mod forge;
mod hook_install;
mod hook_managers;
mod pushes;
#[allow(dead_code, unused_imports)]
mod room;
