//! What a handler takes and gives.

mod cancellation;
mod context;
mod reply;
mod tool_error;

pub use cancellation::Cancellation;
pub use context::{Context, Progress};
pub use reply::{Reply, ReplyPart};
pub use tool_error::ToolError;
