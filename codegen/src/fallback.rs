//! The places where a type alone does not say everything.

use std::fmt;

/// A place in a tool's values that holds a `serde_json::Value`, or that the run-time checker
/// verifies because no type can. Either way the schema is enforced in full.
///
/// The checker enforces `not`, `if`, `contains`, `uniqueItems`, `propertyNames`, the dependencies and the
/// counts of properties. Properties that conditionals add are optional fields. It also enforces:
///
/// - unions whose branches overlap in a way that could change the verdict;
/// - `prefixItems`, unless the length is fixed and at most 12, which makes a tuple;
/// - `patternProperties`, unless one pattern takes any key;
/// - `unevaluated*`, where what is evaluated depends on the value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fallback {
    pub(crate) tool: String,
    pub(crate) path: String,
    pub(crate) cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// With the keyword that needs it.
    Checker(&'static str),
    AnyValue,
    AnyItems,
    FreeFormObject,
    ExtraMembers,
    Undescribed,
    NoType,
    OnlyInBranches,
    OpenTuple,
    Tangled,
}

impl Fallback {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// A JSON pointer into the arguments, with `*` for any item or undeclared member. A place in
    /// the tool's output starts with `output:`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the place is typed and checked at run time; otherwise it holds a `Value`.
    pub fn uses_checker(&self) -> bool {
        matches!(self.cause, Cause::Checker(_))
    }

    /// Why, in a few words.
    pub fn reason(&self) -> &str {
        match self.cause {
            Cause::Checker(keyword) => keyword,
            Cause::AnyValue => "the schema allows any value",
            Cause::AnyItems => "the array's items may be anything",
            Cause::FreeFormObject => "the object declares no properties",
            Cause::ExtraMembers => "the object is open to other members",
            Cause::Undescribed => "the member is required but not described",
            Cause::NoType => "the schema has constraints but no type",
            Cause::OnlyInBranches => "only branches that may not apply describe it",
            Cause::OpenTuple => "the tuple is open to items of any type",
            Cause::Tangled => "the tool's schemas combine in too many ways",
        }
    }
}

impl fmt::Display for Fallback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.uses_checker() { "checker" } else { "Value" };
        write!(formatter, "{} {:?}: {what}: {}", self.tool.escape_debug(), self.path, self.reason())
    }
}
