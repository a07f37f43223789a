//! The same `config.yaml` has asked for more from one release to the next.

/// Which rules a policy is read by. The audit of merged history tells a landing that was right in
/// its day from one that never was; everything else goes by the current edition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    /// The rules of the release that wrote format 1.
    First,
    #[default]
    Current,
}
