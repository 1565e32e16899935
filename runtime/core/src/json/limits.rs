//! The limits on one JSON text.

/// How many arrays and objects may be open at once.
pub const MAX_DEPTH: usize = 127;

/// The most stack that the values open at once may need, in a debug build, to be decoded, cloned,
/// compared, written or dropped. It is half of what a spawned thread gets.
pub const MAX_STACK: usize = 1 << 20;

/// The limits that a caller can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The longest text.
    pub bytes: usize,
    /// The most values, counting containers but not keys.
    pub values: usize,
    /// The most bytes of heap for the lists, maps and boxes that it decodes to.
    pub heap: usize,
    /// Repairs follow a refusal, so explaining it ends at the first fault that they may mend.
    pub defers_repairable: bool,
}

impl Limits {
    /// 16 MiB, a million values, and 128 MiB of heap.
    pub const DEFAULT: Self =
        Self { bytes: 16 << 20, values: 1_000_000, heap: 128 << 20, defers_repairable: false };
    pub const NONE: Self =
        Self { bytes: usize::MAX, values: usize::MAX, heap: usize::MAX, ..Self::DEFAULT };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What aborts a call without a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// The text is too long.
    Bytes,
    /// It nests deeper than [`MAX_DEPTH`].
    Depth,
    /// It has too many values.
    Values,
    /// It decodes to more than [`Limits::heap`].
    Heap,
    /// It nests wide objects past [`MAX_STACK`].
    Stack,
    /// An integer is outside `i64`.
    SignedInteger,
    /// An integer is outside `u64`.
    UnsignedInteger,
    /// A number is outside `f64`.
    Float,
    /// A number is written as plain digits, and its `f64` would not be written as the same ones.
    Digits,
    /// A map's pattern leaves out keys with a line break, and such a key has a value of another type.
    BrokenKey,
    /// Patterns used up their steps.
    PatternSteps,
    /// The schema takes too many steps on this value, or nests too deeply on it.
    Work,
}
