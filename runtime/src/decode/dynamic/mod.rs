//! The decoder for a schema that comes at run time. It does what generated code does, from a plan
//! instead: it reads plain values in one pass, and hands any other to the checker.

pub(super) mod deserializer;
mod interpret;
mod plan;
pub(super) mod probe;
#[cfg(test)]
mod tests;
mod validator;

pub use validator::Validator;
