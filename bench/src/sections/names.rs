//! Finding a tool by its name, among few tools and among many.

use std::collections::HashMap;

use harness::{Call, Contestant};
use toolcast_runtime::Toolset;

use crate::report::{Report, row};
use crate::{Options, Result};

#[allow(dead_code)]
mod ten {
    include!(concat!(env!("OUT_DIR"), "/ten.rs"));
}

#[allow(dead_code)]
mod thousand {
    include!(concat!(env!("OUT_DIR"), "/thousand.rs"));
}

const LOOKUPS: usize = 5000;

pub fn names(options: &Options) -> Result<Report> {
    // The two sets take turns, as contestants do.
    let (mut few, mut many) = ([f64::INFINITY; 2], [f64::INFINITY; 2]);
    for _ in 0..options.rounds {
        improve::<ten::Tool>(&mut few)?;
        improve::<thousand::Tool>(&mut many)?;
    }
    let mut report = Report::default();
    let verdict = report.at_most("name lookup among 1,000 tools", many[0] / few[0], 3.0);
    let cells = |name: &str, at: usize, ratio: String| {
        row![name, format!("{:.1}", few[at]), format!("{:.1}", many[at]), ratio]
    };
    report.table(&[
        row!["ns per lookup", "10 tools", "1,000 tools", "Growth"],
        cells("`Tool::from_name`", 0, verdict),
        cells("`HashMap`", 1, format!("{:.2}×", many[1] / few[1])),
    ]);
    Ok(report)
}

/// Looks up every name equally often, and keeps the times that beat `best`.
fn improve<T: Toolset>(best: &mut [f64; 2]) -> Result<()> {
    let tools = T::ALL.iter().cycle().take(LOOKUPS).enumerate();
    let calls: Vec<_> = tools
        .map(|(id, tool)| Call { id, name: tool.name().into(), text: String::new() })
        .collect();
    let map: HashMap<_, _> = T::ALL.iter().map(|&tool| (tool.name(), tool)).collect();
    let hand_in = |tool: Option<T>, output: harness::Output| {
        std::hint::black_box(tool).is_some_and(|tool| output.keep(|| tool.name()))
    };
    let mut contestants = [
        Contestant::new("toolcast", |call, output| hand_in(T::from_name(&call.name), output)),
        Contestant::new("HashMap", |call, output| {
            hand_in(map.get(call.name.as_str()).copied(), output)
        }),
    ];
    for (best, time) in best.iter_mut().zip(harness::race(&mut contestants, &calls, 3)?) {
        *best = best.min(time);
    }
    Ok(())
}
