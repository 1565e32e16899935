//! The state that the questions about one pair of schemas share.

use std::collections::HashMap;

use toolcast_core::json::Kinds;
use toolcast_core::schema::{Budget, Graph, Mode, Node, NodeId, NodeSet};

use super::super::pair::Pair;
use super::answer::Answer;
use super::answer::NoValue::Unknown;
use super::claim::{Claim, Claims, Key};

pub struct Solver<'g> {
    pub(super) pair: &'g Pair,
    pub(super) graph: &'g Graph,
    /// The nodes that lead to one for which the mode matters.
    pub(super) implying: NodeSet,
    /// The nodes that lead to one that closes, and to one that has any say in closing.
    pub(super) closing: NodeSet,
    pub(super) keyed: NodeSet,

    pub(super) claims: Claims,
    pub(super) meanings: HashMap<(NodeId, Mode, Kinds), Claim>,
    pub(super) types: HashMap<(NodeId, usize), Claim>,
    pub(super) key_tests: HashMap<(Claim, Key), Option<bool>>,
    pub(super) answers: HashMap<Claim, Answer>,
    /// The goals under way, and whether each has been met again inside itself.
    pub(super) open: HashMap<Claim, bool>,
    /// The goals that were found empty, in that order.
    pub(super) proofs: Vec<Claim>,
    /// The steps that are left for the current question.
    pub budget: Budget,
}

impl<'g> Solver<'g> {
    pub fn new(pair: &'g Pair) -> Self {
        let graph = &pair.graph;
        let nodes = Vec::from_iter(graph.ids());
        let leading_to = |edges: fn(&Node) -> Vec<NodeId>, test: fn(&Node) -> bool| {
            graph.leading_to(&nodes, edges, &|id| test(&graph[id]))
        };
        Self {
            pair,
            graph,
            types: HashMap::new(),
            implying: leading_to(Node::subschemas, |node| {
                node.implies_object && node.kinds != Kinds::OBJECT
            }),
            closing: leading_to(Node::describers, |node| node.closes && !node.opens()),
            keyed: leading_to(Node::describers, |node| {
                node.closes
                    || node.opens()
                    || !(node.properties.is_empty() && node.required.is_empty())
            }),
            claims: Claims::new(),
            meanings: HashMap::new(),
            key_tests: HashMap::new(),
            answers: HashMap::new(),
            open: HashMap::new(),
            proofs: Vec::new(),
            budget: Budget::default(),
        }
    }

    /// A value that each root in `accepting` accepts, and none in `refusing`.
    pub fn find(&mut self, accepting: &[NodeId], refusing: &[NodeId]) -> Answer {
        // These may only have lacked steps.
        self.answers.retain(|_, answer| *answer != Err(Unknown));
        self.key_tests.retain(|_, holds| holds.is_some());
        self.budget.charge(self.answers.len() / 16);
        let mut goal: Vec<Claim> = accepting.iter().map(|&root| self.accepts(root)).collect();
        goal.extend(refusing.iter().map(|&root| !self.accepts(root)));
        self.solve(&goal)
    }
}
