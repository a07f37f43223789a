//! The rules, one file each. Those about a commit or a tree are listed in `per_commit` or `per_tree`.
//! Those about proofs are called by `verify`, which alone knows who signed.

pub mod approved_changed;
pub mod audit_append_only;
pub mod audit_own_file;
pub mod bad_signature;
pub mod checkbox;
pub mod code_before_gate;
pub mod code_in_record;
pub mod content;
pub mod event;
pub mod incomplete;
pub mod no_intent;
pub mod state_file;
pub mod unproven;
pub mod work_changed;
