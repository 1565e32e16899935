//! What a search comes to.

use std::rc::Rc;

use toolcast_core::json::Json;
use toolcast_core::schema::Budget;

/// What a value weighs besides its text, and the weight that one step pays for.
const WEIGHT: usize = 32;

pub type Answer = Result<Rc<Sample>, NoValue>;

#[derive(Clone, Copy, PartialEq)]
pub enum NoValue {
    /// It is proved that there is no such value.
    Empty,
    Unknown,
}

#[derive(PartialEq)]
pub struct Sample {
    pub json: Json,
    /// About the bytes that a copy takes.
    weight: usize,
}

impl Sample {
    pub(super) fn scalar(json: Json) -> Rc<Self> {
        Rc::new(Self { weight: WEIGHT + json.as_str().map_or(0, str::len), json })
    }

    /// An array or object of `parts`. Copying them is paid for first: a small schema can call for a huge value.
    pub(super) fn container(
        parts: Vec<Answer>,
        budget: &mut Budget,
        assemble: impl FnOnce(Vec<Json>) -> Json,
    ) -> Answer {
        if parts.contains(&Err(NoValue::Empty)) {
            return Err(NoValue::Empty);
        }
        let parts: Vec<Rc<Self>> = parts.into_iter().collect::<Result<_, _>>()?;
        let weight = parts.iter().fold(WEIGHT, |sum, part| sum.saturating_add(part.weight));
        budget.spend(weight / WEIGHT).ok_or(NoValue::Unknown)?;
        let json = assemble(parts.iter().map(|part| part.json.clone()).collect());
        Ok(Rc::new(Self { json, weight }))
    }
}

/// The first value that one of `cases` gives. It is empty only if all of them are.
pub(super) fn first_of<T>(
    cases: impl IntoIterator<Item = T>,
    answer: impl FnMut(T) -> Answer,
) -> Answer {
    let mut so_far = NoValue::Empty;
    for answer in cases.into_iter().map(answer) {
        match answer {
            Err(NoValue::Empty) => {}
            Err(unknown) => so_far = unknown,
            found => return found,
        }
    }
    Err(so_far)
}
