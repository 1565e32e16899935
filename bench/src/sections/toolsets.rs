//! Every interface, on the toolsets that the user names.

use std::fs;
use std::path::Path;

use harness::Row;

use super::program::{own_log, program};
use crate::chart::{self, Bar, Kind, Panel};
use crate::report::{least, row, table, whole};
use crate::{Options, Result, existing, home, page};

/// What the program in `toolset/` found.
struct Column<'a> {
    name: &'a str,
    /// In the order of [`SIZES`].
    sizes: [usize; 4],
    /// `Call::parse` comes first: against the unchecked parsers, and then against validation.
    rows: Vec<Row>,
}

const SIZES: [&str; 4] = ["Tools", "Valid calls", "Invalid calls", "Mean bytes of a valid call"];

pub fn toolsets(options: &Options) -> Result<String> {
    // Every path and log is read before the first slow build.
    let mut sets = Vec::new();
    for [name, tools, log] in options.toolset.as_chunks().0 {
        if !existing(tools.as_ref())?.is_dir() {
            return Err(format!("{tools} is not a folder of tool files").into());
        }
        harness::read_log(log.as_ref())?;
        sets.push((name.as_str(), existing(tools.as_ref())?, existing(log.as_ref())?));
    }
    if sets.is_empty() {
        sets.push(("made-up tools", home().join("schemas"), own_log(options.seed)?));
    }
    let columns = sets.iter().map(|(name, tools, log)| measure(name, tools, log, options.rounds));
    let columns = columns.collect::<Result<Vec<_>>>()?;

    let left_out: String = columns.iter().filter_map(left_out).collect();
    if options.check && !left_out.is_empty() {
        return Err(left_out.trim().into());
    }
    if options.write {
        page::replace("README.md", "headline", &headline(&columns))?;
        let title = "Nanoseconds from a call's text to its value (shorter is faster)";
        let panels: Vec<_> = columns.iter().map(panel).collect();
        fs::write(home().join("../docs/performance.svg"), chart::draw(title, &panels))?;
    }
    Ok(figures(&columns) + &left_out)
}

/// The tools must be compiled, so a program of their own times them.
fn measure<'a>(name: &'a str, tools: &Path, log: &Path, rounds: u32) -> Result<Column<'a>> {
    let output = program("toolset", log, rounds).env("BENCH_TOOLS", tools).output()?;
    if !output.status.success() {
        return Err(format!("{name} could not be timed").into());
    }
    let (sizes, rows): (_, Vec<Row>) = serde_json::from_slice(&output.stdout)?;
    for row in &rows {
        let times = row.times.iter().map(|(name, time)| format!("{name} {}", whole(*time)));
        eprintln!("{}: {}", row.title, times.collect::<Vec<_>>().join("; "));
    }
    if rows[0].times.is_empty() {
        return Err(format!("no call of {name} is read alike by all contestants").into());
    }
    Ok(Column { name, sizes, rows })
}

/// toolcast's time, and how many times as long the best peer takes.
fn result(row: &Row) -> Option<(f64, f64)> {
    let ((_, ours), peers) = row.times.split_first()?;
    Some((*ours, least(peers.iter().map(|(_, time)| *time)) / ours))
}

fn figures(columns: &[Column]) -> String {
    let line = |title: &str, cell: &dyn Fn(&Column) -> String| {
        [row![title], columns.iter().map(cell).collect()].concat()
    };
    let mut lines = vec![line("ns (times as fast as the best peer)", &|it| it.name.to_owned())];
    for (at, row) in columns[0].rows.iter().enumerate() {
        lines.push(line(&row.title, &|it| match result(&it.rows[at]) {
            Some((time, ratio)) => format!("{} ({ratio:.2}×)", whole(time)),
            None => "no calls".to_owned(),
        }));
    }
    for (at, title) in SIZES.iter().enumerate() {
        lines.push(line(&format!("*{title}*"), &|it| whole(it.sizes[at] as f64)));
    }
    table(&lines)
}

fn left_out(column: &Column) -> Option<String> {
    let share = |row: &&Row| row.left_out as f64 / row.calls as f64;
    let short = column.rows.iter().filter(|row| row.left_out > 0);
    let Row { title, left_out, calls, .. } = short.max_by(|a, b| share(a).total_cmp(&share(b)))?;
    Some(format!(
        "\n{}: the contestants disagree on at most {left_out} of a row's {calls} calls ({title}).\n",
        column.name
    ))
}

fn headline(columns: &[Column]) -> String {
    let each = |at: usize, place: fn(&Column) -> String| {
        let phrase = |it: &Column| Some(format!("{:.1}×{}", result(&it.rows[at])?.1, place(it)));
        columns.iter().filter_map(phrase).collect::<Vec<_>>().join(", ")
    };
    let is_behind =
        |at: &usize| columns.iter().filter_map(|it| result(&it.rows[*at])).any(|it| it.1 < 1.0);
    let rows = columns[0].rows.len();
    format!(
        "Against the best parser that makes owned values and checks nothing, its speed is {}. \
         Against `Value` with jsonschema it is {}. \
         In {} of the benchmark's {rows} rows, toolcast is the slower on at least one toolset.",
        each(0, |it| format!(" on {} ({} tools)", it.name, it.sizes[0])),
        each(1, |_| String::new()),
        (0..rows).filter(is_behind).count(),
    )
}

fn panel<'a>(column: &'a Column) -> Panel<'a> {
    let [unchecked, checking] = [0, 1].map(|at| &column.rows[at].times);
    let kinds = [
        (&unchecked[..1], Kind::Ours),
        (&unchecked[1..], Kind::Unchecked),
        (&checking[1..], Kind::Checking),
    ];
    let bars = kinds.into_iter().flat_map(|(times, kind)| {
        times.iter().map(move |(name, time)| Bar { name, kind, nanoseconds: *time })
    });
    Panel { title: column.name, bars: bars.collect() }
}
