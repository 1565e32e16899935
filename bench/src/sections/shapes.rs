//! Calls that leave the fast paths.

use fastrand::Rng;

use super::calls::{header, times_row};
use super::{COLUMNS, SERDE_JSON, VALIDATING, contestants};
use crate::data::{self, Json, POOL, Style};
use crate::report::{Report, size};
use crate::{Options, Result};

/// A name, a tool, its arguments, how they are written, and the peer to stay ahead of.
type Workload = (&'static str, &'static str, fn(&mut Rng) -> Json, fn(&mut Rng) -> Style, usize);

const WORKLOADS: [Workload; 6] = [
    ("pretty-printed", "send_invoice", data::send_invoice, Style::pretty, SERDE_JSON),
    ("Chinese as `\\u` escapes", "save_source", data::save_chinese, Style::ascii, SERDE_JSON),
    ("keys in random order", "send_invoice", data::send_invoice, Style::shuffled, SERDE_JSON),
    ("tagged unions", "drive_browser", data::drive_browser, Style::usual, SERDE_JSON),
    ("free-form members", "track_event", data::track_event, Style::usual, SERDE_JSON),
    ("patterns and formats", "book_room", data::book_room, Style::usual, VALIDATING),
];

pub fn shapes(options: &Options) -> Result<Report> {
    let mut report = Report::default();
    let mut table = vec![header(&[&COLUMNS[..], &["Times faster than"]].concat())];
    for (workload, tool, arguments, style, rival) in WORKLOADS {
        let calls = data::calls(tool, POOL, options.seed, style, arguments);
        let times = harness::race(&mut contestants(), &calls, options.rounds)?;
        let mut row = times_row(&format!("{workload}, {}", size(data::mean_bytes(&calls))), &times);
        let verdict = report.at_least(workload, times[rival] / times[0], 1.0);
        row.push(format!("{}: {verdict}", COLUMNS[rival]));
        table.push(row);
    }
    report.table(&table);
    Ok(report)
}
