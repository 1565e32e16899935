//! How a typed answer is written for a provider, beside the tools of a request.

use super::builder::source_of;
use super::{Definition, Definitions, DefinitionsError};
use crate::definitions::Request;
use crate::tool::ToolSpec;

const AS_TOOL: &str = "Call this, and no other tool with it, to give your final answer.";

impl Definitions {
    /// These tools without the one called `name`.
    pub(crate) fn without(&self, name: &str) -> Self {
        let others = self.tools().iter().filter(|tool| tool.name() != name);
        Self::new(self.settings().clone(), others.cloned().collect())
    }

    /// These tools, and one that the model calls with its `answer`. Also gives that one.
    pub(crate) fn with_answer_tool(
        &self,
        answer: &ToolSpec,
    ) -> Result<(Self, Definition), DefinitionsError> {
        let mut source = source_of(answer);
        source.description =
            format!("{AS_TOOL} {}", answer.description).trim_end().to_owned().into();
        let mut tools = self.tools().to_vec();
        let place = tools.partition_point(|tool| tool.name() < answer.name);
        let tool = self.settings().build_beside(&source, self.tools(), true)?;
        tools.insert(place, tool.clone());
        Ok((Self::new(self.settings().clone(), tools), tool))
    }

    /// The schema of `answer` alone, in strict mode if it can have that beside these tools.
    pub(crate) fn answer_schema(&self, answer: &ToolSpec) -> Result<Definition, DefinitionsError> {
        let settings = Request { strict: true, ..self.settings().clone() };
        settings.build_beside(&source_of(answer), self.tools(), false)
    }

    /// Just `tool`, written for the same provider.
    pub(crate) fn only(&self, tool: Definition) -> Self {
        Self::new(self.settings().clone(), vec![tool])
    }
}
