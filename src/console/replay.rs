//! Checks a log of calls, and sums it up by tool.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use toolcast_runtime::{Options, Toolset};

use super::{Outcome, input, printable};

#[derive(Deserialize)]
struct Entry<'a> {
    name: String,
    /// JSON text in a string, as most providers send it, or the value itself.
    #[serde(borrow)]
    arguments: &'a RawValue,
}

#[derive(Default, Clone, Copy)]
struct Tally {
    accepted: usize,
    repaired: usize,
    refused: usize,
}

pub(super) fn replay<T: Toolset>(file: &Path, options: &Options, out: &mut impl Write) -> Outcome {
    let log = input::read(file)?;
    match log.trim_start().chars().next() {
        None => return Err("the log has no calls".into()),
        Some('[') => return Err("the log is a JSON array; write it as JSON Lines, one call a line, as `jq -c '.[]'` does".into()),
        Some(_) => {}
    }
    let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
    let mut unreadable = 0;
    // A raw line end cannot be part of a JSON value's text, whichever system wrote it.
    let log = log.replace("\r\n", "\n");
    for (number, line) in
        (1..).zip(log.split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty())
    {
        let (name, arguments) = match entry(line) {
            Ok(entry) => entry,
            Err(why) => {
                unreadable += 1;
                writeln!(
                    out,
                    "line {number}: not an object with `name` and `arguments`: {}\n",
                    printable(&why)
                )?;
                continue;
            }
        };
        let verdict = T::parse_with(&name, &arguments, options);
        let tally = tallies.entry(printable(&name)).or_default();
        match verdict {
            Ok((_, repairs)) if repairs.is_empty() => tally.accepted += 1,
            Ok(_) => tally.repaired += 1,
            Err(error) => {
                tally.refused += 1;
                writeln!(out, "line {number}: {error}\n")?;
            }
        }
    }
    let total = summarise(&tallies, out)?;
    if unreadable > 0 {
        return Err(format!("{unreadable} of the log's lines could not be read").into());
    }
    Ok(total.refused == 0)
}

fn entry(line: &str) -> Result<(String, Cow<'_, str>), String> {
    // Logs that were joined keep a byte-order mark for each part.
    let line = line.trim_start_matches('\u{feff}');
    let describe =
        |error: serde_json::Error| error.to_string().replace(" at line 1 column", " at column");
    if !line.trim_start().starts_with('{') {
        return Err("it does not start with `{`".to_owned());
    }
    let Entry { name, arguments } = serde_json::from_str(line).map_err(describe)?;
    let text = arguments.get();
    Ok((
        name,
        if text.starts_with('"') {
            Cow::Owned(serde_json::from_str(text).map_err(describe)?)
        } else {
            Cow::Borrowed(text)
        },
    ))
}

/// Prints the table, and gives its last row.
fn summarise(tallies: &BTreeMap<String, Tally>, out: &mut impl Write) -> std::io::Result<Tally> {
    let sum = |count: fn(&Tally) -> usize| tallies.values().map(count).sum();
    let total = Tally {
        accepted: sum(|tally| tally.accepted),
        repaired: sum(|tally| tally.repaired),
        refused: sum(|tally| tally.refused),
    };
    let width =
        tallies.keys().map(|name| name.chars().count()).fold("total".len(), usize::max).min(64);
    writeln!(out, "{:width$}  accepted  repaired   refused", "tool")?;
    for (name, tally) in
        tallies.iter().map(|(name, tally)| (name.as_str(), tally)).chain([("total", &total)])
    {
        writeln!(
            out,
            "{name:width$}  {:8}  {:8}  {:8}",
            tally.accepted, tally.repaired, tally.refused
        )?;
    }
    Ok(total)
}
