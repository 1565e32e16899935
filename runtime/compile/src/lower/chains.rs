//! Refuses chains of subschemas that would be followed without consuming any input.

use super::state::Lowerer;
use crate::schema::{Graph, Node, NodeId, Problem};

/// Keeps every recursion over the schemas on one value shallow.
pub(super) const MAX_CHAIN: usize = 32;

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Height(usize),
    /// It leads to a chain that has been reported.
    Failed,
}

impl Lowerer<'_> {
    /// Reports each bad chain once, and empties its nodes, so that the rest of the graph can be used.
    pub(super) fn cut_chains(&mut self) {
        let mut visits = vec![Visit::New; self.graph.ids().len()];
        for id in self.graph.ids() {
            if let Err(Some(problem)) = height(&self.graph, id, 1, &mut visits) {
                self.problems.push(problem);
            }
        }
        for id in self.graph.ids().filter(|&id| matches!(visits[id as usize], Visit::Failed)) {
            self.graph.change(id, |node| *node = Node::default());
            self.failed.push(id);
        }
    }
}

fn height(
    graph: &Graph,
    id: NodeId,
    depth: usize,
    visits: &mut [Visit],
) -> Result<usize, Option<Problem>> {
    let location = &graph.notes(id).location;
    let known = match visits[id as usize] {
        Visit::New => None,
        Visit::Height(height) => Some(height),
        Visit::Failed => return Err(None),
        Visit::Open => {
            return Err(Some(Problem::error(location, "this schema refers to itself without reaching into the value")
                .help("recursion has to pass through `properties`, `items` or the like, or no check would ever end")));
        }
    };
    if depth + known.unwrap_or(1) - 1 > MAX_CHAIN {
        let message = format!("more than {MAX_CHAIN} schemas are nested on one value here");
        let help = "flatten the chain of `$ref`, `allOf`, `anyOf`, `oneOf` and `if`";
        return Err(Some(Problem::error(location, message).help(help)));
    }
    if let Some(height) = known {
        return Ok(height);
    }
    visits[id as usize] = Visit::Open;
    let mut inner = graph[id].in_place().into_iter();
    let height =
        inner.try_fold(1, |most, next| Ok(most.max(1 + height(graph, next, depth + 1, visits)?)));
    visits[id as usize] = height.as_ref().map_or(Visit::Failed, |&height| Visit::Height(height));
    height
}
