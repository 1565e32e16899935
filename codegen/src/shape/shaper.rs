//! The walk over a tool's positions, which gives each one type.

use std::collections::HashMap;

use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::{Node, NodeId, Problem};

use super::types::{Form, Named, Origin, Type, TypeId};
use crate::Reading;
use crate::analysis::{Position, Schemas};
use crate::fallback::Cause;
use crate::mapping::{Mapping, Outcomes};

pub(super) const MAX_TYPES: usize = 20_000;
pub(super) const MAX_NESTING: usize = 2_000;
/// A type that is written with more parts gets a name, or tuples of shared tuples would double with each level.
const MAX_PARTS: usize = 32;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings<'s> {
    pub tool: &'s str,
    pub reading: Reading,
    /// Whether a member with a default reads as it, and is no plain `Option`.
    pub fill_defaults: bool,
    pub mappings: &'s [Mapping],
}

/// The type of one JSON type at one position, or with [`Kinds::ALL`] of a union.
pub(super) type Key = (Position, Kinds);

enum Slot {
    /// A list or map is being shaped. If it turns out to contain itself, it needs a name.
    Open {
        origin: Origin,
        types_before: usize,
    },
    Known(Type),
}

pub(super) struct Shaper<'s> {
    pub schemas: &'s mut Schemas,
    pub types: Vec<Named>,
    slots: HashMap<Key, Slot>,
    finished: HashMap<Position, Option<Type>>,
    pub settings: Settings<'s>,
    pub outcomes: Outcomes,
    pub fallbacks: Vec<(String, Cause)>,
    nesting: usize,
    /// The most types, if an array or object that several schemas describe between them is to have any.
    /// With `None` it is left to the checker: under recursion there can be exponentially many.
    budget: Option<usize>,
    pub gave_up: bool,
    pub problems: Vec<Problem>,
}

impl<'s> Shaper<'s> {
    pub fn new(schemas: &'s mut Schemas, settings: Settings<'s>, budget: Option<usize>) -> Self {
        Self {
            schemas,
            settings,
            budget,
            types: Vec::new(),
            slots: HashMap::new(),
            finished: HashMap::new(),
            outcomes: Outcomes::new(),
            fallbacks: Vec::new(),
            nesting: 0,
            gave_up: false,
            problems: Vec::new(),
        }
    }

    /// A named type of its own for a root, and whether any value passes.
    pub fn root(&mut self, node: NodeId, path: &str) -> (TypeId, bool) {
        let position = Position::of(&[node]);
        let word = if path.is_empty() { "value" } else { "output" };
        let origin = Origin { word: word.to_owned(), path: path.to_owned(), ..Origin::default() };
        let first_new = self.types.len();
        let ty = self.type_at(&position, &origin, Cause::AnyValue);
        let satisfiable = ty.is_some();
        let id = match ty.unwrap_or_else(|| self.nothing(&position, &origin)) {
            Type::Named(id) if id >= first_new => id,
            inner => self.declare(&origin, &[node], None, Form::around(inner)),
        };
        (id, satisfiable)
    }

    /// The type at a position that needs one even if no value passes.
    pub fn required_type_at(
        &mut self,
        position: &Position,
        origin: &Origin,
        if_any: Cause,
    ) -> Type {
        self.type_at(position, origin, if_any).unwrap_or_else(|| self.nothing(position, origin))
    }

    /// The type at a position, or `None` if no value passes. `if_any` says why it would be a `Value`.
    pub fn type_at(&mut self, position: &Position, origin: &Origin, if_any: Cause) -> Option<Type> {
        let ty = self.unmapped_type_at(position, origin, if_any)?;
        Some(self.mapped(&self.definitions(&position.must), ty))
    }

    fn unmapped_type_at(
        &mut self,
        position: &Position,
        origin: &Origin,
        if_any: Cause,
    ) -> Option<Type> {
        let description = self.description(&position.must);
        let mut origin = Origin { description, title: None, ..origin.clone() };
        let position = self.schemas.normalise(position);
        let most = self.budget.unwrap_or(MAX_TYPES).min(MAX_TYPES);
        self.gave_up |=
            self.types.len() > most || self.nesting > MAX_NESTING || self.schemas.is_too_large();
        if position.must.is_empty() || self.gave_up {
            self.fallbacks.push((origin.path, if_any));
            return Some(Type::Any);
        }
        if let Some(known) = self.finished.get(&position) {
            return known.clone();
        }
        self.adopt_definition(&position.must, &mut origin);
        self.nesting += 1;
        let inner = if let [only] = position.must[..] { self.beside_null(only) } else { None };
        let ty = match inner {
            Some(inner) => {
                let inner = Position { must: vec![inner], ..position.clone() };
                Some(self.type_at(&inner, &origin, if_any).map_or(Type::Null, Type::or_null))
            }
            None if self.is_left_to_checker(&position) => {
                self.fallbacks.push((origin.path.clone(), Cause::Tangled));
                Some(self.checked_value(&position, &origin, "several schemas at once"))
            }
            None => self.assemble(&position, &origin),
        };
        self.nesting -= 1;
        self.finished.insert(position, ty.clone());
        ty
    }

    fn is_left_to_checker(&self, position: &Position) -> bool {
        self.budget.is_none()
            && (position.must.len() > 1 || position.is_loose())
            && self.schemas.passing_kinds(&position.must).overlaps(Kinds::OBJECT | Kinds::ARRAY)
    }

    /// A `Value`, which is checked here or, at a loose position, further out.
    pub fn checked_value(
        &mut self,
        position: &Position,
        origin: &Origin,
        why: &'static str,
    ) -> Type {
        if position.is_loose() {
            return Type::Any;
        }
        self.once((position.clone(), Kinds::ALL), origin, |shaper, _| {
            Type::Named(shaper.declare(origin, &position.must, Some(why), Form::around(Type::Any)))
        })
    }

    /// A type that comes from one named definition takes its name and its description.
    pub fn adopt_definition(&self, nodes: &[NodeId], origin: &mut Origin) {
        let [only] = nodes else { return };
        origin.title = self.schemas.notes(*only).text("title").map(str::to_owned);
        // Zod numbers the definitions that have no name.
        let name = self.schemas.notes(*only).name.as_ref();
        if let Some(name) = name.filter(|name| !name.starts_with("__schema")) {
            (origin.parent, origin.word, origin.is_definition) = (None, name.clone(), true);
            origin.description = self.description(nodes).or(origin.description.take());
        }
    }

    /// The other branch, if node `id` is nothing but a union of it and null.
    fn beside_null(&self, id: NodeId) -> Option<NodeId> {
        let is_null = |id: NodeId| {
            let node = &self.schemas[id];
            self.schemas.kinds(&[id]) == Kinds::NULL
                && *node
                    == Node { kinds: node.kinds, values: node.values.clone(), ..Node::default() }
        };
        let other = match *self.schemas[id].only_union()? {
            [other, null] | [null, other] if is_null(null) => other,
            _ => return None,
        };
        let may_be_null = self.schemas.kinds(&[other]).overlaps(Kinds::NULL);
        (self.schemas[id].one_of.is_empty() || !may_be_null).then_some(other)
    }

    /// The nearest annotation: on the nodes, on what they refer to, or beside their null.
    pub fn annotation(&self, nodes: &[NodeId], keyword: &str) -> Option<(NodeId, &Json)> {
        let conjuncts = self.schemas.conjuncts(nodes);
        let own = conjuncts.iter().find_map(|&id| Some((id, self.schemas.notes(id).get(keyword)?)));
        own.or_else(|| {
            self.annotation(&[conjuncts.iter().find_map(|&id| self.beside_null(id))?], keyword)
        })
    }

    pub fn description(&self, nodes: &[NodeId]) -> Option<String> {
        let text = self.annotation(nodes, "description")?.1.as_str()?;
        (!text.trim().is_empty()).then(|| text.to_owned())
    }

    pub fn declare(
        &mut self,
        origin: &Origin,
        nodes: &[NodeId],
        checked: Option<&'static str>,
        form: Form,
    ) -> TypeId {
        let (origin, nodes) = (origin.clone(), nodes.to_vec());
        self.types.push(Named { origin, nodes, checked, frame: None, size: 0, form });
        self.types.len() - 1
    }

    /// Declares a type before its members are shaped, so that they can refer back to it.
    pub fn declare_ahead(
        &mut self,
        key: &Key,
        origin: &Origin,
        checked: Option<&'static str>,
    ) -> TypeId {
        let id = self.declare(origin, &key.0.must, checked, Form::StringEnum(Vec::new()));
        self.slots.insert(key.clone(), Slot::Known(Type::Named(id)));
        id
    }

    /// The type that `build` gives, in a newtype that runs the checker if `checked` says why.
    pub fn checked_if(
        &mut self,
        key: &Key,
        origin: &Origin,
        checked: Option<&'static str>,
        build: impl FnOnce(&mut Self) -> Type,
    ) -> Type {
        let Some(id) = checked.map(|_| self.declare_ahead(key, origin, checked)) else {
            return build(self);
        };
        self.types[id].form = Form::around(build(self));
        Type::Named(id)
    }

    /// The type for `key`, which `build` gives the first time.
    pub fn once(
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
        let open = Slot::Open { origin: origin.clone(), types_before: self.types.len() };
        self.slots.insert(key.clone(), open);
        let ty = build(self, &key);
        let id = match self.slots.get(&key) {
            Some(Slot::Known(Type::Named(id))) if ty != Type::Named(*id) => *id,
            _ if ty.parts().len() > MAX_PARTS => self.declare_ahead(&key, origin, None),
            _ => {
                self.slots.insert(key, Slot::Known(ty.clone()));
                return ty;
            }
        };
        self.types[id].form = Form::around(ty);
        Type::Named(id)
    }

    /// A type for a required place that no value passes: the checker refuses them all.
    pub fn nothing(&mut self, position: &Position, origin: &Origin) -> Type {
        let why = Some("a schema that nothing satisfies");
        Type::Named(self.declare(origin, &position.must, why, Form::around(Type::Any)))
    }
}
