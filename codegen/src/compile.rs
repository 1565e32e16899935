//! Takes one tool through shaping, naming and printing, to all that the emitter needs.

use toolcast_core::json::Json;
use toolcast_core::schema::Annotated;

use crate::analysis::Schemas;
use crate::diagnostic::Problem;
use crate::lowering::{Places, Roots};
use crate::mapping::Outcomes;
use crate::name::{ToolName, TypeNames, name_types};
use crate::settings::{Extras, Settings};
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
}

pub(crate) struct CompiledTool {
    pub spec: Spec,
    pub file: String,
    pub name: ToolName,
    pub shapes: Shapes,
    pub type_names: TypeNames,
    pub roots: Roots,
    pub extras: Extras,
    /// Whether it has a typed view for `Live`.
    pub has_partial: bool,
}

impl CompiledTool {
    /// Whether `Call` holds the arguments in a box.
    pub fn boxes_arguments(&self) -> bool {
        self.is_large(self.shapes.input)
    }

    /// Whether the arguments or the output would make a frame large.
    pub fn has_large_values(&self) -> bool {
        self.boxes_arguments() || self.shapes.output.is_some_and(|output| self.is_large(output))
    }

    fn is_large(&self, id: TypeId) -> bool {
        self.shapes.types[id].size > MAX_INLINE
    }
}

/// What the tools of one toolset are compiled with.
pub(crate) struct Compiler<'c> {
    pub schemas: Schemas,
    pub places: Places,
    pub settings: &'c Settings,
    pub outcomes: Outcomes,
}

impl Compiler<'_> {
    /// `None` if the tool has an error.
    pub fn compile(
        &mut self,
        tool: &ToolSource,
        file: &str,
        name: ToolName,
        roots: Roots,
        problems: &mut Vec<Problem>,
    ) -> Option<CompiledTool> {
        let (Self { schemas, places, settings, outcomes }, Roots { input, output }) = (self, roots);
        let fill_defaults = settings.fills_defaults(&tool.name);
        let mut found = Vec::new();
        let shapes = shape::shape(
            schemas,
            roots,
            shape::Settings {
                tool: &tool.name,
                reading: settings.reading,
                fill_defaults,
                mappings: &settings.mappings,
            },
            outcomes,
            &mut found,
        );
        problems.extend(found.into_iter().map(|problem| places.cite(problem)));
        let shapes = shapes?;
        let type_names = name_types(
            tool,
            schemas,
            roots,
            &shapes,
            &settings.type_renames_for(&tool.name),
            problems,
        );
        let spec = Spec {
            name: tool.name.clone(),
            description: tool.description.clone(),
            schema: Annotated::part_of(schemas, input, fill_defaults),
            output_schema: output.map(|output| Annotated::part_of(schemas, output, true)),
            extra: Json::Object(tool.extra.clone()).to_string(),
        };
        let known = type_names.values().map(|name| name.ident.to_string()).collect();
        let extras = settings.extras_for(tool, known, problems);
        Some(CompiledTool {
            spec,
            file: file.to_owned(),
            name,
            shapes,
            type_names,
            roots,
            extras,
            has_partial: settings.has_partial(&tool.name),
        })
    }
}
