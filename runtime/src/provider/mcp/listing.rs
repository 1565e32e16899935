//! Another server's answer to `tools/list`.

use std::error::Error;
use std::fmt;

use crate::decode::{Envelope, Part};
use crate::json::quote::{Escaped, Quoted};
use crate::json::{Json, MAX_DEPTH};
use crate::tool::ToolInfo;

/// One page of an MCP server's tools.
///
/// ```
/// use toolcast_runtime::ToolPage;
///
/// let page = ToolPage::parse(r#"{"tools": [{"name": "tide", "inputSchema": {}}], "nextCursor": "2"}"#)?;
/// assert_eq!((page.tools[0].name(), page.next_cursor.as_deref()), ("tide", Some("2")));
/// # Ok::<(), toolcast_runtime::ToolPageError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolPage {
    /// The tools, with their other members in [`ToolInfo::extra`].
    pub tools: Vec<ToolInfo>,
    /// What to ask for next. The list is whole only once this is `None`.
    pub next_cursor: Option<String>,
}

impl ToolPage {
    /// Reads the result of `tools/list`, or the whole JSON-RPC response.
    ///
    /// # Errors
    /// It is not that, or a tool has no name or no `inputSchema`.
    pub fn parse(json: &str) -> Result<Self, ToolPageError> {
        let envelope = Envelope::scan(json).map_err(|_| ToolPageError("it is not JSON".into()))?;
        let page = envelope.root().get("result").present().unwrap_or(envelope.root());
        if !page.get("tools").is_array() {
            return Err(ToolPageError(format!("no `tools` in {}", Escaped(json, 200))));
        }
        let tools = page.get("tools").items().map(read_tool).collect::<Result<_, _>>();
        let next_cursor = page.get("nextCursor").present().map(|cursor| cursor.word().to_owned());
        envelope
            .mismatch()
            .map_or(tools, Err)
            .map(|tools| Self { tools, next_cursor })
            .map_err(ToolPageError)
    }
}

fn read_tool(tool: Part<'_>) -> Result<ToolInfo, String> {
    let (name, schema) = (tool.get("name").word(), tool.get("inputSchema"));
    if name.is_empty() || !schema.is_object() {
        return Err(format!("no `name` or no `inputSchema` in {}", Escaped(tool.json(), 200)));
    }
    let at_fault = |error: &dyn Error| format!("in the tool {}, {error}", Quoted(name));
    let info = ToolInfo::new(name, tool.get("description").word());
    let mut info = info.with_schema_text(schema.json()).map_err(|error| at_fault(&error))?;
    for member in
        tool.members().filter(|it| !matches!(&*it.key(), "name" | "description" | "inputSchema"))
    {
        let value = Json::parse_within(member.json(), MAX_DEPTH);
        info = info.with_extra_json(&member.key(), value.map_err(|error| at_fault(&error))?);
    }
    Ok(info)
}

/// Text that is no page of tools.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolPageError(String);

impl fmt::Display for ToolPageError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot read the list of tools: {}", self.0)
    }
}

impl Error for ToolPageError {}
