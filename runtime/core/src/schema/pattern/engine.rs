//! Runs a pattern on the fastest engine that can.

use std::sync::OnceLock;

use regex_syntax::hir::Hir;

use super::automaton::{Simulation, Table, translate};
use super::backtrack;
use super::program::Program;
use super::steps::{OutOfSteps, Steps};
use super::tree::Tree;

/// A pattern with more ranges of characters than this, once its counts are multiplied out, only backtracks.
const MAX_RANGES: usize = 20_000;
/// About the bytes that an automaton takes for each range.
const RANGE_BYTES: usize = 256;

pub struct Engine {
    program: Program,
    regular: Option<Regular>,
}

/// A pattern that needs no backtracking. Its automata are built when they are first needed.
struct Regular {
    pattern: Hir,
    ranges: usize,
    table_bytes: usize,
    table: OnceLock<Option<Table>>,
    simulation: OnceLock<Option<Simulation>>,
}

impl Engine {
    pub fn new(tree: &Tree, source: &str) -> Result<Self, String> {
        let program = Program::new(tree).ok_or(
            "the pattern is too large once its repetitions are multiplied out; \
             use fewer, and limit the length with `maxLength`",
        )?;
        let ranges = tree.root.ranges();
        let regular = (ranges <= MAX_RANGES).then(|| translate(&tree.root)).flatten();
        let regular = regular.map(|pattern| Regular {
            pattern,
            ranges,
            table_bytes: ((32 + source.len()) << 10).min(512 << 10),
            table: OnceLock::new(),
            simulation: OnceLock::new(),
        });
        Ok(Self { program, regular })
    }

    /// About the most bytes that it will take.
    pub fn cost(&self) -> usize {
        let automata = self.regular.as_ref().map_or(0, |it| it.table_bytes / 8 + it.ranges * 32);
        32 * self.program.instructions.len() + 300 * self.program.sets.len() + automata
    }

    #[inline]
    pub fn is_match(&self, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
        match self.table() {
            Some(table) => Ok(table.is_match(text)),
            None => self.search(text, steps),
        }
    }

    #[inline]
    pub fn table(&self) -> Option<&Table> {
        let Regular { pattern, table_bytes, table, .. } = self.regular.as_ref()?;
        table.get_or_init(|| Table::new(pattern, self.program.anchored, *table_bytes)).as_ref()
    }

    fn search(&self, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
        if let Some(Regular { pattern, ranges, simulation, .. }) = &self.regular {
            // Backtracking is usually the quicker way, so it is tried within the match's own allowance.
            let mut no_reserve = Steps { drawn: Steps::RESERVE, checked: 0 };
            if let Ok(verdict) = backtrack::is_match(&self.program, text, &mut no_reserve) {
                return Ok(verdict);
            }
            let build = || Simulation::new(pattern, RANGE_BYTES * (ranges + 64));
            if let Some(simulation) = simulation.get_or_init(build) {
                return Ok(simulation.is_match(text));
            }
        }
        backtrack::is_match(&self.program, text, steps)
    }
}
