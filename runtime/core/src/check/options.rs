//! What a caller can change about parsing.

use crate::check::RepairKind;
use crate::json::Limits;

/// Limits, repairs and keys to drop, for `Call::parse_with`.
///
/// ```
/// use toolcast_runtime::{Options, RepairKind};
///
/// let options = Options::lenient().deny(RepairKind::KeySpelling).drop_key("_meta").max_bytes(1 << 20);
/// assert!(options.allows(RepairKind::TrailingComma));
/// assert!(!options.allows(RepairKind::KeySpelling));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    #[doc(hidden)]
    pub limits: Limits,
    /// One bit for each allowed [`RepairKind`].
    repairs: u32,
    dropped_keys: Vec<String>,
    nulls_are_forced: bool,
}

impl Options {
    /// The defaults: no repairs, 16 MiB of text, a million values and 128 MiB of decoded data.
    pub const fn new() -> Self {
        Self {
            limits: Limits::DEFAULT,
            repairs: 0,
            dropped_keys: Vec::new(),
            nulls_are_forced: false,
        }
    }

    /// Every kind of repair.
    pub const fn lenient() -> Self {
        let mut options = Self::new();
        options.repairs = u32::MAX;
        options
    }

    /// Allows one kind of repair.
    pub const fn allow(mut self, kind: RepairKind) -> Self {
        self.repairs |= 1 << kind as u32;
        self
    }

    /// Forbids one kind of repair.
    pub const fn deny(mut self, kind: RepairKind) -> Self {
        self.repairs &= !(1 << kind as u32);
        self
    }

    /// Whether a kind of repair is allowed.
    pub const fn allows(&self, kind: RepairKind) -> bool {
        self.repairs & (1 << kind as u32) != 0
    }

    /// Drops `key` from the top level of a call that would otherwise be refused, unless the tool's
    /// schema declares it. This is for keys that a client adds, such as `_meta`. It also allows
    /// [`RepairKind::DroppedKey`], under which each drop is reported.
    pub fn drop_key(mut self, key: impl Into<String>) -> Self {
        self.dropped_keys.push(key.into());
        self.allow(RepairKind::DroppedKey)
    }

    /// Reads `null` for every optional member as absent, even where the member takes `null` and the call is
    /// valid. This is for OpenAI's strict mode, in which a model cannot leave a member out; a `Turn` sets it
    /// for such tools. It also allows [`RepairKind::NullAsAbsent`], under which each is reported. A `null`
    /// stays if a schema that applies to its object requires the member.
    pub const fn forced_nulls(mut self) -> Self {
        self.nulls_are_forced = true;
        self.allow(RepairKind::NullAsAbsent)
    }

    /// The longest arguments that are read, in bytes.
    pub const fn max_bytes(mut self, bytes: usize) -> Self {
        self.limits.bytes = bytes;
        self
    }

    /// The most values that arguments may hold. Arrays and objects count, and keys do not.
    pub const fn max_values(mut self, values: usize) -> Self {
        self.limits.values = values;
        self
    }

    /// The most heap that the decoded lists, maps and boxes may take, in bytes. An empty object
    /// takes as much as a full one, so this can be far more than the text.
    pub const fn max_decoded_bytes(mut self, bytes: usize) -> Self {
        self.limits.heap = bytes;
        self
    }

    #[doc(hidden)]
    pub fn without_repairs(&self) -> Self {
        Self { limits: self.limits, ..Self::new() }
    }

    #[doc(hidden)]
    pub fn allows_any(&self) -> bool {
        self.repairs != 0
    }

    #[inline]
    #[doc(hidden)]
    pub fn allows_other_than(&self, kinds: &[&[RepairKind]]) -> bool {
        kinds.iter().copied().flatten().fold(self.repairs, |rest, &kind| rest & !(1 << kind as u32))
            != 0
    }

    #[inline]
    #[doc(hidden)]
    pub fn drops_valid_nulls(&self) -> bool {
        self.nulls_are_forced && self.allows(RepairKind::NullAsAbsent)
    }

    #[doc(hidden)]
    pub fn drops_any(&self) -> bool {
        !self.dropped_keys.is_empty()
    }

    #[doc(hidden)]
    pub fn drops(&self, key: &str) -> bool {
        self.allows(RepairKind::DroppedKey) && self.dropped_keys.iter().any(|name| name == key)
    }
}
