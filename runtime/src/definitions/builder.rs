//! Gathers tools, and decides what concerns the request as a whole: order, names and caps.

use super::{
    Definition, DefinitionProblem, Definitions, DefinitionsError, Mode, Provider, alias, envelope,
};
use crate::Toolset;
use crate::json::Json;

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
        tools.iter().map(|tool| tool.spec()).fold(self, |builder, spec| {
            builder.source(spec.name, spec.description, spec.schema, spec.output_schema, spec.extra)
        })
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
        let mut problems = Vec::new();
        let names: Vec<_> = sources.iter().map(|source| source.name.as_str()).collect();
        let (mut tools, mut entries) = (Vec::new(), Vec::new());
        for (source, wire_name) in sources.iter().zip(alias::wire_names(provider, &names)) {
            let mode = if strict { Mode::Fallback("not rewritten".into()) } else { Mode::Plain };
            let alias = (wire_name != source.name).then_some(wire_name);
            let tool = Definition { name: source.name.clone(), alias, mode };
            let more = match provider {
                Provider::Mcp => envelope::mcp_members(&Json::parse(&source.extra).unwrap_or_default()),
                _ => Ok(Vec::new()),
            };
            match (Json::parse(&source.schema).map_err(|error| error.to_string()), more) {
                (Ok(schema), Ok(more)) => entries.push(envelope::tool(provider, &tool, &source.description, schema, more)),
                (Err(error), _) | (_, Err(error)) => problems.push(DefinitionProblem::of_tool(&source.name, error)),
            }
            tools.push(tool);
        }
        if !problems.is_empty() {
            return Err(DefinitionsError { problems });
        }
        Ok(Definitions::new(provider, tools, envelope::list(provider, entries)))
    }
}
