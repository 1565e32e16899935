//! MCP, where a `tools/call` request comes in and its JSON-RPC response goes out.

mod listing;
mod result;

pub use listing::{ToolPage, ToolPageError};
#[cfg(feature = "rmcp")]
pub(crate) use result::takes_any_output;
#[cfg(any(test, feature = "rmcp"))]
pub(crate) use result::write as write_result;

use super::wire::{Answer, Api, CallParts, Form, Reception, SentCall, Stream, Verdict, WireError};
use crate::decode::{Envelope, Part};
use crate::json::write::object;

const INVALID_PARAMS: &str = "-32602";
const INTERNAL_ERROR: &str = "-32603";

pub(super) struct Mcp;

impl Api for Mcp {
    fn user_message(&self, text: &str) -> String {
        let content = object().text("text", text).text("type", "text");
        object().text("role", "user").json("content", content.end()).end()
    }

    fn form(&self) -> Form {
        Form { is_echoed: false, ..Form::new("id", "arguments") }
    }

    fn read(&self, request: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        if request.get("method").word() != "tools/call" {
            return Err(WireError::malformed("it is not a `tools/call` request"));
        }
        let id = request.get("id").present().ok_or_else(|| WireError::lacking("id", request))?;
        let params = request.get("params");
        if let Some(call) = into.call(CallParts { outer: request, inner: params })? {
            let version = params.get("_meta").get("io.modelcontextprotocol/protocolVersion");
            call.carried =
                Some(object().json("id", id.json()).text("version", version.word()).end());
        }
        Ok(())
    }

    fn response(&self, _: &str) -> Option<String> {
        None
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        None
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let carried = call.carried.as_deref().and_then(|json| Envelope::scan(json).ok());
        let member = |key| carried.as_ref().and_then(|it| it.root().get(key).present());
        let response = object().text("jsonrpc", "2.0").optional("id", member("id").map(Part::json));
        let error = |code| object().json("code", code).text("message", &answer.reply.to_text());
        match answer.verdict {
            Verdict::UnknownTool => response.json("error", error(INVALID_PARAMS).end()),
            Verdict::Fatal => response.json("error", error(INTERNAL_ERROR).end()),
            Verdict::Success | Verdict::Failure => {
                let version = member("version").map_or("", Part::word);
                response.json(
                    "result",
                    result::write(answer, result::takes_any_output(version), |_| true),
                )
            }
        }
        .end()
    }
}
