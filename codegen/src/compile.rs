//! Takes one tool through lowering, shaping and naming, to all that the emitter needs.

use std::collections::HashMap;

use toolcast_runtime::__private::{Json, NodeId, Rules};

use crate::analysis::Schemas;
use crate::diagnostic::Problem;
use crate::emit::Extras;
use crate::load::ToolSource;
use crate::lower::{Index, Lowered, lower};
use crate::name::{ToolName, TypeNames, name_types};
use crate::publish::publish;
use crate::settings::Settings;
use crate::shape::{self, Shapes};

/// A tool as the generated code records it, for checks that run without compiling that code.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub schema: String,
    pub output_schema: Option<String>,
    pub extra: String,
    pub rules: String,
    pub root: Vec<NodeId>,
}

pub(crate) struct CompiledTool {
    pub spec: Spec,
    pub file: String,
    pub name: ToolName,
    pub shapes: Shapes,
    pub type_names: TypeNames,
    /// Where each node that the code refers to stands in the tool's rules.
    pub rule_ids: HashMap<NodeId, NodeId>,
    pub extras: Extras,
}

/// `None` if the tool has an error.
pub(crate) fn compile(
    tool: &ToolSource,
    file: &str,
    name: ToolName,
    index: &Index<'_>,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> Option<CompiledTool> {
    let Lowered { graph, input, output } = lower(tool, index, settings.reading, problems)?;
    let mut schemas = Schemas::new(graph);
    let fill_defaults = settings.fills_defaults(&tool.name);
    let shapes = shape::shape(
        &mut schemas,
        input,
        output,
        shape::Settings { reading: settings.reading, fill_defaults },
        problems,
    )?;
    let type_names = name_types(tool, &shapes, &settings.type_renames_for(&tool.name), problems);
    let (rules, rule_ids) = schemas.extract(&shapes.nodes());
    let spec = Spec {
        name: tool.name.clone(),
        description: tool.description.clone(),
        schema: publish(&schemas, input, fill_defaults).to_string(),
        output_schema: output.map(|output| publish(&schemas, output, true).to_string()),
        extra: Json::Object(tool.extra.clone()).to_string(),
        rules: Rules::write(&rules),
        root: shapes.types[shapes.input].nodes.iter().map(|id| rule_ids[id]).collect(),
    };
    let extras = settings.extras_for(tool, &type_names, problems);
    Some(CompiledTool { spec, file: file.to_owned(), name, shapes, type_names, rule_ids, extras })
}
