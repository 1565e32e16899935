//! Runs a program along all of its paths at once, so a character costs at most one visit to each
//! instruction. [`super::table`] works these moves out ahead of time wherever they are few enough.

use super::program::{Instruction, Program};
use super::tree::Kind;

pub fn is_match(program: &Program, text: &str) -> bool {
    let mut automaton = Automaton::new(program);
    let (mut state, mut next) = (automaton.start(), State::default());
    for character in text.chars() {
        if automaton.advance(&state, Some(character), &mut next) {
            return true;
        }
        if next.paths.is_empty() {
            return false;
        }
        std::mem::swap(&mut state, &mut next);
    }
    automaton.advance(&state, None, &mut next)
}

/// All that matters about the text so far.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The next instruction of each live path, from last to first.
    pub paths: Vec<usize>,
    previous: Kind,
}

pub struct Automaton<'a> {
    program: &'a Program,
    /// The count of instructions visited so far.
    pub work: usize,
    moves: u64,
    /// For each instruction, or each repetition's forks: the last move to visit it, and the
    /// lowest address that the move visited.
    visits: Vec<(u64, usize)>,
    pending: Vec<usize>,
}

impl<'a> Automaton<'a> {
    pub fn new(program: &'a Program) -> Self {
        let visits = vec![(0, 0); program.instructions.len()];
        Self { program, work: 0, moves: 0, visits, pending: Vec::new() }
    }

    pub fn start(&self) -> State {
        State { paths: vec![0], previous: Kind(Kind::of(None).0 & self.program.kinds.0) }
    }

    /// Tells whether a match ends before `character`, which is `None` at the end of the text.
    /// If none does, `next` becomes the state after it.
    pub fn advance(&mut self, state: &State, character: Option<char>, next: &mut State) -> bool {
        let kind = Kind(Kind::of(character).0 & self.program.kinds.0);
        next.previous = kind;
        next.paths.clear();
        self.moves += 1;
        self.pending.clone_from(&state.paths);
        while let Some(address) = self.pending.pop() {
            self.work += 1;
            let instruction = self.program.instructions[address];
            // An earlier round of `x{0,n}` can match all that a later one can, so it stands for both.
            let key =
                if let Instruction::Fork { first, .. } = instruction { first } else { address };
            let (last_move, lowest) = self.visits[key];
            if last_move == self.moves && lowest <= address {
                continue;
            }
            self.visits[key] = (self.moves, address);
            match instruction {
                Instruction::Accept => return true,
                Instruction::Char { set }
                    if character.is_some_and(|it| self.program.sets[set].contains(it)) =>
                {
                    next.paths.push(address + 1);
                }
                Instruction::Assert(assertion) if assertion.holds(state.previous, kind) => {
                    self.pending.push(address + 1);
                }
                Instruction::Jump(to) => self.pending.push(to),
                Instruction::Fork { other, .. } => self.pending.extend([other, address + 1]),
                _ => {}
            }
        }
        if !self.program.anchored {
            next.paths.push(0);
        }
        next.paths.sort_unstable_by(|left, right| right.cmp(left));
        false
    }
}
