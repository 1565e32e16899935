//! Bounds what one default reads as. Its own members have defaults too, and `==` and `Debug` visit
//! them all. Reading it must also never fail, which a user's own type within it could make it do.

use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::Budget;

use super::mapped::is_held;
use super::types::{Form, Named, Presence, Type};

/// The most members that other defaults may add to one default.
const MAX_ADDED: usize = 1_000;
/// The most defaults that may stand one within another.
const MAX_NESTED: usize = 16;

/// Leaves a member optional where its default would grow without end, double with each level, or
/// give a user's type a value that it might refuse.
pub(super) fn drop_unbounded_defaults(types: &mut [Named]) {
    let mut unbounded = Vec::new();
    for (owner, named) in types.iter().enumerate() {
        let Form::Struct(record) = &named.form else { continue };
        for (at, field) in record.fields.iter().enumerate() {
            if let Presence::Default(default) = &field.presence
                && !(Expansion { types, added: 0, budget: Budget::new(MAX_VISITS) })
                    .ends(&field.ty, default, 0)
            {
                unbounded.push((owner, at));
            }
        }
    }
    for (owner, at) in unbounded {
        if let Form::Struct(record) = &mut types[owner].form {
            record.fields[at].presence = Presence::Optional;
        }
    }
}

/// Unions within unions are tried every way, which has to stop somewhere.
const MAX_VISITS: usize = 1_000_000;

struct Expansion<'t> {
    types: &'t [Named],
    added: usize,
    budget: Budget,
}

impl Expansion<'_> {
    /// Whether `value` stays within bounds, whichever variant of a union it takes.
    fn ends(&mut self, ty: &Type, value: &Json, nested: usize) -> bool {
        if self.added > MAX_ADDED || nested > MAX_NESTED || self.budget.spend(1).is_none() {
            return false;
        }
        match (ty, value) {
            (Type::Nullable(_), Json::Null) => true,
            // A nested default is checked at its own field, and another JSON type goes to another variant.
            (Type::Mapped { guard, .. }, _) => {
                let is_read = guard.kinds(&|_| Kinds::ALL).overlaps(Kinds::of(value));
                nested > 0 || !is_read || is_held(ty, value)
            }
            (Type::Nullable(inner) | Type::Boxed(inner), _) => self.ends(inner, value, nested),
            (Type::List(inner, _), Json::Array(items)) => {
                items.iter().all(|item| self.ends(inner, item, nested))
            }
            (Type::Tuple(inner), Json::Array(items)) => {
                inner.iter().zip(items).all(|(ty, item)| self.ends(ty, item, nested))
            }
            (Type::Map(inner), Json::Object(members)) => {
                members.iter().all(|(_, member)| self.ends(inner, member, nested))
            }
            (Type::Named(id), _) => self.named_ends(&self.types[*id], value, nested),
            _ => true,
        }
    }

    fn named_ends(&mut self, named: &Named, value: &Json, nested: usize) -> bool {
        if named.variants().iter().any(|it| it.constant() == Some(value)) {
            return true;
        }
        let Form::Struct(record) = &named.form else {
            return named.members().into_iter().all(|ty| self.ends(ty, value, nested));
        };
        let Some(members) = value.as_object() else { return true };
        let is_extra = |key: &str| record.fields.iter().all(|field| field.key != key);
        let mut extra = members.iter().filter(|(key, _)| is_extra(key));
        record.fields.iter().all(|field| match (value.get(&field.key), &field.presence) {
            (Some(member), _) => self.ends(&field.ty, member, nested),
            (None, Presence::Default(default)) if *default != Json::Null => {
                self.added += 1;
                self.ends(&field.ty, default, nested + 1)
            }
            (None, _) => true,
        }) && extra
            .all(|(_, member)| record.extra.as_ref().is_none_or(|ty| self.ends(ty, member, nested)))
    }
}
