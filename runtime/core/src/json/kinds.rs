//! JSON's types, as a set.

use std::ops::{BitAnd, BitOr};

use super::Json;

/// A set of JSON types, with numbers split into whole and fractional ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kinds(u8);

impl Kinds {
    /// JSON's types, in the order of a generated union's variants.
    pub const JSON_TYPES: [Self; 6] =
        [Self::STRING, Self::NUMBER, Self::BOOLEAN, Self::ARRAY, Self::OBJECT, Self::NULL];

    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const FRACTION: Self = Self(8);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    /// The seven that a single value can be.
    pub const EACH: [Self; 7] = [
        Self::OBJECT,
        Self::STRING,
        Self::NULL,
        Self::INTEGER,
        Self::FRACTION,
        Self::BOOLEAN,
        Self::ARRAY,
    ];

    /// The values of `type`.
    pub const NAMED: [(&'static str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
        ("null", Self::NULL),
    ];

    pub fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::NULL,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Number(number) if number.numeral().is_integer() => Self::INTEGER,
            Json::Number(_) => Self::FRACTION,
            Json::String(_) => Self::STRING,
            Json::Array(_) => Self::ARRAY,
            Json::Object(_) => Self::OBJECT,
        }
    }

    /// The types of the well-formed values that start with the byte `first`.
    #[inline]
    pub fn starting_with(first: u8) -> Self {
        // A `match` would branch on what cannot be predicted.
        static KINDS: [Kinds; 256] = {
            let mut kinds = [Kinds::NUMBER; 256];
            kinds[b'"' as usize] = Kinds::STRING;
            kinds[b'{' as usize] = Kinds::OBJECT;
            kinds[b'[' as usize] = Kinds::ARRAY;
            kinds[b't' as usize] = Kinds::BOOLEAN;
            kinds[b'f' as usize] = Kinds::BOOLEAN;
            kinds[b'n' as usize] = Kinds::NULL;
            kinds
        };
        KINDS[usize::from(first)]
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The shortest list for `type` that means this set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let implied = move |kinds: Self| kinds == Self::INTEGER && self.overlaps(Self::FRACTION);
        Self::NAMED
            .into_iter()
            .filter(move |&(_, kinds)| self & kinds == kinds && !implied(kinds))
            .map(|(name, _)| name)
    }
}

impl Default for Kinds {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
