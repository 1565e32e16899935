//! Sets of texts that can be united, intersected and negated, and read one character at a time.
//!
//! A pattern's own automata only match, and know no lookahead. A state here is a condition on the rest
//! of the text, so lookahead is one more condition. Only backreferences are inexact, and lookbehind
//! at more than one character.

use std::collections::{HashMap, HashSet};

use super::formats::Approximation;
use crate::Interner;
use crate::pattern::set::{self, Set};
use crate::pattern::tree::{Expr, Repeat};
use crate::schema::pattern::{Assertion, CharKind};
use crate::schema::{Budget, Pattern};
use crate::slim::{self, Collect, PushAll};

/// An index into the table of conditions.
pub type State = usize;

pub const NOTHING: State = 0;
pub const ANYTHING: State = 1;

/// The characters that read best in an example come first. A year of ones suits every calendar.
const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./:";
/// Past ASCII, a character of each [`CharKind`] and one after it.
const SPECIAL: &str = "é\u{17F}\u{180}\u{2028}\u{2029}\u{202A}\u{212A}\u{212B}\u{80}";

#[derive(PartialEq, Eq, Hash)]
enum Condition {
    Any(Vec<State>),
    Every(Vec<State>),
    Not(State),
    /// One character of a set, and then the rest.
    Take(usize, State),
    /// An assertion, and then the rest.
    Assert(Assertion, State),
    /// Whether the last character is in a set, and then the rest.
    Follows(usize, bool, State),
    /// A lookahead, and the rest from the same position.
    Peek(State, State),
    /// An index into `loops`.
    Loop(usize),
}

pub struct Automaton<'b> {
    conditions: Interner<Condition>,
    sets: Interner<Vec<(char, char)>>,
    loops: Vec<State>,
    /// Whether any condition asks more of the last character than that there is one.
    looks_back: bool,
    moves: HashMap<(State, Option<char>, Option<char>), State>,
    pub budget: &'b mut Budget,
}

impl<'b> Automaton<'b> {
    pub fn new(budget: &'b mut Budget) -> Self {
        let mut conditions = Interner::default();
        conditions.add(Condition::Any(Vec::new()));
        conditions.add(Condition::Every(Vec::new()));
        let (sets, loops, moves) = Default::default();
        Self { conditions, sets, loops, looks_back: false, moves, budget }
    }

    /// The texts in which `pattern` finds a match.
    pub fn search(&mut self, pattern: &Pattern, approximation: Approximation) -> Option<State> {
        self.budget.spend(pattern.source().len())?;
        let tree = crate::pattern::tree(pattern)?;
        self.budget.spend(tree.work / 64)?;
        let start = self.compile(&tree.root, ANYTHING, approximation)?;
        if tree.root.is_anchored() { Some(start) } else { self.skip_to(start) }
    }

    pub fn exactly(&mut self, text: &str) -> Option<State> {
        self.budget.spend(text.len())?;
        let end = self.assert(Assertion::Before(CharKind::EDGE), ANYTHING);
        let take =
            |rest, it| self.conditions.add(Condition::Take(self.sets.add(vec![(it, it)]), rest));
        Some(text.chars().rfold(end, take))
    }

    pub fn any(&mut self, parts: Vec<State>) -> State {
        self.combine(parts, false)
    }

    pub fn every(&mut self, parts: Vec<State>) -> State {
        self.combine(parts, true)
    }

    /// `state`, or its negation unless `holds`.
    pub fn negated_unless(&mut self, state: State, holds: bool) -> State {
        match (state, &*self.conditions[state]) {
            _ if holds => state,
            (NOTHING, _) => ANYTHING,
            (ANYTHING, _) => NOTHING,
            (_, &Condition::Not(inner)) => inner,
            _ => self.conditions.add(Condition::Not(state)),
        }
    }

    /// One character for each way in which the automaton can tell characters apart.
    pub fn alphabet(&mut self) -> Option<Vec<char>> {
        let mut letters = PLAIN.chars().collect_vec();
        letters.push_all('!'..='~');
        letters.push_all(" \né".chars());
        for set in self.sets.values() {
            for &(first, last) in set.iter() {
                letters.push_all(Some(first).filter(|it| !it.is_ascii()));
                letters.push_all((last..=char::MAX).nth(1).filter(|it| !it.is_ascii()));
            }
        }
        letters.push_all('\0'..='\x1f');
        letters.push('\x7f');
        letters.push_all(SPECIAL.chars());
        self.budget.spend(letters.len() * (1 + self.sets.values().len()) / 8)?;
        let mut seen = HashSet::new();
        letters.retain(|&letter| {
            let sets = self.sets.values().iter().map(|set| contains(set, letter));
            seen.insert((CharKind::of(Some(self.remembered(letter))), sets.collect_vec()))
        });
        Some(letters)
    }

    /// A character that serves as well as `letter` for the last one read.
    pub fn remembered(&self, letter: char) -> char {
        if self.looks_back { letter } else { ' ' }
    }

    /// The state after `next`, which is [`NOTHING`] if no text can follow. After the end of the
    /// text, it is that or [`ANYTHING`].
    pub fn advance(
        &mut self,
        state: State,
        last: Option<char>,
        next: Option<char>,
    ) -> Option<State> {
        if let Some(&known) = self.moves.get(&(state, last, next)) {
            return Some(known);
        }
        // Each way through is guarded by what is left of the lookaheads on it.
        let (mut ways, mut seen, mut ends) = (vec![(ANYTHING, state)], HashSet::new(), Vec::new());
        while let Some((guard, at)) = ways.pop() {
            self.budget.spend(1)?;
            if guard == NOTHING || !seen.insert((guard, at)) {
                continue;
            }
            let mut end = None;
            match &*self.conditions[at].clone() {
                Condition::Any(parts) => ways.push_all(parts.iter().map(|&part| (guard, part))),
                &Condition::Loop(index) => ways.push((guard, self.loops[index])),
                &Condition::Assert(assertion, rest) => {
                    let holds = assertion.holds(CharKind::of(last), CharKind::of(next));
                    ways.extend(holds.then_some((guard, rest)));
                }
                &Condition::Follows(set, holds, rest) => {
                    let is_in = last.is_some_and(|letter| contains(&self.sets[set], letter));
                    ways.extend((is_in == holds).then_some((guard, rest)));
                }
                &Condition::Peek(test, rest) => {
                    let test = self.advance(test, last, next)?;
                    ways.push((self.every(vec![guard, test]), rest));
                }
                &Condition::Take(set, rest) => {
                    end = next.filter(|&letter| contains(&self.sets[set], letter)).map(|_| rest);
                }
                Condition::Every(parts) => {
                    let parts = parts.iter().map(|&part| self.advance(part, last, next));
                    end = Some(parts.try_collect_vec()?).map(|parts| self.every(parts));
                }
                &Condition::Not(inner) => {
                    let inner = self.advance(inner, last, next)?;
                    end = Some(self.negated_unless(inner, false));
                }
            }
            ends.extend(end.map(|end| self.every(vec![guard, end])));
        }
        let after = self.any(ends);
        self.moves.insert((state, last, next), after);
        Some(after)
    }

    fn combine(&mut self, parts: Vec<State>, is_every: bool) -> State {
        let mut flat = Vec::new();
        for part in parts {
            match (&*self.conditions[part], is_every) {
                (Condition::Every(inner), true) | (Condition::Any(inner), false) => {
                    flat.extend(inner)
                }
                _ if part == NOTHING || part == ANYTHING => return part,
                _ => flat.push(part),
            }
        }
        self.budget.charge(flat.len() / 4);
        slim::sort(&mut flat);
        flat.dedup();
        match flat[..] {
            [only] => only,
            _ if is_every => self.conditions.add(Condition::Every(flat)),
            _ => self.conditions.add(Condition::Any(flat)),
        }
    }

    fn compile(&mut self, node: &Expr, rest: State, approximation: Approximation) -> Option<State> {
        self.budget.spend(2)?;
        Some(match node {
            Expr::Char(set) => {
                let set = self.set(set);
                self.conditions.add(Condition::Take(set, rest))
            }
            Expr::Assert(assertion) => self.assert(*assertion, rest),
            Expr::Sequence(nodes) => nodes
                .iter()
                .try_rfold(rest, |rest, node| self.compile(node, rest, approximation))?,
            Expr::Choice(nodes) => {
                let options = nodes.iter().map(|node| self.compile(node, rest, approximation));
                let options = options.try_collect_vec()?;
                self.any(options)
            }
            Expr::Repeat(repeat) => self.repeat(repeat, rest, approximation)?,
            Expr::Capture { body, .. } => self.compile(body, rest, approximation)?,
            Expr::Look { behind: false, negated, body } => {
                let found = self.compile(body, ANYTHING, approximation.negated_unless(!negated))?;
                let test = self.negated_unless(found, !negated);
                self.conditions.add(Condition::Peek(test, rest))
            }
            Expr::Look { negated, body, .. } => match &**body {
                Expr::Char(set) => {
                    self.looks_back = true;
                    let set = self.set(set);
                    self.conditions.add(Condition::Follows(set, !negated, rest))
                }
                _ if approximation == Approximation::Under => NOTHING,
                _ => rest,
            },
            Expr::Backreference { .. } if approximation == Approximation::Under => NOTHING,
            Expr::Backreference { .. } => self.skip_to(rest)?,
        })
    }

    fn set(&mut self, set: &Set) -> usize {
        self.budget.charge(set.ranges().len() / 4);
        self.sets.add(set.ranges().to_vec())
    }

    fn repeat(
        &mut self,
        repeat: &Repeat,
        rest: State,
        approximation: Approximation,
    ) -> Option<State> {
        let optional = match repeat.max {
            None => self.looping(&repeat.body, rest, approximation)?,
            Some(max) => (repeat.min..max).try_fold(rest, |later, _| {
                let once_more = self.compile(&repeat.body, later, approximation)?;
                Some(self.any(vec![rest, once_more]))
            })?,
        };
        (0..repeat.min)
            .try_fold(optional, |later, _| self.compile(&repeat.body, later, approximation))
    }

    /// Any text, and then `rest`.
    fn skip_to(&mut self, rest: State) -> Option<State> {
        self.looping(&Expr::Char(set::complement(&Set::default())), rest, Approximation::Over)
    }

    fn looping(&mut self, body: &Expr, rest: State, approximation: Approximation) -> Option<State> {
        let index = self.loops.len();
        self.loops.push(NOTHING);
        let again = self.conditions.add(Condition::Loop(index));
        let once_more = self.compile(body, again, approximation)?;
        self.loops[index] = self.any(vec![rest, once_more]);
        Some(again)
    }

    fn assert(&mut self, assertion: Assertion, rest: State) -> State {
        self.looks_back |= !matches!(
            assertion,
            Assertion::After(CharKind::EDGE) | Assertion::Before(CharKind::EDGE)
        );
        self.conditions.add(Condition::Assert(assertion, rest))
    }
}

fn contains(set: &[(char, char)], letter: char) -> bool {
    set.get(set.partition_point(|&(_, last)| last < letter)).is_some_and(|it| it.0 <= letter)
}
