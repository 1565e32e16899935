//! What it takes for a value of one type to match a node, as claims. It mirrors the checker.

use toolcast_codegen::ranges::for_every_key;
use toolcast_core::json::Kinds;
use toolcast_core::schema::{Condition, Constraint, Edge, Mode, Node, NodeId};

use super::claim::{Claim, Term};
use super::solver::Solver;

impl Solver<'_> {
    /// The code that is generated for `root` accepts it.
    pub(super) fn accepts(&mut self, root: NodeId) -> Claim {
        let parts = [self.passes(&[root]), self.fits(root)];
        self.claims.all(parts)
    }

    /// It passes all of `nodes`, closing included.
    pub(super) fn passes(&mut self, nodes: &[NodeId]) -> Claim {
        let mut parts = Vec::from_iter(nodes.iter().map(|&id| self.matches(id, Mode::Strict)));
        parts.push(self.closes(nodes.to_vec()));
        self.claims.all(parts)
    }

    pub(super) fn matches(&mut self, id: NodeId, mode: Mode) -> Claim {
        let id = self.pair.canonical[id as usize];
        let mode = if self.implying.contains(&id) { mode } else { Mode::Plain };
        match &self.graph[id] {
            node if node.kinds == Kinds::NONE => Claim::FALSE,
            node if *node == Node::default() => Claim::TRUE,
            _ => self.claims.add(Term::Matches(id, mode)),
        }
    }

    /// The meaning of [`Term::Matches`].
    pub(super) fn meaning(&mut self, id: NodeId, mode: Mode, kind: Kinds) -> Claim {
        if let Some(&known) = self.meanings.get(&(id, mode, kind)) {
            return known;
        }
        let node = &self.graph[id];
        if !(node.own_kinds(mode) & self.graph.kinds(&[id])).overlaps(kind) {
            return Claim::FALSE;
        }
        let mut parts = Vec::new();
        if let Some(values) = &node.values {
            parts.push(self.claims.listed(values.iter().filter(|it| Kinds::of(it) == kind)));
        }
        let children = match kind {
            Kinds::ARRAY => self.of_items(node, mode),
            Kinds::OBJECT => self.of_members(node, mode, &mut parts),
            _ => Vec::new(),
        };
        let own = node.constraints().filter(|it| it.kinds().overlaps(kind));
        parts.extend(own.map(|constraint| self.satisfies(constraint)).chain(children));
        self.in_place(node, mode, kind, &mut parts);
        if unevaluated(node, kind).is_some() {
            parts.push(self.claims.add(Term::Unevaluated(id, mode)));
        }
        self.budget.charge(parts.len() + node.required.len() + node.dependent_required.len());
        *self.meanings.entry((id, mode, kind)).or_insert(self.claims.all(parts))
    }

    fn satisfies(&mut self, constraint: Constraint<'_>) -> Claim {
        use Constraint::*;
        let claims = &mut self.claims;
        match constraint {
            Format(format) => claims.add(Term::Format(format)),
            Pattern(pattern) => claims.pattern(pattern),
            Minimum(bound) => claims.above(bound, true),
            ExclusiveMinimum(bound) => claims.above(bound, false),
            Maximum(bound) => !claims.above(bound, false),
            ExclusiveMaximum(bound) => !claims.above(bound, true),
            MultipleOf(step) => claims.add(Term::Multiple(step.clone())),
            MinLength(min) | MinItems(min) | MinProperties(min) => claims.at_least(min),
            MaxLength(max) | MaxItems(max) | MaxProperties(max) => {
                !claims.at_least(max.saturating_add(1))
            }
            // These go with `contains`.
            MinContains(_) | MaxContains(_) => Claim::TRUE,
            UniqueItems => claims.add(Term::Unique),
            Required(keys) => claims.has_all(keys),
            DependentRequired(rules) => {
                let rules = Vec::from_iter(rules.iter().map(|(key, keys)| {
                    let cases = [!claims.has(key), claims.has_all(keys)];
                    claims.any(cases)
                }));
                claims.all(rules)
            }
        }
    }

    fn of_items(&mut self, node: &Node, mode: Mode) -> Vec<Claim> {
        let mut parts = Vec::new();
        for (position, &item) in node.prefix_items.iter().enumerate() {
            let item = self.matches(item, mode);
            parts.push(self.claims.item(position, item));
        }
        if let Some(item) = node.items.map(|item| self.matches(item, mode)) {
            parts.push(self.claims.items_from(node.prefix_items.len(), item));
        }
        if let Some(item) = node.contains.map(|item| self.matches(item, Mode::Plain)) {
            parts.push(self.claims.count(0, item, node.min_contains.unwrap_or(1)));
            let too_many = node.max_contains.map(|max| max.saturating_add(1));
            parts.extend(too_many.map(|count| !self.claims.count(0, item, count)));
        }
        parts
    }

    /// Tags go to `first`, since they are the quickest way to see that a branch does not match.
    fn of_members(&mut self, node: &Node, mode: Mode, first: &mut Vec<Claim>) -> Vec<Claim> {
        let mut parts = Vec::new();
        for (key, member) in &node.properties {
            let list = if self.graph[*member].values.is_some() { &mut *first } else { &mut parts };
            let value = self.matches(*member, mode);
            list.push(self.claims.member(key, value));
        }
        for (pattern, member) in &node.pattern_properties {
            let (keys, values) = (self.claims.pattern(pattern), self.matches(*member, mode));
            let keys = if for_every_key(node).is_some() { Claim::TRUE } else { keys };
            parts.push(self.claims.members(keys, values));
        }
        if let Some(member) = node.additional_properties {
            let (keys, values) = (!self.describes_key(&[node]), self.matches(member, mode));
            parts.push(self.claims.members(keys, values));
        }
        if let Some(keys) = node.property_names.map(|names| self.matches(names, mode)) {
            parts.push(self.claims.members(!keys, Claim::FALSE));
        }
        parts
    }

    /// Of a key: that the `properties` or `patternProperties` of one of `nodes` have it.
    pub(super) fn describes_key(&mut self, nodes: &[&Node]) -> Claim {
        let names = nodes.iter().flat_map(|node| &node.properties).map(|(key, _)| key.as_str());
        self.budget.charge(names.clone().count());
        let mut ways = vec![self.claims.named(names)];
        let patterns = nodes.iter().flat_map(|node| &node.pattern_properties);
        ways.extend(patterns.map(|(pattern, _)| self.claims.pattern(pattern)));
        self.claims.any(ways)
    }

    fn in_place(&mut self, node: &Node, mode: Mode, kind: Kinds, parts: &mut Vec<Claim>) {
        let graph = self.graph;
        let possible = |branches: &[NodeId]| -> Vec<NodeId> {
            branches.iter().copied().filter(|&id| graph.kinds(&[id]).overlaps(kind)).collect()
        };
        for edge in node.edges() {
            let part = match edge.condition {
                Condition::AnyOf | Condition::OneOf | Condition::If => continue,
                Condition::Not => !self.matches(edge.target, Mode::Plain),
                Condition::Always | Condition::Then(_) | Condition::Else(_) | Condition::Has(_) => {
                    let cases = [!self.applies(edge, mode, kind), self.matches(edge.target, mode)];
                    self.claims.any(cases)
                }
            };
            parts.push(part);
        }
        if !node.any_of.is_empty() {
            parts.push(self.some_branch(&possible(&node.any_of), mode));
        }
        if !node.one_of.is_empty() {
            let branches = possible(&node.one_of);
            parts.push(if kind == Kinds::OBJECT && graph.are_tagged_apart(&branches) {
                self.some_branch(&branches, mode)
            } else {
                self.one_and_none(&branches, mode).0
            });
        }
    }

    /// The claim under which what the target of `edge` looks at counts as evaluated.
    pub(super) fn applies(&mut self, edge: Edge<'_>, mode: Mode, kind: Kinds) -> Claim {
        match edge.condition {
            Condition::Always => Claim::TRUE,
            Condition::AnyOf | Condition::OneOf => self.matches(edge.target, mode),
            Condition::If => self.matches(edge.target, Mode::Plain),
            Condition::Then(test) => self.matches(test, Mode::Plain),
            Condition::Else(test) => !self.matches(test, Mode::Plain),
            Condition::Has(key) if kind == Kinds::OBJECT => self.claims.has(key),
            Condition::Has(_) | Condition::Not => Claim::FALSE,
        }
    }

    pub(super) fn some_branch(&mut self, branches: &[NodeId], mode: Mode) -> Claim {
        let branches: Vec<Claim> = branches.iter().map(|&id| self.matches(id, mode)).collect();
        self.claims.any(branches)
    }

    /// That exactly one of `branches` matches, and that none does. Halving keeps both linear in size.
    fn one_and_none(&mut self, branches: &[NodeId], mode: Mode) -> (Claim, Claim) {
        match *branches {
            [] => (Claim::FALSE, Claim::TRUE),
            [only] => {
                let (counts, passes) = (self.matches(only, Mode::Plain), self.matches(only, mode));
                (self.claims.all([counts, passes]), !counts)
            }
            _ => {
                let (left, right) = branches.split_at(branches.len() / 2);
                let (left, right) = (self.one_and_none(left, mode), self.one_and_none(right, mode));
                let cases =
                    [self.claims.all([left.0, right.1]), self.claims.all([right.0, left.1])];
                (self.claims.any(cases), self.claims.all([left.1, right.1]))
            }
        }
    }
}

pub(super) fn unevaluated(node: &Node, kind: Kinds) -> Option<NodeId> {
    match kind {
        Kinds::ARRAY => node.unevaluated_items,
        Kinds::OBJECT => node.unevaluated_properties,
        _ => None,
    }
}
