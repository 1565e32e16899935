//! Lowering: schemas as people write them become one graph.
//!
//! Afterwards every reference is a valid id, drafts and dialects are gone, the [`Reading`] is part of
//! the nodes, and no chain of subschemas that apply to one value loops or runs deep. Time and
//! memory are linear in the documents, or the schema is refused.

mod applicators;
mod assertions;
mod chains;
mod dialect;
mod discriminator;
mod draft;
mod index;
mod keyword;
mod mistakes;
mod object;
mod reference;
mod state;
#[cfg(test)]
mod tests;
mod uri;
mod vocabulary;

pub use self::index::Document;
use self::index::Index;
use self::state::Lowerer;
pub use self::state::{MAX_NODES, too_large};
use crate::json::Kinds;
use crate::schema::{Graph, Node, NodeId, NodeSet, Notes, Problem, Reading};
use crate::slim::Collect;

/// A document to lower, by its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Root {
    /// Under the strict reading, it is a closed object.
    Arguments(usize),
    Output(usize),
}

#[derive(Debug)]
pub struct Lowered {
    pub graph: Graph,
    /// The node of each root, unless it leads to an error.
    pub roots: Vec<Option<NodeId>>,
    pub problems: Vec<Problem>,
}

/// Lowers `roots`, and all that they refer to among `documents`.
pub fn lower(documents: &[Document<'_>], roots: &[Root], reading: Reading) -> Lowered {
    let mut lowerer = Lowerer::new(Index::new(documents), reading);
    let ids = roots.iter().map(|&root| lowerer.lower_root(root)).collect_vec();
    let copies = lowerer.apply_discriminators();
    lowerer.cut_chains();
    lowerer.unquote_moved_enums();
    lowerer.report_other_inherited_types();
    let Lowerer { mut graph, problems, failed, .. } = lowerer;
    let (nodes, mut failed) = (Vec::from_iter(graph.ids()), NodeSet::of(&failed));
    for (original, copy) in copies {
        if failed.contains(&original) {
            failed.insert(copy);
        }
    }
    let unusable = graph.leading_to(&nodes, Node::subschemas, &|id| failed.contains(&id));
    let mut referred = NodeSet::default();
    for id in graph.ids() {
        referred.add_all(&graph[id].all_of);
    }
    let finish = |(root, id): (&Root, NodeId)| match root {
        _ if unusable.contains(&id) => None,
        Root::Arguments(_) if reading == Reading::Strict => {
            Some(close_root(&mut graph, id, referred.contains(&id)))
        }
        _ => Some(id),
    };
    let roots = roots.iter().zip(ids).map(finish).collect_vec();
    Lowered { graph, roots, problems }
}

impl Lowerer<'_> {
    fn lower_root(&mut self, root: Root) -> NodeId {
        let (Root::Arguments(document) | Root::Output(document)) = root;
        let site = self.index.root(document);
        let id = self.begin_root(site.clone());
        if root == Root::Arguments(document) {
            self.report_stray_parameters(id, &site);
        }
        while let Some((next, site, scope)) = self.next_pending(id) {
            self.lower_schema(next, &site, scope);
        }
        id
    }
}

/// The strict reading's root is a closed object. References to the root do not inherit that.
fn close_root(graph: &mut Graph, root: NodeId, is_referred_to: bool) -> NodeId {
    let node = &graph[root];
    if node.closes && (node.kinds == Kinds::OBJECT || node.implies_object) {
        return root;
    }
    if is_referred_to {
        let wrapper =
            Node { kinds: Kinds::OBJECT, closes: true, all_of: vec![root], ..Node::default() };
        return graph
            .add(wrapper, Notes { references: 1, ..Notes::at(&graph.notes(root).location) });
    }
    graph.change(root, |node| (node.kinds, node.closes) = (node.kinds & Kinds::OBJECT, true));
    root
}
