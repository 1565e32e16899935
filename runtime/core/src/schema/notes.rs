//! What a node's source says besides its constraints.

use super::Location;
use crate::json::{Json, Text};

#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// A graph that was read from a table, or shrunk, has only default locations.
    pub location: Location,
    /// The name that references call it by.
    pub name: Option<String>,
    /// `description`, `default` and every other annotation, in the author's order.
    pub annotations: Vec<(Text, Json)>,
    /// How many of the first entries of `all_of` were written as references.
    pub references: usize,
}

impl Notes {
    pub fn at(location: &Location) -> Self {
        Self { location: location.clone(), ..Self::default() }
    }

    pub fn get(&self, keyword: &str) -> Option<&Json> {
        self.annotations.iter().find(|(name, _)| name == keyword).map(|(_, value)| value)
    }

    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.get(keyword)?.as_str().filter(|text| !text.trim().is_empty())
    }
}
