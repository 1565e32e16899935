//! Gathers tools, and decides what concerns the request as a whole: order, names and caps.

use serde_json::{Value, json};

use super::rewrite::{self, ClaudeAllowance, Rewritten, Schema, Subset};
use super::{
    Definition, DefinitionProblem, Definitions, DefinitionsError, Mode, Provider, alias, envelope,
};
use crate::json::Json;
use crate::toolset::ToolSpec;
use crate::{ParamsOneOf, ToolInfo, Toolset};

/// Chooses the tools of a [`Definitions`].
#[derive(Debug, Clone)]
#[must_use]
pub struct DefinitionsBuilder {
    provider: Provider,
    strict: bool,
    sources: Vec<Source>,
}

/// A tool as JSON text.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Source {
    name: String,
    description: String,
    schema: String,
    output_schema: Option<String>,
    extra: String,
    /// Arguments that the schema does not declare are refused, though it does not say so.
    closes: bool,
}

impl DefinitionsBuilder {
    pub(super) fn new(provider: Provider) -> Self {
        Self { provider, strict: false, sources: Vec::new() }
    }

    /// Asks for the provider's strict mode, in which the model's output is held to the schema.
    /// A tool that cannot have it is sent without, and [`Definition::why_not_strict`] says why.
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Adds generated tools: `Tool::ALL`, or any slice of them. A repeated tool counts once.
    pub fn tools<T: Toolset>(self, tools: &[T]) -> Self {
        tools.iter().map(|tool| tool.spec()).fold(self, Self::spec)
    }

    pub(crate) fn spec(self, spec: &ToolSpec) -> Self {
        self.source(spec.name, spec.description, spec.schema, spec.output_schema, spec.extra)
    }

    /// Adds a tool that is known only at run time. Its schema may be in any dialect that a schema
    /// file may, with references to any place within it. Top-level arguments that it does not
    /// declare are shown as refused, unless it allows them.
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
    pub fn info(mut self, tool: &ToolInfo) -> Self {
        let schema = tool.params().map_or_else(|| json!({}), ParamsOneOf::to_json_schema);
        let output = ["outputSchema", "output_schema"].iter().find_map(|&it| tool.extra().get(it));
        self.sources.push(Source {
            name: tool.name().to_owned(),
            description: tool.description().to_owned(),
            schema: schema.to_string(),
            output_schema: output.filter(|schema| !schema.is_null()).map(Value::to_string),
            extra: Value::Object(tool.extra().clone()).to_string(),
            closes: true,
        });
        self
    }

    /// Adds a tool from JSON text. `extra` is an object.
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
            schema: schema.to_owned(),
            output_schema: output_schema.map(str::to_owned),
            extra: extra.to_owned(),
            closes: false,
        });
        self
    }

    /// Rewrites each tool to what the provider accepts.
    ///
    /// # Errors
    /// Two different tools have one name, the provider does not take that many tools, or a tool
    /// cannot be mended: its arguments cannot be an object, say, or a reference leads nowhere.
    pub fn build(self) -> Result<Definitions, DefinitionsError> {
        let Self { provider, strict, mut sources } = self;
        sources.sort_by(|a, b| a.name.cmp(&b.name));
        sources.dedup();
        let mut problems = Vec::from_iter(count_problem(provider, sources.len()));
        let namesakes = sources.chunk_by(|a, b| a.name == b.name).filter(|tools| tools.len() > 1);
        problems.extend(namesakes.map(|tools| {
            DefinitionProblem::of_tool(&tools[0].name, "is given twice, with different definitions")
        }));

        let names: Vec<_> = sources.iter().map(|source| source.name.as_str()).collect();
        let mut request = Request { provider, strict, allowance: ClaudeAllowance::default() };
        let (mut tools, mut entries) = (Vec::new(), Vec::new());
        for (source, wire_name) in sources.iter().zip(alias::wire_names(provider, &names)) {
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
        if !problems.is_empty() {
            return Err(DefinitionsError { problems });
        }
        Ok(Definitions::new(provider, tools, envelope::list(provider, entries)))
    }
}

fn count_problem(provider: Provider, count: usize) -> Option<DefinitionProblem> {
    let limit = match provider {
        Provider::OpenAiChat if count > 128 => "at most 128 tools",
        Provider::Gemini if count > 512 => "at most 512 tools",
        Provider::Bedrock if count == 0 => "at least one tool",
        _ => return None,
    };
    Some(DefinitionProblem::of_request(format!(
        "{provider} takes {limit}, and {count} are offered"
    )))
}

/// What the tools of one request share.
struct Request {
    provider: Provider,
    strict: bool,
    allowance: ClaudeAllowance,
}

impl Request {
    fn offer(&mut self, source: &Source, wire_name: String) -> Result<(Definition, Json), String> {
        let provider = self.provider;
        let mut schema =
            Schema::read(&source.schema).map_err(|it| format!("in its schema, {it}"))?;
        if source.closes {
            schema.close();
        }
        let description = source.description.as_str();
        let plain = || {
            let rewritten = match provider {
                Provider::Gemini => schema.narrowed(description, Subset::Gemini),
                Provider::Ollama => schema.narrowed(description, Subset::Ollama),
                _ => schema.whole(description, provider),
            };
            rewritten.map_err(|obstacle| obstacle.to_string())
        };
        let (mode, rewritten) = match self.strict.then(|| self.strict_form(&schema, description)) {
            None => (Mode::Plain, plain()?),
            Some(Ok(rewritten)) => (Mode::Strict, rewritten),
            Some(Err(reason)) => (Mode::Fallback(reason), plain()?),
        };
        let more = if provider == Provider::Mcp { mcp_members(source)? } else { Vec::new() };
        let alias = (wire_name != source.name).then_some(wire_name);
        let tool = Definition { name: source.name.clone(), alias, mode };
        let entry = envelope::tool(provider, &tool, &rewritten.description, rewritten.schema, more);
        Ok((tool, entry))
    }

    fn strict_form(&mut self, schema: &Schema, description: &str) -> Result<Rewritten, String> {
        let narrowed = |subset| schema.narrowed(description, subset).map_err(|it| it.to_string());
        if self.provider.is_openai() {
            let rewritten = narrowed(Subset::OpenAiStrict)?;
            rewrite::check_openai(&rewritten.schema).map(|()| rewritten)
        } else if self.provider.has_claude_rules() {
            let rewritten = narrowed(Subset::ClaudeStrict)?;
            self.allowance.admit(&rewritten.schema).map(|()| rewritten)
        } else {
            Err(format!("{} has no strict mode", self.provider))
        }
    }
}

fn mcp_members(source: &Source) -> Result<Vec<(&'static str, Json)>, String> {
    let extra =
        rewrite::parse(&source.extra).map_err(|it| format!("in its other members, {it}"))?;
    let mut members = envelope::mcp_members(&extra)?;
    if let Some(text) = &source.output_schema {
        let output = Schema::read(text).map_err(|it| format!("in its output schema, {it}"))?;
        members.extend(output.as_output().map(|schema| ("outputSchema", schema)));
    }
    Ok(members)
}
