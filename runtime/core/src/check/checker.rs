//! The verdict on sub-values of one text, for decoders whose type cannot say everything.

use super::{Evaluator, Workspace};
use crate::json::{JsonError, Limit, Limits, Tape, Tolerated, skip_space};
use crate::schema::{Graph, NodeId, Steps};

/// Checks sub-values of one text, remembering its work so that nested checks stay linear.
#[derive(Debug)]
pub struct Checker<'a> {
    text: &'a str,
    limits: Limits,
    /// Made on first use, since most calls never need it.
    pub(super) state: Option<Box<State<'a>>>,
}

#[derive(Debug)]
pub(super) struct State<'a> {
    /// The last value that was not inside the one before it.
    pub tape: Tape<'a>,
    pub scratch: Workspace,
    /// An error anywhere makes the whole text invalid, so nothing is scanned after one.
    json_error: Option<JsonError>,
}

impl<'a> Checker<'a> {
    /// Free to create, since every call makes one.
    #[inline]
    pub fn new(text: &'a str, limits: Limits) -> Self {
        Self { text, limits, state: None }
    }

    /// Whether the value that starts at byte `offset` passes all of `nodes`, closing included.
    /// Malformed text is `Ok(false)`. One checker only ever sees one `Graph`.
    pub fn accepts(
        &mut self,
        graph: &Graph,
        nodes: &[NodeId],
        offset: usize,
        steps: &mut Steps,
    ) -> Result<bool, Limit> {
        let State { tape, scratch, json_error } = &mut **self.state.get_or_insert_with(|| {
            Box::new(State {
                tape: Tape::new(self.text),
                scratch: Workspace::default(),
                json_error: None,
            })
        });
        let offset = skip_space(self.text, offset);
        if json_error.is_none() && tape.find(offset).is_none() {
            scratch.forget();
            *json_error = tape.scan(offset, self.limits, &mut Tolerated::default()).err();
        }
        match (*json_error, tape.find(offset)) {
            (None, Some(value)) => {
                Evaluator::new(graph, scratch, steps, self.text.len()).accepts(nodes, value)
            }
            (Some(JsonError::Limit(limit)), _) => Err(limit),
            _ => Ok(false),
        }
    }
}
