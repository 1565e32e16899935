//! The tool model of Eino, the Go agent framework, and the JSON that Eino marshals it to.

mod parameter;
mod tool;
mod wire;

#[cfg(test)]
mod tests;

pub use parameter::{DataType, ParameterInfo, ParamsOneOf};
pub use tool::{ToolChoice, ToolInfo};
