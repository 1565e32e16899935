//! Why a call was refused. All of this runs only after the decoder has said no.

mod advice;
mod error;
mod fault;
mod malformed;
mod members;
mod schema;
mod select;
mod unions;
mod walk;
mod wanted;

pub use error::CallError;
pub use fault::Fault;
pub use schema::{Schema, check};
pub use wanted::in_words;
