//! The conditions under which a node applies, as boolean formulas over tests of values.

use std::collections::HashMap;

use crate::Interner;
use crate::json::Json;
use crate::schema::print::keywords::{Entries, definition};
use crate::schema::print::printer::Printer;
use crate::schema::{Budget, Condition, NodeId};
use crate::slim::{self, Collect};

/// A formula's index in [`Guards`]. Equal formulas have equal indices.
pub(super) type Guard = usize;

pub(super) const ALWAYS: Guard = 0;
pub(super) const NEVER: Guard = 1;

/// The depth of the value that a test starts from. It can reach a named member or a numbered item
/// of that, but "each item" starts another scope.
pub(super) type Scope = usize;

/// A branch of a union in which no two match together.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Branch {
    /// The depth of the value, the node, and which of its unions.
    pub union: (usize, NodeId, Condition<'static>),
    pub id: NodeId,
}

#[derive(PartialEq, Eq, Hash)]
enum Formula {
    Test(Scope, Json, Option<Branch>),
    Not(Guard),
    /// With its scope, if all the parts have the same.
    All(Option<Scope>, Vec<Guard>),
}

pub(super) struct Guards {
    formulas: Interner<Formula>,
    names: HashMap<Guard, (String, bool)>,
    pub definitions: Entries,
    pub budget: Budget,
}

impl Guards {
    pub fn new(budget: Budget) -> Self {
        let mut formulas = Interner::default();
        formulas.add(Formula::All(None, Vec::new()));
        formulas.add(Formula::Not(ALWAYS));
        Self { formulas, names: HashMap::new(), definitions: Entries::new(), budget }
    }

    pub fn test(&mut self, scope: Scope, schema: Json, branch: Option<Branch>) -> Guard {
        self.formulas.add(Formula::Test(scope, schema, branch))
    }

    pub fn not(&mut self, guard: Guard) -> Guard {
        match *self.formulas[guard] {
            Formula::Not(inner) => inner,
            _ => self.formulas.add(Formula::Not(guard)),
        }
    }

    pub fn any(&mut self, parts: Vec<Guard>) -> Guard {
        let negated = parts.into_iter().map(|part| self.not(part)).collect_vec();
        let none = self.all(negated);
        self.not(none)
    }

    /// Flattened, so that nested conditions do not become a long chain of references.
    pub fn both(&mut self, outer: Guard, inner: Guard) -> Guard {
        self.all([self.conjuncts(outer), vec![inner]].concat())
    }

    /// The parts in each scope are joined first, so that they are asked as one question.
    fn all(&mut self, mut parts: Vec<Guard>) -> Guard {
        self.budget.charge(parts.len());
        if parts.contains(&NEVER) {
            return NEVER;
        }
        parts.retain(|&part| part != ALWAYS);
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

    fn conjuncts(&self, guard: Guard) -> Vec<Guard> {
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

    /// The largest parts of `guards` that have one scope, outermost first.
    pub fn questions(&mut self, guards: &[Guard]) -> Option<Vec<Guard>> {
        let (mut pending, mut found) = (guards.to_vec(), Vec::new());
        while let Some(guard) = pending.pop() {
            self.budget.spend(1)?;
            match &*self.formulas[guard] {
                Formula::Not(inner) => pending.push(*inner),
                Formula::All(None, parts) => pending.extend(parts),
                Formula::All(Some(_), _) | Formula::Test(..) => found.push(guard),
            }
        }
        slim::sort_by_key(&mut found, |&guard| (self.scope(guard), guard));
        found.dedup();
        Some(found)
    }

    /// Takes out of `questions` the first, and others in its scope, of which at most one can hold.
    pub fn take_exclusive(&mut self, questions: &mut Vec<Guard>) -> Vec<Guard> {
        let mut taken: Vec<Guard> = Vec::new();
        questions.retain(|&question| {
            let fits = taken.iter().all(|&other| {
                self.budget.spend(1).is_some()
                    && self.scope(other) == self.scope(question)
                    && self.excludes(other, question)
            });
            taken.extend(fits.then_some(question));
            !fits
        });
        taken
    }

    fn excludes(&self, one: Guard, other: Guard) -> bool {
        let branches = |guard| {
            self.conjuncts(guard).into_iter().filter_map(|part| match &*self.formulas[part] {
                Formula::Test(.., branch) => branch.as_ref(),
                _ => None,
            })
        };
        branches(one).any(|a| branches(other).any(|b| a.union == b.union && a.id != b.id))
    }

    /// What is left of `guard` if, of the sorted `questions`, only `holding` holds.
    pub fn assume(
        &mut self,
        guard: Guard,
        questions: &[Guard],
        holding: Option<Guard>,
    ) -> Option<Guard> {
        self.budget.spend(1)?;
        if questions.binary_search(&guard).is_ok() {
            return Some(if holding == Some(guard) { ALWAYS } else { NEVER });
        }
        let formula = self.formulas[guard].clone();
        match &*formula {
            Formula::Not(inner) => self.assume(*inner, questions, holding).map(|it| self.not(it)),
            Formula::All(None, parts) => {
                let parts = parts.iter().map(|&part| self.assume(part, questions, holding));
                parts.try_collect_vec().map(|parts| self.all(parts))
            }
            Formula::All(Some(_), _) | Formula::Test(..) => Some(guard),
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
                name.clone(),
                Json::object([(if holds { "allOf" } else { "anyOf" }, parts)]),
            ));
            self.names.insert(guard, (name, holds));
        }
        let (name, holds) = &self.names[&guard];
        (Json::object([("$ref", definition(name))]), *holds)
    }
}
