//! The types of objects: structs and maps.

use std::collections::HashSet;

use toolcast_core::json::{Kinds, push_key};
use toolcast_core::schema::{Node, NodeId};

use super::shaper::{Key, Shaper};
use super::singular::singular;
use super::types::{Field, Form, Newtype, Origin, Presence, Struct, Type, TypeId};
use crate::analysis::{Flat, Position};
use crate::fallback::Cause;
use toolcast_core::schema::Problem;

impl Shaper<'_> {
    pub(super) fn object(&mut self, key: &Key, origin: &Origin) -> Type {
        let flat = self.schemas.flatten(&key.0);
        let checked = self.inexpressible(&flat.atoms, Kinds::OBJECT).filter(|_| !key.0.is_loose());
        let keys = self.declared_keys(&flat);
        let extra = self
            .schemas
            .member(&flat, None)
            .filter(|extra| self.schemas.contradiction(&extra.must).is_none());
        let is_root = origin.parent.is_none() && !origin.path.contains('/');
        if let Some(values) = extra.as_ref().filter(|_| keys.is_empty() && !is_root) {
            return self.map(key, values, checked, origin);
        }
        let id = self.declare_ahead(key, origin, checked);
        let required: HashSet<String> = self.schemas.required(&key.0.must).into_iter().collect();
        let mut fields = Vec::new();
        for name in keys {
            let member = Member {
                owner: id,
                name: &name,
                required: required.contains(&name),
                open: extra.is_some(),
            };
            fields.extend(self.field(&flat, &member, key.0.is_loose()));
        }
        let extra = extra.map(|extra| {
            let origin = Origin::within(id, "extra", format!("{}/*", origin.path));
            self.type_at(&extra, &origin, Cause::ExtraMembers)
                .unwrap_or_else(|| self.nothing(&extra, &origin))
        });
        self.types[id].form = Form::Struct(Struct { fields, extra, constants: Vec::new() });
        Type::Named(id)
    }

    fn map(
        &mut self,
        key: &Key,
        values: &Position,
        checked: Option<&'static str>,
        origin: &Origin,
    ) -> Type {
        let wrapper = checked.map(|_| self.declare_ahead(key, origin, checked));
        let origin = Origin {
            word: singular(&origin.word),
            path: format!("{}/*", origin.path),
            ..origin.clone()
        };
        let values = self
            .type_at(values, &origin, Cause::FreeFormObject)
            .unwrap_or_else(|| self.nothing(values, &origin));
        let inner = Type::Map(Box::new(values));
        let Some(id) = wrapper else { return inner };
        self.types[id].form = Form::Newtype(Newtype { inner, conditions: Vec::new() });
        Type::Named(id)
    }

    /// Properties in the author's order, with inherited ones first; then keys that are only required.
    fn declared_keys(&self, flat: &Flat) -> Vec<String> {
        let mut ordered = Vec::new();
        flat.atoms.iter().for_each(|&id| self.inherited_first(id, &mut ordered));
        let nodes = || ordered.iter().chain(&flat.maybes).map(|&id| &self.schemas[id]);
        // What an `if` names escapes `unevaluatedProperties`, so it is not like any other extra member.
        let sealed = nodes().any(|node| node.unevaluated_properties.is_some());
        let conditions: Vec<NodeId> =
            nodes().filter_map(|node| node.condition).filter(|_| sealed).collect();
        let tests = self
            .schemas
            .reach(&conditions, Node::evaluators)
            .into_iter()
            .map(|id| &self.schemas[id]);
        let properties =
            nodes().chain(tests).flat_map(|node| node.properties.iter().map(|(name, _)| name));
        let mut seen = HashSet::new();
        properties
            .chain(nodes().flat_map(|node| &node.required))
            .filter(|name| seen.insert(*name))
            .cloned()
            .collect()
    }

    fn inherited_first(&self, id: NodeId, ordered: &mut Vec<NodeId>) {
        if ordered.contains(&id) {
            return;
        }
        // A chosen branch is not inherited: it adds to the fields that all branches share.
        let inherited = self.schemas[id].all_of.iter().take(self.schemas.notes(id).references);
        inherited.for_each(|&base| self.inherited_first(base, ordered));
        ordered.push(id);
    }

    /// `None` for a member that cannot be present, and that the struct refuses without a field.
    fn field(&mut self, flat: &Flat, member: &Member<'_>, loose: bool) -> Option<Field> {
        let Member { owner, name, required, open } = *member;
        let mut path = self.types[owner].origin.path.clone();
        push_key(&mut path, name);
        let origin = Origin::within(owner, name, path);
        let position = self.schemas.member(flat, Some(name));
        let described = !self.schemas.sure_member(&flat.atoms, name).is_empty();
        let if_any = match &position {
            Some(position) if !described && !position.may.is_empty() => Cause::OnlyInBranches,
            Some(position) if position.must.is_empty() => Cause::Undescribed,
            _ => Cause::AnyValue,
        };
        let ty = position.as_ref().and_then(|position| self.type_at(position, &origin, if_any));
        let (Some(position), Some(ty)) = (position, ty) else {
            self.warn_impossible(flat, name);
            // It would pass as an extra member, or not be missed, so the checker has to refuse it.
            if (open || required) && !loose {
                self.types[owner].checked.get_or_insert("a property that nothing satisfies");
            }
            return None;
        };
        let presence =
            if required { Presence::Required } else { self.optional(name, &position, &ty) };
        let description =
            self.description(&position.must).or_else(|| self.description(&position.may));
        Some(Field { key: name.to_owned(), ty, presence, description })
    }

    fn warn_impossible(&mut self, flat: &Flat, name: &str) {
        let nodes = self.schemas.sure_member(&flat.atoms, name);
        // `false` and `additionalProperties: false` forbid a member on purpose.
        if nodes.iter().any(|&id| self.schemas[id].kinds == Kinds::NONE) {
            return;
        }
        if let Some(why) = self.schemas.contradiction(&nodes) {
            let message = format!("no value satisfies the property {name:?}: {}", why.cause);
            self.problems.push(Problem::warning(&why.location, message).help(why.help));
        }
    }
}

#[derive(Clone, Copy)]
struct Member<'a> {
    owner: TypeId,
    name: &'a str,
    required: bool,
    /// Whether the owner takes undeclared members.
    open: bool,
}
