//! A tool as each provider is offered it.
//!
//! A definition never promises a call that the decoder refuses, except through a constraint that
//! the provider cannot take and that its description states instead.
//!
//! Functions here are `#[inline]` so that they are compiled only where they are called. Most build
//! scripts never call them, and they are a third of this crate.

mod definition;
mod entries;
mod error;
mod headers;
mod members;
mod names;
mod provider;
mod request;
mod rewrite;
mod rules;

pub use definition::Definition;
pub use entries::group_key;
pub use error::{DefinitionProblem, DefinitionsError};
pub use names::Names;
pub use provider::{ParseProviderError, Provider};
pub use request::{Request, Source};
pub use rewrite::Output;
