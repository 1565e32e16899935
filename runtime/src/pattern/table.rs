//! An automaton's moves, worked out once, so that a character costs one look-up.
//!
//! Columns are classes of code points that the pattern cannot tell apart. That keeps `\p{L}` as
//! small as `[a-z]`, where a table over UTF-8 bytes needs hundreds of rows for each use of it.

use std::collections::HashMap;

use super::automaton::{Automaton, State};
use super::program::Program;
use super::set::Members;

// Past any of these, building the table would delay the first match too long.
const MAX_CELLS: usize = 1 << 17;
const MAX_WORK: usize = 1 << 21;
const MAX_SETS: usize = 512;

const MATCHED: u32 = u32::MAX;
const FAILED: u32 = u32::MAX - 1;

pub struct Table {
    alphabet: Alphabet,
    /// A row for each state: a cell for the end of the text, then one for each class.
    /// A cell holds a verdict, or the index of the next row's first cell.
    cells: Vec<u32>,
}

impl Table {
    /// `None` if the table would be too large.
    pub fn new(program: &Program) -> Option<Self> {
        if program.sets.len() > MAX_SETS {
            return None;
        }
        let (alphabet, samples) = Alphabet::new(program);
        let mut automaton = Automaton::new(program);
        let mut states = vec![automaton.start()];
        let mut rows = HashMap::from([(automaton.start(), 0)]);
        let (mut cells, mut next) = (Vec::new(), State::default());
        let mut done = 0;
        while let Some(state) = states.get_mut(done).map(std::mem::take) {
            for &sample in &samples {
                cells.push(if automaton.advance(&state, sample, &mut next) {
                    MATCHED
                } else if sample.is_none() || next.paths.is_empty() {
                    FAILED
                } else if let Some(&row) = rows.get(&next) {
                    row
                } else {
                    let row = u32::try_from(states.len() * samples.len()).ok()?;
                    rows.insert(next.clone(), row);
                    states.push(next.clone());
                    row
                });
                if states.len() * samples.len() > MAX_CELLS || automaton.work > MAX_WORK {
                    return None;
                }
            }
            done += 1;
        }
        Some(Self { alphabet, cells })
    }

    pub fn is_match(&self, text: &str) -> bool {
        let mut row = 0;
        for character in text.chars() {
            row = self.cells[row as usize + self.alphabet.column(character)];
            if row >= FAILED {
                return row == MATCHED;
            }
        }
        self.cells[row as usize] == MATCHED
    }
}

/// The column of each character.
struct Alphabet {
    ascii: Box<[u32; 128]>,
    /// The first character of each stretch that no set divides, in order, and its column.
    stretches: Vec<(char, u32)>,
}

impl Alphabet {
    /// Also gives a sample for each column.
    fn new(program: &Program) -> (Self, Vec<Option<char>>) {
        let asserted: Vec<_> = program.kinds.sets().iter().map(Members::new).collect();
        let sets = || program.sets.iter().chain(&asserted);
        let mut starts = vec!['\0'];
        for &(first, last) in sets().flat_map(|set| &set.ranges) {
            starts.push(first);
            starts.extend((last..=char::MAX).nth(1));
        }
        starts.sort_unstable();
        starts.dedup();

        let mut samples = vec![None];
        let mut columns = HashMap::new();
        let stretches = starts.into_iter().map(|start| {
            let membership: Vec<bool> = sets().map(|set| set.contains(start)).collect();
            let column = columns.entry(membership).or_insert_with(|| {
                samples.push(Some(start));
                samples.len() as u32 - 1
            });
            (start, *column)
        });
        let stretches: Vec<_> = stretches.collect();
        let ascii = Box::new(std::array::from_fn(|code| search(&stretches, (code as u8).into())));
        (Self { ascii, stretches }, samples)
    }

    #[inline]
    fn column(&self, character: char) -> usize {
        let ascii = self.ascii.get(character as usize).copied();
        ascii.unwrap_or_else(|| search(&self.stretches, character)) as usize
    }
}

fn search(stretches: &[(char, u32)], character: char) -> u32 {
    stretches[stretches.partition_point(|&(start, _)| start <= character) - 1].1
}
