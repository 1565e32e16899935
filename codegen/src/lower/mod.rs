//! Lowering: schemas as people write them become one graph of nodes for each tool.
//!
//! Afterwards every reference is a valid id, drafts and dialects are gone, the reading is part of
//! the nodes, and no chain of subschemas that apply to one value loops or runs deep.

mod applicators;
mod assertions;
mod chains;
mod draft;
pub(crate) mod graph;
mod index;
mod reference;
mod schema;

use std::collections::{BTreeMap, HashMap, VecDeque};

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId};

use self::draft::{Draft, STRUCTURAL};
use self::graph::{Graph, Notes};
pub(crate) use self::index::Index;
use self::index::{ResourceId, Site};
use crate::Reading;
use crate::diagnostic::{Problem, Severity};
use crate::load::{Place, SchemaSource, ToolSource};

/// Stops dynamic references and unions from multiplying without end.
pub(crate) const MAX_NODES: usize = 200_000;

#[derive(Debug)]
pub(crate) struct Lowered {
    pub graph: Graph,
    pub input: NodeId,
    pub output: Option<NodeId>,
}

/// For each dynamic anchor, the outermost resource on the way here that has it.
type Scope<'a> = BTreeMap<&'a str, ResourceId>;

struct Lowerer<'a, 'p> {
    index: &'p Index<'a>,
    reading: Reading,
    graph: Graph,
    ids: HashMap<(*const Json, Scope<'a>), NodeId>,
    pending: VecDeque<(NodeId, Site<'a>, Scope<'a>)>,
    problems: &'p mut Vec<Problem>,
}

/// `None` if the tool's schemas have an error.
pub(crate) fn lower(
    tool: &ToolSource,
    index: &Index<'_>,
    reading: Reading,
    problems: &mut Vec<Problem>,
) -> Option<Lowered> {
    let before = problems.len();
    problems.extend(properties_without_their_keyword(&tool.input));
    let mut lowerer = Lowerer {
        index,
        reading,
        graph: Graph::default(),
        ids: HashMap::new(),
        pending: VecDeque::new(),
        problems,
    };
    let mut input = lowerer.id(index.root(&tool.input), &Scope::new());
    let output = tool.output.as_ref().map(|output| lowerer.id(index.root(output), &Scope::new()));
    while let Some((id, site, scope)) = lowerer.pending.pop_front() {
        if lowerer.graph.len() > MAX_NODES {
            lowerer.problems.push(too_large(&tool.input.place));
            return None;
        }
        lowerer.lower_schema(id, &site, &scope);
    }
    let mut graph = lowerer.graph;
    if reading == Reading::Strict {
        input = close_root(&mut graph, input);
    }
    chains::check(&graph, problems);
    let failed = problems[before..].iter().any(|problem| problem.severity == Severity::Error);
    (!failed).then_some(Lowered { graph, input, output })
}

/// Left alone, `{"city": {"type": "string"}}` is a schema of unknown keywords, and takes no arguments.
fn properties_without_their_keyword(schema: &SchemaSource) -> Option<Problem> {
    let members = schema.json.as_object()?;
    let is_keyword = |name: &str| Draft::Unnamed.has(name).is_some() && name != "required";
    let stray = |(name, value): &&(String, Json)| {
        !STRUCTURAL.contains(&name.as_str())
            && !name.starts_with("x-")
            && value.get("type").and_then(Json::as_str).and_then(assertions::kinds_named).is_some()
    };
    let (name, _) = members
        .iter()
        .find(stray)
        .filter(|_| members.iter().all(|(name, _)| name == "type" || !is_keyword(name)))?;
    let problem = Problem::warning(
        &schema.place.child(name),
        format!("{name:?} looks like a parameter, but is not under `properties`"),
    );
    Some(problem.at_key().help("write {\"type\": \"object\", \"properties\": {...}}; as it is, the tool declares no parameters"))
}

pub(crate) fn too_large(place: &Place) -> Problem {
    Problem::error(place, format!("this schema expands to more than {MAX_NODES} subschemas"))
        .help("split the tool, or combine fewer unions and references under `allOf`")
}

impl<'a> Lowerer<'a, '_> {
    /// The id of a subschema, which is queued the first time that it is seen.
    fn id(&mut self, site: Site<'a>, outer: &Scope<'a>) -> NodeId {
        let mut scope = outer.clone();
        for (name, _) in &self.index.resources[site.resource].dynamic_anchors {
            scope.entry(name).or_insert(site.resource);
        }
        *self.ids.entry((site.json, scope.clone())).or_insert_with(|| {
            let id = self.graph.add(Node::default(), Notes::at(site.place.clone()));
            self.pending.push_back((id, site, scope));
            id
        })
    }
}

/// The strict reading's root is a closed object. References to the root do not inherit that.
fn close_root(graph: &mut Graph, root: NodeId) -> NodeId {
    let node = &graph[root];
    if node.closes && (node.kinds == Kinds::OBJECT || node.implies_object) {
        return root;
    }
    if graph.nodes.iter().any(|node| node.all_of.contains(&root)) {
        let wrapper =
            Node { kinds: Kinds::OBJECT, closes: true, all_of: vec![root], ..Node::default() };
        return graph
            .add(wrapper, Notes { references: 1, ..Notes::at(graph.notes(root).place.clone()) });
    }
    let node = &mut graph.nodes[root as usize];
    node.kinds = node.kinds & Kinds::OBJECT;
    node.closes = true;
    root
}
