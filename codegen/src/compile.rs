//! Takes one tool through shaping, naming and printing, to all that the emitter needs.

use toolcast_core::json::Json;
use toolcast_core::schema::{Annotated, NodeId};
use toolcast_core::slim::{Collect, PushAll};

use crate::analysis::Schemas;
use crate::diagnostic::Problem;
use crate::lowering::{Places, Roots};
use crate::name::{ToolName, TypeNames, name_types};
use crate::settings::Settings;
use crate::shape::boxing::MAX_INLINE;
use crate::shape::types::TypeId;
use crate::shape::{self, Shapes};
use crate::source::ToolSource;

/// A tool as the generated code records it, for checks that run without compiling that code.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub schema: Annotated,
    pub output_schema: Option<Annotated>,
    pub extra: String,
    /// The nodes of the two schemas in the toolset's graph.
    pub roots: (NodeId, Option<NodeId>),
}

pub(crate) struct CompiledTool {
    pub spec: Spec,
    /// The long form of `Tool::schema()`, where it needs one.
    pub exact: Option<Json>,
    pub file: String,
    pub name: ToolName,
    pub shapes: Shapes,
    pub type_names: TypeNames,
    pub roots: Roots,
    /// Whether it has a typed view for `Live`.
    pub has_partial: bool,
    /// It is an agent's answer, which is never offered or run.
    pub is_answer: bool,
}

impl CompiledTool {
    /// Whether `Call` holds the arguments in a box.
    pub fn boxes_arguments(&self) -> bool {
        self.shapes.types[self.shapes.input].size > MAX_INLINE
    }

    /// Whether the arguments or the output would make a frame large.
    pub fn has_large_values(&self) -> bool {
        let is_large = |id: TypeId| self.shapes.types[id].size > MAX_INLINE;
        self.boxes_arguments() || self.shapes.output.is_some_and(is_large)
    }
}

/// `None` if the tool has an error.
pub(crate) fn compile(
    tool: &ToolSource,
    name: ToolName,
    roots: Roots,
    schemas: &mut Schemas,
    places: &Places,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> Option<CompiledTool> {
    let (reading, mappings) = (settings.reading, &settings.mappings[..]);
    let (fill_defaults, mut found) = (settings.fills_defaults(&tool.name), Vec::new());
    let own = shape::Settings { tool: &tool.name, reading, fill_defaults, mappings };
    let shapes = shape::shape(schemas, roots, own, &mut found);
    problems.push_all(found.into_iter().map(|problem| places.cite(problem)));
    let shapes = shapes?;
    let type_names = name_types(tool, schemas, roots, &shapes, &settings.type_renames, problems);
    let spec = Spec {
        name: tool.name.clone(),
        description: tool.description.clone(),
        schema: Annotated::part_of(schemas, roots.input, fill_defaults),
        output_schema: roots.output.map(|output| Annotated::part_of(schemas, output, true)),
        extra: Json::Object(tool.extra.clone()).to_string(),
        roots: (roots.input, roots.output),
    };
    let known = type_names.values().map(|name| name.ident.to_string()).collect_vec();
    settings.check_types(tool, known, problems);
    let (file, has_partial) = (tool.place.file.relative.clone(), settings.has_partial(&tool.name));
    let exact = toolcast_compile::exact::if_longer(&spec.schema.graph, spec.schema.root);
    let is_answer = settings.is_answer(&tool.name);
    Some(CompiledTool {
        spec,
        exact,
        file,
        name,
        shapes,
        type_names,
        roots,
        has_partial,
        is_answer,
    })
}
