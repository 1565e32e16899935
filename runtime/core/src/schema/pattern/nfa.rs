//! Runs a regular program along all its paths at once, so a character costs at most one visit to
//! each part of the pattern.

use super::assertion::CharKind;
use super::program::{Instruction, Program};

/// An address, and how many characters the `Run` there has taken.
pub type Thread = (usize, u32);

pub const FIRST: Thread = (0, 0);

pub fn is_match(program: &Program, text: &str) -> bool {
    let (mut nfa, mut threads, mut previous) = (Nfa::new(program), vec![FIRST], None);
    text.chars().map(Some).chain([None]).any(|next| {
        nfa.advance(&mut threads, CharKind::of(std::mem::replace(&mut previous, next)), next)
    })
}

pub struct Nfa<'p> {
    program: &'p Program,
    pending: Vec<Thread>,
    /// For each instruction, the count of `visits` after it was last entered.
    entered: Vec<u64>,
    pub visits: u64,
}

impl<'p> Nfa<'p> {
    pub fn new(program: &'p Program) -> Self {
        let entered = vec![0; program.instructions.len()];
        Self { program, pending: Vec::new(), entered, visits: 0 }
    }

    /// Moves `threads` past `next`, and sorts them, unless one is found to match.
    pub fn advance(
        &mut self,
        threads: &mut Vec<Thread>,
        previous: CharKind,
        next: Option<char>,
    ) -> bool {
        let takes = |set: usize| next.is_some_and(|it| self.program.sets[set].contains(it));
        let earlier_visits = self.visits;
        self.pending.clear();
        self.pending.append(threads);
        while let Some((address, count)) = self.pending.pop() {
            self.visits += 1;
            if count == 0
                && std::mem::replace(&mut self.entered[address], self.visits) > earlier_visits
            {
                continue;
            }
            // Threads that meet again after a choice are then equal, which saves a DFA states.
            let mut onward = (address + 1, 0);
            while let Some(&Instruction::Jump(to)) = self.program.instructions.get(onward.0) {
                onward.0 = to;
            }
            match self.program.instructions[address] {
                Instruction::Accept => return true,
                Instruction::Char { set } => threads.extend(takes(set).then_some(onward)),
                Instruction::Run { set, min, max } => {
                    // Without a maximum, all counts from the minimum up are alike.
                    let more = if max == u32::MAX { min.min(count + 1) } else { count + 1 };
                    threads.extend((count < max && takes(set)).then_some((address, more)));
                    self.pending.extend((count >= min).then_some(onward));
                }
                Instruction::Assert(assertion) => {
                    self.pending
                        .extend(assertion.holds(previous, CharKind::of(next)).then_some(onward));
                }
                Instruction::Jump(to) => self.pending.push((to, 0)),
                Instruction::Fork { other, .. } => self.pending.extend([onward, (other, 0)]),
                // These end empty loops, which `entered` does here.
                Instruction::Save { .. } | Instruction::Advanced { .. } => {
                    self.pending.push(onward)
                }
                // No regular program has these.
                Instruction::Look { .. }
                | Instruction::Forget { .. }
                | Instruction::Backreference { .. } => {}
            }
        }
        threads.extend((!self.program.anchored).then_some(FIRST));
        threads.sort_unstable();
        threads.dedup();
        threads.last() == Some(&(self.program.instructions.len() - 1, 0))
    }
}
