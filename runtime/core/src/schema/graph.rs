//! The lowered schemas of a toolset, or of one schema that came at run time.

use std::ops::Index;

use super::node_info::NodeInfo;
use super::{IdMap, Location, Node, NodeId, NodeSet, Notes, positions, reach};
use crate::slim::{Collect, PushAll};

/// Nodes, each with its notes and its `NodeInfo`. Once lowering is over, nodes are added but never changed.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    notes: Vec<Notes>,
    infos: Vec<NodeInfo>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Graph {
    pub fn with_capacity(count: usize) -> Self {
        let (nodes, notes) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { nodes, notes, infos: Vec::with_capacity(count) }
    }

    pub fn ids(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn notes(&self, id: NodeId) -> &Notes {
        &self.notes[id as usize]
    }

    pub fn each(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Node> + Clone {
        nodes.iter().map(|&id| &self[id])
    }

    pub fn add(&mut self, mut node: Node, notes: Notes) -> NodeId {
        node.rare.shrink();
        self.infos.push(NodeInfo::of(&node));
        self.nodes.push(node);
        self.notes.push(notes);
        (self.nodes.len() - 1) as NodeId
    }

    /// `roots` and all that `edges` leads to from them, depth first and once each.
    pub fn reach(&self, roots: &[NodeId], edges: fn(&Node) -> Vec<NodeId>) -> Vec<NodeId> {
        match *roots {
            [] => Vec::new(),
            [only] if self[only].is_bare() => vec![only],
            _ => reach(roots, &|id| edges(&self[id])),
        }
    }

    /// Those of `nodes` from which `edges` lead to a target, in any number of steps.
    pub fn leading_to(
        &self,
        nodes: &[NodeId],
        edges: fn(&Node) -> Vec<NodeId>,
        is_target: &dyn Fn(NodeId) -> bool,
    ) -> NodeSet {
        let mut pending = nodes.iter().copied().filter(|&id| is_target(id)).collect_vec();
        let mut found = NodeSet::of(&pending);
        if pending.is_empty() {
            return found;
        }
        // A bare node leads nowhere, so it is found only if it is a target.
        let users = self.users(nodes, edges, &|id| !self[id].is_bare() || found.contains(&id));
        while let Some(id) = pending.pop() {
            pending.push_all(users.of(id).filter(|&user| found.insert(user)));
        }
        found
    }

    /// Those of `nodes` from which `edges` go on without end. `nodes` must hold all that they lead to.
    pub fn leading_to_cycles(&self, nodes: &[NodeId], edges: fn(&Node) -> Vec<NodeId>) -> NodeSet {
        let users = self.users(nodes, edges, &|_| true);
        let mut left: IdMap<NodeId, NodeId> = IdMap::default();
        for &id in nodes {
            left.insert(id, edges(&self[id]).len() as NodeId);
        }
        let mut finite = nodes.iter().copied().filter(|id| left[id] == 0).collect_vec();
        while let Some(id) = finite.pop() {
            for user in users.of(id) {
                left.entry(user).and_modify(|count| *count -= 1);
                finite.extend((left[&user] == 0).then_some(user));
            }
        }
        NodeSet::of(&nodes.iter().copied().filter(|id| left[id] > 0).collect_vec())
    }

    fn users(
        &self,
        nodes: &[NodeId],
        edges: fn(&Node) -> Vec<NodeId>,
        is_wanted: &dyn Fn(NodeId) -> bool,
    ) -> Users {
        let mut users = Users::default();
        for &id in nodes.iter().filter(|&&id| !self[id].is_bare()) {
            for used in edges(&self[id]) {
                if is_wanted(used) {
                    let before = users.latest.insert(used, users.links.len() as u32);
                    users.links.push((id, before));
                }
            }
        }
        users
    }

    /// A graph of only what `roots` need, and where each of its nodes went.
    pub fn extract(&self, roots: &[NodeId]) -> (Self, IdMap<NodeId, NodeId>) {
        let kept = self.reach(roots, Node::subschemas);
        let (mut part, moved) = (Self::with_capacity(kept.len()), positions(&kept));
        for id in kept {
            let mut node = self[id].clone();
            if !node.is_bare() {
                node.links_mut().for_each(|link| *link = moved[link]);
            }
            part.add(node, self.notes(id).clone());
        }
        (part, moved)
    }

    #[inline]
    pub fn info(&self, id: NodeId) -> &NodeInfo {
        &self.infos[id as usize]
    }

    /// For lowering alone, which asks nothing that other nodes' infos would remember.
    pub fn change<T>(&mut self, id: NodeId, edit: impl FnOnce(&mut Node) -> T) -> T {
        let outcome = edit(&mut self.nodes[id as usize]);
        self.nodes[id as usize].rare.shrink();
        self.infos[id as usize] = NodeInfo::of(&self[id]);
        outcome
    }

    /// Frees what only lowering needed: locations, cached answers and room to grow.
    pub fn shrink(&mut self) {
        for id in self.ids() {
            self.notes[id as usize].location = Location::default();
            self.infos[id as usize].forget();
        }
        self.nodes.shrink_to_fit();
        self.notes.shrink_to_fit();
        self.infos.shrink_to_fit();
    }

    pub fn notes_mut(&mut self, id: NodeId) -> &mut Notes {
        &mut self.notes[id as usize]
    }
}

/// Edges the other way round, as a linked list for each node.
#[derive(Default)]
struct Users {
    latest: IdMap<NodeId, u32>,
    /// A user, and the link before it.
    links: Vec<(NodeId, Option<u32>)>,
}

impl Users {
    fn of(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut next = self.latest.get(&id).copied();
        std::iter::from_fn(move || {
            let (user, before) = self.links[next? as usize];
            next = before;
            Some(user)
        })
    }
}
