//! Gathers tools, and decides what concerns the request as a whole: order, names and caps.

use serde_json::Value;

use super::definitions::{Mode, Output};
use super::rewrite::{ClaudeAllowance, Schema};
use super::wire::{Members, Offer, is_optional_member};
use super::{Definition, DefinitionProblem, Definitions, DefinitionsError, Provider};
use crate::decode::Validator;
use crate::json::Json;
use crate::schema::{Reading, SchemaError};
use crate::tool::ToolSpec;
use crate::tool::{ToolInfo, Toolset};

/// Chooses the tools of a [`Definitions`].
#[derive(Debug, Clone)]
#[must_use]
pub struct DefinitionsBuilder {
    provider: Provider,
    strict: bool,
    sources: Vec<Source>,
    /// Each is a tool's name, a key and a value.
    members: Vec<(String, String, Value)>,
}

/// A tool with its schemas as they are printed from the graph, or what is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Source {
    name: String,
    description: String,
    schema: Result<Json, String>,
    output_schema: Result<Option<Json>, String>,
    extra: Result<Json, String>,
}

impl Definitions {
    /// Every tool of the generated toolset `T`, without strict mode.
    ///
    /// # Errors
    /// As [`DefinitionsBuilder::build`].
    pub fn of<T: Toolset>(provider: Provider) -> Result<Self, DefinitionsError> {
        Self::builder(provider).tools(T::ALL).build()
    }

    /// Starts with no tools and without strict mode.
    pub fn builder(provider: Provider) -> DefinitionsBuilder {
        DefinitionsBuilder { provider, strict: false, sources: Vec::new(), members: Vec::new() }
    }
}

impl DefinitionsBuilder {
    /// Asks for the provider's strict mode, in which the model's output is held to the schema.
    /// A tool that cannot have it is sent without, and [`Definition::why_not_strict`] says why.
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Sets a member of the tool `name`, such as `cache_control`, in place of any in its file.
    /// `null` removes it. A member that only other providers are known to take is not sent.
    pub fn member(mut self, name: &str, key: &str, value: impl Into<Value>) -> Self {
        self.members.push((name.into(), key.into(), value.into()));
        self
    }

    /// Adds generated tools: `Tool::ALL`, or any slice of them. A repeated tool counts once.
    pub fn tools<T: Toolset>(self, tools: &[T]) -> Self {
        tools.iter().map(|tool| tool.spec()).fold(self, Self::spec)
    }

    pub(crate) fn spec(self, spec: &ToolSpec) -> Self {
        self.source(spec.name, spec.description, spec.offered(), spec.output_schema, spec.extra)
    }

    /// Adds a tool that is known only at run time. Its schema gets the strict reading, as a schema
    /// file does. For the other, put it in a [`Registry`](crate::Registry).
    ///
    /// ```
    /// use toolcast_runtime::{Definitions, ParameterInfo, Provider, ToolInfo};
    ///
    /// let tide = ToolInfo::new("tides.next", "Gives the next high tide.")
    ///     .with_params([("port", ParameterInfo::string().required())]);
    /// let definitions = Definitions::builder(Provider::Anthropic).strict(true).info(&tide).build()?;
    ///
    /// assert!(definitions.tools()[0].is_strict());
    /// assert_eq!(definitions.tools()[0].alias(), Some("tides_next"));
    /// # Ok::<(), toolcast_runtime::DefinitionsError>(())
    /// ```
    pub fn info(self, tool: &ToolInfo) -> Self {
        self.compiled(tool, tool.validator(Reading::Strict), tool.output_validator(Reading::Strict))
    }

    pub(crate) fn compiled(
        mut self,
        tool: &ToolInfo,
        input: Result<Validator, SchemaError>,
        output: Result<Option<Validator>, SchemaError>,
    ) -> Self {
        self.sources.push(Source {
            name: tool.name().to_owned(),
            description: tool.description().to_owned(),
            schema: input.map(|it| it.offered()).map_err(|it| format!("in its schema, {it}")),
            output_schema: output
                .map(|it| Some(it?.offered()))
                .map_err(|it| format!("in its output schema, {it}")),
            extra: read(&Value::Object(tool.extra().clone()).to_string()),
        });
        self
    }

    /// Adds a tool from the text that the generator prints. `extra` is an object.
    #[doc(hidden)]
    pub fn source(
        mut self,
        name: &str,
        description: &str,
        schema: &str,
        output_schema: Option<&str>,
        extra: &str,
    ) -> Self {
        self.sources.push(Source {
            name: name.to_owned(),
            description: description.to_owned(),
            schema: read(schema),
            output_schema: output_schema.map(read).transpose(),
            extra: read(extra),
        });
        self
    }

    /// Rewrites each tool to what the provider accepts.
    ///
    /// # Errors
    /// Two different tools have one name, the provider does not take that many tools, or a tool
    /// cannot be mended: its arguments cannot be an object, say, or a reference leads nowhere.
    pub fn build(self) -> Result<Definitions, DefinitionsError> {
        let Self { provider, strict, mut sources, members } = self;
        sources.sort_by(|a, b| a.name.cmp(&b.name));
        sources.dedup();
        let mut problems = Vec::from_iter(count_problem(provider, sources.len()));
        let namesakes = sources.chunk_by(|a, b| a.name == b.name).filter(|tools| tools.len() > 1);
        problems.extend(namesakes.map(|tools| {
            DefinitionProblem::of_tool(&tools[0].name, "is given twice, with different definitions")
        }));
        let names: Vec<_> = sources.iter().map(|source| source.name.as_str()).collect();
        let strays =
            members.iter().filter(|(name, ..)| names.binary_search(&name.as_str()).is_err());
        problems
            .extend(strays.map(|(name, ..)| DefinitionProblem::of_tool(name, "is not offered")));

        let mut request =
            Request { provider, strict, members: &members, allowance: ClaudeAllowance::default() };
        let (mut tools, mut entries) = (Vec::new(), Vec::new());
        for (source, wire_name) in sources.iter().zip(provider.api().names().aliases(&names)) {
            match request.offer(source, wire_name) {
                Ok((tool, entry)) => {
                    tools.push(tool);
                    entries.push(entry);
                }
                Err(reason) => {
                    let message = format!("cannot be offered to {provider}: {reason}");
                    problems.push(DefinitionProblem::of_tool(&source.name, message));
                }
            }
        }
        match provider.api().list(entries) {
            Ok(list) if problems.is_empty() => return Ok(Definitions::new(provider, tools, list)),
            Ok(_) => {}
            Err(limit) => {
                problems.push(DefinitionProblem::of_request(format!("{provider} takes {limit}")))
            }
        }
        Err(DefinitionsError { problems })
    }
}

fn read(text: &str) -> Result<Json, String> {
    Json::parse(text).map_err(|flaw| flaw.to_string())
}

fn count_problem(provider: Provider, count: usize) -> Option<DefinitionProblem> {
    let limit = match provider.api().tool_count() {
        allowed if count > *allowed.end() => format!("at most {} tools", allowed.end()),
        allowed if count < *allowed.start() => "at least one tool".into(),
        _ => return None,
    };
    Some(DefinitionProblem::of_request(format!(
        "{provider} takes {limit}, and {count} are offered"
    )))
}

/// What the tools of one request share.
struct Request<'r> {
    provider: Provider,
    strict: bool,
    members: &'r [(String, String, Value)],
    allowance: ClaudeAllowance,
}

impl Request<'_> {
    fn offer(&mut self, source: &Source, wire_name: String) -> Result<(Definition, Json), String> {
        let (provider, api, description) =
            (self.provider, self.provider.api(), &source.description);
        let (input, output) = (source.schema.as_ref()?, source.output_schema.as_ref()?.as_ref());
        let schema = Schema::new(input.clone());
        let plain = || api.rewrite(&schema, description).map_err(|obstacle| obstacle.to_string());
        let members = self.members_of(source)?;
        let can_be_named = api.can_be_named(&members);
        let (mode, rewritten) = match (self.strict, api.strict_mode()) {
            (false, _) => (Mode::Plain, plain()?),
            (true, None) => (Mode::Fallback(format!("{provider} has no strict mode")), plain()?),
            (true, Some(strict)) => {
                let rewritten = match api.why_not_strict(&members) {
                    Some(reason) => Err(reason.into()),
                    None => strict.rewrite(&schema, description, &mut self.allowance),
                };
                match rewritten {
                    Ok(rewritten) => (Mode::Strict(strict), rewritten),
                    Err(reason) => (Mode::Fallback(reason), plain()?),
                }
            }
        };
        let entry = api.define(Offer {
            name: &wire_name,
            own_name: &source.name,
            rewritten: &rewritten,
            is_strict: matches!(mode, Mode::Strict(_)),
            input,
            output,
            members,
        })?;
        let output = output.cloned().map(Schema::new);
        let output =
            output.map(|it| Output { schema: it.as_output(), is_object: it.is_an_object() });
        let alias = (wire_name != source.name).then_some(wire_name);
        Ok((
            Definition { name: source.name.clone(), alias, mode, can_be_named, rewritten, output },
            entry,
        ))
    }

    /// The members of the tool's file that this provider takes, and then those that the program set.
    fn members_of(&self, source: &Source) -> Result<Members, String> {
        let (taken, extra) = (self.provider.api().optional_members(), source.extra.as_ref()?);
        let own = taken.iter().filter_map(|&key| Some((key.to_owned(), extra.get(key)?.clone())));
        let mut members: Members = own.collect();
        for (_, key, value) in self.members.iter().filter(|(name, ..)| *name == source.name) {
            if taken.contains(&key.as_str()) || !is_optional_member(key) {
                members.retain(|(other, _)| other != key);
                members.push((key.clone(), read(&value.to_string())?));
            }
        }
        members.retain(|(_, value)| *value != Json::Null);
        // Some servers write an unset hint as null, which MCP's schema does not allow.
        if let Some((_, Json::Object(hints))) =
            members.iter_mut().find(|(key, _)| key == "annotations")
        {
            hints.retain(|(_, hint)| *hint != Json::Null);
        }
        Ok(members)
    }
}
