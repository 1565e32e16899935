//! Builds a DFA from a regular program. Each state is a set of the NFA's threads.

use crate::Interner;
use crate::schema::Budget;
use crate::schema::pattern::assertion::CharKind;
use crate::schema::pattern::dfa::{Dfa, FAILED, MATCHED, START};
use crate::schema::pattern::nfa::{FIRST, Nfa};
use crate::schema::pattern::program::{Instruction, Program};
use crate::slim::{self, Collect};

/// `None` if the program is not regular, is quicker to backtrack, or needs more than about `bytes`.
pub fn build(program: &Program, bytes: usize) -> Option<Dfa> {
    if !program.is_regular || counts_prose(program) {
        return None;
    }
    let mut budget = Budget::new(16 * bytes);
    // Telling kinds apart that no assertion asks about would only multiply the states.
    let asked = program.instructions.iter().fold(0, |bits, instruction| match instruction {
        Instruction::Assert(assertion) => bits | assertion.kind().0,
        _ => bits,
    });
    let kind = |character| CharKind(CharKind::of(character).0 & asked);

    let mut edges = CharKind::CHANGES.chars().map(u32::from).collect_vec();
    for set in &program.sets {
        for &[first, last] in &set.ranges {
            edges.extend_from_slice(&[first, last + 1]);
        }
    }
    slim::sort(&mut edges);
    edges.dedup();
    budget.spend(edges.len() * program.sets.len())?;
    edges.retain(|&edge| edge <= char::MAX.into());
    // One character stands for all that are in the same sets, and none for the end of the text.
    let (mut samples, mut classes, mut class_of_edge) =
        (vec![None], Interner::default(), Vec::new());
    for &edge in &edges {
        // What starts among the surrogates has its first character after them.
        let first = char::from_u32(edge).unwrap_or('\u{E000}');
        let sets = program.sets.iter().map(|set| set.contains(first)).collect_vec();
        let class = 1 + classes.add((sets, kind(Some(first))));
        samples.extend((class == samples.len()).then_some(Some(first)));
        class_of_edge.push(class);
    }

    let (mut nfa, mut states) = (Nfa::new(program), Interner::default());
    states.add((vec![FIRST], kind(None)));
    let mut next = vec![vec![FAILED, MATCHED]; samples.len()];
    while let Some(state) = states.values().get(next[0].len() - START as usize).cloned() {
        for (column, &sample) in next.iter_mut().zip(&samples) {
            let (mut threads, visits) = (state.0.clone(), nfa.visits);
            let has_matched = nfa.advance(&mut threads, state.1, sample);
            // For the cell, the time, and the memory of a new state.
            budget.spend(48 + (nfa.visits - visits) as usize + 16 * threads.len())?;
            column.push(match sample {
                _ if has_matched => MATCHED,
                Some(_) if !threads.is_empty() => {
                    START + states.add((threads, kind(sample))) as u32
                }
                _ => FAILED,
            });
        }
    }

    // Classes with equal columns share one, and neighbouring ranges then merge.
    let mut distinct = Interner::default();
    let column_of = next.into_iter().map(|column| distinct.add(column) as u32).collect_vec();
    let (mut starts, mut columns, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &edge) in edges.iter().enumerate() {
        let column = column_of[class_of_edge[at]];
        if columns.last() != Some(&column) {
            starts.push(edge);
            columns.push(column);
        }
    }
    for column in distinct.values() {
        cells.extend_from_slice(column);
    }
    Some(Dfa::new(starts, columns, cells))
}

/// Whether it is like `^[^<>]{1,500}$`, whose long texts the backtracker scans faster than a DFA.
fn counts_prose(program: &Program) -> bool {
    let is_long = |instruction: &Instruction| match *instruction {
        Instruction::Run { set, max, .. } => {
            (100..u32::MAX).contains(&max) && program.sets[set].contains('é')
        }
        _ => false,
    };
    program.anchored && program.instructions.iter().any(is_long)
}
