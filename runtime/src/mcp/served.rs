//! The tools that a server has at one time, with the way to run them.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use rmcp::model::Tool;

use crate::provider::{Definition, Definitions, Provider};
use crate::tool::Context;
use crate::turn::{Finished, SingleCall};

/// Gives `None` if the runtime is shutting down.
pub(super) type Running = BoxFuture<'static, Option<Finished>>;

pub(super) struct ServedTools {
    pub run: Box<dyn Fn(SingleCall, Context) -> Running + Send + Sync>,
    pub definitions: Definitions,
    /// In the order of the definitions, each with its output schema whatever that describes.
    tools: Vec<Tool>,
}

impl ServedTools {
    pub fn new(
        definitions: Definitions,
        run: impl Fn(SingleCall, Context) -> Running + Send + Sync + 'static,
    ) -> Result<Self, ServerError> {
        let provider = definitions.provider();
        if provider != Provider::Mcp {
            return Err(ServerError(format!("the definitions are for {provider}, not mcp")));
        }
        let unreadable = |error| ServerError(format!("rmcp cannot read the definitions: {error}"));
        let mut tools: Vec<Tool> =
            serde_json::from_str(definitions.as_json()).map_err(unreadable)?;
        for (tool, definition) in tools.iter_mut().zip(definitions.tools()) {
            if let Some(output) = definition.output().filter(|output| !output.is_object) {
                tool.output_schema = Some(Arc::new(
                    serde_json::from_str(&output.schema.to_string()).map_err(unreadable)?,
                ));
            }
        }
        Ok(Self { run: Box::new(run), definitions, tools })
    }

    /// The tools that `is_offered` picks, as a client that does or does not take any output gets them.
    pub fn list(
        &self,
        takes_any_output: bool,
        is_offered: impl Fn(&Definition) -> bool,
    ) -> Vec<Tool> {
        let mut listed = Vec::with_capacity(self.tools.len());
        for (tool, definition) in self.tools.iter().zip(self.definitions.tools()) {
            if is_offered(definition) {
                let mut tool = tool.clone();
                if !takes_any_output && definition.output().is_some_and(|it| !it.is_object) {
                    tool.output_schema = None;
                }
                listed.push(tool);
            }
        }
        listed
    }

    pub fn get(&self, wire_name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == wire_name)
    }
}

/// Why a [`Server`](super::Server) could not be made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerError(String);

impl fmt::Display for ServerError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for ServerError {}
