//! Tests of definitions, through the builder.

mod bounds;
mod request;
mod schemas;
mod strict;

use serde_json::Value;

use super::{Definitions, DefinitionsBuilder, DefinitionsError, Provider};
use crate::ToolInfo;

fn with_tool(builder: DefinitionsBuilder, name: &str, schema: &str) -> DefinitionsBuilder {
    let info = ToolInfo::new(name, "");
    let validator = crate::Validator::new(schema, crate::Reading::Standard);
    builder.compiled(&info, validator, Ok(None))
}

impl DefinitionsBuilder {
    /// Adds a tool under the standard reading. `extra` is an object.
    fn source(
        self,
        name: &str,
        description: &str,
        schema: &str,
        output: Option<&str>,
        extra: &str,
    ) -> Self {
        let read = |schema| crate::Validator::new(schema, crate::Reading::Standard);
        let extra: serde_json::Map<_, _> = serde_json::from_str(extra).unwrap();
        let info =
            extra.into_iter().fold(ToolInfo::new(name, description), |info, (key, value)| {
                info.with_extra(key, value)
            });
        self.compiled(&info, read(schema), output.map(read).transpose())
    }
}

fn build(provider: Provider, strict: bool, schema: &str) -> Result<Definitions, DefinitionsError> {
    with_tool(Definitions::builder(provider).strict(strict), "tool", schema).build()
}

/// The schema and the description that one tool is sent with.
fn sent(definitions: &Definitions) -> (Value, String) {
    let (tool, schema) = match definitions.provider() {
        Provider::OpenAiChat | Provider::Ollama => ("/0/function", "/parameters"),
        Provider::OpenAiResponses | Provider::GeminiInteractions => ("/0", "/parameters"),
        Provider::Anthropic => ("/0", "/input_schema"),
        Provider::Gemini => ("/0/functionDeclarations/0", "/parametersJsonSchema"),
        Provider::Bedrock => ("/0/toolSpec", "/inputSchema/json"),
        Provider::Mcp => ("/0", "/inputSchema"),
        other => panic!("{other} is not tested"),
    };
    let mut tools = serde_json::to_value(definitions).unwrap();
    tools.sort_all_objects();
    let tool = tools.pointer(tool).unwrap();
    (tool.pointer(schema).unwrap().clone(), tool["description"].as_str().unwrap_or("").to_owned())
}

/// A closed root whose one required member, `x`, has the schema `member`.
fn holding(member: &Value) -> String {
    format!(
        r#"{{"type":"object","properties":{{"x":{member}}},"required":["x"],"additionalProperties":false}}"#
    )
}
