//! A compiled pattern as generated code holds it: lists of numbers, with `;` between them. `7*3` is
//! short for `7 7 7`, and `7-9` for `7 8 9`. Only the version that wrote a text reads it.

use super::assertion::{Assertion, CharKind};
use super::dfa::Dfa;
use super::program::{CharSet, Instruction, Program};
use crate::slim::{Collect, PushAll};

pub fn write_dfa(dfa: &Dfa) -> String {
    [write(&gaps(&dfa.starts)), write(&dfa.columns), write(&dfa.next)].join("; ")
}

pub fn read_dfa(text: &str) -> Option<Dfa> {
    let mut lists = text.split(';').map(read);
    Some(Dfa::new(sums(lists.next()??), lists.next()??, lists.next()??))
}

pub fn write_program(program: &Program) -> String {
    let Program { instructions, sets, anchored, is_regular, slots } = program;
    let header = write(&[u32::from(*anchored), u32::from(*is_regular), *slots as u32]);
    let numbers = instructions.iter().map(|&it| encode(it)).collect_vec();
    let mut lists = vec![header, write(numbers.as_flattened())];
    lists.push_all(sets.iter().map(|set| write(&gaps(set.ranges.as_flattened()))));
    lists.join("; ")
}

pub fn read_program(text: &str) -> Option<Program> {
    let mut lists = text.split(';').map(read);
    let [anchored, is_regular, slots] = lists.next()??.try_into().ok()?;
    let instructions = lists.next()??.as_chunks().0.iter().map(decode).try_collect_vec()?;
    let sets = lists.map(|list| Some(CharSet::new(sums(list?).as_chunks().0.into())));
    Some(Program {
        instructions,
        sets: sets.try_collect_vec()?,
        anchored: anchored == 1,
        is_regular: is_regular == 1,
        slots: slots as usize,
    })
}

/// A code for the instruction, its index or address, and two more operands.
fn encode(instruction: Instruction) -> [u32; 4] {
    let (code, index, first, second) = match instruction {
        Instruction::Accept => (0, 0, 0, 0),
        Instruction::Char { set } => (1, set, 0, 0),
        Instruction::Run { set, min, max } => (2, set, min, max),
        Instruction::Jump(to) => (3, to, 0, 0),
        Instruction::Fork { other, lazy } => (4, other, lazy.into(), 0),
        Instruction::Look { behind, negated, after } => (5, after, behind.into(), negated.into()),
        Instruction::Save { slot } => (6, slot, 0, 0),
        Instruction::Forget { slot } => (7, slot, 0, 0),
        Instruction::Advanced { slot } => (8, slot, 0, 0),
        Instruction::Backreference { group, ignore_case } => (9, group, ignore_case.into(), 0),
        Instruction::Assert(Assertion::After(kind)) => (10, kind.0.into(), 0, 0),
        Instruction::Assert(Assertion::Before(kind)) => (11, kind.0.into(), 0, 0),
        Instruction::Assert(Assertion::Boundary(kind)) => (12, kind.0.into(), 0, 0),
        Instruction::Assert(Assertion::NoBoundary(kind)) => (13, kind.0.into(), 0, 0),
    };
    [code, index as u32, first, second]
}

fn decode(&[code, index, first, second]: &[u32; 4]) -> Option<Instruction> {
    let (kind, index) = (CharKind(index as u8), index as usize);
    Some(match code {
        0 => Instruction::Accept,
        1 => Instruction::Char { set: index },
        2 => Instruction::Run { set: index, min: first, max: second },
        3 => Instruction::Jump(index),
        4 => Instruction::Fork { other: index, lazy: first == 1 },
        5 => Instruction::Look { behind: first == 1, negated: second == 1, after: index },
        6 => Instruction::Save { slot: index },
        7 => Instruction::Forget { slot: index },
        8 => Instruction::Advanced { slot: index },
        9 => Instruction::Backreference { group: index, ignore_case: first == 1 },
        10 => Instruction::Assert(Assertion::After(kind)),
        11 => Instruction::Assert(Assertion::Before(kind)),
        12 => Instruction::Assert(Assertion::Boundary(kind)),
        13 => Instruction::Assert(Assertion::NoBoundary(kind)),
        _ => return None,
    })
}

pub fn write(mut numbers: &[u32]) -> String {
    let mut words = Vec::new();
    while let [first, ..] = *numbers {
        let run = |step| {
            1 + numbers.windows(2).take_while(|it| it[1].checked_sub(it[0]) == Some(step)).count()
        };
        let (word, length) = match (run(0), run(1)) {
            (equal @ 3.., _) => (format!("{first}*{equal}"), equal),
            (_, rising @ 3..) => (format!("{first}-{}", numbers[rising - 1]), rising),
            _ => (first.to_string(), 1),
        };
        words.push(word);
        numbers = &numbers[length..];
    }
    words.join(" ")
}

pub fn read(text: &str) -> Option<Vec<u32>> {
    let (mut numbers, mut rest) = (Vec::with_capacity(text.len() / 2), text.as_bytes());
    loop {
        rest = rest.trim_ascii_start();
        if rest.is_empty() {
            return Some(numbers);
        }
        let first = take_number(&mut rest)?;
        match rest.split_off_first() {
            Some(b'*') => numbers.resize(numbers.len() + take_number(&mut rest)? as usize, first),
            Some(b'-') => numbers.extend(first..=take_number(&mut rest)?),
            _ => numbers.push(first),
        }
    }
}

#[inline]
fn take_number(rest: &mut &[u8]) -> Option<u32> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', after @ ..] = *rest {
        number = Some(number.unwrap_or(0_u32).checked_mul(10)?.checked_add((digit - b'0').into())?);
        *rest = after;
    }
    number
}

/// Sorted code points are shorter as the distance of each from the one before.
pub fn gaps(points: &[u32]) -> Vec<u32> {
    let mut before = 0;
    points.iter().map(|&point| point - std::mem::replace(&mut before, point)).collect_vec()
}

pub fn sums(mut gaps: Vec<u32>) -> Vec<u32> {
    (1..gaps.len()).for_each(|at| gaps[at] += gaps[at - 1]);
    gaps
}
