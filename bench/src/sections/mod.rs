//! The timed sections of the report.

mod calls;
mod names;
mod paths;
mod rejections;
mod run;
mod shapes;
mod sizes;

pub use calls::{calls, log};
use harness::{Call, Contestant};
pub use names::names;
pub use paths::paths;
pub use rejections::rejections;
pub use run::run;
pub use shapes::shapes;
pub use sizes::sizes;

use crate::{Result, plain, tools};

/// The names of [`contestants`].
const COLUMNS: [&str; 5] =
    ["toolcast", "`Value` + jsonschema", "serde_json", "sonic-rs", "simd-json"];
const VALIDATING: usize = 1;
const SERDE_JSON: usize = 2;
const UNCHECKED: std::ops::Range<usize> = 2..5;

/// toolcast, the validating peer, and the three parsers that check no constraint.
fn contestants<'a>() -> Vec<Contestant<'a>> {
    let mut all = vec![Contestant::new("toolcast", |call, output| {
        output.take(&tools::Call::parse(&call.name, &call.text))
    })];
    all.extend(harness::parsers::<tools::Tool, plain::Structs>());
    all
}

/// The calls as typed values, by id.
fn typed(calls: &[Call]) -> Result<Vec<tools::Call>> {
    calls.iter().map(|call| Ok(tools::Call::parse(&call.name, &call.text)?)).collect()
}
