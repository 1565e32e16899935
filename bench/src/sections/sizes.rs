//! Time and peak memory for each byte of input, from 1 KB to 10 MB.

use fastrand::Rng;

use super::{SERDE_JSON, contestants};
use crate::data::{self, Json, Style};
use crate::report::{Report, row, size};
use crate::{Options, Result, memory, tools};

const SIZES: [usize; 5] = [1_000, 10_000, 100_000, 1_000_000, 10_000_000];
/// Small calls are repeated to this many bytes a pass.
const PASS_BYTES: usize = 500_000;

/// A name, a tool, and its arguments of about a given size.
type Workload = (&'static str, &'static str, fn(&mut Rng, usize) -> Json);

const WORKLOADS: [Workload; 2] =
    [("rows", "import_stock", data::import_stock), ("one string", "save_source", data::source_of)];

/// The figures of one size, each for a byte of input but the last.
struct Figures {
    bytes: usize,
    time: f64,
    serde_time: f64,
    peak: f64,
    peak_to_result: f64,
}

pub fn sizes(options: &Options) -> Result<Report> {
    let mut report = Report::default();
    let mut table =
        vec![row!["Call", "ns per byte", "serde_json", "Peak bytes per byte", "Peak ÷ result"]];
    let mut verdicts = vec![row![
        "Worst size",
        "Time per byte ÷ at 1 KB",
        "Peak per byte ÷ at 1 KB",
        "Peak ÷ result"
    ]];
    for workload @ (name, ..) in WORKLOADS {
        let all = SIZES.iter().map(|&bytes| measure(workload, bytes, options));
        let all = all.collect::<Result<Vec<_>>>()?;
        for it in &all {
            let cells =
                [it.time, it.serde_time, it.peak, it.peak_to_result].map(|it| format!("{it:.2}"));
            table.push([row![format!("{name}, {}", size(it.bytes))], cells.into()].concat());
        }
        let worst = |figure: fn(&Figures) -> f64| all.iter().map(figure).fold(0.0, f64::max);
        let mut judge = |what, ratio| report.at_most(&format!("{name}, {what}"), ratio, 2.0);
        verdicts.push(row![
            name,
            judge("growth of time per byte", worst(|it| it.time) / all[0].time),
            judge("growth of memory per byte", worst(|it| it.peak) / all[0].peak),
            judge("peak memory against the result", worst(|it| it.peak_to_result)),
        ]);
    }
    report.table(&table);
    report.table(&verdicts);
    Ok(report)
}

fn measure((_, tool, arguments): Workload, bytes: usize, options: &Options) -> Result<Figures> {
    let count = PASS_BYTES.div_ceil(bytes);
    let calls =
        data::calls(tool, count, options.seed, Style::usual, |random| arguments(random, bytes));
    let mut pair = contestants();
    pair.swap(1, SERDE_JSON);
    pair.truncate(2);
    let times = harness::race(&mut pair, &calls, options.rounds.div_ceil(4))?;

    let (mut peak, mut peak_to_result) = (0.0_f64, 0.0_f64);
    for call in &calls {
        let (result, held) = memory::peak(|| tools::Call::parse(&call.name, &call.text));
        let result = result?;
        // A clone has no spare capacity, so it is the least that the result could hold.
        let (_, needed) = memory::peak(|| result.clone());
        peak = peak.max(held as f64 / call.text.len() as f64);
        peak_to_result = peak_to_result.max(held as f64 / needed as f64);
    }
    let bytes = data::mean_bytes(&calls);
    let per_byte = |time| time / bytes as f64;
    Ok(Figures {
        bytes,
        time: per_byte(times[0]),
        serde_time: per_byte(times[1]),
        peak,
        peak_to_result,
    })
}
