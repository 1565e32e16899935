//! A schema after lowering: a flat table of nodes in which every reference is a valid id and no
//! chain of in-place applicators loops. The generator writes it, and the checker reads it.

mod digest;
mod node;
mod stored;
mod table;

pub(crate) use digest::Digest;
pub use node::{Kinds, Node, NodeId};
pub use table::Rules;
