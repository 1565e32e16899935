//! One keyword of a schema, under its standard name, with the others beside it.

use super::draft::Draft;
use super::index::Located;
use super::state::Scope;
use super::vocabulary::KeywordInfo;
use crate::json::Json;
use crate::schema::{NodeId, Problem};

/// The keywords of one schema that constrain a value, in the author's order. No name comes twice.
pub(super) struct SchemaObject<'a> {
    pub id: NodeId,
    pub draft: Draft,
    pub scope: Scope,
    pub written: Vec<(&'static KeywordInfo, Located<'a>)>,
}

impl<'a> SchemaObject<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Json> {
        self.written.iter().find(|(known, _)| known.name == name).map(|(_, site)| site.json)
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.get(flag) == Some(&Json::Bool(true))
    }

    pub fn each(&self) -> impl Iterator<Item = Keyword<'a, '_>> {
        self.written.iter().map(|(info, site)| Keyword {
            name: info.name,
            info,
            site,
            schema: self,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Keyword<'a, 's> {
    pub name: &'static str,
    pub info: &'static KeywordInfo,
    /// Its value.
    pub site: &'s Located<'a>,
    pub schema: &'s SchemaObject<'a>,
}

impl Keyword<'_, '_> {
    pub fn must_be(&self, what: &str) -> Problem {
        Problem::error(&self.site.location, format!("`{}` must be {what}", self.name))
    }
}
