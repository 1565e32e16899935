//! The smallest response in which a model says a text and makes calls, for a scripted model.

use super::Provider;
use crate::decode::Envelope;
use crate::json::write::{list, object, quote};

/// A call's id, its name and its arguments.
pub(crate) type ScriptedCall = [String; 3];

pub(crate) fn scripted_response(provider: Provider, text: &str, calls: &[ScriptedCall]) -> String {
    let (said, calls) = ((!text.is_empty()).then(|| quote(text)), calls.iter());
    let reason = |with_calls, without| if calls.len() > 0 { with_calls } else { without };
    let calls = calls.clone().map(|[id, name, arguments]| {
        // Arguments that are no object would spoil the whole response.
        let value = if Envelope::is_object(arguments) { arguments.clone() } else { quote(arguments) };
        let (id, name, quoted) = (quote(id), quote(name), quote(arguments));
        match provider {
            Provider::OpenAiChat => format!(r#"{{"id":{id},"type":"function","function":{{"name":{name},"arguments":{quoted}}}}}"#),
            Provider::OpenAiResponses => format!(r#"{{"type":"function_call","call_id":{id},"name":{name},"arguments":{quoted}}}"#),
            Provider::Anthropic => format!(r#"{{"type":"tool_use","id":{id},"name":{name},"input":{value}}}"#),
            Provider::Gemini => format!(r#"{{"functionCall":{{"id":{id},"name":{name},"args":{value}}}}}"#),
            Provider::Bedrock => format!(r#"{{"toolUse":{{"toolUseId":{id},"name":{name},"input":{value}}}}}"#),
            Provider::GeminiInteractions => format!(r#"{{"type":"function_call","id":{id},"name":{name},"arguments":{value}}}"#),
            _ => format!(r#"{{"id":{id},"function":{{"name":{name},"arguments":{value}}}}}"#),
        }
    });
    let blocks = |before: &str, after: &str| {
        list(said.iter().map(|said| format!("{before}{said}{after}")).chain(calls.clone()))
    };
    let message = || {
        let calls = (calls.len() > 0).then(|| list(calls.clone()));
        object().text("role", "assistant").text("content", text).optional("tool_calls", calls).end()
    };
    match provider {
        Provider::OpenAiChat => format!(
            r#"{{"choices":[{{"message":{},"finish_reason":"{}"}}]}}"#,
            message(),
            reason("tool_calls", "stop")
        ),
        Provider::OpenAiResponses => {
            let start = r#"{"type":"message","id":"msg_scripted","status":"completed","role":"assistant","content":[{"type":"output_text","annotations":[],"text":"#;
            format!(r#"{{"status":"completed","output":{}}}"#, blocks(start, "}]}"))
        }
        Provider::Anthropic => format!(
            r#"{{"content":{},"stop_reason":"{}"}}"#,
            blocks(r#"{"type":"text","text":"#, "}"),
            reason("tool_use", "end_turn")
        ),
        Provider::Gemini => format!(
            r#"{{"candidates":[{{"content":{{"role":"model","parts":{}}},"finishReason":"STOP"}}]}}"#,
            blocks(r#"{"text":"#, "}")
        ),
        Provider::Bedrock => format!(
            r#"{{"output":{{"message":{{"role":"assistant","content":{}}}}},"stopReason":"{}"}}"#,
            blocks(r#"{"text":"#, "}"),
            reason("tool_use", "end_turn")
        ),
        Provider::GeminiInteractions => {
            let steps =
                blocks(r#"{"type":"model_output","content":[{"type":"text","text":"#, "}]}");
            format!(r#"{{"status":"{}","steps":{steps}}}"#, reason("requires_action", "completed"))
        }
        _ => format!(r#"{{"message":{},"done":true}}"#, message()),
    }
}
