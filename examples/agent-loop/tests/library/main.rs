//! The ready senders and the manual's agent, against servers on loopback.

mod manual;
mod senders;
mod server;

toolcast_runtime::include_tools!();

use toolcast_runtime::{Context, Reply, ToolError};

struct Desk;

impl Handler for Desk {
    fn compound_interest(
        &self,
        _: compound_interest::Args,
        _: &Context,
    ) -> Result<Reply, ToolError> {
        Ok("105.00".into())
    }

    fn write_file(&self, args: write_file::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(format!("wrote {}", args.name).into())
    }
}
