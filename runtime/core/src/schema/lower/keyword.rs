//! One constraint of a schema, under its standard name, with the others beside it.

use super::draft::Draft;
use super::index::Site;
use super::state::Scope;
use crate::json::Json;
use crate::schema::{NodeId, Problem};

/// The constraints of one schema, in the author's order. No name comes twice.
pub(super) struct Constraints<'a> {
    pub id: NodeId,
    pub draft: Draft,
    pub scope: Scope,
    pub written: Vec<(&'static str, Site<'a>)>,
}

impl<'a> Constraints<'a> {
    pub fn site(&self, name: &str) -> Option<&Site<'a>> {
        self.written.iter().find(|(known, _)| *known == name).map(|(_, site)| site)
    }

    pub fn get(&self, name: &str) -> Option<&'a Json> {
        self.site(name).map(|site| site.json)
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.get(flag) == Some(&Json::Bool(true))
    }

    pub fn each(&self) -> impl Iterator<Item = Keyword<'a, '_>> {
        self.written.iter().map(|(name, site)| Keyword { name, site, schema: self })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Keyword<'a, 's> {
    pub name: &'static str,
    /// Its value.
    pub site: &'s Site<'a>,
    pub schema: &'s Constraints<'a>,
}

impl Keyword<'_, '_> {
    pub fn must_be(&self, what: &str) -> Problem {
        Problem::error(&self.site.location, format!("`{}` must be {what}", self.name))
    }
}
