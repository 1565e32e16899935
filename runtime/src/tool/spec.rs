//! A tool as generated code records it.

use crate::check::{CallError, Options, Schema};
#[cfg(feature = "repair")]
use crate::json::Limits;
#[cfg(feature = "repair")]
use crate::repair::{self, Repair};
use crate::schema::{Annotated, NodeId, Rules, StoredSchema};

/// All that generated code records about one tool.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: StoredSchema,
    pub output_schema: Option<StoredSchema>,
    /// The tool's other members (`title`, `annotations`, ...), as a JSON object.
    pub extra: &'static str,
    pub rules: &'static Rules,
}

impl ToolSpec {
    /// The nodes of `rules` that the arguments must pass.
    pub fn root(&self) -> &[NodeId] {
        std::slice::from_ref(self.schema.root())
    }

    /// The node that an output must pass.
    pub(crate) fn output(&self) -> Option<NodeId> {
        self.output_schema.as_ref().map(|schema| *schema.root())
    }

    /// The schema of the arguments, with its annotations.
    pub fn annotated(&self) -> &Annotated {
        self.schema.annotated(self.rules)
    }

    /// The schema of the arguments, for the checker.
    pub(crate) fn input(&self) -> Schema<'_> {
        Schema { tool: Some(self.name), rules: self.rules, nodes: self.root() }
    }

    /// Decodes `text`, and if that fails, again with the repairs that `options` allows.
    #[cfg(feature = "repair")]
    #[inline]
    pub(crate) fn with_repairs<T>(
        &self,
        text: &str,
        options: &Options,
        decode: impl Fn(&str, Limits) -> Result<T, CallError>,
    ) -> Result<(T, Vec<Repair>), CallError> {
        repair::with_repairs(|| self.input(), text, options, decode)
    }
}
