//! The decoder for a schema that comes at run time. It does what generated code does, from a plan
//! instead: it reads plain values in one pass, and hands any other to the checker.

mod compare;
mod deserializer;
#[cfg(feature = "validator")]
mod interpret;
pub(super) mod lossless;
#[cfg(feature = "validator")]
mod plan;
#[cfg(test)]
mod tests;
#[cfg(feature = "validator")]
mod validator;

#[cfg(feature = "validator")]
pub use validator::Validator;
