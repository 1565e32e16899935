//! A tool's name, description and parameters. The types and their JSON follow those of Eino, the Go
//! agent framework.

mod json;
mod parameter;
mod tool;

#[cfg(test)]
mod tests;

pub use parameter::{DataType, ParameterInfo, ParamsOneOf};
pub use tool::{ToolChoice, ToolInfo};
