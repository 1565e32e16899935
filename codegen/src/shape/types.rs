//! The Rust types of one tool, before they have names.

use toolcast_runtime::__private::{Format, Json, Kinds, NodeId, Number};

use crate::analysis::Span;

/// An index into [`super::Shapes::types`].
pub(crate) type TypeId = usize;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Type {
    Any,
    Null,
    Bool,
    Int {
        min: i64,
        max: i64,
    },
    Uint {
        min: u64,
        max: u64,
    },
    Number {
        min: Option<i64>,
        max: Option<i64>,
    },
    String(Span),
    /// A string whose only constraint is its format.
    Formatted(Format),
    List(Box<Type>, Span),
    Tuple(Vec<Type>),
    Map(Box<Type>),
    Nullable(Box<Type>),
    Boxed(Box<Type>),
    Named(TypeId),
}

impl Type {
    pub const I64: Self = Self::Int { min: i64::MIN, max: i64::MAX };
    pub const U64: Self = Self::Uint { min: 0, max: u64::MAX };
    pub const F64: Self = Self::Number { min: None, max: None };
    pub const STRING: Self = Self::String(Span { min: 0, max: None });

    pub fn or_null(self) -> Self {
        match self {
            Self::Any | Self::Null | Self::Nullable(_) => self,
            _ => Self::Nullable(Box::new(self)),
        }
    }

    /// This type and those that it is written with, not looking inside named types.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        match self {
            Self::List(inner, _)
            | Self::Map(inner)
            | Self::Nullable(inner)
            | Self::Boxed(inner) => parts.extend(inner.parts()),
            Self::Tuple(items) => parts.extend(items.iter().flat_map(Self::parts)),
            _ => {}
        }
        parts
    }
}

/// Where a type was first needed, which is what it is named after.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    /// The type whose name comes before `word`; none for a definition, which has its own name.
    pub parent: Option<TypeId>,
    pub word: String,
    /// A JSON pointer into the value, with `*` for any item or extra member.
    pub path: String,
    pub description: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Named {
    pub origin: Origin,
    /// The schemas that a value of this type passes.
    pub nodes: Vec<NodeId>,
    /// The keyword for which the decoder first runs the checker on `nodes`.
    pub checked: Option<&'static str>,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Struct(Struct),
    /// An enum of strings.
    Words(Vec<Variant>),
    Union(Union),
    Newtype(Newtype),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Struct {
    pub fields: Vec<Field>,
    /// The type of undeclared members, if the object is open.
    pub extra: Option<Type>,
    pub tag: Option<Tag>,
}

/// A constant member that selects a union's variant, and so needs no field.
#[derive(Debug, Clone)]
pub(crate) struct Tag {
    pub key: String,
    pub value: String,
    /// How many fields come before it in the schema.
    pub after: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub key: String,
    pub ty: Type,
    pub presence: Presence,
    pub description: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Presence {
    Required,
    Optional,
    Default(Json),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Union {
    pub variants: Vec<Variant>,
    pub arms: Vec<Arm>,
}

#[derive(Debug, Clone)]
pub(crate) struct Variant {
    pub label: String,
    pub description: Option<String>,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    Constant(Json),
    Holds(Type),
}

/// How a union decodes one JSON type. Variants are given by their index.
#[derive(Debug, Clone)]
pub(crate) struct Arm {
    pub kind: Kinds,
    /// Compared first.
    pub constants: Vec<usize>,
    pub otherwise: Option<Choice>,
}

#[derive(Debug, Clone)]
pub(crate) enum Choice {
    Variant(usize),
    Tag {
        key: String,
        cases: Vec<(Vec<String>, Choice)>,
    },
    /// Each variant with a required key that no other can hold.
    Keys(Vec<(String, usize)>),
    /// The first of `tries` that decodes, else `last`.
    Trial {
        tries: Vec<Try>,
        last: usize,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Try {
    pub variant: usize,
    pub nodes: Vec<NodeId>,
    /// Trials within trials would take exponential time, so the checker is asked instead.
    pub asks_checker: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Newtype {
    pub inner: Type,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    Pattern(String),
    Format(Format),
    AtLeast(Number),
    Above(Number),
    AtMost(Number),
    Below(Number),
    MultipleOf(Number),
    OneOf(Vec<Json>),
}

impl Named {
    /// A newtype that guards nothing has a public field.
    pub fn is_opaque(&self) -> bool {
        matches!(&self.form, Form::Newtype(newtype) if self.checked.is_some() || !newtype.conditions.is_empty())
    }

    /// The types of its fields and variants.
    pub fn members(&self) -> Vec<&Type> {
        match &self.form {
            Form::Struct(record) => {
                record.fields.iter().map(|field| &field.ty).chain(&record.extra).collect()
            }
            Form::Union(union) => union.variants.iter().filter_map(Variant::held).collect(),
            Form::Newtype(newtype) => vec![&newtype.inner],
            Form::Words(_) => Vec::new(),
        }
    }
}

impl Variant {
    pub fn held(&self) -> Option<&Type> {
        if let Content::Holds(ty) = &self.content { Some(ty) } else { None }
    }
}
