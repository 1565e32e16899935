//! Why a call was refused. All of this runs only after the decoder has said no.

mod advice;
#[cfg(test)]
mod agreement;
mod error;
mod fault;

mod malformed;
mod members;
mod select;
#[cfg(test)]
mod tests;
mod unions;
mod walk;
mod wanted;

pub use error::CallError;
pub use fault::Fault;
pub use wanted::in_words;
