//! Finds a value that some schemas accept and others refuse, or proves that there is none.
//!
//! Nodes become claims about one value (`meaning`, `applied`). A search splits those into cases
//! until only plain facts are left (`search`), and one file for each JSON type builds a value from
//! the facts. Members and items are goals of their own.
//!
//! [`NoValue::Empty`] is a proof: whatever is too hard is left out, which can only let more values
//! through. For the same reason a value that is found is a candidate, until a validator has seen it.

mod answer;
mod applied;
mod arrays;
mod claim;
mod facts;
mod meaning;
mod numbers;
mod objects;
mod ranges;
mod search;
mod solver;
mod strings;

pub use answer::NoValue;
pub use solver::Solver;
