//! Hands the loaded files to lowering, and finds its locations in their text.

use toolcast_compile::lower::{Document, Root};
use toolcast_core::schema::{self, Graph, NodeId, Reading};
use toolcast_core::slim::{Collect, PushAll};

use crate::diagnostic::{Place, Problem};
use crate::source::Loaded;

/// The nodes of one tool.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Roots {
    pub input: NodeId,
    pub output: Option<NodeId>,
}

impl Roots {
    pub fn all(self) -> Vec<NodeId> {
        [&[self.input], self.output.as_slice()].concat()
    }
}

/// The place of each document that was lowered.
pub(crate) struct Places(Vec<Place>);

impl Places {
    pub fn cite(&self, problem: schema::Problem) -> Problem {
        let schema::Problem { severity, message, location, help, is_at_key } = problem;
        let root = self.0[location.document()].clone();
        let place = location.steps().fold(root, |place, step| place.child(step));
        let mut cited = Problem::error(&place, message);
        (cited.severity, cited.help) = (severity, help);
        if is_at_key { cited.at_key() } else { cited }
    }
}

/// One graph for all the tools, and the nodes of each that has no error.
pub(crate) fn lower(
    loaded: &Loaded,
    reading: Reading,
    problems: &mut Vec<Problem>,
) -> (Graph, Vec<Option<Roots>>, Places) {
    let (mut schemas, mut roots) = (Vec::new(), Vec::new());
    for tool in &loaded.tools {
        roots.push(Root::Arguments(schemas.len()));
        roots.push_all(tool.output.as_ref().map(|_| Root::Output(schemas.len() + 1)));
        schemas.push(&tool.input);
        schemas.push_all(&tool.output);
    }
    // A bare schema is both a file and a tool.
    let bare = schemas.iter().filter(|it| it.place.pointer().is_empty());
    let bare = bare.map(|it| it.place.file.relative.as_str()).collect_set();
    schemas.push_all(loaded.files.iter().filter(|it| !bare.contains(&*it.place.file.relative)));
    let pointers = schemas.iter().map(|it| it.place.pointer()).collect_vec();
    let documents = (schemas.iter().zip(&pointers))
        .map(|(it, pointer)| Document { json: &it.json, file: &it.place.file.relative, pointer })
        .collect_vec();
    let lowered = toolcast_compile::lower::lower(&documents, &roots, reading);
    let places = Places(schemas.iter().map(|it| it.place.clone()).collect_vec());
    problems.push_all(lowered.problems.into_iter().map(|problem| places.cite(problem)));
    let mut nodes = lowered.roots.into_iter();
    let tools = loaded.tools.iter().map(|tool| {
        let (input, output) = (nodes.next()?, tool.output.as_ref().and_then(|_| nodes.next()));
        Some(Roots { input: input?, output: output.map_or(Some(None), |id| id.map(Some))? })
    });
    (lowered.graph, tools.collect_vec(), places)
}
