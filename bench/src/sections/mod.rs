//! The timed sections of the report.

mod agent;
mod calls;
mod program;
mod sizes;
mod toolsets;

pub use agent::agent;
pub use calls::calls;
use harness::Contestant;
pub use sizes::sizes;
pub use toolsets::toolsets;

/// `Call::parse` on the benchmark's own tools.
fn toolcast() -> Contestant<'static> {
    Contestant::new("toolcast", |call, output| {
        output.take(&crate::tools::Call::parse(&call.name, &call.text).ok())
    })
}
