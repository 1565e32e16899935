//! One agent turn: a provider's response in, the messages to send next out. It knows no provider's JSON.
//!
//! Every call in a response gets exactly one result, in its place, whatever happens to the others.
//! No handler runs on a call that was not offered, not whole, not valid or not allowed by the hooks.

mod answer;
mod assembler;
mod blocking;
mod concurrent;
mod error;
mod execute;
mod gate;
mod hooks;
mod live_call;
mod methods;
mod no_tools;
mod outcome;
mod pipeline;
mod registry;
mod round;
mod saved;
#[cfg(any(feature = "rmcp", feature = "rig-core"))]
mod single;
#[cfg(test)]
mod tests;
mod trace;
mod watch;

pub use assembler::Assembler;
pub use blocking::Turn;
pub use concurrent::AsyncTurn;
pub(crate) use concurrent::LONGEST_TIMEOUT;
pub use error::{TurnError, TurnErrorKind};
pub use hooks::{Decision, FinishedCall, PendingCall};
pub use live_call::LiveCall;
pub use no_tools::NoTools;
pub use outcome::{CallOutcome, Outcome};
pub(crate) use pipeline::Pipeline;
pub use registry::{FromArguments, Registry, RegistryError};
pub use round::{Round, RoundCall};
pub(crate) use saved::known_version;
#[cfg(feature = "rmcp")]
pub(crate) use single::Finished;
#[cfg(any(feature = "rmcp", feature = "rig-core"))]
pub(crate) use single::SingleCall;
pub use watch::{Event, Watch};
