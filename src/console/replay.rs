//! Checks a log of calls as it is read, and sums it up by tool and by repair.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use toolcast_runtime::{Options, Repair, RepairKind, Toolset};

use super::log::{self, Call, Place};
use super::output::{Outcome, excerpt, printable};

/// How many names that are no tool's get a row. A log may hold any number of them.
const MAX_UNKNOWN: usize = 100;
const OTHER_UNKNOWN: &str = "(other names)";
/// The characters of such a name that are shown, and the widest that the first column gets.
const NAME_WIDTH: usize = 64;

#[derive(Default, Clone, Copy)]
struct Tally {
    accepted: u64,
    repaired: u64,
    refused: u64,
}

#[derive(Default)]
struct Summary {
    tools: BTreeMap<String, Tally>,
    unknown_names: usize,
    unreadable: u64,
    /// The refused calls that repairs would have saved.
    repairable: u64,
    /// For each kind of repair, the calls that it helped to save, or would have.
    repairs: HashMap<RepairKind, u64>,
}

pub(super) fn replay<T: Toolset>(file: &Path, options: &Options, out: &mut impl Write) -> Outcome {
    let mut summary = Summary::default();
    log::read(file, &mut |place, call| match call {
        Ok(call) => summary.check::<T>(place, &call, options, out),
        Err(why) => {
            summary.unreadable += 1;
            writeln!(out, "{place}: {}\n", excerpt(&why, 400))
        }
    })?;
    if summary.tools.is_empty() && summary.unreadable == 0 {
        return Err("the log has no calls".into());
    }
    summary.write_tools(out)?;
    summary.write_repairs(out)?;
    if summary.unreadable > 0 {
        return Err(format!("{} of the log's entries could not be read", summary.unreadable).into());
    }
    Ok(summary.total().refused == 0)
}

impl Summary {
    fn check<T: Toolset>(
        &mut self,
        place: Place,
        Call { name, arguments }: &Call<'_>,
        options: &Options,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let tally = self.tally::<T>(name);
        match T::parse_with(name, arguments, options) {
            Ok((_, repairs)) if repairs.is_empty() => tally.accepted += 1,
            Ok((_, repairs)) => {
                tally.repaired += 1;
                self.count(&repairs);
            }
            Err(error) => {
                tally.refused += 1;
                writeln!(out, "{place}: {error}\n")?;
                let lenient = Options::lenient();
                if *options != lenient
                    && let Ok((_, repairs)) = T::parse_with(name, arguments, &lenient)
                {
                    self.repairable += 1;
                    self.count(&repairs);
                }
            }
        }
        Ok(())
    }

    fn tally<T: Toolset>(&mut self, name: &str) -> &mut Tally {
        let is_known = T::from_name(name).is_some();
        let mut row = if is_known { printable(name) } else { excerpt(name, NAME_WIDTH - 1) };
        if !is_known && !self.tools.contains_key(&row) {
            if self.unknown_names == MAX_UNKNOWN {
                row = OTHER_UNKNOWN.into();
            } else {
                self.unknown_names += 1;
            }
        }
        self.tools.entry(row).or_default()
    }

    fn count(&mut self, repairs: &[Repair]) {
        for kind in repairs.iter().map(Repair::kind).collect::<HashSet<_>>() {
            *self.repairs.entry(kind).or_default() += 1;
        }
    }

    fn total(&self) -> Tally {
        let sum = |count: fn(&Tally) -> u64| self.tools.values().map(count).sum();
        Tally {
            accepted: sum(|tally| tally.accepted),
            repaired: sum(|tally| tally.repaired),
            refused: sum(|tally| tally.refused),
        }
    }

    fn write_tools(&self, out: &mut impl Write) -> io::Result<()> {
        let widths = self.tools.keys().map(|name| name.chars().count());
        let width = widths.fold("total".len(), usize::max).min(NAME_WIDTH);
        writeln!(out, "{:width$}  accepted  repaired   refused", "tool")?;
        let rows = self.tools.iter().map(|(name, tally)| (name.as_str(), *tally));
        for (name, Tally { accepted, repaired, refused }) in rows.chain([("total", self.total())]) {
            writeln!(out, "{name:width$}  {accepted:8}  {repaired:8}  {refused:8}")?;
        }
        Ok(())
    }

    fn write_repairs(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.repairs.iter().map(|(kind, &calls)| (Reverse(calls), format!("{kind:?}")));
        let mut rows: Vec<_> = rows.collect();
        rows.sort();
        let Some(width) = rows.iter().map(|(_, kind)| kind.len()).max() else { return Ok(()) };
        writeln!(out)?;
        if self.repairable > 0 {
            let (saved, refused) = (self.repairable, self.total().refused);
            writeln!(out, "With --lenient, {saved} of {refused} refused would pass:")?;
        }
        writeln!(out, "{:width$}     calls", "repair")?;
        rows.iter().try_for_each(|(Reverse(calls), kind)| writeln!(out, "{kind:width$}  {calls:8}"))
    }
}
