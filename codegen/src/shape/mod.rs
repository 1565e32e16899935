//! Shaping: picks the Rust type for every place in a tool's values.
//!
//! A type's decoder accepts exactly what its schemas accept. Where no type can say that much, the
//! type is marked as checked: its decoder first runs the checker, and its fields then only have to
//! hold, without loss, whatever the checker lets through.

mod array;
mod choice;
mod defaults;
mod expansion;
mod finish;
mod object;
mod parts;
mod scalar;
pub(crate) mod types;
mod union;

use std::collections::HashMap;

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId};

use self::types::{Form, Named, Newtype, Origin, Type, TypeId};
use crate::Reading;
use crate::analysis::{Position, Schemas};
use crate::diagnostic::Problem;
use crate::fallback::Cause;
use crate::lower::{MAX_NODES, too_large};

const MAX_TYPES: usize = 20_000;
const MAX_NESTING: usize = 2_000;
/// A type that is written with more parts gets a name, or tuples of shared tuples would double with each level.
const MAX_PARTS: usize = 32;

#[derive(Debug)]
pub(crate) struct Shapes {
    pub types: Vec<Named>,
    /// The types to emit, each before those that it uses.
    pub order: Vec<TypeId>,
    pub input: TypeId,
    pub output: Option<TypeId>,
    /// The places that use the checker or hold a `Value`, as pointers.
    pub fallbacks: Vec<(String, Cause)>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub reading: Reading,
    pub fill_defaults: bool,
}

/// The type of one JSON type at one position, or with [`Kinds::ALL`] of a union.
type Key = (Position, Kinds);

enum Slot {
    /// A list or map is being shaped. If it turns out to contain itself, it needs a name.
    Open {
        origin: Origin,
        types_before: usize,
    },
    Known(Type),
}

struct Shaper<'s> {
    schemas: &'s mut Schemas,
    types: Vec<Named>,
    slots: HashMap<Key, Slot>,
    finished: HashMap<Position, Option<Type>>,
    fallbacks: Vec<(String, Cause)>,
    nesting: usize,
    gave_up: bool,
    problems: &'s mut Vec<Problem>,
}

/// `None` if the tool has an error.
pub(crate) fn shape(
    schemas: &mut Schemas,
    input: NodeId,
    output: Option<NodeId>,
    settings: Settings,
    problems: &mut Vec<Problem>,
) -> Option<Shapes> {
    let place = schemas.notes(input).place.clone();
    let mut shaper = Shaper {
        schemas,
        types: Vec::new(),
        slots: HashMap::new(),
        finished: HashMap::new(),
        fallbacks: Vec::new(),
        nesting: 0,
        gave_up: false,
        problems,
    };
    let (args, satisfiable) = shaper.root(input, "", !settings.fill_defaults);
    if !satisfiable && settings.reading == Reading::Strict {
        let problem = shaper.no_call_passes(input);
        shaper.problems.push(problem);
        return None;
    }
    let output = output.map(|output| shaper.root(output, "output:", !settings.fill_defaults).0);
    if shaper.gave_up {
        let problem = if shaper.schemas.len() > MAX_NODES {
            too_large(&place)
        } else {
            Problem::error(&place, format!("this schema needs more than {MAX_TYPES} types, or types nested {MAX_NESTING} levels deep"))
                .help("split the tool, or combine fewer recursive schemas under `allOf`")
        };
        shaper.problems.push(problem);
        return None;
    }
    Some(finish::finish(shaper.types, args, output, shaper.fallbacks))
}

impl Shaper<'_> {
    /// A named type of its own for a root, and whether any value passes.
    fn root(&mut self, node: NodeId, path: &str, frozen: bool) -> (TypeId, bool) {
        let position = Position { must: vec![node], frozen, ..Position::default() };
        let word = if path.is_empty() { "value" } else { "output" };
        let origin = Origin { word: word.to_owned(), path: path.to_owned(), ..Origin::default() };
        let first_new = self.types.len();
        let ty = self.type_at(&position, &origin, Cause::AnyValue);
        let satisfiable = ty.is_some();
        match ty.unwrap_or_else(|| self.nothing(&position, &origin)) {
            Type::Named(id) if id >= first_new => (id, satisfiable),
            inner => (
                self.declare(
                    &origin,
                    &[node],
                    None,
                    Form::Newtype(Newtype { inner, conditions: Vec::new() }),
                ),
                satisfiable,
            ),
        }
    }

    fn no_call_passes(&mut self, root: NodeId) -> Problem {
        let place = self.schemas.notes(root).place.clone();
        if !self.schemas.passing_kinds(&[root]).overlaps(Kinds::OBJECT) {
            return Problem::error(&place.child("type"), "no call satisfies this tool: its arguments must be an object")
                .help("describe them as {\"type\": \"object\", \"properties\": {...}}, or use the standard reading");
        }
        match self.schemas.contradiction(&[root]) {
            Some(why) => {
                Problem::error(&why.place, format!("no call satisfies this tool: {}", why.cause))
                    .help(why.help)
            }
            None => Problem::error(
                &place,
                "no call satisfies this tool: each of its branches contradicts itself or the rest",
            )
            .help("compare each branch's `required` and `properties` with the schema around it"),
        }
    }

    /// The type at a position, or `None` if no value passes. `if_any` says why it would be a `Value`.
    fn type_at(&mut self, position: &Position, origin: &Origin, if_any: Cause) -> Option<Type> {
        let mut origin = Origin { description: self.description(&position.must), ..origin.clone() };
        let position = self.schemas.normalise(position);
        self.gave_up |= self.types.len() > MAX_TYPES
            || self.nesting > MAX_NESTING
            || self.schemas.len() > MAX_NODES;
        if position.must.is_empty() || self.gave_up {
            self.fallbacks.push((origin.path, if_any));
            return Some(Type::Any);
        }
        if let Some(known) = self.finished.get(&position) {
            return known.clone();
        }
        self.adopt_definition(&position.must, &mut origin);
        self.nesting += 1;
        let ty = match self.beside_null(&position.must) {
            Some(inner) => {
                let inner = self.type_at(
                    &Position { must: vec![inner], ..position.clone() },
                    &origin,
                    if_any,
                );
                Some(inner.map_or(Type::Null, Type::or_null))
            }
            None => self.assemble(&position, &origin),
        };
        self.nesting -= 1;
        self.finished.insert(position, ty.clone());
        ty
    }

    /// A type that comes from one named definition takes its name and its description.
    fn adopt_definition(&self, nodes: &[NodeId], origin: &mut Origin) {
        let [only] = nodes else { return };
        // Zod numbers the definitions that have no name.
        let name = self.schemas.notes(*only).name.as_ref();
        if let Some(name) = name.filter(|name| !name.starts_with("__schema")) {
            (origin.parent, origin.word) = (None, name.clone());
            origin.description = self.description(nodes).or(origin.description.take());
        }
    }

    /// The other branch, if the position is nothing but a union of it and null.
    fn beside_null(&self, nodes: &[NodeId]) -> Option<NodeId> {
        let node = &self.schemas[*nodes.first().filter(|_| nodes.len() == 1)?];
        let is_null = |id: NodeId| {
            let node = &self.schemas[id];
            self.schemas.kinds(&[id]) == Kinds::NULL
                && *node
                    == Node { kinds: node.kinds, values: node.values.clone(), ..Node::default() }
        };
        let other = match (&node.any_of[..], &node.one_of[..]) {
            (&[a, b], []) | ([], &[a, b]) if is_null(b) => a,
            (&[a, b], []) | ([], &[a, b]) if is_null(a) => b,
            _ => return None,
        };
        let bare = *node
            == Node { any_of: node.any_of.clone(), one_of: node.one_of.clone(), ..Node::default() };
        (bare && (node.one_of.is_empty() || !self.schemas.kinds(&[other]).overlaps(Kinds::NULL)))
            .then_some(other)
    }

    /// The nearest annotation: on the nodes, on what they refer to, or beside their null.
    fn annotation(&self, nodes: &[NodeId], keyword: &str) -> Option<(NodeId, &Json)> {
        let atoms = self.schemas.atoms(nodes);
        let own = atoms.iter().find_map(|&id| Some((id, self.schemas.notes(id).get(keyword)?)));
        own.or_else(|| {
            self.annotation(&[atoms.iter().find_map(|&id| self.beside_null(&[id]))?], keyword)
        })
    }

    fn description(&self, nodes: &[NodeId]) -> Option<String> {
        let text = self.annotation(nodes, "description")?.1.as_str()?;
        (!text.trim().is_empty()).then(|| text.to_owned())
    }

    fn declare(
        &mut self,
        origin: &Origin,
        nodes: &[NodeId],
        checked: Option<&'static str>,
        form: Form,
    ) -> TypeId {
        self.types.push(Named { origin: origin.clone(), nodes: nodes.to_vec(), checked, form });
        self.types.len() - 1
    }

    /// Declares a type before its members are shaped, so that they can refer back to it.
    fn declare_ahead(
        &mut self,
        key: &Key,
        origin: &Origin,
        checked: Option<&'static str>,
    ) -> TypeId {
        let id = self.declare(origin, &key.0.must, checked, Form::Words(Vec::new()));
        self.slots.insert(key.clone(), Slot::Known(Type::Named(id)));
        id
    }

    /// The type for `key`, which `build` gives the first time.
    fn once(
        &mut self,
        key: Key,
        origin: &Origin,
        build: impl FnOnce(&mut Self, &Key) -> Type,
    ) -> Type {
        match self.slots.get(&key) {
            Some(Slot::Known(ty)) => return ty.clone(),
            Some(Slot::Open { origin, types_before }) if *types_before == self.types.len() => {
                let origin = origin.clone();
                return Type::Named(self.declare_ahead(&key, &origin, None));
            }
            // A type declared on the way here may already break the cycle, as a struct with a list of itself does.
            Some(Slot::Open { .. }) | None => {}
        }
        self.slots.insert(
            key.clone(),
            Slot::Open { origin: origin.clone(), types_before: self.types.len() },
        );
        let ty = build(self, &key);
        match self.slots.get(&key) {
            Some(Slot::Known(Type::Named(id))) if ty != Type::Named(*id) => {
                self.types[*id].form = Form::Newtype(Newtype { inner: ty, conditions: Vec::new() });
                Type::Named(*id)
            }
            _ if ty.parts().len() > MAX_PARTS => {
                let id = self.declare_ahead(&key, origin, None);
                self.types[id].form = Form::Newtype(Newtype { inner: ty, conditions: Vec::new() });
                Type::Named(id)
            }
            _ => {
                self.slots.insert(key, Slot::Known(ty.clone()));
                ty
            }
        }
    }

    /// A type for a required place that no value passes: the checker refuses them all.
    fn nothing(&mut self, position: &Position, origin: &Origin) -> Type {
        let form = Form::Newtype(Newtype { inner: Type::Any, conditions: Vec::new() });
        Type::Named(self.declare(
            origin,
            &position.must,
            Some("a schema that nothing satisfies"),
            form,
        ))
    }
}
