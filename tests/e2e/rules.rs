//! Each rule in the hooks and in `verify`, and the way out of each refusal.

mod merges;
mod record;
mod source;
