//! Hands the loaded files to the core's lowering, and finds its locations in their text.

use std::collections::HashSet;

use toolcast_core::schema::Reading;
use toolcast_core::schema::{self as rt, Document, Graph, Location, NodeId, Root};

use crate::diagnostic::{Place, Problem};
use crate::source::{Loaded, SchemaSource};

/// The nodes of one tool.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Roots {
    pub input: NodeId,
    pub output: Option<NodeId>,
}

/// The place of each document that was lowered.
pub(crate) struct Places(Vec<Place>);

impl Places {
    fn find(&self, location: &Location) -> Place {
        location.steps().fold(self.0[location.document()].clone(), |place, step| place.child(step))
    }

    pub fn cite(&self, problem: rt::Problem) -> Problem {
        let rt::Problem { severity, message, location, help, is_at_key } = problem;
        let mut cited = Problem::error(&self.find(&location), message);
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
    let (mut schemas, mut roots): (Vec<(&SchemaSource, usize)>, _) = (Vec::new(), Vec::new());
    for tool in &loaded.tools {
        roots.push(Root::Arguments(schemas.len()));
        schemas.push((&tool.input, tool.file));
        if let Some(output) = &tool.output {
            roots.push(Root::Output(schemas.len()));
            schemas.push((output, tool.file));
        }
    }
    // A bare schema is both a file and a tool.
    let bare: HashSet<usize> = schemas
        .iter()
        .filter(|(it, _)| it.place.pointer().is_empty())
        .map(|(_, file)| *file)
        .collect();
    let files = loaded.files.iter().enumerate().filter(|(at, _)| !bare.contains(at));
    schemas.extend(files.map(|(at, file)| (&file.root, at)));
    let pointers: Vec<String> = schemas.iter().map(|(schema, _)| schema.place.pointer()).collect();
    let documents: Vec<Document<'_>> = (schemas.iter().zip(&pointers))
        .map(|((schema, file), pointer)| Document {
            json: &schema.json,
            file: &loaded.files[*file].path,
            pointer,
        })
        .collect();
    let lowered = rt::lower(&documents, &roots, reading);
    let places = Places(schemas.iter().map(|(schema, _)| schema.place.clone()).collect());
    problems.extend(lowered.problems.into_iter().map(|problem| places.cite(problem)));
    let mut nodes = lowered.roots.into_iter();
    let tools = loaded.tools.iter().map(|tool| {
        let (input, output) = (nodes.next()?, tool.output.as_ref().and_then(|_| nodes.next()));
        Some(Roots { input: input?, output: output.map_or(Some(None), |id| id.map(Some))? })
    });
    (lowered.graph, tools.collect(), places)
}
