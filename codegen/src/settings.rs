//! The options of one run, and the mistakes that can be made in them.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use toolcast_compile::definitions::{DefinitionsError, Provider, Request};
use toolcast_core::schema::Reading;
use toolcast_core::slim::{self, Collect, PushAll};

use crate::diagnostic::{Problem, misspelt};
use crate::mapping::{EVERY_TOOL, Mapping, Outcomes, Subject};
use crate::source::ToolSource;

type ProviderCheck = fn(Request) -> Option<DefinitionsError>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub reading: Reading,
    pub included: Vec<String>,
    pub excluded: Vec<String>,
    pub keep_all_optional: bool,
    pub keep_optional: Vec<String>,
    pub all_partial: bool,
    pub partial: Vec<String>,
    pub answers: Vec<String>,
    pub deny_warnings: bool,
    pub handler_fallback: bool,
    pub mappings: Vec<Mapping>,
    /// Each with the rewriter, as a pointer so that only a build script that names a provider compiles it.
    pub providers: Vec<(Provider, ProviderCheck)>,
    pub derives: Vec<String>,
    pub attributes: Vec<String>,
    pub tool_renames: Vec<(String, String)>,
    pub type_renames: Vec<ForType>,
    pub type_attributes: Vec<ForType>,
}

/// An option for one generated type.
#[derive(Debug, Clone)]
pub(crate) struct ForType {
    pub tool: String,
    pub name: String,
    pub value: String,
}

/// What the user adds to a type.
#[derive(Clone)]
pub(crate) enum Extra {
    /// A trait that is asked for twice is derived once, so these stand apart from other attributes.
    Derive(syn::Path),
    Attribute(TokenStream),
}

impl Settings {
    pub fn wants(&self, tool: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|name| name == tool);
        (self.included.is_empty() || lists(&self.included)) && !lists(&self.excluded)
    }

    pub fn fills_defaults(&self, tool: &str) -> bool {
        !self.keep_all_optional && !self.keep_optional.iter().any(|name| name == tool)
    }

    pub fn has_partial(&self, tool: &str) -> bool {
        self.all_partial || self.partial.iter().any(|name| name == tool)
    }

    pub fn is_answer(&self, tool: &str) -> bool {
        self.answers.iter().any(|name| name == tool)
    }

    /// Reports options that name no tool among `found`, or that are not Rust.
    pub fn check(&self, found: &[String], problems: &mut Vec<Problem>) {
        let mut named =
            [&self.included[..], &self.excluded, &self.keep_optional, &self.partial, &self.answers]
                .concat();
        named.push_all(self.tool_renames.iter().map(|(tool, _)| tool.clone()));
        named.push_all(self.mappings.iter().filter_map(|mapping| match &mapping.subject {
            Subject::Place { tool, .. } if tool != EVERY_TOOL => Some(tool.clone()),
            _ => None,
        }));
        named.push_all(
            self.type_renames.iter().chain(&self.type_attributes).map(|it| it.tool.clone()),
        );
        for name in named.iter().filter(|name| !found.contains(name)) {
            let help = match misspelt(name, found.iter().map(String::as_str)) {
                Some(meant) => format!("did you mean {meant:?}?"),
                None => "use the name that the model calls".to_owned(),
            };
            let message = format!("an option names the tool {name:?}, which no file defines");
            problems.push(Problem::general(message).help(help));
        }
        problems.push_all(self.mappings.iter().filter_map(Mapping::problem));
        for derive in
            self.derives.iter().filter(|derive| syn::parse_str::<syn::Path>(derive).is_err())
        {
            problems.push(
                Problem::general(format!("{derive:?} cannot be derived"))
                    .help("give one path, such as `Eq` or `::arbitrary::Arbitrary`"),
            );
        }
        for text in
            self.attribute_texts(&|_| true).into_iter().filter(|text| attribute(text).is_none())
        {
            problems.push(
                Problem::general(format!("{text:?} is not an attribute"))
                    .help("write it whole, such as `#[derive(Eq)]`"),
            );
        }
    }

    /// Reports the mappings that have applied nowhere, unless their tool is left out.
    pub fn check_mappings(&self, outcomes: &[&Outcomes], problems: &mut Vec<Problem>) {
        for (at, mapping) in self.mappings.iter().enumerate() {
            let is_wanted = match &mapping.subject {
                Subject::Place { tool, .. } => tool == EVERY_TOOL || self.wants(tool),
                _ => true,
            };
            let applied = outcomes.iter().filter_map(|it| it.get(&at)).max();
            if is_wanted && applied != Some(&true) {
                problems.push(mapping.unused(applied.is_some()));
            }
        }
    }

    /// For one of the types of `tool`, with any repeats.
    pub fn extras(&self, tool: &str, name: &syn::Ident) -> Vec<Extra> {
        let derives = self.derives.iter().filter_map(|it| syn::parse_str(it).ok());
        let mut extras = derives.map(Extra::Derive).collect_vec();
        for text in self.attribute_texts(&|it| it.tool == tool && name == &it.name) {
            extras.append(&mut attribute(text).unwrap_or_default());
        }
        extras
    }

    /// The attributes for every type, and then those for one type that are `wanted`.
    fn attribute_texts(&self, wanted: &dyn Fn(&ForType) -> bool) -> Vec<&str> {
        let mut texts = self.attributes.iter().map(String::as_str).collect_vec();
        texts.push_all(
            self.type_attributes.iter().filter(|it| wanted(it)).map(|it| it.value.as_str()),
        );
        texts
    }

    /// Reports the attributes for a type that is not among `known`, which names those of `tool`.
    pub fn check_types(
        &self,
        tool: &ToolSource,
        mut known: Vec<String>,
        problems: &mut Vec<Problem>,
    ) {
        slim::sort(&mut known);
        let own = self.type_attributes.iter().filter(|option| option.tool == tool.name);
        for ForType { name, tool: owner, .. } in own.filter(|it| !known.contains(&it.name)) {
            let message =
                format!("an attribute is for the type `{name}`, which {owner:?} does not have");
            let help = format!("its types are {}", known.join(", "));
            problems.push(Problem::error(&tool.place, message).help(help));
        }
    }
}

fn attribute(text: &str) -> Option<Vec<Extra>> {
    let attributes = syn::Attribute::parse_outer
        .parse_str(text)
        .ok()
        .filter(|attributes| !attributes.is_empty())?;
    let mut extras = Vec::new();
    for attribute in &attributes {
        let paths = attribute.parse_args_with(Punctuated::<_, syn::Token![,]>::parse_terminated);
        match paths.ok().filter(|_| attribute.path().is_ident("derive")) {
            Some(paths) => extras.push_all(paths.iter().cloned().map(Extra::Derive)),
            None => extras.push(Extra::Attribute(attribute.to_token_stream())),
        }
    }
    Some(extras)
}
