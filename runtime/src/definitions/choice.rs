//! Each provider's way to say whether the model may call a tool, and which.

use serde_json::{Value, json};

use super::{Definition, DefinitionProblem, Definitions, DefinitionsError, Provider};
use crate::ToolChoice;

impl Definitions {
    /// The value that gives `choice` over all the tools. It goes in the request's `tool_choice`,
    /// Gemini's `toolConfig.functionCallingConfig` or Bedrock's `toolConfig.toolChoice`.
    ///
    /// ```
    /// use toolcast_runtime::{Definitions, Provider, ToolChoice, ToolInfo};
    ///
    /// let clock = ToolInfo::new("clock", "Tells the time.");
    /// let definitions = Definitions::builder(Provider::OpenAiChat).info(&clock).build()?;
    /// assert_eq!(definitions.tool_choice(ToolChoice::Forced)?, "required");
    /// # Ok::<(), toolcast_runtime::DefinitionsError>(())
    /// ```
    ///
    /// # Errors
    /// Ollama and MCP have no tool choice, Bedrock cannot forbid tools, and a call cannot be
    /// forced when no tool is offered.
    pub fn tool_choice(&self, choice: ToolChoice) -> Result<Value, DefinitionsError> {
        if choice == ToolChoice::Forced && self.tools().is_empty() {
            return Err(problem("a call cannot be forced when no tool is offered".to_owned()));
        }
        let pick = |forbidden, allowed, forced| match choice {
            ToolChoice::Forbidden => forbidden,
            ToolChoice::Allowed => allowed,
            ToolChoice::Forced => forced,
        };
        Ok(match self.provider() {
            Provider::OpenAiChat | Provider::OpenAiResponses => {
                pick("none", "auto", "required").into()
            }
            Provider::Anthropic => json!({"type": pick("none", "auto", "any")}),
            Provider::Gemini => json!({"mode": pick("NONE", "AUTO", "ANY")}),
            Provider::Bedrock => match choice {
                ToolChoice::Forbidden => return Err(self.lacks("way to forbid offered tools")),
                ToolChoice::Allowed => json!({"auto": {}}),
                ToolChoice::Forced => json!({"any": {}}),
            },
            Provider::Ollama | Provider::Mcp => return Err(self.lacks("tool choice")),
        })
    }

    /// The tool choice that forces a call of the tool `name`, which is its own name, not an alias.
    ///
    /// # Errors
    /// That tool is not offered, or the provider is Ollama or MCP.
    pub fn tool_choice_named(&self, name: &str) -> Result<Value, DefinitionsError> {
        let name = self.offered(name)?.wire_name();
        Ok(match self.provider() {
            Provider::OpenAiChat => json!({"type": "function", "function": {"name": name}}),
            Provider::OpenAiResponses => json!({"type": "function", "name": name}),
            Provider::Anthropic => json!({"type": "tool", "name": name}),
            Provider::Gemini => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
            Provider::Bedrock => json!({"tool": {"name": name}}),
            Provider::Ollama | Provider::Mcp => return Err(self.lacks("tool choice")),
        })
    }

    /// The tool choice that allows or forces a call of one of the tools `names`. Unlike offering
    /// fewer tools, this keeps the prompt cache, but a turn still runs any tool that is offered.
    ///
    /// # Errors
    /// `choice` is `Forbidden`, `names` is empty or has a tool that is not offered, or the provider
    /// has no such form: Anthropic and Bedrock can only choose among all the tools or force one.
    pub fn tool_choice_among(
        &self,
        choice: ToolChoice,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Value, DefinitionsError> {
        let tools = names.into_iter().map(|name| self.offered(name.as_ref()));
        let mut tools = tools.collect::<Result<Vec<_>, _>>()?;
        tools.sort_by_key(|tool| tool.name());
        tools.dedup();
        if choice == ToolChoice::Forbidden || tools.is_empty() {
            let message = "a subset needs at least one tool, and must be allowed or forced";
            return Err(problem(message.to_owned()));
        }
        let forced = choice == ToolChoice::Forced;
        let mode = if forced { "required" } else { "auto" };
        let named = || -> Result<Vec<_>, _> {
            tools.iter().map(|tool| self.tool_choice_named(tool.name())).collect()
        };
        match self.provider() {
            Provider::OpenAiChat => Ok(json!({
                "type": "allowed_tools",
                "allowed_tools": {"mode": mode, "tools": named()?},
            })),
            Provider::OpenAiResponses => {
                Ok(json!({"type": "allowed_tools", "mode": mode, "tools": named()?}))
            }
            Provider::Gemini => {
                let names: Vec<_> = tools.iter().map(|tool| tool.wire_name()).collect();
                let mode = if forced { "ANY" } else { "VALIDATED" };
                Ok(json!({"mode": mode, "allowedFunctionNames": names}))
            }
            Provider::Ollama | Provider::Mcp => Err(self.lacks("tool choice")),
            _ if forced && tools.len() == 1 => self.tool_choice_named(tools[0].name()),
            _ if tools.len() == self.tools().len() => self.tool_choice(choice),
            _ => Err(self.lacks("tool choice for a subset; offer only those tools")),
        }
    }

    fn offered(&self, name: &str) -> Result<&Definition, DefinitionsError> {
        let absent = || DefinitionsError::of(DefinitionProblem::of_tool(name, "is not offered"));
        self.get(name).ok_or_else(absent)
    }

    fn lacks(&self, what: &str) -> DefinitionsError {
        problem(format!("{} has no {what}", self.provider()))
    }
}

fn problem(message: String) -> DefinitionsError {
    DefinitionsError::of(DefinitionProblem::of_request(message))
}
