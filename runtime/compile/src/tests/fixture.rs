//! Graphs for tests, from schemas written inline. The root is node 0.

use crate::Compiled;
use crate::check::Checker;
use crate::json::{Json, Limit, Limits};
use crate::schema::{Graph, Reading, Steps};

/// The strict reading of a schema, as of a value within a call: it need not be an object.
pub(crate) fn strict(text: &str) -> Graph {
    lowered(text, Reading::Strict)
}

pub(crate) fn standard(text: &str) -> Graph {
    lowered(text, Reading::Standard)
}

fn lowered(text: &str, reading: Reading) -> Graph {
    Compiled::output(&Json::parse(text).expect(text), reading).expect(text).graph
}

pub(crate) fn verdict(graph: &Graph, text: &str) -> Result<bool, Limit> {
    Checker::new(text, Limits::DEFAULT).accepts(graph, &[0], 0, &mut Steps::new())
}

/// Runs `test` on the smallest stack that the runtime promises to fit.
pub(crate) fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}
