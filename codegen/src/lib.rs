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
mod load;
mod lower;
mod name;
mod publish;
mod settings;
mod shape;
mod walk;

pub use builder::Builder;
#[doc(hidden)]
pub use compile::Spec;
pub use diagnostic::Diagnostics;
pub use fallback::Fallback;
pub use generate::Generated;
pub use settings::Reading;
pub use toolcast_runtime::Provider;
