//! What a caller can change about parsing.

/// Limits, repairs and keys to drop, for `Call::parse_with`.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub(crate) limits: crate::check::Limits,
}

impl Options {
    /// The defaults: no repairs.
    pub fn new() -> Self {
        Self::default()
    }
    /// Every kind of repair.
    pub fn lenient() -> Self {
        unimplemented!()
    }
    /// Allows one kind of repair.
    pub fn allow(self, _kind: crate::RepairKind) -> Self {
        unimplemented!()
    }
}
