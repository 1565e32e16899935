//! The lowered schemas of a toolset, or of one schema that came at run time.

use std::collections::{HashMap, HashSet};
use std::ops::Index;

use super::node_info::NodeInfo;
use super::{Location, Node, NodeId, Notes, reach};
use crate::slim::Collect;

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
            [only] if edges(&self[only]).is_empty() => vec![only],
            _ => reach(roots, &|id| edges(&self[id])),
        }
    }

    /// Those of `nodes` from which `edges` lead to a target, in any number of steps.
    pub fn leading_to(
        &self,
        nodes: &[NodeId],
        edges: fn(&Node) -> Vec<NodeId>,
        is_target: &dyn Fn(NodeId) -> bool,
    ) -> HashSet<NodeId> {
        let targets = nodes.iter().copied().filter(|&id| is_target(id)).collect_vec();
        let users = if targets.is_empty() { HashMap::new() } else { self.users(nodes, edges) };
        reach(&targets, &|id| users.get(&id).cloned().unwrap_or_default()).into_iter().collect_set()
    }

    /// Those of `nodes` from which `edges` go on without end. `nodes` must hold all that they lead to.
    pub fn leading_to_cycles(
        &self,
        nodes: &[NodeId],
        edges: fn(&Node) -> Vec<NodeId>,
    ) -> HashSet<NodeId> {
        let users = self.users(nodes, edges);
        let mut left: HashMap<NodeId, usize> =
            nodes.iter().map(|&id| (id, edges(&self[id]).len())).collect_map();
        let mut finite = nodes.iter().copied().filter(|id| left[id] == 0).collect_vec();
        while let Some(id) = finite.pop() {
            for &user in users.get(&id).into_iter().flatten() {
                left.entry(user).and_modify(|count| *count -= 1);
                finite.extend((left[&user] == 0).then_some(user));
            }
        }
        nodes.iter().copied().filter(|id| left[id] > 0).collect_set()
    }

    /// `edges` the other way round.
    fn users(
        &self,
        nodes: &[NodeId],
        edges: fn(&Node) -> Vec<NodeId>,
    ) -> HashMap<NodeId, Vec<NodeId>> {
        let mut users: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
        for &id in nodes {
            edges(&self[id]).into_iter().for_each(|used| users.entry(used).or_default().push(id));
        }
        users
    }

    /// A graph of only what `roots` need, and where each of its nodes went.
    pub fn extract(&self, roots: &[NodeId]) -> (Self, HashMap<NodeId, NodeId>) {
        let kept = self.reach(roots, Node::subschemas);
        let moved: HashMap<NodeId, NodeId> = kept.iter().copied().zip(0..).collect_map();
        let mut part = Self::default();
        for id in kept {
            let mut node = self[id].clone();
            node.links_mut().for_each(|link| *link = moved[link]);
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
