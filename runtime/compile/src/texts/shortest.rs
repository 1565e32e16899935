//! Lists texts of an automaton within some lengths, shortest first.
//!
//! The states that texts of one length reach are a layer. Layers soon repeat, so a text of a million
//! characters takes no more searching than a short one.

use std::collections::{HashMap, HashSet};

use super::automaton::{ANYTHING, Automaton, NOTHING, State};
use crate::schema::Span;
use crate::slim::{self, Collect};

/// The longest text that is written out.
pub const MAX_LENGTH: u64 = 1 << 22;

/// A state, and the character before it.
type Point = (State, Option<char>);

/// Each point, with the point and the character that lead to it from the layer before. Sorted.
type Layer = Vec<(Point, (Point, char))>;

pub struct Texts<'a, 'b> {
    automaton: &'a mut Automaton<'b>,
    alphabet: Vec<char>,
    moves: HashMap<Point, Vec<(char, Point)>>,
    layers: Vec<Layer>,
    /// The points of the last layer, in the order of the plainest texts that reach them.
    frontier: Vec<Point>,
    seen: HashMap<Vec<Point>, usize>,
    /// The earlier layer that has the same points as the last.
    repeated: Option<usize>,
}

impl<'a, 'b> Texts<'a, 'b> {
    /// Up to `most` texts. The list is empty only if there is none, and `None` past the budget.
    pub fn shortest(
        automaton: &'a mut Automaton<'b>,
        start: State,
        lengths: Span,
        most: usize,
    ) -> Option<Vec<String>> {
        let start = (start, None);
        let mut texts = Self {
            alphabet: automaton.alphabet()?,
            automaton,
            moves: HashMap::new(),
            layers: vec![vec![(start, (start, '\0'))]],
            frontier: vec![start],
            seen: HashMap::new(),
            repeated: None,
        };
        let mut found = Vec::new();
        let is_complete = texts.gather(lengths, most, &mut found).is_some();
        (is_complete || !found.is_empty()).then_some(found)
    }

    fn gather(&mut self, lengths: Span, most: usize, found: &mut Vec<String>) -> Option<()> {
        // Once a layer comes round again, no longer text can end anywhere new.
        let mut visited = HashSet::new();
        for length in lengths.min..=lengths.max.unwrap_or(u64::MAX) {
            while self.repeated.is_none() && self.layers.len() as u64 <= length {
                self.grow()?;
            }
            let index = self.index(length);
            if !visited.insert(index) {
                break;
            }
            let is_last = index + 1 == self.layers.len();
            let all = || points(&self.layers[index]);
            for point in if is_last { self.frontier.clone() } else { all() } {
                if self.automaton.advance(point.0, point.1, None)? == ANYTHING {
                    found.push(self.spell(point, length)?);
                    if found.len() == most {
                        return Some(());
                    }
                }
            }
        }
        Some(())
    }

    /// The layer for texts of `length`.
    fn index(&self, length: u64) -> usize {
        let last = self.layers.len() as u64 - 1;
        let index = match self.repeated.map(|earlier| earlier as u64) {
            Some(earlier) if length > last => {
                earlier + 1 + (length - earlier - 1) % (last - earlier)
            }
            _ => length,
        };
        index as usize
    }

    fn grow(&mut self) -> Option<()> {
        let (mut layer, mut reached) = (Layer::new(), HashSet::new());
        for point in std::mem::take(&mut self.frontier) {
            if !self.moves.contains_key(&point) {
                let moves = self.moves_from(point)?;
                self.moves.insert(point, moves);
            }
            self.automaton.budget.spend(1 + self.moves[&point].len() / 2)?;
            for &(letter, next) in &self.moves[&point] {
                if reached.insert(next) {
                    self.frontier.push(next);
                    layer.push((next, (point, letter)));
                }
            }
        }
        slim::sort(&mut layer);
        self.repeated = self.seen.insert(points(&layer), self.layers.len());
        self.layers.push(layer);
        Some(())
    }

    fn moves_from(&mut self, (state, last): Point) -> Option<Vec<(char, Point)>> {
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for &letter in &self.alphabet {
            let next = self.automaton.advance(state, last, Some(letter))?;
            let point = (next, Some(self.automaton.remembered(letter)));
            moves.extend((next != NOTHING && seen.insert(point)).then_some((letter, point)));
        }
        Some(moves)
    }

    fn spell(&mut self, mut point: Point, length: u64) -> Option<String> {
        self.automaton.budget.spend((length <= MAX_LENGTH).then_some(length as usize / 16)?)?;
        let mut backwards = Vec::new();
        for at in (1..=length).rev() {
            let layer = &self.layers[self.index(at)];
            let letter;
            (point, letter) = layer[layer.binary_search_by_key(&point, |it| it.0).ok()?].1;
            backwards.push(letter);
        }
        Some(backwards.into_iter().rev().collect())
    }
}

fn points(layer: &Layer) -> Vec<Point> {
    layer.iter().map(|(point, _)| *point).collect_vec()
}
