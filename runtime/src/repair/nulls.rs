//! Takes the nulls of optional members out of a valid call, for a model that had to write them.

use super::Repair;
use super::document::Document;
use super::repairer::Repairer;
use crate::check::{Evaluator, Options, Schema, children};
use crate::json::{Instance, Limit};
use crate::schema::Child;

/// The valid call `text` without them, unless it has none.
pub(super) fn drop_forced(
    schema: Schema<'_>,
    text: &str,
    options: &Options,
) -> Result<Option<(String, Vec<Repair>)>, Limit> {
    if !options.drops_valid_nulls() || !text.contains("null") {
        return Ok(None);
    }
    let mut document = Document::new(text, options);
    // The decoder has read this text, so only a limit can stop the scan.
    document.read_value().map_err(|_| Limit::Values)?;
    let (mut repairer, mut nulls) = (Repairer::new(schema, options, text.len()), Vec::new());
    let mut evaluator = repairer.evaluator();
    schema.nodes.iter().for_each(|&id| evaluator.apply(Some(id), 0));
    find(&mut evaluator, 0, document.tape.root(), &mut nulls)?;
    if nulls.is_empty() {
        return Ok(None);
    }
    repairer.forced_nulls = nulls;
    repairer.run(document, &[], false)
}

/// Adds the place on the tape of each such null, in order. Pops the set `applied[start..]`.
fn find(
    evaluator: &mut Evaluator<'_>,
    start: usize,
    value: Instance<'_>,
    nulls: &mut Vec<u32>,
) -> Result<(), Limit> {
    let graph = evaluator.graph;
    let end = evaluator.apply_all_in_place(start, value)?;
    let leftovers = evaluator.leftovers(start..end, value, &[])?;
    for (child, inner) in children(value) {
        let nodes = &evaluator.scratch.applied[start..end];
        if inner.is_container() {
            evaluator.push_set(start..end, child, inner, &leftovers)?;
            find(evaluator, end, inner, nulls)?;
        } else if let Child::Member(name) = child
            && inner.is_null()
            && graph.declares(nodes, name)
            && !nodes.iter().any(|&id| graph.requires(id, name))
        {
            nulls.push(inner.index);
        }
    }
    evaluator.scratch.applied.truncate(start);
    Ok(())
}
