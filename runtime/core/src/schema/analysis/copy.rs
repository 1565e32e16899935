//! Copies one keyword from node to node, which is how `diff` makes one edit at a time.

use std::mem::swap;

use crate::schema::Node;
use crate::schema::fields::Field;

impl Node {
    /// Gives `keyword` the value that it has in `from`.
    pub fn copy_keyword(&mut self, from: &Self, keyword: &str) {
        let mut from = from.clone();
        match self.field_mut(keyword).zip(from.field_mut(keyword)) {
            Some((Field::Kinds(old), Field::Kinds(new))) => swap(old, new),
            Some((Field::Flag(old), Field::Flag(new))) => swap(old, new),
            Some((Field::Values(old), Field::Values(new))) => swap(old, new),
            Some((Field::Number(old), Field::Number(new))) => swap(old, new),
            Some((Field::Count(old), Field::Count(new))) => swap(old, new),
            Some((Field::Pattern(old), Field::Pattern(new))) => swap(old, new),
            Some((Field::Format(old), Field::Format(new))) => swap(old, new),
            Some((Field::Keys(old), Field::Keys(new))) => swap(old, new),
            Some((Field::KeysByKey(old), Field::KeysByKey(new))) => swap(old, new),
            Some((Field::Schema(old), Field::Schema(new))) => swap(old, new),
            Some((Field::Schemas(old), Field::Schemas(new))) => swap(old, new),
            Some((Field::SchemaByKey(old), Field::SchemaByKey(new))) => swap(old, new),
            Some((Field::SchemaByPattern(old), Field::SchemaByPattern(new))) => swap(old, new),
            _ => {}
        }
    }
}
