//! Compiles a tree to the backtracker's instructions. Every jump is in range, and every path ends in `Accept`.

use std::collections::HashMap;

use super::set::{Members, Set};
use super::tree::{Assertion, Node, Repeat, Tree};

/// The most instructions, and the most nodes once counts are multiplied out.
const MAX_SIZE: usize = 250_000;

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub sets: Vec<Members>,
    /// Whether a match can begin only at the start of the text.
    pub anchored: bool,
    /// The count of positions to remember: two for each group, then one for each level of loop.
    pub slots: usize,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Accept,
    Char {
        set: usize,
    },
    Assert(Assertion),
    Jump(usize),
    /// Goes on, or else to `other`; the other way round if `lazy`.
    Fork {
        other: usize,
        lazy: bool,
    },
    /// A greedy repetition of one set, which needs one choice point however long it is.
    Run {
        set: usize,
        min: u32,
        max: u32,
    },
    /// The body follows, up to an `Accept`, and the pattern resumes at `after`.
    Look {
        behind: bool,
        negated: bool,
        after: usize,
    },
    Save {
        slot: usize,
    },
    Forget {
        slot: usize,
    },
    /// Fails at the position saved in `slot`, which ends a loop whose round matched nothing.
    Advanced {
        slot: usize,
    },
    Backreference {
        group: usize,
        ignore_case: bool,
    },
}

impl Program {
    /// `None` if the program is too large.
    pub fn new(tree: &Tree) -> Option<Self> {
        // Groups matter only to backreferences.
        let slots = if tree.references.is_empty() { 0 } else { tree.groups * 2 };
        let program = Self {
            instructions: Vec::new(),
            sets: Vec::new(),
            anchored: tree.root.is_anchored(),
            slots,
        };
        let mut compiler = Compiler {
            tree,
            program,
            sets: HashMap::new(),
            compiled_sets: HashMap::new(),
            nodes: 0,
            free_slot: slots,
            backward: false,
        };
        compiler.node(&tree.root)?;
        compiler.push(Instruction::Accept)?;
        Some(compiler.program)
    }
}

struct Compiler<'a> {
    tree: &'a Tree,
    program: Program,
    sets: HashMap<Members, usize>,
    /// By address, so that each round of a repetition need not hash a large set again.
    compiled_sets: HashMap<*const Set, usize>,
    nodes: usize,
    free_slot: usize,
    /// Whether this is inside a lookbehind, which matches from right to left.
    backward: bool,
}

impl Compiler<'_> {
    fn here(&self) -> usize {
        self.program.instructions.len()
    }

    fn push(&mut self, instruction: Instruction) -> Option<usize> {
        let address = self.here();
        self.program.instructions.push(instruction);
        (address < MAX_SIZE).then_some(address)
    }

    /// Points the instruction at `address` to the next one to be pushed.
    fn land(&mut self, address: usize) {
        let here = self.here();
        if let Instruction::Jump(to)
        | Instruction::Fork { other: to, .. }
        | Instruction::Look { after: to, .. } = &mut self.program.instructions[address]
        {
            *to = here;
        }
    }

    fn set(&mut self, set: &Set) -> usize {
        *self.compiled_sets.entry(set).or_insert_with(|| {
            *self.sets.entry(Members::new(set)).or_insert_with_key(|members| {
                self.program.sets.push(members.clone());
                self.program.sets.len() - 1
            })
        })
    }

    fn captures(&self) -> bool {
        !self.tree.references.is_empty()
    }

    fn node(&mut self, node: &Node) -> Option<()> {
        self.nodes += 1;
        if self.nodes > MAX_SIZE {
            return None;
        }
        match *node {
            Node::Char(ref set) => {
                let set = self.set(set);
                self.push(Instruction::Char { set })?;
            }
            Node::Assert(assertion) => {
                self.push(Instruction::Assert(assertion))?;
            }
            Node::Sequence(ref nodes) if self.backward => {
                nodes.iter().rev().try_for_each(|node| self.node(node))?;
            }
            Node::Sequence(ref nodes) => nodes.iter().try_for_each(|node| self.node(node))?,
            Node::Choice(ref branches) => self.choice(branches)?,
            Node::Repeat(ref repeat) => self.repeat(repeat)?,
            Node::Capture { ref body, .. } if !self.captures() => self.node(body)?,
            Node::Capture { group, ref body } => {
                self.push(Instruction::Save { slot: group * 2 + usize::from(self.backward) })?;
                self.node(body)?;
                self.push(Instruction::Save { slot: group * 2 + usize::from(!self.backward) })?;
            }
            Node::Look { behind, negated, ref body } => {
                let look = self.push(Instruction::Look { behind, negated, after: 0 })?;
                let outer = std::mem::replace(&mut self.backward, behind);
                self.node(body)?;
                self.backward = outer;
                self.push(Instruction::Accept)?;
                self.land(look);
            }
            Node::Backreference { reference, ignore_case } => {
                // Of groups that share a name, those that took no part match the empty text.
                for &group in &self.tree.references[reference] {
                    self.push(Instruction::Backreference { group, ignore_case })?;
                }
            }
        }
        Some(())
    }

    fn choice(&mut self, branches: &[Node]) -> Option<()> {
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
        if let Node::Char(set) = body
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
        self.program.slots = self.program.slots.max(slot + 1);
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
