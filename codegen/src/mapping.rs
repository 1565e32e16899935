//! The places where a user wants a type of their own.

use std::collections::HashMap;
use std::fmt;

use toolcast_core::json::Kinds;
use toolcast_core::slim::Collect;

use crate::diagnostic::Problem;

/// Stands for every tool in a mapping by place.
pub(crate) const EVERY_TOOL: &str = "*";

const INTEGERS: [(&str, i128, i128); 12] = [
    ("i8", i8::MIN as i128, i8::MAX as i128),
    ("i16", i16::MIN as i128, i16::MAX as i128),
    ("i32", i32::MIN as i128, i32::MAX as i128),
    ("i64", i64::MIN as i128, i64::MAX as i128),
    ("i128", i128::MIN, i128::MAX),
    ("u8", 0, u8::MAX as i128),
    ("u16", 0, u16::MAX as i128),
    ("u32", 0, u32::MAX as i128),
    ("u64", 0, u64::MAX as i128),
    ("u128", 0, i128::MAX),
    // What they hold on any target.
    ("isize", i32::MIN as i128, i32::MAX as i128),
    ("usize", 0, u32::MAX as i128),
];
/// The other types that need no path.
const IN_SCOPE: [&str; 8] = ["f32", "f64", "bool", "char", "String", "Vec", "Box", "Option"];

#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    pub subject: Subject,
    /// The Rust type.
    pub path: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Subject {
    Format(String),
    Definition(String),
    Place { tool: String, pointer: String },
}

/// The mappings whose subject is in a tool, by index, and whether the type of each is there too.
pub(crate) type Outcomes = HashMap<usize, bool>;

impl Mapping {
    /// The JSON types that its type may read. Only those of Rust's own types are known.
    pub fn reads(&self) -> Kinds {
        match self.path.split('<').next().unwrap_or_default().trim() {
            "String" | "char" => Kinds::STRING,
            "bool" => Kinds::BOOLEAN,
            "Vec" => Kinds::ARRAY,
            "f32" | "f64" => Kinds::NUMBER,
            name if holds_integer(name, 0) => Kinds::NUMBER,
            _ => Kinds::ALL,
        }
    }

    /// Why `path` cannot be written in a tool's module.
    pub fn problem(&self) -> Option<Problem> {
        let parsed = syn::parse_str::<syn::TypePath>(&self.path);
        (!parsed.is_ok_and(|ty| is_reachable(&ty))).then(|| {
            Problem::general(format!("{} cannot be mapped to {:?}", self.subject, self.path))
                .help("give a type by its whole path, such as `u64`, `uuid::Uuid` or `crate::Id`")
        })
    }

    /// For a mapping that applies nowhere. One list of formats may serve several toolsets.
    pub fn unused(&self, is_found: bool) -> Problem {
        let Self { subject, path } = self;
        let message = if is_found {
            format!("{subject} is mapped to `{path}`, which reads none of its values")
        } else {
            format!("{subject} is mapped to a type, and is not in these tools")
        };
        match subject {
            Subject::Format(_) => Problem::general(message).into_warning(),
            _ if is_found => Problem::general(message)
                .help("give a type whose `Deserialize` takes the schema's JSON type"),
            Subject::Definition(_) => Problem::general(message).help(
                "name it by its key in `$defs`, its anchor or its file; if each use merges it with other schemas, map those places",
            ),
            Subject::Place { .. } => Problem::general(message).help(
                "write a JSON pointer into the arguments, such as `/items/*/id`, or `output:` and one into the output",
            ),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(format) => write!(formatter, "the format {format:?}"),
            Self::Definition(name) => write!(formatter, "the definition {name:?}"),
            Self::Place { tool, pointer } => write!(formatter, "the place {pointer:?} of {tool:?}"),
        }
    }
}

/// Whether the path, and each among its arguments, means the same in every module.
fn is_reachable(ty: &syn::TypePath) -> bool {
    let starts_well = match (&ty.path.segments).collect_vec()[..] {
        [only] => INTEGERS.map(|it| it.0).iter().chain(&IN_SCOPE).any(|it| only.ident == it),
        [first, ..] => first.ident != "self" && first.ident != "super",
        [] => false,
    };
    let has_reachable_arguments = |segment: &syn::PathSegment| {
        let syn::PathArguments::AngleBracketed(list) = &segment.arguments else { return true };
        list.args.iter().all(|argument| match argument {
            syn::GenericArgument::Type(syn::Type::Path(it)) => {
                it.path.is_ident("str") || is_reachable(it)
            }
            _ => true,
        })
    };
    starts_well && ty.path.segments.iter().all(has_reachable_arguments)
}

/// Whether `path` is one of Rust's integer types, and holds `value`.
pub(crate) fn holds_integer(path: &str, value: i128) -> bool {
    INTEGERS.iter().any(|&(name, min, max)| name == path && (min..=max).contains(&value))
}
