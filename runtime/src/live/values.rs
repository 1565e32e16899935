//! The verdict on a key or value that has ended: from its text, or else from a tape.

use super::container::Container;
use super::context::Context;
use super::nodes::{Nodes, Sets};
use super::repairable;
use crate::check::{Evaluator, Workspace, bound_fault, takes};
use crate::json::{Kinds, Limit, Limits, Numeral, Tape, Tolerated, View, unescaped};
use crate::schema::{Budget, Child, Mode, NodeId, Route, Steps};

/// The bytes of containers that may be read again: so many for any call, and so many for each of
/// its bytes. Without a bound, nested unions would be read once for each level.
const REREAD: (usize, usize) = (64 << 10, 4);

/// The work done so far on one call.
#[derive(Debug, Default)]
pub(super) struct ValueChecker {
    steps: Steps,
    reread: Budget,
}

impl ValueChecker {
    /// The nodes that `sets` put on the member whose key has ended, and whether they take the key.
    pub fn member(&mut self, context: &Context<'_>, sets: &Sets) -> Result<(Nodes, bool), Limit> {
        let (graph, key) = (context.schema.rules, context.key());
        let nodes = self.evaluate(context, |it| sets.step(it, Child::Member(key)))?;
        // A declared member that allows nothing has its fault at the value.
        let is_forbidden = graph.each(nodes.roots()).any(|node| node.kinds == Kinds::NONE)
            && !graph.declares(&sets.sure, key);
        let names: Vec<_> = graph.each(&sets.sure).filter_map(|node| node.property_names).collect();
        let is_allowed = !is_forbidden
            && !sets.refuses_key(graph, key)
            && self.passes(context, &names, false)?;
        Ok((nodes, is_allowed))
    }

    /// Whether the scalar that has ended, whose first byte allows `kind`, may stand.
    #[inline]
    pub fn scalar(
        &mut self,
        context: &Context<'_>,
        nodes: Nodes,
        kind: Kinds,
    ) -> Result<bool, Limit> {
        let graph = context.schema.rules;
        let is_cleared = match nodes {
            Nodes::None => true,
            Nodes::One(id) if graph.info(id).route == Route::Plain => {
                passes_plain(context, id, kind)
            }
            _ => false,
        };
        // A value of the wrong type might be made into one of the right type.
        let may_change = || {
            repairable::repairs_values(context.options)
                && (!nodes.take(graph, kind)
                    || nodes.might_narrow_to(graph, Kinds::STRING | Kinds::ARRAY))
        };
        Ok(is_cleared || may_change() || self.passes(context, nodes.roots(), false)?)
    }

    /// Whether the container that has ended may stand.
    pub fn container(
        &mut self,
        context: &Context<'_>,
        container: &Container,
    ) -> Result<bool, Limit> {
        let graph = context.schema.rules;
        let closes = match &container.nodes {
            Nodes::None => return Ok(true),
            &Nodes::One(id) if !container.is_complete(graph, id) => return Ok(false),
            &Nodes::One(id) if graph[id].values.is_none() && !graph[id].unique_items => {
                return Ok(true);
            }
            Nodes::One(_) => true,
            Nodes::Many(many) => many.given.is_exact(),
        };
        self.reread.limit = REREAD.0 + REREAD.1 * context.cursor.at;
        if container.may_change || self.reread.try_spend(context.value().len()).is_none() {
            return Ok(true);
        }
        self.passes(context, container.nodes.roots(), closes)
    }

    /// Whether the current value passes `nodes`. It `closes` only if no others may apply.
    #[inline(never)]
    fn passes(
        &mut self,
        context: &Context<'_>,
        nodes: &[NodeId],
        closes: bool,
    ) -> Result<bool, Limit> {
        let mut tape = Tape::new(context.value());
        if nodes.is_empty() || tape.scan_all(Limits::NONE, &mut Tolerated::default()).is_err() {
            return Ok(true);
        }
        self.evaluate(context, |evaluator| {
            if closes {
                return evaluator.accepts(nodes, tape.root());
            }
            nodes.iter().try_fold(true, |passed, &id| {
                Ok(passed && evaluator.matches(id, tape.root(), Mode::Strict)?)
            })
        })
    }

    pub fn evaluate<T>(
        &mut self,
        context: &Context<'_>,
        ask: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        let (graph, mut scratch) = (context.schema.rules, Workspace::default());
        ask(&mut Evaluator::new(graph, &mut scratch, &mut self.steps, context.cursor.at))
    }
}

/// Whether the scalar that has ended passes the plain node `id`, as far as shows without a tape.
#[inline]
fn passes_plain(context: &Context<'_>, id: NodeId, kind: Kinds) -> bool {
    let graph = context.schema.rules;
    let (node, info) = (&graph[id], graph.info(id));
    // A pattern takes steps, which only the evaluator counts.
    let finds = |_: &_, _: &_| Ok(false);
    match kind {
        Kinds::NUMBER => {
            let view = View::Number(Numeral(context.value()));
            node.values.is_none()
                && takes(info.kinds, view)
                && bound_fault(graph, id, view, 0, finds) == Ok(None)
        }
        Kinds::STRING if info.kinds.overlaps(kind) && node.pattern.is_none() => {
            // `maxLength` was checked as the string grew. An escaped pair spends 12 bytes on a character.
            let least = context.content().len().div_ceil(12) as u64;
            if node.values.is_none()
                && node.format.is_none()
                && node.min_length.is_none_or(|min| min <= least)
            {
                return true;
            }
            let text = unescaped(context.content());
            (node.values.is_none() || graph.lists(id, &text))
                && bound_fault(graph, id, View::String(&text), 0, finds) == Ok(None)
        }
        _ => info.free.overlaps(kind),
    }
}
