//! The types of objects: structs and maps.

use std::collections::HashSet;

use toolcast_core::json::{Kinds, push_key};
use toolcast_core::schema::{Node, NodeId, NodeSet, Problem};
use toolcast_core::slim::{Collect, PushAll};

use super::shaper::{Key, Shaper};
use super::types::{Field, Form, Origin, Presence, Struct, Type, TypeId};
use crate::analysis::FlatPosition;
use crate::fallback::Cause;

impl Shaper<'_> {
    pub(super) fn object(&mut self, key: &Key, origin: &Origin) -> Type {
        let flat = self.schemas.flatten(&key.0);
        let checked = self.inexpressible(&flat.always, Kinds::OBJECT).filter(|_| !key.0.is_loose());
        let keys = self.declared_keys(&flat);
        let extra = self.schemas.member(&flat, None);
        let extra = extra.filter(|extra| self.schemas.contradiction(&extra.must).is_none());
        let is_root = origin.parent.is_none() && !origin.path.contains('/');
        if let Some(values) = extra.as_ref().filter(|_| keys.is_empty() && !is_root) {
            return self.checked_if(key, origin, checked, |shaper| {
                Type::Map(Box::new(shaper.required_type_at(
                    values,
                    &origin.element(),
                    Cause::FreeFormObject,
                )))
            });
        }
        let id = self.declare_ahead(key, origin, checked);
        let required = self.schemas.required(&key.0.must).into_iter().collect_set();
        let mut fields = Vec::new();
        for name in keys {
            let is_required = required.contains(name.as_str());
            let field = self.field(&flat, id, name, is_required);
            // It would pass as an extra member, or not be missed, so the checker has to refuse it.
            if field.is_none() && (is_required || extra.is_some()) && !key.0.is_loose() {
                self.types[id].checked.get_or_insert("a property that nothing satisfies");
            }
            fields.extend(field);
        }
        let extra = extra.map(|extra| {
            let origin = Origin::within(id, "extra", format!("{}/*", origin.path));
            self.required_type_at(&extra, &origin, Cause::ExtraMembers)
        });
        self.types[id].form = Form::Struct(Struct { fields, extra, constants: Vec::new() });
        Type::Named(id)
    }

    /// Properties in the author's order, with inherited ones first; then keys that are only required.
    fn declared_keys(&self, flat: &FlatPosition) -> Vec<String> {
        let (schemas, mut ordered, mut seen) = (&*self.schemas, Vec::new(), NodeSet::default());
        flat.always.iter().for_each(|&id| self.inherited_first(id, &mut ordered, &mut seen));
        ordered.extend(&flat.sometimes);
        let nodes = || schemas.each(&ordered);
        // What an `if` names escapes `unevaluatedProperties`, so it is not like any other extra member.
        let sealed = nodes().any(|node| node.unevaluated_properties.is_some());
        let conditions = nodes().filter_map(|node| node.condition).filter(|_| sealed).collect_vec();
        let tests = schemas.reach(&conditions, Node::evaluators);
        let (mut keys, mut seen) = (Vec::new(), HashSet::new());
        for node in schemas.each(&[&ordered[..], &tests].concat()) {
            keys.push_all(node.properties.iter().map(|(key, _)| key));
        }
        for node in nodes() {
            keys.push_all(&node.required);
        }
        keys.into_iter()
            .filter(|key| seen.insert(key.as_str()))
            .map(|key| key.to_string())
            .collect_vec()
    }

    fn inherited_first(&self, id: NodeId, ordered: &mut Vec<NodeId>, seen: &mut NodeSet) {
        if seen.insert(id) {
            // A chosen branch is not inherited: it adds to the fields that all branches share.
            let inherited = self.schemas[id].all_of.iter().take(self.schemas.notes(id).references);
            inherited.for_each(|&base| self.inherited_first(base, ordered, seen));
            ordered.push(id);
        }
    }

    /// `None` for a member that cannot be present.
    fn field(
        &mut self,
        flat: &FlatPosition,
        owner: TypeId,
        key: String,
        required: bool,
    ) -> Option<Field> {
        let mut path = self.types[owner].origin.path.clone();
        push_key(&mut path, &key);
        let origin = Origin::within(owner, &key, path);
        let position = self.schemas.member(flat, Some(&key));
        let own = self.schemas.own_member(flat, &key);
        let if_any = match &position {
            Some(position) if own.is_empty() && !position.may.is_empty() => Cause::OnlyInBranches,
            Some(position) if position.must.is_empty() => Cause::Undescribed,
            _ => Cause::AnyValue,
        };
        let ty = position.as_ref().and_then(|position| self.type_at(position, &origin, if_any));
        let (Some(position), Some(ty)) = (position, ty) else {
            self.warn_impossible(&own, &key);
            return None;
        };
        let presence =
            if required { Presence::Required } else { self.optional(&key, &position, &ty) };
        let description =
            self.description(&position.must).or_else(|| self.description(&position.may));
        Some(Field { key, ty, presence, description })
    }

    fn warn_impossible(&mut self, nodes: &[NodeId], name: &str) {
        // `false` and `additionalProperties: false` forbid a member on purpose.
        let is_forbidden = self.schemas.each(nodes).any(|node| node.kinds == Kinds::NONE);
        if !is_forbidden && let Some(why) = self.schemas.contradiction(nodes) {
            let message = format!("no value satisfies the property {name:?}: {}", why.cause);
            self.problems.push(Problem::warning(&why.location, message).help(why.help));
        }
    }
}
