//! What a search comes to.

use std::rc::Rc;

use toolcast_core::json::Json;
use toolcast_core::schema::Budget;

/// What a value weighs besides its text, and the weight that one step pays for.
const WEIGHT: usize = 32;

#[derive(Clone)]
pub enum Answer {
    Found(Rc<Sample>),
    /// It is proved that there is no such value.
    Empty,
    Unknown,
}

pub struct Sample {
    pub json: Json,
    /// About the bytes that a copy takes.
    weight: usize,
}

impl Answer {
    pub(super) fn scalar(json: Json) -> Self {
        let weight = WEIGHT + json.as_str().map_or(0, str::len);
        Self::Found(Rc::new(Sample { json, weight }))
    }

    /// An array or object of `parts`. Copying them is paid for first: a small schema can call for a huge value.
    pub(super) fn container(
        parts: &[Self],
        budget: &mut Budget,
        assemble: impl FnOnce(Vec<Json>) -> Json,
    ) -> Self {
        if parts.iter().any(Self::is_empty) {
            return Self::Empty;
        }
        let samples: Option<Vec<&Sample>> = parts.iter().map(Self::sample).collect();
        let Some(samples) = samples else { return Self::Unknown };
        let weight = samples.iter().fold(WEIGHT, |sum, part| sum.saturating_add(part.weight));
        if budget.spend(weight / WEIGHT).is_none() {
            return Self::Unknown;
        }
        let json = assemble(samples.iter().map(|part| part.json.clone()).collect());
        Self::Found(Rc::new(Sample { json, weight }))
    }

    /// The first value that one of `cases` gives. It is empty only if all of them are.
    pub(super) fn first<T>(
        cases: impl IntoIterator<Item = T>,
        mut answer: impl FnMut(T) -> Self,
    ) -> Self {
        let mut so_far = Self::Empty;
        for case in cases {
            match answer(case) {
                Self::Empty => {}
                Self::Unknown => so_far = Self::Unknown,
                found => return found,
            }
        }
        so_far
    }

    /// For a search that has left some cases out.
    pub(super) fn unproved(self) -> Self {
        if self.is_empty() { Self::Unknown } else { self }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn sample(&self) -> Option<&Sample> {
        if let Self::Found(sample) = self { Some(sample) } else { None }
    }
}
