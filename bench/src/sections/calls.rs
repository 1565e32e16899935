//! From text to a typed value: the four main workloads, and a user's log.

use std::path::Path;
use std::process::{Command, Stdio};

use harness::{Contestant, Recompiling, Structs};

use super::{COLUMNS, UNCHECKED, VALIDATING, contestants, typed};
use crate::chart::{self, Bar, Kind, Panel};
use crate::data::{self, Json, POOL, Style};
use crate::report::{Report, least, row, size, whole};
use crate::{Options, Result, existing, home, newtypes, plain, tools};

/// How many times faster than the validating peer, and than the best unchecked parser.
type Floors = [f64; 2];

/// A name, a tool, its arguments and the targets.
type Workload = (&'static str, &'static str, fn(&mut fastrand::Rng) -> Json, Floors);

pub(super) const WORKLOADS: [Workload; 4] = [
    ("small", "find_notes", data::find_notes, [6.0, 2.0]),
    ("mixed", "send_invoice", data::send_invoice, [9.0, 2.5]),
    ("code", "save_source", data::save_source, [5.5, 3.0]),
    ("numbers", "record_samples", data::record_samples, [5.5, 2.7]),
];
const LOG_FLOORS: Floors = [5.0, 1.7];

const MORE_COLUMNS: [&str; 3] = [newtypes::NAME, "validator per call", "typed, no JSON"];
/// The contestants that are drawn. A validator per call would dwarf the rest.
const BARS: [(usize, Kind); 6] = [
    (0, Kind::Ours),
    (2, Kind::Unchecked),
    (3, Kind::Unchecked),
    (4, Kind::Unchecked),
    (5, Kind::Checking),
    (1, Kind::Checking),
];

pub fn calls(options: &Options) -> Result<Report> {
    let mut report = Report::default();
    let names = [&COLUMNS[..], &MORE_COLUMNS].concat();
    let (mut times_table, mut ratios_table) = (vec![header(&names)], vec![ratios_header()]);
    let mut panels = Vec::new();
    for (workload, tool, arguments, floors) in WORKLOADS {
        let calls = data::calls(tool, POOL, options.seed, Style::usual, arguments);
        let typed = typed(&calls)?;
        let mut contestants = contestants();
        contestants.extend([
            newtypes::contestant(),
            plain::Structs::contestant(MORE_COLUMNS[1], Recompiling::new::<tools::Tool>()),
            Contestant::new(MORE_COLUMNS[2], |call, output| {
                output.take(&Ok::<_, ()>(typed[call.id].clone()))
            }),
        ]);
        let times = harness::race(&mut contestants, &calls, options.rounds)?;

        let title = format!("{workload}, {}", size(data::mean_bytes(&calls)));
        times_table.push(times_row(&title, &times));
        ratios_table.push(ratios_row(&mut report, workload, &times, floors));
        let bars = BARS.map(|(at, kind)| Bar { name: names[at], kind, nanoseconds: times[at] });
        panels.push(Panel { title, bars: bars.into() });
    }
    report.table(&times_table);
    report.table(&ratios_table);

    let folder = home().join(if options.write { "../docs" } else { "target" });
    let title = "Nanoseconds from a call's text to a typed value (shorter is faster)";
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("performance.svg"), chart::draw(title, &panels))?;
    eprintln!("The chart is {}", existing(&folder)?.join("performance.svg").display());
    Ok(report)
}

/// The log's tools must be compiled, so a program of its own times it.
pub fn log(file: &Path, schemas: &Path, options: &Options) -> Result<Report> {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--release", "--package", "call-log", "--"])
        .arg(existing(file)?)
        .arg(options.rounds.to_string())
        .env("CALL_LOG_SCHEMAS", existing(schemas)?)
        .current_dir(home())
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("{} could not be timed", file.display()).into());
    }
    let (logged, timed, bytes, times): (usize, usize, usize, Vec<f64>) =
        serde_json::from_slice(&output.stdout)?;

    let mut report = Report::default();
    report.table(&[header(&COLUMNS), times_row(&format!("log, {}", size(bytes)), &times)]);
    let ratios = ratios_row(&mut report, "log", &times, LOG_FLOORS);
    report.table(&[ratios_header(), ratios]);
    report.note(&format!(
        "Of the log's {logged} calls, {timed} were valid, read alike by all, and timed."
    ));
    Ok(report)
}

pub fn header(names: &[&str]) -> Vec<String> {
    ["ns per call"].iter().chain(names).map(ToString::to_string).collect()
}

pub fn times_row(title: &str, times: &[f64]) -> Vec<String> {
    row![title].into_iter().chain(times.iter().copied().map(whole)).collect()
}

fn ratios_header() -> Vec<String> {
    row!["Times faster than", COLUMNS[VALIDATING], "the best unchecked parser"]
}

fn ratios_row(report: &mut Report, name: &str, times: &[f64], floors: Floors) -> Vec<String> {
    let [validating, unchecked] =
        [times[VALIDATING], least(&times[UNCHECKED])].map(|it| it / times[0]);
    row![
        name,
        report.at_least(&format!("{name}, against validation"), validating, floors[0]),
        report.at_least(&format!("{name}, against the best parser"), unchecked, floors[1]),
    ]
}
