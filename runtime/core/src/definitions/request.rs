//! What concerns a request's tools as a whole: their order, their names and the provider's caps.

use serde_json::Value;

use super::definition::Mode;
use super::offer::{Members, Offer, is_optional_member};
use super::rewrite::{self, ClaudeAllowance};
use super::rules::Takes;
use super::{Definition, DefinitionProblem, DefinitionsError, Provider, entries};
use crate::json::Json;
use crate::schema::Annotated;

/// The tools to offer, and how.
#[derive(Debug, Clone)]
pub struct Request {
    pub provider: Provider,
    pub strict: bool,
    pub sources: Vec<Source>,
    /// Each is a tool's name, a key and a value.
    pub members: Vec<(String, String, Value)>,
}

/// A tool with its schemas, or what is wrong with them.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    pub name: String,
    pub description: String,
    pub schema: Result<Annotated, String>,
    pub output_schema: Result<Option<Annotated>, String>,
    pub extra: Result<Json, String>,
}

impl Source {
    /// `extra` is the text of an object.
    pub fn new(
        name: &str,
        description: &str,
        schema: Annotated,
        output_schema: Option<Annotated>,
        extra: &str,
    ) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            schema: Ok(schema),
            output_schema: Ok(output_schema),
            extra: read(extra),
        }
    }
}

impl Request {
    pub fn new(provider: Provider) -> Self {
        Self { provider, strict: false, sources: Vec::new(), members: Vec::new() }
    }

    /// How each tool is offered, sorted by name, and the request's `tools`.
    pub fn build(mut self) -> Result<(Vec<Definition>, Json), DefinitionsError> {
        self.sources.sort_by(|a, b| a.name.cmp(&b.name));
        self.sources.dedup();
        let Self { provider, ref sources, ref members, .. } = self;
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

        let mut allowance = ClaudeAllowance::default();
        let (mut tools, mut entries) = (Vec::new(), Vec::new());
        for (source, wire_name) in sources.iter().zip(provider.names().aliases(&names)) {
            match self.offer(source, wire_name, &mut allowance) {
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
        match entries::list(provider, entries) {
            Ok(list) if problems.is_empty() => return Ok((tools, list)),
            Ok(_) => {}
            Err(limit) => {
                problems.push(DefinitionProblem::of_request(format!("{provider} takes {limit}")))
            }
        }
        Err(DefinitionsError { problems })
    }

    fn offer(
        &self,
        source: &Source,
        wire_name: String,
        allowance: &mut ClaudeAllowance,
    ) -> Result<(Definition, Json), String> {
        let (provider, rules, description) =
            (self.provider, self.provider.rules(), &source.description);
        let (input, output) = (source.schema.as_ref()?, source.output_schema.as_ref()?.as_ref());
        let output = output.map(rewrite::output);
        let plain = || {
            match rules.schemas {
                Takes::Any(quirks) => rewrite::whole(input, description, quirks),
                Takes::Only(subset) => rewrite::in_subset(input, description, subset),
            }
            .map_err(|error| error.to_string())
        };
        let members = self.members_of(source)?;
        let can_be_named = entries::can_be_named(provider, &members);
        let (mode, rewritten) = match (self.strict, rules.strict) {
            (false, _) => (Mode::Plain, plain()?),
            (true, None) => (Mode::Fallback(format!("{provider} has no strict mode")), plain()?),
            (true, Some(strict)) => {
                let rewritten = match entries::why_not_strict(provider, &members) {
                    Some(reason) => Err(reason.into()),
                    None => strict.rewrite(input, description, allowance),
                };
                match rewritten {
                    Ok(rewritten) => (Mode::Strict(strict), rewritten),
                    Err(reason) => (Mode::Fallback(reason), plain()?),
                }
            }
        };
        let entry = entries::entry(
            provider,
            Offer {
                name: &wire_name,
                own_name: &source.name,
                rewritten: &rewritten,
                is_strict: matches!(mode, Mode::Strict(_)),
                input,
                output: output.as_ref(),
                members,
            },
        )?;
        let alias = (wire_name != source.name).then_some(wire_name);
        Ok((
            Definition { name: source.name.clone(), alias, mode, can_be_named, rewritten, output },
            entry,
        ))
    }

    /// The members of the tool's file that this provider takes, and then those that the program set.
    fn members_of(&self, source: &Source) -> Result<Members, String> {
        let (taken, extra) = (self.provider.rules().optional_members, source.extra.as_ref()?);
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

fn read(text: &str) -> Result<Json, String> {
    Json::parse(text).map_err(|error| error.to_string())
}

fn count_problem(provider: Provider, count: usize) -> Option<DefinitionProblem> {
    let limit = match provider.rules().tool_count {
        allowed if count > *allowed.end() => format!("at most {} tools", allowed.end()),
        allowed if count < *allowed.start() => "at least one tool".into(),
        _ => return None,
    };
    Some(DefinitionProblem::of_request(format!(
        "{provider} takes {limit}, and {count} are offered"
    )))
}
