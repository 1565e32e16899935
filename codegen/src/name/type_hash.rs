//! What tells a type from a namesake: all that it demands of a value, in whatever order that is said.

use toolcast_core::json::write::list;
use toolcast_core::json::{Json, Text};
use toolcast_core::schema::Span;
use toolcast_core::slim::{self, Collect, PushAll};

use super::clash::hash;
use crate::shape::types::{Constant, Content, Form, Named, Presence, Requirement, Type, Union};

/// How many types deep a difference is seen. A fixed number ends recursion, keeps the time linear,
/// and lets no unrelated type change a hash.
const DEPTH: usize = 32;

/// A hash for each named type.
pub(super) struct TypeHashes(Vec<u64>);

/// One demand of a type, and the named types that it is written with.
struct Clause {
    text: u64,
    uses: Vec<usize>,
}

impl TypeHashes {
    pub fn new(types: &[Named]) -> Self {
        let clauses = types.iter().map(clauses).collect_vec();
        (0..DEPTH).fold(Self(vec![0; types.len()]), |inner, _| {
            // A sum has no order.
            let sum = |clauses: &Vec<Clause>| {
                clauses.iter().map(|clause| inner.hash(clause)).fold(0, u64::wrapping_add)
            };
            Self(clauses.iter().map(sum).collect_vec())
        })
    }

    pub fn of(&self, ty: &Type) -> u64 {
        self.hash(&Clause::holding("", ty))
    }

    fn hash(&self, clause: &Clause) -> u64 {
        clause.uses.iter().fold(clause.text, |hash, &id| mix(hash ^ self.0[id]))
    }
}

impl Clause {
    fn new(text: &str) -> Self {
        Self { text: mix(hash(text).into()), uses: Vec::new() }
    }

    fn holding(role: &str, ty: &Type) -> Self {
        Self { uses: ty.named(), ..Self::new(&format!("{role}:{}", spelling(ty))) }
    }
}

/// SplitMix64's step.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// Labels, descriptions and defaults are left out, since they come from annotations.
fn clauses(named: &Named) -> Vec<Clause> {
    let mut clauses = named.checked.map(Clause::new).collect_vec();
    match &named.form {
        Form::Struct(record) => {
            clauses.push_all(record.fields.iter().map(|field| {
                let mark = if field.presence == Presence::Required { "required" } else { "member" };
                Clause::holding(&format!("{mark} {}", field.key), &field.ty)
            }));
            clauses.push_all(record.extra.iter().map(|ty| Clause::holding("extra", ty)));
            let constant = |it: &Constant| format!("constant {}={}", it.key, canonical(&it.value));
            clauses.push_all(record.constants.iter().map(|it| Clause::new(&constant(it))));
        }
        Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => {
            clauses.push_all(variants.iter().map(|variant| match &variant.content {
                Content::Constant(json) => Clause::new(&canonical(json)),
                Content::Holds(ty) => Clause::holding("variant", ty),
            }));
        }
        Form::Newtype(newtype) => {
            clauses.push(Clause::holding("inner", &newtype.inner));
            clauses.push_all(newtype.requirements.iter().map(|it| Clause::new(&requirement(it))));
        }
    }
    clauses
}

fn spelling(ty: &Type) -> String {
    ty.parts().into_iter().map(part).collect()
}

/// One of [`Type::parts`], without the parts that follow it.
fn part(ty: &Type) -> String {
    match ty {
        Type::Any => "any()".to_owned(),
        Type::Null => "null()".to_owned(),
        Type::Bool => "boolean()".to_owned(),
        Type::Int { min, max, .. } => format!("integer({min} {max})"),
        Type::Uint { min, max } => format!("integer({min} {max})"),
        Type::Number { min, max } => format!("number({min:?} {max:?})"),
        Type::IntOrFloat => "number()".to_owned(),
        Type::String(Span { min, max }) => format!("string({min} {max:?})"),
        Type::Formatted(format) => format!("{}()", format.name()),
        Type::List(_, Span { min, max }) => format!("array({min} {max:?})"),
        Type::Tuple(items) => format!("array({})", items.len()),
        Type::Map(_) => "map()".to_owned(),
        Type::Nullable(inner) => {
            format!("{}(or null)", spelling(inner).split('(').next().unwrap_or_default())
        }
        Type::Boxed(_) => String::new(),
        Type::Named(_) => "named()".to_owned(),
        Type::Mapped { guard, .. } => spelling(guard),
    }
}

fn requirement(requirement: &Requirement) -> String {
    match requirement {
        Requirement::Pattern(source) => format!("pattern {source}"),
        Requirement::Format(format) => format!("format {}", format.name()),
        Requirement::OneOf(values) => format!("in {}", sorted(values.iter().map(canonical))),
        Requirement::AnyOf(tests) => format!("any {}", sorted(tests.iter().map(self::requirement))),
        Requirement::Bound(operator, bound) => format!("{operator} {}", bound.as_str()),
        Requirement::MultipleOf(step) => format!("% {}", step.as_str()),
    }
}

/// The text of a value, with its keys sorted.
pub(super) fn canonical(json: &Json) -> String {
    match json {
        Json::Array(items) => list(items.iter().map(canonical)),
        Json::Object(members) => {
            let member = |(key, value): &(Text, Json)| {
                format!("{}:{}", Json::from(key.as_str()), canonical(value))
            };
            format!("{{{}}}", sorted(members.iter().map(member)))
        }
        _ => json.to_string(),
    }
}

fn sorted(texts: impl Iterator<Item = String>) -> String {
    let mut texts = texts.collect_vec();
    slim::sort(&mut texts);
    texts.join(",")
}
