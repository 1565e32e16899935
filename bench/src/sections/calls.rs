//! From text to a typed value, for one tool at a time.

use harness::{Jiter, SerdeJson, SimdJson, Sonic, Structs, Validating};

use crate::report::{least, row, size, table, whole};
use crate::{Options, Result, data, plain, tools};

/// Enough calls that the processor cannot learn them.
const CALLS: usize = 300;

pub fn calls(options: &Options) -> Result<String> {
    let mut contestants = [
        super::toolcast(),
        plain::Call::contestant("`Value` + jsonschema", Validating::new::<tools::Tool>()),
        plain::Call::contestant("serde_json", SerdeJson),
        plain::Call::contestant("jiter", Jiter),
        plain::Call::contestant("sonic-rs", Sonic),
        plain::Call::contestant("simd-json", SimdJson::default()),
    ];
    let names = contestants.iter().map(|it| it.name.to_owned()).collect();
    let mut rows = vec![[row!["ns per call"], names, row!["Against the best"]].concat()];
    for (workload, tool, arguments) in data::WORKLOADS {
        let calls = data::calls(tool, CALLS, options.seed, arguments);
        let times = harness::race(&mut contestants, &calls, options.rounds)?;
        let mut row = row![format!("{workload}, {}", size(harness::mean_bytes(&calls)))];
        row.extend(times.iter().copied().map(whole));
        row.push(format!("{:.1}×", least(times[1..].iter().copied()) / times[0]));
        rows.push(row);
    }
    Ok(table(&rows))
}
