//! One agent turn: a provider's response in, the messages to send next out.
//!
//! Every call in a response gets exactly one result, in its place, whatever happens to the others.
//! No handler runs on a call that was not offered, not whole, not valid or not let by the hook.

mod blocking;
mod concurrent;
mod drive;
mod error;
#[cfg(feature = "rmcp")]
pub mod mcp;
mod message;
mod no_tools;
mod outcome;
mod pending;
mod plan;
mod raw;
mod registry;
#[cfg(feature = "rig-core")]
pub mod rig;
mod stream;
#[cfg(test)]
mod tests;
mod trace;
mod wire;

pub use blocking::Turn;
pub use concurrent::AsyncTurn;
pub use error::{TurnError, TurnErrorKind};
pub use message::Message;
pub use no_tools::NoTools;
pub use outcome::{CallOutcome, Ending, Outcome};
pub use pending::PendingCall;
pub use registry::{Registry, RegistryError};
pub use stream::Assembler;

type BoxFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
