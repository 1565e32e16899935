//! How a change shows in the definitions that providers are sent.

use toolcast_codegen::revision::Tool;
use toolcast_compile::definitions::{Provider, Request, Source};
use toolcast_core::json::Json;
use toolcast_core::json::quote::Escaped;
use toolcast_core::schema::{Annotated, Graph};

use super::change::{Change, Subject};

#[derive(PartialEq)]
pub struct Offer<'t> {
    name: &'t str,
    description: &'t str,
    schema: Annotated,
}

impl<'t> Offer<'t> {
    pub fn new(graph: &Graph, tool: &'t Tool) -> Self {
        let schema = Annotated::part_of(graph, tool.input, true);
        Self { name: &tool.name, description: &tool.description, schema }
    }

    /// The bytes of its name, description and schema as compact JSON, before any provider's rewriting.
    pub fn size(&self) -> usize {
        let texts = [("name", self.name.into()), ("description", self.description.into())];
        Json::object(texts.into_iter().chain([("parameters", self.schema.plain())]))
            .to_string()
            .len()
    }

    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        if self == old {
            return Vec::new();
        }
        let mut losses: Vec<(String, Vec<&str>)> = Vec::new();
        for &provider in Provider::ALL {
            let Some(loss) = self.loss_since(old, provider) else { continue };
            match losses.iter_mut().find(|(other, _)| *other == loss) {
                Some((_, providers)) => providers.push(provider.name()),
                None => losses.push((loss, vec![provider.name()])),
            }
        }
        let loss = |(loss, providers): (String, Vec<&str>)| {
            let message = format!("for {}, {}", providers.join(", "), Escaped(&loss, 400));
            Change::harmless(Subject::Strict, message)
        };
        let mut changes: Vec<Change> = losses.into_iter().map(loss).collect();
        let (before, after) = (old.size(), self.size());
        if before != after {
            let verb = if after > before { "grew" } else { "shrank" };
            let message = format!("the definition {verb} from {before} to {after} bytes");
            changes.push(Change::harmless(Subject::Size, message));
        }
        changes
    }

    fn loss_since(&self, old: &Self, provider: Provider) -> Option<String> {
        match self.why_not_strict(provider).transpose()? {
            Ok(why) => (old.why_not_strict(provider) == Ok(None))
                .then(|| format!("strict mode is lost: {why}")),
            Err(refusal) => old.why_not_strict(provider).is_ok().then_some(refusal),
        }
    }

    /// An error says why the provider does not take the tool at all.
    fn why_not_strict(&self, provider: Provider) -> Result<Option<String>, String> {
        let source = Source::new(self.name, self.description, self.schema.clone(), None, "{}");
        let request = Request { strict: true, sources: vec![source], ..Request::new(provider) };
        let tools = request.build().map_err(|error| error.to_string())?;
        Ok(tools.first().and_then(|tool| tool.why_not_strict()).map(str::to_owned))
    }
}
