//! JSON Schema's equality of values, as a key to hash.

use super::{Json, Kinds, NumberKey};
use crate::slim::{self, Collect};

/// Equal exactly where [`Json::same_value`] holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Identity<'v> {
    Null,
    Bool(bool),
    Number(NumberKey),
    String(&'v str),
    Array(Vec<Self>),
    Object(Vec<(&'v str, Self)>),
}

impl<'v> Identity<'v> {
    pub fn of(value: &'v Json) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(number.numeral().hash_key()),
            Json::String(text) => Self::String(text),
            Json::Array(items) => Self::Array(items.iter().map(Self::of).collect_vec()),
            Json::Object(members) => {
                let mut members = members
                    .iter()
                    .map(|(key, member)| (key.as_str(), Self::of(member)))
                    .collect_vec();
                slim::sort_by_key(&mut members, |(key, _)| *key);
                Self::Object(members)
            }
        }
    }
}

impl Json {
    /// Equality as `enum` and `const` see it: `1.0` is `1`, and members have no order.
    pub fn same_value(&self, other: &Self) -> bool {
        let is_container = |value: &Self| Kinds::of(value).overlaps(Kinds::ARRAY | Kinds::OBJECT);
        is_container(self) == is_container(other) && Identity::of(self) == Identity::of(other)
    }
}
