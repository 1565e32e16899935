//! Whether the model may call a tool, and which. A choice that narrows comes only together with
//! the restriction that a turn enforces.

use std::collections::BTreeSet;

use serde_json::Value;

use super::wire::{Choice, ChoiceResult};
use super::{Definition, DefinitionProblem, Definitions, DefinitionsError};
use crate::provider::api;
use crate::tool::ToolChoice;

#[derive(Debug)]
pub(crate) struct Restriction {
    /// What the provider is asked for.
    pub value: Value,
    pub is_forced: bool,
    /// The own names of the tools that may run. `None` is all.
    pub allowed: Option<BTreeSet<String>>,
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
        self.choose(choice).map(|restriction| restriction.value)
    }

    pub(crate) fn choose(&self, choice: ToolChoice) -> Result<Restriction, DefinitionsError> {
        if choice == ToolChoice::Forced && self.tools().is_empty() {
            return Err(problem("a call cannot be forced when no tool is offered"));
        }
        let value = (api(self.provider()).choose)(Choice::All(choice));
        self.restriction(value, choice, (choice == ToolChoice::Forbidden).then(BTreeSet::new))
    }

    pub(crate) fn choose_named(&self, name: &str) -> Result<Restriction, DefinitionsError> {
        self.restriction(
            self.force(self.offered(name)?),
            ToolChoice::Forced,
            Some([name.into()].into()),
        )
    }

    pub(crate) fn choose_among(
        &self,
        choice: ToolChoice,
        own_names: &[&str],
    ) -> Result<Restriction, DefinitionsError> {
        if choice == ToolChoice::Forbidden || own_names.is_empty() {
            return Err(problem("a subset needs at least one tool, and must be allowed or forced"));
        }
        let own_names: BTreeSet<_> = own_names.iter().map(|&name| name.to_owned()).collect();
        let tools =
            own_names.iter().map(|name| self.offered(name)).collect::<Result<Vec<_>, _>>()?;
        let names: Vec<_> = tools.iter().map(|tool| tool.wire_name()).collect();
        let choose = api(self.provider()).choose;
        let value = match (choose(Choice::Among(choice, &names)), &tools[..]) {
            // A provider with no form for a subset can still say these two.
            (Err(_), [tool]) if choice == ToolChoice::Forced => self.force(tool),
            (Err(_), _) if tools.len() == self.tools().len() => choose(Choice::All(choice)),
            (value, _) => value,
        };
        self.restriction(value, choice, Some(own_names))
    }

    /// `restriction`, widened so that the model can call the tool `answer`. Where the provider has no form for
    /// that, it is told nothing, and the turn alone enforces the choice.
    pub(crate) fn allow_answer(&self, restriction: &Restriction, answer: &str) -> Restriction {
        let Restriction { value, is_forced, allowed } = restriction;
        let allowed = allowed.as_ref().map(|names| names | &[answer.to_owned()].into());
        let value = match allowed.as_ref().filter(|_| !is_forced) {
            None => value.clone(),
            Some(names) => {
                let names: Vec<_> = names.iter().map(String::as_str).collect();
                self.choose_among(ToolChoice::Allowed, &names).map_or(Value::Null, |it| it.value)
            }
        };
        Restriction { value, is_forced: *is_forced, allowed }
    }

    fn force(&self, tool: &Definition) -> ChoiceResult {
        match tool.can_be_named() {
            true => (api(self.provider()).choose)(Choice::Named(tool.wire_name())),
            false => Err("way to force a tool whose `allowed_callers` lack \"direct\""),
        }
    }

    fn restriction(
        &self,
        value: ChoiceResult,
        choice: ToolChoice,
        allowed: Option<BTreeSet<String>>,
    ) -> Result<Restriction, DefinitionsError> {
        let value = value.map_err(|lack| problem(&format!("{} has no {lack}", self.provider())))?;
        Ok(Restriction { value, is_forced: choice == ToolChoice::Forced, allowed })
    }

    fn offered(&self, name: &str) -> Result<&Definition, DefinitionsError> {
        let absent = || DefinitionsError::of(DefinitionProblem::of_tool(name, "is not offered"));
        self.get(name).ok_or_else(absent)
    }
}

fn problem(message: &str) -> DefinitionsError {
    DefinitionsError::of(DefinitionProblem::of_request(message.into()))
}
