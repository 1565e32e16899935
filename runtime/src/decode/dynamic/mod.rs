//! The decoder for a schema that comes at run time. It does what generated code does, from a plan
//! instead: it reads plain values in one pass, and hands any other to the checker.

mod compare;
mod deserializer;
mod interpret;
pub(super) mod lossless;
mod plan;
#[cfg(test)]
mod tests;
mod validator;

pub use validator::Validator;
