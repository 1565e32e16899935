//! The checker, standing in for a generated decoder.

use toolcast_compile::Compiled;

use crate::check::{Checker, Options, Schema};
use crate::json::{Json, Limit, Limits};
use crate::live::IncrementalChecker;
use crate::schema::{Graph, Reading, Steps};

/// The strict reading of a schema, whose root is node 0 and need not be an object.
pub fn strict(text: &str) -> Graph {
    Compiled::output(&Json::parse(text).expect(text), Reading::Strict).expect(text).graph
}

pub fn verdict(graph: &Graph, text: &str) -> Result<bool, Limit> {
    Checker::new(text, Limits::DEFAULT).accepts(graph, &[0], 0, &mut Steps::new())
}

/// Whether a call to `tool` is refused before `finish`.
pub fn is_refused_early(graph: &Graph, text: &str, options: &Options) -> bool {
    let schema = Schema { tool: Some("tool"), rules: graph, nodes: &[0] };
    IncrementalChecker::new(options).push(text, schema, &mut ()).is_err()
}

/// Runs `test` on the smallest stack that the runtime promises to fit.
pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}
