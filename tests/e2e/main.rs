//! End-to-end tests on real git and OpenSSH: one module per behaviour, all on the rig in `room`.

mod ci_install;
mod forge;
#[allow(dead_code, unused_imports)]
mod room;
