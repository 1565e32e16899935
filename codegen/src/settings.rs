//! The options of one run, and the mistakes that can be made in them.

use quote::ToTokens;
use syn::parse::Parser;
use toolcast_runtime::Provider;

use crate::diagnostic::{Problem, nearest};
use crate::emit::Extras;
use crate::load::ToolSource;
use crate::name::TypeNames;

/// How a schema is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Reading {
    /// JSON Schema, and also: the arguments are an object, objects that declare properties are
    /// closed, and the common formats are asserted.
    #[default]
    Strict,
    /// Exactly JSON Schema: any root, open objects, and formats as annotations.
    Standard,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub reading: Reading,
    pub included: Vec<String>,
    pub excluded: Vec<String>,
    pub keep_all_optional: bool,
    pub keep_optional: Vec<String>,
    pub deny_warnings: bool,
    pub providers: Vec<Provider>,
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

impl Settings {
    pub fn wants(&self, tool: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|name| name == tool);
        (self.included.is_empty() || lists(&self.included)) && !lists(&self.excluded)
    }

    pub fn fills_defaults(&self, tool: &str) -> bool {
        !self.keep_all_optional && !self.keep_optional.iter().any(|name| name == tool)
    }

    pub fn type_renames_for(&self, tool: &str) -> Vec<(&str, &str)> {
        let own = self.type_renames.iter().filter(|rename| rename.tool == tool);
        own.map(|rename| (rename.name.as_str(), rename.value.as_str())).collect()
    }

    /// Reports options that name no tool among `found`, or that are not Rust.
    pub fn check(&self, found: &[String], problems: &mut Vec<Problem>) {
        let by_type =
            self.type_renames.iter().chain(&self.type_attributes).map(|option| &option.tool);
        let renamed = self.tool_renames.iter().map(|(tool, _)| tool);
        let named = self
            .included
            .iter()
            .chain(&self.excluded)
            .chain(&self.keep_optional)
            .chain(renamed)
            .chain(by_type);
        for name in named.filter(|name| !found.contains(name)) {
            let help = nearest(name, found.iter().map(String::as_str))
                .map(|meant| format!("did you mean {meant:?}?"));
            let problem = Problem::general(format!(
                "an option names the tool {name:?}, which no file defines"
            ));
            problems.push(
                problem
                    .help(help.unwrap_or_else(|| "use the name that the model calls".to_owned())),
            );
        }
        for derive in
            self.derives.iter().filter(|derive| syn::parse_str::<syn::Path>(derive).is_err())
        {
            problems.push(
                Problem::general(format!("{derive:?} cannot be derived"))
                    .help("give one path, such as `Eq` or `::arbitrary::Arbitrary`"),
            );
        }
        let attributes =
            self.attributes.iter().chain(self.type_attributes.iter().map(|option| &option.value));
        for text in attributes.filter(|text| attribute(text).is_none()) {
            problems.push(
                Problem::general(format!("{text:?} is not an attribute"))
                    .help("write it whole, such as `#[derive(Eq)]`"),
            );
        }
    }

    pub fn extras_for(
        &self,
        tool: &ToolSource,
        names: &TypeNames,
        problems: &mut Vec<Problem>,
    ) -> Extras {
        let mut attributes: Vec<_> =
            self.attributes.iter().filter_map(|text| Some((None, attribute(text)?))).collect();
        for option in self.type_attributes.iter().filter(|option| option.tool == tool.name) {
            let mut known: Vec<String> =
                names.values().map(|name| name.ident.to_string()).collect();
            known.sort_unstable();
            if !known.contains(&option.name) {
                let message = format!(
                    "an attribute is for the type `{}`, which {:?} does not have",
                    option.name, tool.name
                );
                problems.push(
                    Problem::error(&tool.place, message)
                        .help(format!("its types are {}", known.join(", "))),
                );
            }
            attributes
                .extend(attribute(&option.value).map(|tokens| (Some(option.name.clone()), tokens)));
        }
        Extras {
            derives: self.derives.iter().filter_map(|derive| syn::parse_str(derive).ok()).collect(),
            attributes,
        }
    }
}

fn attribute(text: &str) -> Option<proc_macro2::TokenStream> {
    let attributes = syn::Attribute::parse_outer
        .parse_str(text)
        .ok()
        .filter(|attributes| !attributes.is_empty())?;
    Some(attributes.iter().flat_map(ToTokens::to_token_stream).collect())
}
