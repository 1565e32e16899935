//! Whether the model may call a tool, and which. A choice that narrows comes only together with
//! the restriction that a turn enforces.

use serde_json::Value;

use super::wire::Choice;
use super::{Definition, DefinitionProblem, Definitions, DefinitionsError};
use crate::provider::api;
use crate::tool::ToolChoice;

/// A choice as a program asks for it, with the tools' own names.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Wish<'a> {
    All(ToolChoice),
    Named(&'a str),
    Among(ToolChoice, &'a [&'a str]),
}

#[derive(Debug)]
pub(crate) struct Restriction {
    /// What the provider is asked for.
    pub value: Value,
    /// The own names of the tools that may run, sorted. `None` is all.
    allowed: Option<Vec<String>>,
}

impl Restriction {
    pub fn allows(&self, name: &str) -> bool {
        self.allowed
            .as_ref()
            .is_none_or(|all| all.binary_search_by(|it| it.as_str().cmp(name)).is_ok())
    }
}

impl Definitions {
    /// The value that allows or forces a call of any tool. It goes in the request's `tool_choice`,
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
    /// Ollama and MCP have no tool choice, and a call cannot be forced when no tool is offered.
    /// Only [`Turn::choose`](crate::Turn::choose) forbids tools, since a model may call one anyway.
    pub fn tool_choice(&self, choice: ToolChoice) -> Result<Value, DefinitionsError> {
        if choice == ToolChoice::Forbidden {
            return Err(problem(
                "a choice that forbids tools must be enforced: use `turn.choose(ToolChoice::Forbidden)`, \
                 and send that turn's `tool_choice()`",
            ));
        }
        self.restrict(Wish::All(choice)).map(|restriction| restriction.value)
    }

    pub(crate) fn restrict(&self, wish: Wish<'_>) -> Result<Restriction, DefinitionsError> {
        let (api, provider) = (api(self.provider()), self.provider());
        let named = |tool: &Definition| match tool.can_be_named() {
            true => api.choose(Choice::Named(tool.wire_name())),
            false => Err("way to force a tool whose `allowed_callers` lack \"direct\""),
        };
        let (value, allowed) = match wish {
            Wish::All(ToolChoice::Forced) if self.tools().is_empty() => {
                return Err(problem("a call cannot be forced when no tool is offered"));
            }
            Wish::All(choice) => {
                (api.choose(Choice::All(choice)), (choice == ToolChoice::Forbidden).then(Vec::new))
            }
            Wish::Named(name) => (named(self.offered(name)?), Some(vec![name.into()])),
            Wish::Among(ToolChoice::Forbidden, _) | Wish::Among(_, []) => {
                return Err(problem(
                    "a subset needs at least one tool, and must be allowed or forced",
                ));
            }
            Wish::Among(choice, names) => {
                let mut own = names.to_vec();
                own.sort_unstable();
                own.dedup();
                let names = own.iter().map(|name| self.offered(name).map(Definition::wire_name));
                let (names, is_forced) =
                    (names.collect::<Result<Vec<_>, _>>()?, choice == ToolChoice::Forced);
                // A provider with no form for a subset can still say these two.
                let first = self.offered(own[0])?;
                let value =
                    api.choose(Choice::Among { is_forced, names: &names }).or_else(|lack| {
                        match names[..] {
                            [_] if is_forced => named(first),
                            _ if names.len() == self.tools().len() => {
                                api.choose(Choice::All(choice))
                            }
                            _ => Err(lack),
                        }
                    });
                (value, Some(own.into_iter().map(str::to_owned).collect()))
            }
        };
        let value = value.map_err(|lack| problem(&format!("{provider} has no {lack}")))?;
        Ok(Restriction { value, allowed })
    }

    fn offered(&self, name: &str) -> Result<&Definition, DefinitionsError> {
        let absent = || DefinitionsError::of(DefinitionProblem::of_tool(name, "is not offered"));
        self.get(name).ok_or_else(absent)
    }
}

fn problem(message: &str) -> DefinitionsError {
    DefinitionsError::of(DefinitionProblem::of_request(message.into()))
}
