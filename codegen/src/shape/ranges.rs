//! For `diff`: the places where a generated type holds fewer numbers than its schema may allow.

use std::collections::HashSet;

use toolcast_core::schema::{Graph, NodeId};
use toolcast_core::slim::Collect;

use super::links::leading_to;
use super::types::{Choice, Form, Named, Type, TypeId, Union};
use super::{Settings, shape};
use crate::Reading;
use crate::analysis::Schemas;
use crate::lowering::Roots;

pub use crate::analysis::for_every_key;

/// What a decoder asks of a value besides its schema. Each says nothing of other JSON types.
#[derive(Debug)]
pub enum Range {
    Number(Primitive),
    All(Vec<Range>),
    Member(String, Box<Range>),
    /// Every member but these.
    Others(Vec<String>, Box<Range>),
    Item(usize, Box<Range>),
    Items(Box<Range>),
    /// If the object has this member, and it is one of these strings, if there are any.
    Tagged(String, Vec<String>, Box<Range>),
    /// That of the first variant whose schemas accept the value.
    First(Vec<Variant>),
    /// An index into [`Ranges::named`].
    Named(usize),
}

/// The Rust types of numbers that hold less than a `Value` does.
#[derive(Debug, Clone, Copy)]
pub enum Primitive {
    I64,
    U64,
    F64,
}

#[derive(Debug)]
pub struct Variant {
    pub nodes: Vec<NodeId>,
    pub range: Range,
    /// Its decoder also starts on the values of later variants, and may meet its limit there.
    pub is_attempted: bool,
}

/// The ranges of the types for one schema.
#[derive(Debug)]
pub struct Ranges {
    pub root: Range,
    pub named: Vec<Range>,
}

const UNLIMITED: Range = Range::All(Vec::new());

impl Ranges {
    /// Shapes `root`, which may add nodes to `graph`. `None` if its types set no range, or it is
    /// too large to have any.
    pub fn of(graph: &mut Graph, root: NodeId) -> Option<Self> {
        let mut schemas = Schemas::new(std::mem::take(graph));
        // The strict reading is in the nodes already.
        let settings =
            Settings { tool: "", reading: Reading::Standard, fill_defaults: false, mappings: &[] };
        let roots = Roots { input: root, output: None };
        let shapes = shape(&mut schemas, roots, settings, &mut Vec::new());
        *graph = schemas.into_graph();
        let shapes = shapes?;
        let has_limit = |named: &Named| {
            named.members().into_iter().flat_map(Type::parts).any(|ty| primitive(ty).is_some())
        };
        let limited = Limited(leading_to(&shapes.types, has_limit));
        limited.0.contains(&shapes.input).then(|| Self {
            root: Range::Named(shapes.input),
            named: shapes.types.iter().map(|named| limited.form(&named.form)).collect_vec(),
        })
    }
}

/// `None` also where both bounds are the schema's own.
fn primitive(ty: &Type) -> Option<Primitive> {
    match ty {
        Type::Int { min: i64::MIN, .. } | Type::Int { max: i64::MAX, .. } => Some(Primitive::I64),
        Type::Uint { max: u64::MAX, .. } => Some(Primitive::U64),
        Type::Number { min: None, .. } | Type::Number { max: None, .. } => Some(Primitive::F64),
        _ => None,
    }
}

/// The types that lead to a [`Primitive`].
struct Limited(HashSet<TypeId>);

impl Limited {
    fn ty(&self, ty: &Type) -> Range {
        match ty {
            Type::List(item, _) => Range::Items(self.ty(item).into()),
            Type::Tuple(items) => {
                let item = |(at, ty)| Range::Item(at, self.ty(ty).into());
                Range::All(items.iter().enumerate().map(item).collect_vec())
            }
            Type::Map(values) => Range::Others(Vec::new(), self.ty(values).into()),
            Type::Nullable(inner) | Type::Boxed(inner) => self.ty(inner),
            Type::Named(id) if self.0.contains(id) => Range::Named(*id),
            _ => primitive(ty).map_or(UNLIMITED, Range::Number),
        }
    }

    fn form(&self, form: &Form) -> Range {
        match form {
            Form::Struct(record) => {
                let fields = record.fields.iter();
                let keys = fields.clone().map(|it| &it.key);
                let keys = keys.chain(record.constants.iter().map(|it| &it.key)).cloned();
                let extra = record.extra.as_ref();
                let extra = extra.map(|ty| Range::Others(keys.collect_vec(), self.ty(ty).into()));
                let members =
                    fields.map(|it| Range::Member(it.key.clone(), self.ty(&it.ty).into()));
                Range::All(members.chain(extra).collect_vec())
            }
            Form::Union(union) => {
                let choices = union.arms.iter().filter_map(|arm| arm.otherwise.as_ref());
                Range::All(choices.map(|choice| self.choice(union, choice)).collect_vec())
            }
            Form::Newtype(newtype) => self.ty(&newtype.inner),
            Form::StringEnum(_) => UNLIMITED,
        }
    }

    fn choice(&self, union: &Union, choice: &Choice) -> Range {
        let variant = |at: usize| union.variants[at].held().map_or(UNLIMITED, |ty| self.ty(ty));
        match choice {
            Choice::Variant(at) => variant(*at),
            Choice::Tag { key, cases } => {
                let case = |(words, inner): &(Vec<String>, Choice)| {
                    Range::Tagged(key.clone(), words.clone(), self.choice(union, inner).into())
                };
                Range::All(cases.iter().map(case).collect_vec())
            }
            Choice::Keys(keys) => {
                let case = |(key, at): &(String, usize)| {
                    Range::Tagged(key.clone(), Vec::new(), variant(*at).into())
                };
                Range::All(keys.iter().map(case).collect_vec())
            }
            Choice::Trial { tries, last } => {
                let tries = union.tries[tries.clone()].iter().map(|one| Variant {
                    nodes: one.nodes.clone(),
                    range: variant(one.variant),
                    is_attempted: !one.asks_checker,
                });
                let last =
                    Variant { nodes: Vec::new(), range: variant(*last), is_attempted: false };
                Range::First(tries.chain([last]).collect_vec())
            }
        }
    }
}
