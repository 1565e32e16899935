//! Compiles a tree to a program.

use super::set::Set;
use super::tree::{Expr, Repeat, Tree};
use crate::Interner;
use crate::schema::IdMap;
use crate::schema::pattern::program::{CharSet, Instruction, Program};
use crate::slim::Collect;

/// The most instructions, and the most nodes once counts are multiplied out.
const MAX_SIZE: usize = 250_000;
/// A pattern with more ranges of characters than this, once its counts are multiplied out, only backtracks.
const MAX_RANGES: usize = 20_000;

pub fn compile(tree: &Tree) -> Result<Program, String> {
    // Groups matter only to backreferences.
    let slots = if tree.references.is_empty() { 0 } else { tree.groups * 2 };
    let mut compiler =
        Compiler { references: &tree.references, slots, free_slot: slots, ..Compiler::default() };
    compiler.node(&tree.root).and_then(|()| compiler.push(Instruction::Accept)).ok_or(
        "the pattern is too large once its repetitions are multiplied out; \
         use fewer, and limit the length with `maxLength`",
    )?;
    let Compiler { instructions, sets, slots, .. } = compiler;
    let is_regular = tree.references.is_empty()
        && tree.root.ranges() <= MAX_RANGES
        && !instructions.iter().any(|it| matches!(it, Instruction::Look { .. }));
    let sets = sets.values().iter().map(|ranges| CharSet::new(ranges.to_vec())).collect_vec();
    Ok(Program { instructions, sets, anchored: tree.root.is_anchored(), is_regular, slots })
}

#[derive(Default)]
struct Compiler<'a> {
    references: &'a [Vec<usize>],
    instructions: Vec<Instruction>,
    sets: Interner<Vec<[u32; 2]>>,
    slots: usize,
    /// By address, so that each round of a repetition need not hash a large set again.
    compiled_sets: IdMap<usize, usize>,
    nodes: usize,
    free_slot: usize,
    /// Whether this is inside a lookbehind, which matches from right to left.
    backward: bool,
}

impl Compiler<'_> {
    fn here(&self) -> usize {
        self.instructions.len()
    }

    fn push(&mut self, instruction: Instruction) -> Option<usize> {
        let address = self.here();
        self.instructions.push(instruction);
        (address < MAX_SIZE).then_some(address)
    }

    /// Points the instruction at `address` to the next one to be pushed.
    fn land(&mut self, address: usize) {
        let here = self.here();
        if let Instruction::Jump(to)
        | Instruction::Fork { other: to, .. }
        | Instruction::Look { after: to, .. } = &mut self.instructions[address]
        {
            *to = here;
        }
    }

    fn set(&mut self, set: &Set) -> usize {
        *self.compiled_sets.entry(std::ptr::from_ref(set).addr()).or_insert_with(|| {
            self.sets.add(
                set.ranges().iter().map(|&(first, last)| [first.into(), last.into()]).collect_vec(),
            )
        })
    }

    fn captures(&self) -> bool {
        !self.references.is_empty()
    }

    fn node(&mut self, node: &Expr) -> Option<()> {
        self.nodes += 1;
        if self.nodes > MAX_SIZE {
            return None;
        }
        match *node {
            Expr::Char(ref set) => {
                let set = self.set(set);
                self.push(Instruction::Char { set })?;
            }
            Expr::Assert(assertion) => {
                self.push(Instruction::Assert(assertion))?;
            }
            Expr::Sequence(ref nodes) if self.backward => {
                nodes.iter().rev().try_for_each(|node| self.node(node))?;
            }
            Expr::Sequence(ref nodes) => nodes.iter().try_for_each(|node| self.node(node))?,
            Expr::Choice(ref branches) => self.choice(branches)?,
            Expr::Repeat(ref repeat) => self.repeat(repeat)?,
            Expr::Capture { ref body, .. } if !self.captures() => self.node(body)?,
            Expr::Capture { group, ref body } => {
                self.push(Instruction::Save { slot: group * 2 + usize::from(self.backward) })?;
                self.node(body)?;
                self.push(Instruction::Save { slot: group * 2 + usize::from(!self.backward) })?;
            }
            Expr::Look { behind, negated, ref body } => {
                let look = self.push(Instruction::Look { behind, negated, after: 0 })?;
                let outer = std::mem::replace(&mut self.backward, behind);
                self.node(body)?;
                self.backward = outer;
                self.push(Instruction::Accept)?;
                self.land(look);
            }
            Expr::Backreference { reference, ignore_case } => {
                // Of groups that share a name, those that took no part match the empty text.
                for &group in &self.references[reference] {
                    self.push(Instruction::Backreference { group, ignore_case })?;
                }
            }
        }
        Some(())
    }

    fn choice(&mut self, branches: &[Expr]) -> Option<()> {
        let (last, others) = branches.split_last()?;
        let mut exits = Vec::new();
        for branch in others {
            let fork = self.push(Instruction::Fork { other: 0, lazy: false })?;
            self.node(branch)?;
            exits.push(self.push(Instruction::Jump(0))?);
            self.land(fork);
        }
        self.node(last)?;
        exits.into_iter().for_each(|exit| self.land(exit));
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Option<()> {
        let Repeat { ref body, min, max, lazy, .. } = *repeat;
        if let Expr::Char(set) = body
            && !lazy
        {
            let set = self.set(set);
            return self
                .push(Instruction::Run { set, min, max: max.unwrap_or(u32::MAX) })
                .map(drop);
        }
        (0..min).try_for_each(|_| self.round(repeat))?;

        let slot = (body.can_be_empty()).then_some(self.free_slot);
        let first = self.here();
        let mut forks = Vec::new();
        for _ in 0..max.map_or(1, |max| max - min) {
            forks.push(self.push(Instruction::Fork { other: 0, lazy })?);
            match slot {
                Some(slot) => self.advancing_round(repeat, slot)?,
                None => self.round(repeat)?,
            }
        }
        if max.is_none() {
            self.push(Instruction::Jump(first))?;
        }
        forks.into_iter().for_each(|fork| self.land(fork));
        Some(())
    }

    fn advancing_round(&mut self, repeat: &Repeat, slot: usize) -> Option<()> {
        self.slots = self.slots.max(slot + 1);
        self.push(Instruction::Save { slot })?;
        self.free_slot = slot + 1;
        self.round(repeat)?;
        self.free_slot = slot;
        self.push(Instruction::Advanced { slot }).map(drop)
    }

    fn round(&mut self, repeat: &Repeat) -> Option<()> {
        if self.captures() {
            for slot in repeat.groups.start * 2..repeat.groups.end * 2 {
                self.push(Instruction::Forget { slot })?;
            }
        }
        self.node(&repeat.body)
    }
}
