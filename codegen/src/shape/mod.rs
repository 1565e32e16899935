//! Shaping: picks the Rust type for every place in a tool's values.
//!
//! A type's decoder accepts exactly what its schemas accept. Where no type can say that much, the
//! type is marked as checked: its decoder first runs the checker, and its fields then only have to
//! hold, without loss, whatever the checker lets through.

mod array;
pub(crate) mod boxing;
mod choice;
mod constants;
mod defaults;
mod finish;
mod labels;
pub(crate) mod links;
mod mapped;
mod nested_defaults;
mod object;
pub(crate) mod partial;
mod parts;
#[cfg(feature = "cli")]
#[allow(missing_docs)]
pub mod ranges;
mod recursion_limit;
mod repeated;
mod scalar;
mod shaper;
mod singular;
mod size;
pub(crate) mod types;
mod union;

use toolcast_compile::lower::too_large;
use toolcast_core::schema::{Node, Problem};

use self::shaper::{MAX_NESTING, MAX_TYPES, Shaper};
use crate::Reading;
use crate::analysis::Schemas;
use crate::lowering::Roots;

pub(crate) use self::shaper::Settings;
pub(crate) use self::types::Shapes;

/// The types that a tool may have, and how many more for each of its subschemas, before its
/// combinations are left to the checker. Real tools have fewer types than subschemas.
const TYPE_BUDGET: (usize, usize) = (128, 4);

/// `None` if the tool has an error.
pub(crate) fn shape(
    schemas: &mut Schemas,
    roots: Roots,
    settings: Settings<'_>,
    problems: &mut Vec<Problem>,
) -> Option<Shapes> {
    let place = schemas.notes(roots.input).location.clone();
    let budget =
        TYPE_BUDGET.0 + TYPE_BUDGET.1 * schemas.reach(&roots.all(), Node::subschemas).len();
    let is_strict = settings.reading == Reading::Strict;
    for budget in [Some(budget), None] {
        schemas.begin_tool();
        if let Some(problem) = is_strict.then(|| schemas.no_call_passes(roots.input)).flatten() {
            problems.push(problem);
            return None;
        }
        let mut shaper = Shaper::new(schemas, settings, budget);
        let (input, satisfiable) = shaper.root(roots.input, "");
        if !satisfiable && is_strict {
            let message =
                "no call satisfies this tool: each of its branches contradicts itself or the rest";
            let help =
                "compare each branch's `required` and `properties` with the schema around it";
            problems.append(&mut shaper.problems);
            problems.push(Problem::error(&place, message).help(help));
            return None;
        }
        let output = roots.output.map(|output| shaper.root(output, "output:").0);
        if !shaper.gave_up {
            let is_mapped = shaper.finish_mapping(input, output, &place);
            problems.append(&mut shaper.problems);
            return is_mapped.then(|| finish::finish(shaper, input, output));
        } else if budget.is_none() {
            problems.append(&mut shaper.problems);
        }
    }
    problems.push(if schemas.is_too_large() {
        too_large(&place)
    } else {
        let message = format!("this schema needs more than {MAX_TYPES} types, or types nested {MAX_NESTING} levels deep");
        Problem::error(&place, message).help("split the tool")
    });
    None
}
