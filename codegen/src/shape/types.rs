//! The Rust types of one tool, before they have names.

use std::collections::HashSet;
use std::ops::Range;

use toolcast_core::json::{Json, Kinds, Number};
use toolcast_core::schema::{Format, NodeId, Span};
use toolcast_core::slim::Collect;

use super::singular::singular;
use crate::fallback::Fallback;
use crate::mapping::Outcomes;

#[derive(Debug)]
pub(crate) struct Shapes {
    pub types: Vec<Named>,
    /// The types to emit, each before those that it uses.
    pub order: Vec<TypeId>,
    /// Those of them that values hold. The others only guard a user's own types.
    pub held: HashSet<TypeId>,
    pub input: TypeId,
    pub output: Option<TypeId>,
    /// The places that use the checker or hold a `Value`.
    pub fallbacks: Vec<Fallback>,
    pub outcomes: Outcomes,
}

/// An index into [`Shapes::types`].
pub(crate) type TypeId = usize;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Type {
    Any,
    Null,
    Bool,
    Int {
        min: i64,
        max: i64,
        /// Whether the schema allows every `u64` from `min` up.
        is_natural: bool,
    },
    Uint {
        min: u64,
        max: u64,
    },
    Number {
        min: Option<i64>,
        max: Option<i64>,
    },
    /// An integer where one is sent, and otherwise a float.
    IntOrFloat,
    String(Span),
    /// A string whose only constraint is its format.
    Formatted(Format),
    List(Box<Type>, Span),
    Tuple(Vec<Type>),
    Map(Box<Type>),
    Nullable(Box<Type>),
    Boxed(Box<Type>),
    Named(TypeId),
    /// A user's own type, by its path. The text must first pass the decoder of `guard`.
    Mapped {
        path: String,
        guard: Box<Type>,
    },
}

impl Type {
    pub const I64: Self = Self::Int { min: i64::MIN, max: i64::MAX, is_natural: false };
    pub const U64: Self = Self::Uint { min: 0, max: u64::MAX };
    pub const F64: Self = Self::Number { min: None, max: None };
    pub const STRING: Self = Self::String(Span { min: 0, max: None });

    pub fn or_null(self) -> Self {
        match self {
            Self::Any | Self::Null | Self::Nullable(_) => self,
            _ => Self::Nullable(Box::new(self)),
        }
    }

    /// Whether it holds an `f64` that no type of ours wraps, and that our trait can write.
    pub fn has_float(&self) -> bool {
        self.parts().contains(&&Self::F64) || (self.has_mapped() && !self.has_mapped_non_float())
    }

    /// Whether it holds a user's own type other than `f64`.
    pub fn has_mapped_non_float(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Mapped { path, .. } if path != "f64"))
    }

    /// Whether it is a string, a boolean, or a number of one Rust type.
    pub fn is_text_or_number(&self) -> bool {
        let is_number = matches!(self, Self::Int { .. } | Self::Uint { .. } | Self::Number { .. });
        is_number || matches!(self, Self::String(_) | Self::Bool)
    }

    pub fn has_mapped(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Mapped { .. }))
    }

    /// The JSON types of its values, given those of each named type.
    pub fn kinds(&self, named: &dyn Fn(TypeId) -> Kinds) -> Kinds {
        match self {
            Self::Any => Kinds::ALL,
            Self::Null => Kinds::NULL,
            Self::Bool => Kinds::BOOLEAN,
            Self::Int { .. } | Self::Uint { .. } | Self::Number { .. } | Self::IntOrFloat => {
                Kinds::NUMBER
            }
            Self::String(_) | Self::Formatted(_) => Kinds::STRING,
            Self::List(..) | Self::Tuple(_) => Kinds::ARRAY,
            Self::Map(_) => Kinds::OBJECT,
            Self::Nullable(inner) => inner.kinds(named) | Kinds::NULL,
            Self::Boxed(inner) | Self::Mapped { guard: inner, .. } => inner.kinds(named),
            Self::Named(id) => named(*id),
        }
    }

    /// The named types among its parts and its guards.
    pub fn named(&self) -> Vec<TypeId> {
        let ids = |part: &Self| match part {
            Self::Named(id) => vec![*id],
            Self::Mapped { guard, .. } => guard.named(),
            _ => Vec::new(),
        };
        self.parts().into_iter().flat_map(ids).collect_vec()
    }

    /// Puts `id(it)` in the place of each of [`Type::named`].
    pub fn renumber(&mut self, id: &impl Fn(TypeId) -> TypeId) {
        match self {
            Self::Named(old) => *old = id(*old),
            Self::List(inner, _)
            | Self::Map(inner)
            | Self::Nullable(inner)
            | Self::Boxed(inner)
            | Self::Mapped { guard: inner, .. } => inner.renumber(id),
            Self::Tuple(items) => items.iter_mut().for_each(|item| item.renumber(id)),
            _ => {}
        }
    }

    /// This type and those that it is written with, not looking inside named types or guards.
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
    /// Whether `word` is the name of a definition, or is made from one.
    pub is_definition: bool,
    pub title: Option<String>,
}

impl Origin {
    /// A member or a variant of `parent`.
    pub fn within(parent: TypeId, word: &str, path: String) -> Self {
        Self { parent: Some(parent), word: word.to_owned(), path, ..Self::default() }
    }

    /// The items of the list, or the values of the map, that is here.
    pub fn element(&self) -> Self {
        Self { word: singular(&self.word), path: format!("{}/*", self.path), ..self.clone() }
    }

    /// What other tools may know the same type by.
    pub fn identity(&self) -> Option<&str> {
        if self.is_definition { Some(&self.word) } else { self.title.as_deref() }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Named {
    pub origin: Origin,
    /// The schemas that a value of this type passes.
    pub nodes: Vec<NodeId>,
    /// The keyword for which the decoder first runs the checker on `nodes`.
    pub checked: Option<&'static str>,
    /// The stack that each level of it counts for, if values could pass the limit.
    pub frame: Option<usize>,
    /// About its `size_of`, on a 64-bit machine.
    pub size: usize,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Struct(Struct),
    /// An enum of strings.
    StringEnum(Vec<Variant>),
    Union(Union),
    Newtype(Newtype),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Struct {
    pub fields: Vec<Field>,
    /// The type of undeclared members, if the object is open.
    pub extra: Option<Type>,
    pub constants: Vec<Constant>,
}

/// A required member with one possible value, which needs no field.
#[derive(Debug, Clone)]
pub(crate) struct Constant {
    pub key: String,
    pub value: Json,
    /// Its place among the struct's fields and constants, in the schema's order.
    pub position: usize,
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
    /// Those of every [`Choice::Trial`].
    pub tries: Vec<Try>,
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
    /// The first of these [`Union::tries`] that decodes, else `last`.
    Trial {
        tries: Range<usize>,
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
    pub requirements: Vec<Requirement>,
}

#[derive(Debug, Clone)]
pub(crate) enum Requirement {
    Pattern(String),
    Format(Format),
    /// A bound, after the operator that a value must satisfy: `>=`, `>`, `<=` or `<`.
    Bound(&'static str, Number),
    MultipleOf(Number),
    OneOf(Vec<Json>),
    /// Formats and patterns, of which a string needs one.
    AnyOf(Vec<Requirement>),
}

impl Newtype {
    /// The format that says which of its texts are equal.
    pub fn format(&self) -> Option<Format> {
        self.requirements.iter().find_map(|requirement| match requirement {
            Requirement::Format(format) => Some(*format),
            _ => None,
        })
    }
}

impl Named {
    /// The nodes that its decoder hands to the checker.
    pub fn asked_nodes(&self) -> Vec<NodeId> {
        let mut nodes = if self.checked.is_some() { self.nodes.clone() } else { Vec::new() };
        for one in self.tries().iter().filter(|one| one.asks_checker) {
            nodes.extend_from_slice(&one.nodes);
        }
        nodes
    }

    /// A newtype that guards nothing has a public field.
    pub fn is_opaque(&self) -> bool {
        matches!(&self.form, Form::Newtype(newtype) if self.checked.is_some() || !newtype.requirements.is_empty())
    }

    /// Whether no value of it is an array or an object.
    pub fn is_scalar(&self) -> bool {
        let may_nest = |ty: &&Type| {
            ty.has_mapped() || ty.kinds(&|_| Kinds::ALL).overlaps(Kinds::ARRAY | Kinds::OBJECT)
        };
        !matches!(self.form, Form::Struct(_)) && !self.members().iter().any(may_nest)
    }

    /// The variants of an enum of either kind.
    pub fn variants(&self) -> &[Variant] {
        match &self.form {
            Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => variants,
            _ => &[],
        }
    }

    /// The trials of a union.
    pub fn tries(&self) -> &[Try] {
        if let Form::Union(union) = &self.form { &union.tries } else { &[] }
    }

    /// The named types that its members are written with.
    pub fn uses(&self) -> Vec<TypeId> {
        self.members().into_iter().flat_map(Type::named).collect_vec()
    }

    /// The types of its fields and variants.
    pub fn members(&self) -> Vec<&Type> {
        match &self.form {
            Form::Struct(record) => {
                record.fields.iter().map(|field| &field.ty).chain(&record.extra).collect_vec()
            }
            Form::Newtype(newtype) => vec![&newtype.inner],
            _ => self.variants().iter().filter_map(Variant::held).collect_vec(),
        }
    }
}

impl Form {
    /// A newtype with no requirements of its own.
    pub fn around(inner: Type) -> Self {
        Self::Newtype(Newtype { inner, requirements: Vec::new() })
    }

    /// The types of its fields and variants, in the order of [`Named::members`].
    pub fn members_mut(&mut self) -> Vec<&mut Type> {
        match self {
            Self::Struct(Struct { fields, extra, .. }) => {
                fields.iter_mut().map(|field| &mut field.ty).chain(extra).collect_vec()
            }
            Self::Union(union) => {
                let contents = union.variants.iter_mut().map(|variant| &mut variant.content);
                contents
                    .filter_map(|it| if let Content::Holds(ty) = it { Some(ty) } else { None })
                    .collect_vec()
            }
            Self::Newtype(newtype) => vec![&mut newtype.inner],
            Self::StringEnum(_) => Vec::new(),
        }
    }
}

impl Struct {
    /// One item for each field and each constant, in the schema's order.
    pub fn interleave<T>(
        &self,
        mut fields: Vec<T>,
        item: impl Fn(usize, &Constant) -> T,
    ) -> Vec<T> {
        for (at, constant) in self.constants.iter().enumerate() {
            fields.insert(constant.position, item(at, constant));
        }
        fields
    }
}

impl Union {
    /// Adds a variant that holds `ty`, and gives its index.
    pub(super) fn hold(&mut self, label: String, description: Option<String>, ty: Type) -> usize {
        self.variants.push(Variant { label, description, content: Content::Holds(ty) });
        self.variants.len() - 1
    }
}

impl Variant {
    pub fn constant(&self) -> Option<&Json> {
        if let Content::Constant(json) = &self.content { Some(json) } else { None }
    }

    pub fn held(&self) -> Option<&Type> {
        if let Content::Holds(ty) = &self.content { Some(ty) } else { None }
    }
}
