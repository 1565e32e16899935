//! Time and peak memory for each byte of input, from 1 KB to 10 MB.

use fastrand::Rng;
use harness::{SerdeJson, Structs};

use crate::data::{self, Json};
use crate::report::{row, size, table};
use crate::{Options, Result, memory, plain, tools};

const SIZES: [usize; 3] = [1_000, 100_000, 10_000_000];
/// Small calls are repeated to this many bytes a pass.
const PASS_BYTES: usize = 500_000;

/// A name, a tool, and its arguments of about a given size.
type Workload = (&'static str, &'static str, fn(&mut Rng, usize) -> Json);

const WORKLOADS: [Workload; 2] =
    [("rows", "import_stock", data::import_stock), ("one string", "save_source", data::source_of)];

pub fn sizes(options: &Options) -> Result<String> {
    let mut rows = vec![row!["Call", "ns per byte", "serde_json", "Peak ÷ input", "Peak ÷ result"]];
    for workload in WORKLOADS {
        for bytes in SIZES {
            rows.push(measure(workload, bytes, options)?);
        }
    }
    Ok(table(&rows))
}

fn measure(
    (name, tool, arguments): Workload,
    bytes: usize,
    options: &Options,
) -> Result<Vec<String>> {
    let count = PASS_BYTES.div_ceil(bytes);
    let calls = data::calls(tool, count, options.seed, |random| arguments(random, bytes));
    let mut pair = [super::toolcast(), plain::Call::contestant("serde_json", SerdeJson)];
    let times = harness::race(&mut pair, &calls, options.rounds.div_ceil(4))?;

    let (mut to_input, mut to_result) = (0.0_f64, 0.0_f64);
    for call in &calls {
        let (result, held) = memory::peak(|| tools::Call::parse(&call.name, &call.text));
        let result = result?;
        // A clone has no spare capacity, so it is the least that the result could hold.
        let (_, needed) = memory::peak(|| result.clone());
        to_input = to_input.max(held as f64 / call.text.len() as f64);
        to_result = to_result.max(held as f64 / needed as f64);
    }
    let bytes = harness::mean_bytes(&calls);
    let figures = [times[0] / bytes as f64, times[1] / bytes as f64, to_input, to_result];
    let cells = figures.map(|it| format!("{it:.2}"));
    Ok([row![format!("{name}, {}", size(bytes))], cells.into()].concat())
}
