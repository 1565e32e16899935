//! Runs a program one path at a time, in ECMA-262's order. All work is charged to a budget, choice
//! points live in a bounded vector, and the only recursion is into a nested lookaround.
//!
//! `fancy-regex` 0.21 would add 22 CPU seconds to a release build, where all of typify takes 36. It
//! would also put a regex compiler into the binary, and takes 162 ns for `^(?!.*__)[a-z_]+$` to our 130.

use super::assertion::CharKind;
use super::program::{CharSet, Instruction, Program};
use super::steps::{OutOfSteps, Steps};
use crate::schema::Budget;

/// 64 MiB of them.
const MAX_FRAMES: usize = 1 << 22;
const UNSET: u32 = u32::MAX;

pub fn is_match(program: &Program, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
    // Frames hold positions as `u32`.
    if text.len() >= UNSET as usize {
        return Err(OutOfSteps);
    }
    // Enough for a pattern of ordinary size to try each instruction twice at each position.
    let steps_per_byte = (2 * program.instructions.len()).clamp(16, 256);
    let reserve = steps.reserve.left();
    let mut backtracker = Backtracker {
        program,
        text,
        budget: Budget::new(
            (text.len() + 1).saturating_mul(steps_per_byte).saturating_add(reserve),
        ),
        frames: Vec::new(),
        slots: vec![UNSET; program.slots],
    };
    let outcome = backtracker.search();
    steps.reserve.charge(reserve.saturating_sub(backtracker.budget.left()));
    outcome
}

/// What to do when a path fails.
#[derive(Clone, Copy)]
enum Frame {
    Resume {
        address: u32,
        at: u32,
    },
    /// Resume with one character fewer of a run that now ends `at`, and may shrink to `limit`.
    Shorten {
        address: u32,
        at: u32,
        limit: u32,
    },
    Restore {
        slot: u32,
        value: u32,
    },
}

struct Backtracker<'a> {
    program: &'a Program,
    text: &'a str,
    budget: Budget,
    frames: Vec<Frame>,
    slots: Vec<u32>,
}

impl Backtracker<'_> {
    fn search(&mut self) -> Result<bool, OutOfSteps> {
        let last_start = if self.program.anchored { 0 } else { self.text.len() };
        for start in 0..=last_start {
            if self.text.is_char_boundary(start) && self.run::<false>(0, start)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether some path leads from `address` to an `Accept`. If none does, frames and slots are
    /// as they were.
    fn run<const BACKWARD: bool>(
        &mut self,
        mut address: usize,
        mut at: usize,
    ) -> Result<bool, OutOfSteps> {
        let program = self.program;
        let base = self.frames.len();
        loop {
            self.spend(1)?;
            let instruction = &program.instructions[address];
            address += 1;
            let moved_to = match *instruction {
                Instruction::Accept => return Ok(true),
                Instruction::Char { set } => self.step::<BACKWARD>(at, &program.sets[set]),
                Instruction::Assert(assertion) => {
                    let (previous, next) = (self.peek::<true>(at), self.peek::<false>(at));
                    assertion.holds(CharKind::of(previous), CharKind::of(next)).then_some(at)
                }
                Instruction::Jump(to) => {
                    address = to;
                    Some(at)
                }
                Instruction::Fork { other, lazy } => {
                    let later = if lazy { std::mem::replace(&mut address, other) } else { other };
                    self.push(Frame::Resume { address: later as u32, at: at as u32 })?;
                    Some(at)
                }
                Instruction::Run { set, min, max } => {
                    self.longest_run::<BACKWARD>(address, at, &program.sets[set], min, max)?
                }
                Instruction::Look { behind, negated, after } => {
                    let body = std::mem::replace(&mut address, after);
                    (self.look(body, at, behind)? != negated).then_some(at)
                }
                Instruction::Save { slot } => self.save(slot, at as u32).map(|()| Some(at))?,
                Instruction::Forget { slot } => self.save(slot, UNSET).map(|()| Some(at))?,
                Instruction::Advanced { slot } => (self.slots[slot] != at as u32).then_some(at),
                Instruction::Backreference { group, ignore_case } => {
                    self.backreference::<BACKWARD>(at, group, ignore_case)?
                }
            };
            match moved_to {
                Some(position) => at = position,
                None => match self.backtrack::<BACKWARD>(base)? {
                    Some(choice) => (address, at) = choice,
                    None => return Ok(false),
                },
            }
        }
    }

    /// The address and position of the latest choice left above `base`.
    #[inline]
    fn backtrack<const BACKWARD: bool>(
        &mut self,
        base: usize,
    ) -> Result<Option<(usize, usize)>, OutOfSteps> {
        while self.frames.len() > base
            && let Some(frame) = self.frames.pop()
        {
            match frame {
                Frame::Resume { address, at } => return Ok(Some((address as usize, at as usize))),
                Frame::Restore { slot, value } => self.slots[slot as usize] = value,
                Frame::Shorten { address, at, limit } => {
                    let end =
                        self.shorten::<BACKWARD>(address as usize, at as usize, limit as usize);
                    self.spend(end.abs_diff(at as usize))?;
                    if end != limit as usize {
                        self.frames.push(Frame::Shorten { address, at: end as u32, limit });
                    }
                    return Ok(Some((address as usize, end)));
                }
            }
        }
        Ok(None)
    }

    /// The next end for a run, passing over ASCII at which the instruction at `address` would fail.
    fn shorten<const BACKWARD: bool>(&self, address: usize, mut at: usize, limit: usize) -> usize {
        let wanted = match self.program.instructions[address] {
            Instruction::Char { set } if !BACKWARD => Some(&self.program.sets[set]),
            _ => None,
        };
        loop {
            at = if BACKWARD { at + 1 } else { at - 1 };
            if let Some(set) = wanted {
                let may_fit = |&byte: &u8| !byte.is_ascii() || set.contains_ascii(byte);
                at =
                    limit + self.text.as_bytes()[limit..=at].iter().rposition(may_fit).unwrap_or(0);
            }
            if self.text.is_char_boundary(at) {
                return at;
            }
        }
    }

    fn longest_run<const BACKWARD: bool>(
        &mut self,
        address: usize,
        mut at: usize,
        set: &CharSet,
        min: u32,
        max: u32,
    ) -> Result<Option<usize>, OutOfSteps> {
        let ahead = if BACKWARD { &[] } else { &self.text.as_bytes()[at..] };
        let ahead = &ahead[..ahead.len().min(max as usize)];
        let ascii = ahead.iter().position(|&byte| !set.contains_ascii(byte)).unwrap_or(ahead.len());
        let (mut count, mut limit) = (ascii as u32, at + ascii.min(min as usize));
        at += ascii;
        while count < max
            && let Some(next) = self.step::<BACKWARD>(at, set)
        {
            (at, count) = (next, count + 1);
            if count == min {
                limit = at;
            }
        }
        self.spend(count as usize)?;
        if count > min {
            self.push(Frame::Shorten {
                address: address as u32,
                at: at as u32,
                limit: limit as u32,
            })?;
        }
        Ok((count >= min).then_some(at))
    }

    /// A lookaround is never re-entered, so its choices go. What it captured stays, until undone.
    fn look(&mut self, body: usize, at: usize, behind: bool) -> Result<bool, OutOfSteps> {
        let base = self.frames.len();
        let matched =
            if behind { self.run::<true>(body, at)? } else { self.run::<false>(body, at)? };
        let mut kept = base;
        for index in base..self.frames.len() {
            if let Frame::Restore { .. } = self.frames[index] {
                self.frames.swap(kept, index);
                kept += 1;
            }
        }
        self.frames.truncate(kept);
        self.spend(kept - base)?;
        Ok(matched)
    }

    fn backreference<const BACKWARD: bool>(
        &mut self,
        mut at: usize,
        group: usize,
        ignore_case: bool,
    ) -> Result<Option<usize>, OutOfSteps> {
        // A group that has not matched has a bound unset, and stands for the empty text.
        let span = self.slots[group * 2] as usize..self.slots[group * 2 + 1] as usize;
        let mut captured = self.text.get(span).unwrap_or_default().chars();
        while let Some(wanted) = if BACKWARD { captured.next_back() } else { captured.next() } {
            self.spend(1)?;
            match self.peek::<BACKWARD>(at) {
                Some(found)
                    if found == wanted || ignore_case && folded(found) == folded(wanted) =>
                {
                    at = past::<BACKWARD>(at, found);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }

    /// The position past the next character, if that is in `set`.
    #[inline]
    fn step<const BACKWARD: bool>(&self, at: usize, set: &CharSet) -> Option<usize> {
        let byte = *self.text.as_bytes().get(if BACKWARD { at.checked_sub(1)? } else { at })?;
        if byte.is_ascii() {
            return set.contains_ascii(byte).then(|| past::<BACKWARD>(at, byte.into()));
        }
        let next = self.peek::<BACKWARD>(at)?;
        set.contains(next).then(|| past::<BACKWARD>(at, next))
    }

    #[inline]
    fn peek<const BACKWARD: bool>(&self, at: usize) -> Option<char> {
        if BACKWARD { self.text[..at].chars().next_back() } else { self.text[at..].chars().next() }
    }

    fn save(&mut self, slot: usize, value: u32) -> Result<(), OutOfSteps> {
        let value = std::mem::replace(&mut self.slots[slot], value);
        self.push(Frame::Restore { slot: slot as u32, value })
    }

    #[inline]
    fn push(&mut self, frame: Frame) -> Result<(), OutOfSteps> {
        if self.frames.len() == MAX_FRAMES {
            return Err(OutOfSteps);
        }
        self.frames.push(frame);
        Ok(())
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        self.budget.spend(steps).ok_or(OutOfSteps)
    }
}

#[inline]
fn past<const BACKWARD: bool>(at: usize, character: char) -> usize {
    if BACKWARD { at - character.len_utf8() } else { at + character.len_utf8() }
}

/// Equal for characters that differ only in case, by Unicode's simple folding.
pub fn folded(character: char) -> char {
    fn only(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
        (mapped.len() == 1).then(|| mapped.next())?
    }
    match character {
        // The few that fold in another way than their upper case does.
        'ı' => 'ı',
        '\u{1FD3}' => '\u{390}',
        '\u{1FE3}' => '\u{3B0}',
        '\u{FB05}' => '\u{FB06}',
        _ => {
            let upper = only(character.to_uppercase()).unwrap_or(character);
            only(upper.to_lowercase()).unwrap_or(upper)
        }
    }
}
