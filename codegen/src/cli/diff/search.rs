//! Puts questions to the solver within a budget, and has every value that it finds confirmed by the checker.

use toolcast_core::check::{Fault, FaultKind, check};
use toolcast_core::json::Json;
use toolcast_core::schema::{Budget, NodeId};

use super::change::{Finding, Witness};
use super::overflow::Overflow;
use super::pair::Pair;
use super::solve::{NoValue, Solver};

/// The steps for one question, and for all of those about one pair of schemas.
const STEPS: (usize, usize) = (1_000_000, 3_000_000);

pub struct WitnessSearch<'p> {
    pair: &'p Pair,
    solver: Solver<'p>,
    budget: Budget,
}

impl<'p> WitnessSearch<'p> {
    pub fn new(pair: &'p Pair) -> Self {
        Self { pair, solver: Solver::new(pair), budget: Budget::new(STEPS.1) }
    }

    /// Looks for a value that all of `accepting` accept, and all of `refusing` refuse.
    pub fn find(&mut self, accepting: &[NodeId], refusing: &[NodeId]) -> Finding {
        // One hard question leaves steps for the next.
        let allowed = STEPS.0.min(self.budget.left() / 3);
        self.solver.budget = Budget::new(allowed);
        // A value that is made to break only the first has less in it, and mostly breaks the others too.
        let attempt = |count| match self.solver.find(accepting, &refusing[..count]) {
            Ok(it) => self.confirm(&it.json, accepting[0], refusing).map(Finding::Witness),
            Err(no) => (no == NoValue::Empty).then_some(Finding::Proof),
        };
        let finding = (refusing.len().min(1)..=refusing.len()).find_map(attempt);
        self.budget.charge(allowed - self.solver.budget.left());
        finding.unwrap_or(Finding::Unknown)
    }

    /// The refusal is that of the last of `refusing`, at the place where the first one refuses.
    fn confirm(&self, value: &Json, accepting: NodeId, refusing: &[NodeId]) -> Option<Witness> {
        let (text, pair) = (value.to_string(), self.pair);
        let overflow = |root, counts_attempts| {
            Overflow { graph: &pair.graph, ranges: pair.ranges.get(&root)?, counts_attempts }
                .find(value)
        };
        if check(&pair.graph, accepting, &text).is_err() || overflow(accepting, true).is_some() {
            return None;
        }
        let (mut reason, mut refusal): (Option<Fault>, _) = (None, String::new());
        for &root in refusing {
            let Err(error) = check(&pair.graph, root, &text) else {
                refusal = overflow(root, false)?;
                continue;
            };
            // Any other limit is no verdict.
            if error.faults().iter().any(|fault| fault.kind() == FaultKind::Limit) {
                return None;
            }
            let place = reason.as_ref().map(Fault::pointer);
            let there = error.faults().iter().find(|fault| Some(fault.pointer()) == place);
            reason = there.or(error.faults().first()).cloned();
            refusal = reason.as_ref()?.to_string();
        }
        Some(Witness { text, refusal })
    }
}
