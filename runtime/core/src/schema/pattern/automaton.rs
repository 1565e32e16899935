//! Hands a pattern without lookaround or backreferences to `regex-automata`.

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};
use regex_automata::util::primitives::StateID;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::{Class, Hir, Look, Repetition};

use super::tree::{Assertion, Kind, Node};

/// The pattern in the library's terms, if it has them.
pub fn translate(node: &Node) -> Option<Hir> {
    let each = |nodes: &[Node]| nodes.iter().map(translate).collect::<Option<Vec<_>>>();
    Some(match node {
        Node::Char(set) => Hir::class(Class::Unicode(set.clone())),
        Node::Assert(Assertion::After(Kind::EDGE)) => Hir::look(Look::Start),
        Node::Assert(Assertion::Before(Kind::EDGE)) => Hir::look(Look::End),
        Node::Assert(Assertion::Boundary(Kind::WORD)) => Hir::look(Look::WordAscii),
        Node::Sequence(nodes) => Hir::concat(each(nodes)?),
        Node::Choice(nodes) => Hir::alternation(each(nodes)?),
        Node::Repeat(repeat) => {
            let (min, max, sub) = (repeat.min, repeat.max, translate(&repeat.body)?.into());
            Hir::repetition(Repetition { min, max, greedy: true, sub })
        }
        Node::Capture { body, .. } => translate(body)?,
        // Its `\B` also holds inside a character, and its lines end at fewer characters.
        Node::Assert(_) | Node::Look { .. } | Node::Backreference { .. } => return None,
    })
}

fn nfa(pattern: &Hir, bytes: usize, captures: WhichCaptures) -> Option<NFA> {
    let config = thompson::Config::new().nfa_size_limit(Some(bytes)).which_captures(captures);
    thompson::Compiler::new().configure(config).build_from_hir(pattern).ok()
}

/// Costs one look-up for each byte.
pub struct Table {
    dfa: dense::DFA<Vec<u32>>,
    start: StateID,
}

impl Table {
    /// `None` if it would take more than `bytes`.
    pub fn new(pattern: &Hir, is_anchored: bool, bytes: usize) -> Option<Self> {
        let (kind, anchored) = if is_anchored {
            (StartKind::Anchored, Anchored::Yes)
        } else {
            (StartKind::Unanchored, Anchored::No)
        };
        let config = dense::Config::new()
            .start_kind(kind)
            .match_kind(MatchKind::All)
            .accelerate(false)
            .dfa_size_limit(Some(bytes))
            .determinize_size_limit(Some(bytes));
        let nfa = nfa(pattern, bytes, WhichCaptures::None)?;
        let dfa = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;
        let start = dfa.start_state_forward(&Input::new("").anchored(anchored)).ok()?;
        Some(Self { dfa, start })
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        let mut state = self.start;
        for byte in text.bytes() {
            state = self.dfa.next_state(state, byte);
            // With no bytes to quit on and nothing accelerated, the search has matched or failed.
            if self.dfa.is_special_state(state) {
                return self.dfa.is_match_state(state);
            }
        }
        self.dfa.is_match_state(self.dfa.next_eoi_state(state))
    }
}

/// Follows all paths at once, so a character costs at most one visit to each part of the pattern.
pub struct Simulation(PikeVM);

impl Simulation {
    pub fn new(pattern: &Hir, bytes: usize) -> Option<Self> {
        PikeVM::new_from_nfa(nfa(pattern, bytes, WhichCaptures::Implicit)?).ok().map(Self)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(&mut self.0.create_cache(), text)
    }
}
