//! Turns a directory of tool schemas into strict Rust types, a decoder that validates as it
//! parses, and a static dispatcher.
//!
//! In `build.rs`:
//!
//! ```no_run
//! toolcast_codegen::Builder::new("schemas").build();
//! ```
//!
//! Then `toolcast_runtime::include_tools!();` includes the code in any module. [`Builder`] has the options.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod builder;
mod compile;
mod diagnostic;
mod emit;
mod fallback;
mod generate;
mod ident;
mod lowering;
mod mapping;
mod name;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod revision;
mod rules;
mod settings;
mod shape;
mod share;
mod source;

pub use builder::Builder;
#[doc(hidden)]
pub use compile::Spec;
pub use diagnostic::Diagnostics;
pub use fallback::Fallback;
pub use generate::Generated;
#[doc(hidden)]
pub use rules::Table;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use shape::ranges;
pub use toolcast_compile::definitions::Provider;
pub use toolcast_core::schema::Reading;
