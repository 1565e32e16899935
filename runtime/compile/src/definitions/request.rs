//! What concerns a request's tools as a whole: their order, their names and the provider's caps.

use serde_json::Value;

use super::definition::Entry;
use super::members::is_optional_member;
use super::rewrite::{self, ClaudeAllowance, Keywords, Subset, check_openai};
use super::rules::{Strict, Takes};
use super::{Definition, DefinitionProblem, DefinitionsError, Provider, entries};
use crate::json::{Json, Text};
use crate::schema::Annotated;
use crate::slim::{self, Collect, PushAll};

/// The tools to offer, and how.
#[derive(Debug, Clone)]
pub struct Request {
    pub provider: Provider,
    pub strict: bool,
    /// For these tools, or for all, a member that is `null` means the same as one that is left out.
    pub null_is_absent_for: Vec<String>,
    pub null_is_absent: bool,
    pub sources: Vec<Source>,
    /// Each is a tool's name, a key and a value.
    pub members: Vec<(String, String, Value)>,
}

/// A tool with its schemas, or what is wrong with them.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    pub name: Text,
    pub description: Text,
    pub schema: Result<Annotated, String>,
    pub output_schema: Result<Option<Annotated>, String>,
    /// The text of an object.
    pub extra: Text,
}

impl Source {
    #[inline]
    pub fn new(
        name: &str,
        description: &str,
        schema: Annotated,
        output_schema: Option<Annotated>,
        extra: &str,
    ) -> Self {
        Self {
            name: Text::new(name),
            description: Text::new(description),
            schema: Ok(schema),
            output_schema: Ok(output_schema),
            extra: Text::new(extra),
        }
    }
}

impl Request {
    #[inline]
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            strict: false,
            null_is_absent_for: Vec::new(),
            null_is_absent: false,
            sources: Vec::new(),
            members: Vec::new(),
        }
    }

    /// How each tool is offered, sorted by name.
    #[inline]
    pub fn build(mut self) -> Result<Vec<Definition>, DefinitionsError> {
        slim::sort_by(&mut self.sources, |a, b| a.name.cmp(&b.name));
        self.sources.dedup();
        let Self { provider, ref sources, ref members, .. } = self;
        let past = |limit| DefinitionProblem::of_request(format!("{provider} takes {limit}"));
        let mut problems = count_limit(provider, sources.len()).map(past).collect_vec();
        let namesakes = sources.chunk_by(|a, b| a.name == b.name).filter(|tools| tools.len() > 1);
        problems.push_all(namesakes.map(|tools| {
            DefinitionProblem::of_tool(&tools[0].name, "is given twice, with different definitions")
        }));
        let names = sources.iter().map(|source| source.name.as_str()).collect_vec();
        let named = members.iter().map(|(name, ..)| name).chain(&self.null_is_absent_for);
        let strays = named.filter(|name| names.binary_search(&name.as_str()).is_err());
        problems.push_all(strays.map(|name| DefinitionProblem::of_tool(name, "is not offered")));

        let mut allowance = ClaudeAllowance::default();
        let mut tools = Vec::with_capacity(sources.len());
        for (source, wire_name) in sources.iter().zip(provider.names().aliases(&names)) {
            match self.offer(source, wire_name, &mut allowance) {
                Ok(tool) => tools.push(tool),
                Err(reason) => problems.push(self.refusal(source, &reason)),
            }
        }
        problems.push_all(entries::settle(provider, &mut tools).err().map(past));
        if problems.is_empty() { Ok(tools) } else { Err(DefinitionsError { problems }) }
    }

    /// How `source` is written in a request that has the `others`, whose names and strictness stay as they are.
    /// It counts towards the number of tools if it `is_tool`.
    #[inline]
    pub fn build_beside(
        &self,
        source: &Source,
        others: &[Definition],
        is_tool: bool,
    ) -> Result<Definition, DefinitionsError> {
        let mut allowance = ClaudeAllowance::default();
        // They were admitted once, so they fit.
        others.iter().filter(|it| it.is_strict()).for_each(|it| _ = allowance.admit(it.schema()));
        let mut names = others.iter().map(Definition::wire_name).collect_vec();
        names.push(&source.name);
        let wire_name = self.provider.names().aliases(&names).pop().unwrap_or_default();
        let offered = match count_limit(self.provider, names.len()).filter(|_| is_tool) {
            Some(limit) => Err(format!("it takes {limit}")),
            None if names[..others.len()].contains(&wire_name.as_str()) => {
                Err("a tool is offered under that name".to_owned())
            }
            None => self.offer(source, wire_name, &mut allowance),
        };
        offered.map_err(|reason| DefinitionsError::of(self.refusal(source, &reason)))
    }

    #[inline]
    fn refusal(&self, source: &Source, reason: &str) -> DefinitionProblem {
        let message = format!("cannot be offered to {}: {reason}", self.provider);
        DefinitionProblem::of_tool(&source.name, message)
    }

    #[inline]
    fn offer(
        &self,
        source: &Source,
        wire_name: String,
        allowance: &mut ClaudeAllowance,
    ) -> Result<Definition, String> {
        let (provider, Source { name, description, .. }) = (self.provider, source);
        let (input, output) = (source.schema.as_ref()?, source.output_schema.as_ref()?.as_ref());
        let (rules, members) = (provider.rules(), self.members_of(source)?);
        let write = |schemas| match schemas {
            Takes::Any(quirks) => rewrite::whole(input, description, quirks),
            Takes::Only(subset) => rewrite::in_subset(input, description, subset),
        };
        let strictly = || match rules.strict {
            None => Err(format!("{provider} has no strict mode")),
            Some(_) if provider == Provider::Anthropic && entries::is_for_programs(&members) => {
                Err("code execution may call it".to_owned())
            }
            Some(Strict::OpenAi) => {
                let is_listed = self.null_is_absent_for.iter().any(|tool| name == tool);
                let rewritten = write(Takes::Only(match self.null_is_absent || is_listed {
                    true => &Subset::OPENAI_STRICT_WITH_NULL_AS_ABSENT,
                    false => &Subset::OPENAI_STRICT,
                }))?;
                check_openai(&rewritten.schema).map(|()| rewritten)
            }
            Some(Strict::Claude) => {
                let rewritten = write(Takes::Only(&Subset::CLAUDE_STRICT))?;
                allowance.admit(&rewritten.schema).map(|()| rewritten)
            }
        };
        let (strict, why_not_strict, rewritten) = match self.strict.then(strictly).transpose() {
            Ok(Some(rewritten)) => (rules.strict, None, rewritten),
            plain => (None, plain.err(), write(rules.schemas)?),
        };
        let mut tool = Definition {
            name: name.clone(),
            alias: (*name != wire_name).then_some(wire_name),
            strict,
            why_not_strict,
            can_be_named: entries::can_be_named(provider, &members),
            description: rewritten.description,
            output: output.map(|output| rewrite::output(output, provider == Provider::Mcp)),
            entry: Entry::default(),
        };
        tool.entry = entries::entry(provider, &tool, rewritten.schema, input, members)?;
        Ok(tool)
    }

    /// The members of the tool's file that this provider takes, and then those that the program set.
    #[inline]
    fn members_of(&self, source: &Source) -> Result<Keywords, String> {
        let taken = self.provider.rules().optional_members;
        let extra = match source.extra {
            // The generator escapes no letter of a key, and most of what it records is for MCP alone.
            Text::Static(text) if !taken.iter().any(|key| text.contains(key)) => Json::Null,
            Text::Static(text) => Json::parse_static(text).map_err(|error| error.to_string())?,
            Text::Shared(ref text) => read(text)?,
        };
        let own = taken.iter().filter_map(|&key| Some((key.into(), extra.get(key)?.clone())));
        let mut members = Keywords(own.collect_vec());
        for (_, key, value) in self.members.iter().filter(|(name, ..)| source.name == name) {
            if taken.contains(&key.as_str()) || !is_optional_member(key) {
                members.take(key);
                members.set(Text::new(key), read(&value.to_string())?);
            }
        }
        members.0.retain(|(_, value)| *value != Json::Null);
        // Some servers write an unset hint as null, which MCP's schema does not allow.
        if let Some(Json::Object(hints)) = members.get_mut("annotations") {
            hints.retain(|(_, hint)| *hint != Json::Null);
        }
        Ok(members)
    }
}

#[inline]
fn read(text: &str) -> Result<Json, String> {
    Json::parse(text).map_err(|error| error.to_string())
}

/// The limit on the number of tools that `count` breaks.
#[inline]
fn count_limit(provider: Provider, count: usize) -> Option<String> {
    let limit = match provider.rules().tool_count {
        allowed if count > *allowed.end() => format!("at most {} tools", allowed.end()),
        allowed if count < *allowed.start() => "at least one tool".into(),
        _ => return None,
    };
    Some(format!("{limit}, and {count} are offered"))
}
