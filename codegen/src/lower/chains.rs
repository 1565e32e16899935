//! Refuses chains of subschemas that would be followed without consuming any input.

use toolcast_runtime::__private::NodeId;

use super::graph::{Graph, in_place};
use crate::diagnostic::Problem;

/// Keeps the checker's stack small at any depth of input.
const MAX_CHAIN: usize = 32;

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Height(usize),
}

pub(super) fn check(graph: &Graph, problems: &mut Vec<Problem>) {
    let mut visits = vec![Visit::New; graph.len()];
    let failure = (0..graph.len() as NodeId).find_map(|id| height(graph, id, 1, &mut visits).err());
    problems.extend(failure);
}

fn height(graph: &Graph, id: NodeId, depth: usize, visits: &mut [Visit]) -> Result<usize, Problem> {
    let place = &graph.notes(id).place;
    let known = match visits[id as usize] {
        Visit::New => None,
        Visit::Height(height) => Some(height),
        Visit::Open => {
            return Err(Problem::error(place, "this schema refers to itself without reaching into the value")
                .help("recursion has to pass through `properties`, `items` or the like, or no check would ever end"));
        }
    };
    if depth + known.unwrap_or(1) - 1 > MAX_CHAIN {
        return Err(Problem::error(
            place,
            format!("more than {MAX_CHAIN} schemas are nested on one value here"),
        )
        .help("flatten the chain of `$ref`, `allOf`, `anyOf`, `oneOf` and `if`"));
    }
    if let Some(height) = known {
        return Ok(height);
    }
    visits[id as usize] = Visit::Open;
    let mut tallest = 0;
    for next in in_place(&graph[id]) {
        tallest = tallest.max(height(graph, next, depth + 1, visits)?);
    }
    visits[id as usize] = Visit::Height(tallest + 1);
    Ok(tallest + 1)
}
