//! Equality as `enum` and `uniqueItems` see it: `1.0` is `1`, and members have no order.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use super::instance::{Instance, View};
use crate::json::{Json, Numeral};

/// Containers up to this long are searched by comparing, and longer ones by hashing.
const COMPARED: usize = 12;

impl Instance<'_> {
    pub fn equals_json(self, json: &Json) -> bool {
        match (self.view(), json) {
            (View::Null, Json::Null) => true,
            (View::Bool(a), Json::Bool(b)) => a == *b,
            (View::Number(a), Json::Number(b)) => a.compare(b.numeral()).is_eq(),
            (View::String(a), Json::String(b)) => a == b,
            (View::Array, Json::Array(items)) => {
                self.len() == items.len() && self.items().zip(items).all(|(a, b)| a.equals_json(b))
            }
            (View::Object, Json::Object(members)) if self.len() == members.len() => {
                let index = self.index_members();
                members.iter().all(|(key, b)| index.get(key).is_some_and(|a| a.equals_json(b)))
            }
            _ => false,
        }
    }

    pub fn equals(self, other: Instance<'_>) -> bool {
        match (self.view(), other.view()) {
            (View::Null, View::Null) => true,
            (View::Bool(a), View::Bool(b)) => a == b,
            (View::Number(a), View::Number(b)) => a.compare(b).is_eq(),
            (View::String(a), View::String(b)) => a == b,
            _ if self.len() != other.len() => false,
            (View::Array, View::Array) => self.items().zip(other.items()).all(|(a, b)| a.equals(b)),
            (View::Object, View::Object) => {
                let index = other.index_members();
                self.members().all(|(key, a)| index.get(key.text()).is_some_and(|b| a.equals(b)))
            }
            _ => false,
        }
    }
}

/// Hashes of one tape's values, under a random key so that no input can aim for collisions.
#[derive(Debug, Default)]
pub struct Hashes {
    key: RandomState,
    /// Those of large containers, by index, so that nested `uniqueItems` hash each value once.
    known: HashMap<u32, u64>,
}

impl Hashes {
    /// The positions of the first item that repeats an earlier one, after that earlier one's.
    pub fn repeated_item(slot: &mut Option<Self>, array: Instance<'_>) -> Option<(usize, usize)> {
        let mut items = array.items().enumerate();
        let earlier = |(position, item): (usize, Instance<'_>)| {
            let first = array.items().take(position).position(|other| other.equals(item))?;
            Some((first, position))
        };
        if array.len() <= COMPARED {
            return items.find_map(earlier);
        }
        let hashes = slot.get_or_insert_default();
        let mut seen = std::collections::HashSet::with_capacity(array.len());
        items.filter(|(_, item)| !seen.insert(hashes.of(*item))).find_map(earlier)
    }

    fn of(&mut self, value: Instance<'_>) -> u64 {
        let large = value.size() > 16;
        if large && let Some(&hash) = self.known.get(&value.index) {
            return hash;
        }
        let mut hasher = self.key.build_hasher();
        std::mem::discriminant(&value.view()).hash(&mut hasher);
        match value.view() {
            View::Number(number) => hash_number(number, &mut hasher),
            View::Array => value.items().for_each(|item| hasher.write_u64(self.of(item))),
            View::Object => hasher.write_u64(value.members().fold(0, |sum, (key, member)| {
                let member = self.of(member);
                sum.wrapping_add(self.key.hash_one((key.text(), member)))
            })),
            _ => value.text().hash(&mut hasher),
        }
        if large {
            self.known.insert(value.index, hasher.finish());
        }
        hasher.finish()
    }
}

fn hash_number(number: Numeral<'_>, hasher: &mut impl Hasher) {
    match number.to_integer() {
        Some(whole) => whole.hash(hasher),
        None => match number.to_f64() {
            // A fraction can round to a whole number, which it then equals.
            float if float.fract() == 0.0 && float.abs() < 1e30 => (float as i128).hash(hasher),
            float => float.to_bits().hash(hasher),
        },
    }
}
