//! The two ways to read a schema.

/// How a schema is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Reading {
    /// JSON Schema, and also: the arguments are an object, objects that declare properties are
    /// closed, the common formats are asserted, and a constraint that was evidently meant is
    /// enforced or is an error.
    ///
    /// An object is closed if it is the root, or if a schema that applies to it has properties and none keeps
    /// it open. Those that apply are its own, `$ref` targets, `allOf` members, every matching branch,
    /// triggered `dependentSchemas`, and the `then` or `else` taken. Its keys must be in the `properties` or
    /// `required` of one of them. Closing never changes how `if`, `not` or `contains` match, or how `oneOf`
    /// counts. A format is asserted everywhere.
    ///
    /// A tool is refused if no call can satisfy it. The search follows required members and items, `$ref`,
    /// `allOf` and unions, for 64 levels and a million steps. It does not reason about `if`, most uses of
    /// `not`, or endless recursion: such a tool builds, and refuses each call.
    ///
    /// A keyword of another type is an error also where the type comes from `$ref`, `allOf`, a union or the
    /// schema around it. `additionalProperties: false` may stand on any type, a format of time on a number
    /// only names its unit, and `items` on an object is a warning. In drafts 4 to 7, `additionalProperties`
    /// beside a `$ref` leaves alone what the reference declares.
    #[default]
    Strict,
    /// Exactly JSON Schema: any root, open objects, and formats as annotations.
    Standard,
}
