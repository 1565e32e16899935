//! What it takes for a value of one type to match a node, as claims. It mirrors the checker.

use toolcast_codegen::ranges::is_for_every_key;
use toolcast_core::json::{Kinds, Number};
use toolcast_core::schema::{Mode, Node, NodeId};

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
        let id = self.twins[id as usize];
        let mode = if self.implying.contains(&id) { mode } else { Mode::Plain };
        match &self.graph[id] {
            node if node.kinds == Kinds::NONE => Claim::FALSE,
            node if *node == Node::default() => Claim::TRUE,
            _ => self.claims.add(Term::Matches(id, mode)),
        }
    }

    /// `claim` is [`Term::Matches`] of `id` and `mode`, or its negation.
    pub(super) fn unfold(&mut self, claim: Claim, id: NodeId, mode: Mode, kind: Kinds) -> Claim {
        let key = (claim.positive(), kind);
        let meaning = self.meanings.get(&key).copied().unwrap_or_else(|| {
            let meaning = self.meaning(id, mode, kind);
            self.meanings.insert(key, meaning);
            meaning
        });
        meaning.signed(claim.is_positive())
    }

    fn meaning(&mut self, id: NodeId, mode: Mode, kind: Kinds) -> Claim {
        let node = &self.graph[id];
        if !(node.own_kinds(mode) & self.graph.kinds(&[id])).overlaps(kind) {
            return Claim::FALSE;
        }
        let mut parts = Vec::new();
        if let Some(values) = &node.values {
            parts.push(self.claims.listed(values.iter().filter(|it| Kinds::of(it) == kind)));
        }
        match kind {
            Kinds::STRING => self.of_string(node, &mut parts),
            Kinds::INTEGER | Kinds::FRACTION => self.of_number(node, &mut parts),
            Kinds::ARRAY => self.of_array(node, mode, &mut parts),
            Kinds::OBJECT => self.of_object(node, mode, &mut parts),
            _ => {}
        }
        self.in_place(node, mode, kind, &mut parts);
        if unevaluated(node, kind).is_some() {
            parts.push(self.claims.add(Term::Leftovers(id, mode)));
        }
        self.budget.charge(parts.len());
        self.claims.all(parts)
    }

    fn of_string(&mut self, node: &Node, parts: &mut Vec<Claim>) {
        parts.push(self.claims.size(node.min_length, node.max_length));
        parts.extend(node.pattern.as_ref().map(|pattern| self.claims.pattern(pattern)));
        parts.extend(node.format.map(|format| self.claims.add(Term::Format(format))));
    }

    fn of_number(&mut self, node: &Node, parts: &mut Vec<Claim>) {
        let mut above = |bound: &Option<Number>, or_equal, holds| {
            let term = bound.clone().map(|bound| Term::Above { bound, or_equal });
            parts.extend(term.map(|term| self.claims.add(term).signed(holds)));
        };
        above(&node.minimum, true, true);
        above(&node.exclusive_minimum, false, true);
        above(&node.maximum, false, false);
        above(&node.exclusive_maximum, true, false);
        parts.extend(node.multiple_of.clone().map(|step| self.claims.add(Term::Multiple(step))));
    }

    fn of_array(&mut self, node: &Node, mode: Mode, parts: &mut Vec<Claim>) {
        parts.push(self.claims.size(node.min_items, node.max_items));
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
        parts.extend(node.unique_items.then(|| self.claims.add(Term::Unique)));
    }

    fn of_object(&mut self, node: &Node, mode: Mode, parts: &mut Vec<Claim>) {
        // A tag comes first, since it is the quickest way to see that a branch does not match.
        let mut others = Vec::new();
        for (key, member) in &node.properties {
            let list = if self.graph[*member].values.is_some() { &mut *parts } else { &mut others };
            let value = self.matches(*member, mode);
            list.push(self.claims.member(key, value));
        }
        parts.extend(node.required.iter().map(|key| self.claims.has(key)));
        parts.extend(others);
        parts.push(self.claims.size(node.min_properties, node.max_properties));
        for (pattern, member) in &node.pattern_properties {
            let (keys, values) = (self.claims.pattern(pattern), self.matches(*member, mode));
            let keys = if is_for_every_key(node) { Claim::TRUE } else { keys };
            parts.push(self.claims.members(keys, values));
        }
        if let Some(member) = node.additional_properties {
            let (keys, values) = (!self.describes_key(&[node]), self.matches(member, mode));
            parts.push(self.claims.members(keys, values));
        }
        if let Some(keys) = node.property_names.map(|names| self.matches(names, mode)) {
            parts.push(self.claims.members(!keys, Claim::FALSE));
        }
        for (cause, keys) in &node.dependent_required {
            let keys: Vec<Claim> = keys.iter().map(|key| self.claims.has(key)).collect();
            let cases = [!self.claims.has(cause), self.claims.all(keys)];
            parts.push(self.claims.any(cases));
        }
        for (cause, schema) in &node.dependent_schemas {
            let cases = [!self.claims.has(cause), self.matches(*schema, mode)];
            parts.push(self.claims.any(cases));
        }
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
        parts.extend(node.all_of.iter().map(|&part| self.matches(part, mode)));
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
        parts.extend(node.not.map(|negated| !self.matches(negated, Mode::Plain)));
        if let Some(condition) = node.condition.map(|id| self.matches(id, Mode::Plain)) {
            let [then, otherwise] = [node.then, node.otherwise]
                .map(|id| id.map_or(Claim::TRUE, |id| self.matches(id, mode)));
            parts.push(self.claims.either(condition, then, otherwise));
        }
    }

    fn some_branch(&mut self, branches: &[NodeId], mode: Mode) -> Claim {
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
