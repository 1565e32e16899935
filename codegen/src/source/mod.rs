//! Finds the tools in a directory. It is the only part of the generator that reads files.
//!
//! Every tool that comes out has a name of its own and a JSON Schema, whatever form its file had.
//! What the schema means is left to lowering.

mod arguments;
mod built_in;
mod collection;
mod document;
mod encoding;
mod foreign;
mod json;
mod keys;
mod load;
mod loaded;
mod misplaced;
mod parameter_info;
mod pasted;
mod tool;
mod value;
mod walk;
mod yaml;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use load::load;
#[cfg(feature = "cli")]
pub(crate) use load::load_file;
pub(crate) use loaded::{Loaded, SchemaSource, ToolSource};
