//! Gathers the tools of a request.

use serde_json::Value;

use super::Definitions;
use crate::decode::Validator;
use crate::definitions::{DefinitionsError, Provider, Request, Source};
use crate::json::Text;
use crate::schema::{Reading, SchemaError};
use crate::tool::ToolSpec;
use crate::tool::{ToolInfo, Toolset};

/// Chooses the tools of a [`Definitions`].
#[derive(Debug, Clone)]
#[must_use]
pub struct DefinitionsBuilder(Request);

impl Definitions {
    /// Every tool of the generated toolset `T`, without strict mode.
    ///
    /// # Errors
    /// As [`DefinitionsBuilder::build`].
    pub fn of<T: Toolset>(provider: Provider) -> Result<Self, DefinitionsError> {
        Self::builder(provider).tools(T::ALL).build()
    }

    /// No tool at all, for an [`Agent`](crate::agent::Agent) that only answers. Unlike a builder, it allows that
    /// for Bedrock too.
    pub fn none(provider: Provider) -> Self {
        Self::new(Request::new(provider), Vec::new())
    }

    /// Starts with no tools and without strict mode.
    pub fn builder(provider: Provider) -> DefinitionsBuilder {
        DefinitionsBuilder(Request::new(provider))
    }
}

impl DefinitionsBuilder {
    /// Asks for the provider's strict mode, in which the model's output is held to the schema.
    /// A tool that cannot have it is sent without, and [`why_not_strict`](crate::Definition::why_not_strict) says why.
    pub fn strict(mut self, strict: bool) -> Self {
        self.0.strict = strict;
        self
    }

    /// Says that for every tool, an optional member that is `null` means the same as one that is left out. That
    /// holds for a schema that schemars wrote for an `Option<T>`.
    ///
    /// Such tools can then have OpenAI's strict mode, in which a handler gets each such `null` as absent. One
    /// still cannot if a rule of its schema depends on which members are present.
    pub fn null_is_absent(mut self) -> Self {
        self.0.null_is_absent = true;
        self
    }

    /// As [`null_is_absent`](Self::null_is_absent), for the tool `name` alone.
    pub fn null_is_absent_for(mut self, name: &str) -> Self {
        self.0.null_is_absent_for.push(name.into());
        self
    }

    /// Sets a member of the tool `name`, such as `cache_control`, in place of any in its file.
    /// `null` removes it. A member that only other providers are known to take is not sent.
    ///
    /// A deferred tool cannot be a cache breakpoint, so its `cache_control` moves to the last tool before it
    /// that is not deferred, if there is one. A tool that Anthropic's code execution may call is never
    /// strict, cannot be recursive, and can be forced only if `direct` is among its `allowed_callers`.
    pub fn member(mut self, name: &str, key: &str, value: impl Into<Value>) -> Self {
        self.0.members.push((name.into(), key.into(), value.into()));
        self
    }

    /// Adds generated tools: `Tool::ALL`, or any slice of them. A repeated tool counts once.
    pub fn tools<T: Toolset>(mut self, tools: &[T]) -> Self {
        self.0.sources.reserve(tools.len());
        tools.iter().map(|tool| tool.spec()).fold(self, Self::spec)
    }

    pub(crate) fn spec(mut self, spec: &ToolSpec) -> Self {
        self.0.sources.push(source_of(spec));
        self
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
        self.0.sources.push(Source {
            name: Text::new(tool.name()),
            description: Text::new(tool.description()),
            schema: input.map(|it| it.annotated()).map_err(|it| format!("in its schema, {it}")),
            output_schema: output
                .map(|it| Some(it?.annotated()))
                .map_err(|it| format!("in its output schema, {it}")),
            extra: Value::Object(tool.extra().clone()).to_string().into(),
        });
        self
    }

    /// Rewrites each tool to what the provider accepts.
    ///
    /// - An alias that would be too long, or the same as another, ends in a hash of the name.
    /// - Gemini gets the tool's name where it has no description.
    /// - A `not`, `if` or `contains` that would lose a keyword goes into words whole, and such a `oneOf`
    ///   becomes an `anyOf` with a note.
    /// - One pattern for every key, beside at most two properties, becomes `additionalProperties`.
    /// - An optional property that nothing satisfies is forbidden in words if its object is open.
    /// - For OpenAI's strict mode, an `enum` with a quote, a backslash or a control character goes into
    ///   words.
    /// - In a strict mode an object has only the members that are named for it, in one branch of a union at a
    ///   time. Otherwise no valid call is withdrawn.
    ///
    /// # Errors
    /// Two different tools have one name, the provider does not take that many tools, or a tool
    /// cannot be rewritten: its arguments cannot be an object, say, or a reference leads nowhere.
    /// A member has the wrong type, an input example is no valid call, or an `x-mcp-header` is misplaced.
    pub fn build(self) -> Result<Definitions, DefinitionsError> {
        let Request { provider, strict, null_is_absent, .. } = self.0;
        let settings = Request { strict, null_is_absent, ..Request::new(provider) };
        self.0.build().map(|tools| Definitions::new(settings, tools))
    }
}

pub(super) fn source_of(spec: &ToolSpec) -> Source {
    let ToolSpec { name, description, output_schema, extra, rules, .. } = spec;
    Source {
        name: Text::Static(name),
        description: Text::Static(description),
        schema: Ok(spec.annotated().clone()),
        output_schema: Ok(output_schema.as_ref().map(|it| it.annotated(rules).clone())),
        extra: Text::Static(extra),
    }
}
