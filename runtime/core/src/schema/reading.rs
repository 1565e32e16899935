//! The two ways to read a schema.

/// How a schema is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Reading {
    /// JSON Schema, and also: the arguments are an object, objects that declare properties are
    /// closed, the common formats are asserted, and a constraint that was evidently meant is
    /// enforced or is an error.
    #[default]
    Strict,
    /// Exactly JSON Schema: any root, open objects, and formats as annotations.
    Standard,
}
