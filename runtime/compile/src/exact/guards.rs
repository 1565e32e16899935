//! The conditions under which a node applies, as boolean formulas over tests of values.

use std::collections::HashMap;

use super::grouped::grouped;
use crate::Interner;
use crate::json::Json;
use crate::pattern::combine;
use crate::schema::print::keywords::{Entries, definition};
use crate::schema::print::printer::Printer;
use crate::schema::{Budget, Condition, Mode, NodeId};
use crate::slim::{self, Collect};

/// A formula's index in [`Guards`]. Equal formulas have equal indices.
pub(super) type Guard = usize;

pub(super) const ALWAYS: Guard = 0;
pub(super) const NEVER: Guard = 1;

/// Where a test is asked. Outer scopes sort first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Scope {
    /// The depth of the value that the test starts from. It can reach a named member or a numbered
    /// item of that, but "each item" starts another scope.
    pub depth: usize,
    /// Whether it is asked of the name of each member of that value. It is then a pattern.
    pub is_name: bool,
}

/// Some tests of the value at a depth, of which at most one holds.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Choice {
    /// The branches of one of a node's unions.
    Union(usize, NodeId, Condition<'static>, Mode),
    /// What the member with this key can be.
    Tag(usize, String),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Formula {
    Test(Scope, Json, Option<Choice>),
    Not(Guard),
    /// With its scope, if all the parts have the same.
    All(Option<Scope>, Vec<Guard>),
}

pub(super) struct Guards {
    pub formulas: Interner<Formula>,
    /// For a test that only asks for a tag, the options of a [`Choice::Tag`] under which it holds.
    pub tags: HashMap<Guard, Vec<Guard>>,
    names: HashMap<Guard, (String, bool)>,
    pub definitions: Entries,
    pub budget: Budget,
}

impl Guards {
    pub fn new(budget: Budget) -> Self {
        let mut formulas = Interner::default();
        formulas.add(Formula::All(None, Vec::new()));
        formulas.add(Formula::Not(ALWAYS));
        let (tags, names, definitions) = Default::default();
        Self { formulas, tags, names, definitions, budget }
    }

    pub fn test(&mut self, scope: Scope, schema: Json, choice: Option<Choice>) -> Guard {
        self.formulas.add(Formula::Test(scope, schema, choice))
    }

    pub fn not(&mut self, guard: Guard) -> Guard {
        match *self.formulas[guard] {
            Formula::Not(inner) => inner,
            _ => self.formulas.add(Formula::Not(guard)),
        }
    }

    /// Parts that end in the same inner test become one, so that they ask one question further out.
    pub fn any(&mut self, parts: Vec<Guard>) -> Guard {
        let split = parts.into_iter().map(|part| match &*self.formulas[part] {
            Formula::All(None, parts) if part != ALWAYS => {
                (parts[parts.len() - 1], parts[..parts.len() - 1].to_vec())
            }
            _ => (part, Vec::new()),
        });
        let mut negated = Vec::new();
        for (inner, mut outer) in grouped(split.collect_vec()) {
            let mut parts = if outer.len() == 1 || outer.iter().all(Vec::is_empty) {
                outer.swap_remove(0)
            } else {
                let outer = outer.into_iter().map(|parts| self.all(parts)).collect_vec();
                vec![self.any(outer)]
            };
            parts.push(inner);
            let part = self.all(parts);
            negated.push(self.not(part));
        }
        let none = self.all(negated);
        self.not(none)
    }

    /// Flattened, so that nested conditions do not become a long chain of references.
    pub fn both(&mut self, outer: Guard, inner: Guard) -> Guard {
        self.all([self.conjuncts(outer), vec![inner]].concat())
    }

    /// The parts in each scope are joined first, so that they are asked as one question.
    pub fn all(&mut self, mut parts: Vec<Guard>) -> Guard {
        self.budget.charge(parts.len());
        if parts.contains(&NEVER) {
            return NEVER;
        }
        // Short conjunctions are spliced in, so that references to them do not nest deeply.
        for part in std::mem::take(&mut parts) {
            match &*self.formulas[part] {
                Formula::All(_, inner) if inner.len() <= 8 => parts.extend(inner),
                _ => parts.push(part),
            }
        }
        slim::sort_by_key(&mut parts, |&part| (self.scope(part), part));
        parts.dedup();
        let scopes = parts.chunk_by(|&a, &b| self.scope(a) == self.scope(b)).collect_vec();
        let joined = scopes.iter().map(|parts| self.join(self.scope(parts[0]), parts.to_vec()));
        let joined = joined.collect_vec();
        self.join(None, joined)
    }

    fn join(&mut self, scope: Option<Scope>, parts: Vec<Guard>) -> Guard {
        if let [only] = parts[..] { only } else { self.formulas.add(Formula::All(scope, parts)) }
    }

    pub fn conjuncts(&self, guard: Guard) -> Vec<Guard> {
        match &*self.formulas[guard] {
            Formula::All(_, parts) => {
                parts.iter().flat_map(|&part| self.conjuncts(part)).collect_vec()
            }
            _ => vec![guard],
        }
    }

    /// The one scope of all its tests, if it has one. It can then be printed as a schema.
    pub fn scope(&self, guard: Guard) -> Option<Scope> {
        match *self.formulas[guard] {
            Formula::Test(scope, ..) => Some(scope),
            Formula::Not(inner) => self.scope(inner),
            Formula::All(scope, _) => scope,
        }
    }

    /// A pattern for a guard on a name, and whether the guard holds where it is found or where not.
    pub fn pattern(&mut self, guard: Guard) -> Option<(String, bool)> {
        let formula = self.formulas[guard].clone();
        match &*formula {
            Formula::Test(_, source, _) => Some((source.as_str()?.to_owned(), true)),
            Formula::Not(inner) => self.pattern(*inner).map(|(source, holds)| (source, !holds)),
            Formula::All(_, parts) => {
                let parts = parts.iter().map(|&part| self.pattern(part)).try_collect_vec()?;
                if parts.iter().any(|(_, holds)| *holds) {
                    return Some((combine::all(&parts, &mut self.budget)?, true));
                }
                let sources = parts.iter().map(|(source, _)| source.as_str()).collect_vec();
                Some((combine::any(&sources, &mut self.budget)?, false))
            }
        }
    }

    /// A schema for a guard that has one scope, and whether the guard holds where it matches or where
    /// it does not. What joins several tests is defined once.
    pub fn print(&mut self, guard: Guard, printer: &mut Printer<'_>) -> (Json, bool) {
        let formula = self.formulas[guard].clone();
        let parts = match &*formula {
            Formula::Test(_, schema, _) => {
                self.budget.charge(schema.size() / 16);
                return (schema.clone(), true);
            }
            Formula::Not(inner) => {
                let (schema, holds) = self.print(*inner, printer);
                return (schema, !holds);
            }
            Formula::All(_, parts) => parts,
        };
        if !self.names.contains_key(&guard) {
            let parts = parts.iter().map(|&part| self.print(part, printer)).collect_vec();
            // "None of these" reads better as the opposite of an `anyOf`.
            let holds = parts.iter().any(|(_, holds)| *holds);
            let signed = |(schema, sign)| {
                if sign == holds { schema } else { Json::object([("not", schema)]) }
            };
            let parts = Json::Array(parts.into_iter().map(signed).collect_vec());
            let name = printer.new_name(Some("When"));
            self.definitions.push((
                name.clone().into(),
                Json::object([(if holds { "allOf" } else { "anyOf" }, parts)]),
            ));
            self.names.insert(guard, (name, holds));
        }
        let (name, holds) = &self.names[&guard];
        (Json::object([("$ref", definition(name))]), *holds)
    }
}
