//! From the text of a bad call to what the model is told. Both sides must blame the same values.

use std::collections::BTreeSet;
use std::hint::black_box;

use harness::{Contestant, Validating};

use super::calls::{header, times_row};
use crate::data::{self, POOL, Style};
use crate::report::Report;
use crate::{Options, Result, tools};

pub fn rejections(options: &Options) -> Result<Report> {
    let validating = Validating::new::<tools::Tool>();
    let mut contestants = [
        Contestant::new("toolcast", |call, output| {
            let Err(error) = tools::Call::parse(&call.name, &call.text) else { return false };
            black_box(error.to_string());
            output.keep(|| error.faults().iter().map(|it| it.pointer()).collect::<BTreeSet<_>>())
        }),
        Contestant::new("`Value` + jsonschema", |call, output| {
            let Some(errors) = black_box(validating.errors(call)) else { return false };
            output.keep(|| errors.iter().map(|(pointer, _)| pointer).collect::<BTreeSet<_>>())
        }),
    ];
    let calls = |tool, arguments: fn(&mut _) -> _| {
        data::calls(tool, POOL, options.seed, Style::usual, arguments)
    };
    let workloads = [
        ("small, one fault", calls("find_notes", data::bad_search)),
        ("mixed, up to three faults", calls("send_invoice", data::bad_invoice)),
    ];

    let mut report = Report::default();
    let mut table = vec![header(&[contestants[0].name, contestants[1].name, "Times faster"])];
    for (workload, calls) in workloads {
        let times = harness::race(&mut contestants, &calls, options.rounds)?;
        let mut row = times_row(workload, &times);
        row.push(report.at_least(&format!("rejecting {workload}"), times[1] / times[0], 1.0));
        table.push(row);
    }
    report.table(&table);
    Ok(report)
}
