//! MCP, where a `tools/call` request comes in and its JSON-RPC response goes out.

mod listing;
mod result;

pub use listing::{ToolPage, ToolPageError};
#[cfg(any(test, feature = "rmcp"))]
pub(crate) use result::write as write_result;
#[cfg(feature = "rmcp")]
pub(crate) use result::{Layout, takes_any_output};

use super::wire::{
    Api, CallFormat, Images, ResponseBuilder, SentCall, Status, ToolResult, WireError, WireResult,
    required,
};
use crate::decode::{Envelope, Part};
use crate::json::write::{Object, object};

const INVALID_PARAMS: &str = "-32602";
const INTERNAL_ERROR: &str = "-32603";

pub(super) static API: Api = Api {
    request: None,
    choose: |_| Err("tool choice"),
    user_message: |text| {
        let content = object().text("text", text).text("type", "text");
        object().text("role", "user").json("content", content.end()).end()
    },
    call_format: CallFormat { is_echoed: false, ..CallFormat::COMMON },
    read,
    wrapper: None,
    rejected_call: None,
    stream: None,
    images: Images::NONE,
    result: respond,
    results_member: None,
};

fn read(request: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    if request.get("method").word() != "tools/call" {
        return Err(WireError::malformed("it is not a `tools/call` request"));
    }
    let (id, params) = (required(request, "id")?, request.get("params"));
    if let Some(call) = into.call(request, params)? {
        let version = params.get("_meta").get("io.modelcontextprotocol/protocolVersion").word();
        call.result_members = Some(object().json("id", id.json()).text("version", version).end());
    }
    Ok(())
}

fn respond(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let request = call.result_members.as_deref().and_then(|json| Envelope::scan(json).ok());
    let member = |key| request.as_ref().and_then(|it| it.root().get(key).present());
    let error = |code| object().json("code", code).text("message", &result.reply.to_text()).end();
    let (key, json) = match result.status {
        Status::UnknownTool => ("error", error(INVALID_PARAMS)),
        Status::Fatal => ("error", error(INTERNAL_ERROR)),
        Status::Success | Status::Failure => {
            let takes_any = result::takes_any_output(member("version").map_or("", Part::word));
            ("result", result::write(result, takes_any, |_| true))
        }
    };
    let response = start.text("jsonrpc", "2.0").optional("id", member("id").map(Part::json));
    response.json(key, json)
}
