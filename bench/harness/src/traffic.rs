//! A call or a last text as each provider sends it, with the members in the provider's order.

use fastrand::Rng;
use serde_json::Value;

use crate::Call;

const PREAMBLE: [&str; 3] = ["Let me", " check that", " first."];

#[derive(Clone, Copy)]
pub enum Wire {
    Anthropic,
    Responses,
    Chat,
    Gemini,
}

#[derive(Default)]
pub struct Traffic {
    pub response: String,
    /// The same response, as lines of server-sent events.
    pub lines: Vec<String>,
}

impl Traffic {
    /// `tools` is the request's array of definitions, which OpenAI's Responses API repeats.
    pub fn new(wire: Wire, call: &Call, tools: &str) -> Self {
        let random = &mut Rng::with_seed(call.id as u64);
        let (mut letters, mut pieces) = (call.text.chars().peekable(), Vec::new());
        while letters.peek().is_some() {
            pieces.push(quote(&letters.by_ref().take(random.usize(1..=12)).collect::<String>()));
        }
        let mut traffic = Self::default();
        traffic.response = match wire {
            Wire::Anthropic => traffic.anthropic(Some(call), &pieces, random),
            Wire::Responses => traffic.responses(call, &pieces, tools, random),
            Wire::Chat => traffic.chat(Some(call), &pieces, random),
            Wire::Gemini => traffic.gemini(call, random),
        };
        traffic
    }

    /// A response with text and no call, which ends an agent's run. Only two wires have one.
    pub fn answer(wire: Wire, seed: u64) -> Option<Self> {
        let (mut traffic, random) = (Self::default(), &mut Rng::with_seed(seed));
        traffic.response = match wire {
            Wire::Anthropic => traffic.anthropic(None, &[], random),
            Wire::Chat => traffic.chat(None, &[], random),
            Wire::Responses | Wire::Gemini => return None,
        };
        Some(traffic)
    }

    fn send(&mut self, event: Option<&str>, data: &str) {
        self.lines.extend(event.map(|event| format!("event: {event}")));
        self.lines.extend([format!("data: {data}"), String::new()]);
    }

    fn anthropic(&mut self, call: Option<&Call>, pieces: &[String], random: &mut Rng) -> String {
        let id = token(random, 24);
        let usage = r#""usage":{"input_tokens":2048,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":64}"#;
        let message = |content: &str, reason: &str| {
            format!(
                r#"{{"model":"m","id":"msg_{id}","type":"message","role":"assistant","content":[{content}],"stop_reason":{reason},"stop_sequence":null,{usage}}}"#
            )
        };
        let text = |text: &str| format!(r#"{{"type":"text","text":"{text}"}}"#);
        let mut send = |kind: &str, members: &str| {
            let padding = " ".repeat(random.usize(..16));
            self.send(Some(kind), &format!(r#"{{"type":"{kind}"{members}{padding}}}"#));
        };
        send("message_start", &format!(r#","message":{}"#, message("", "null")));
        send("content_block_start", &format!(r#","index":0,"content_block":{}"#, text("")));
        for words in PREAMBLE {
            send(
                "content_block_delta",
                &format!(r#","index":0,"delta":{{"type":"text_delta","text":"{words}"}}"#),
            );
        }
        send("content_block_stop", r#","index":0"#);
        let mut content = text(&PREAMBLE.concat());
        if let Some(call) = call {
            let name = quote(&call.name);
            let tool = |input: &str| {
                format!(r#"{{"type":"tool_use","id":"toolu_{id}","name":{name},"input":{input}}}"#)
            };
            send("content_block_start", &format!(r#","index":1,"content_block":{}"#, tool("{}")));
            for piece in [quote("")].iter().chain(pieces) {
                send(
                    "content_block_delta",
                    &format!(
                        r#","index":1,"delta":{{"type":"input_json_delta","partial_json":{piece}}}"#
                    ),
                );
            }
            send("content_block_stop", r#","index":1"#);
            content += &format!(",{}", tool(&respace(&call.text, ":", None)));
        }
        let reason = if call.is_some() { r#""tool_use""# } else { r#""end_turn""# };
        send(
            "message_delta",
            &format!(r#","delta":{{"stop_reason":{reason},"stop_sequence":null}},{usage}"#),
        );
        send("message_stop", "");
        message(&content, reason)
    }

    fn responses(
        &mut self,
        call: &Call,
        pieces: &[String],
        tools: &str,
        random: &mut Rng,
    ) -> String {
        let (id, name, arguments) = (token(random, 48), quote(&call.name), quote(&call.text));
        let response = |status: &str, output: &str| {
            format!(
                r#"{{"id":"resp_{id}","object":"response","created_at":1800000000,"status":"{status}","error":null,"model":"m","output":[{output}],"tools":{tools},"usage":{{"input_tokens":2048,"output_tokens":64}}}}"#
            )
        };
        let item = |status: &str, arguments: &str| {
            format!(
                r#"{{"id":"fc_{id}","type":"function_call","status":"{status}","arguments":{arguments},"call_id":"call_{id:.24}","name":{name}}}"#
            )
        };
        let (place, finished) =
            (format!(r#""item_id":"fc_{id}","output_index":0"#), item("completed", &arguments));
        let mut send = |kind: &str, members: String| {
            let (kind, number) = (format!("response.{kind}"), self.lines.len() / 3);
            self.send(
                Some(&kind),
                &format!(r#"{{"type":"{kind}","sequence_number":{number},{members}}}"#),
            );
        };
        for kind in ["created", "in_progress"] {
            send(kind, format!(r#""response":{}"#, response("in_progress", "")));
        }
        send(
            "output_item.added",
            format!(r#""output_index":0,"item":{}"#, item("in_progress", r#""""#)),
        );
        for piece in pieces {
            send(
                "function_call_arguments.delta",
                format!(r#"{place},"delta":{piece},{}"#, obfuscation(random)),
            );
        }
        send("function_call_arguments.done", format!(r#"{place},"arguments":{arguments}"#));
        send("output_item.done", format!(r#""output_index":0,"item":{finished}"#));
        let whole = response("completed", &finished);
        send("completed", format!(r#""response":{whole}"#));
        whole
    }

    fn chat(&mut self, call: Option<&Call>, pieces: &[String], random: &mut Rng) -> String {
        let id = token(random, 29);
        let body = |object: &str, said: &str, reason: &str, last: &str| {
            format!(
                r#"{{"id":"chatcmpl-{id}","object":"{object}","created":1800000000,"model":"m","service_tier":"default","system_fingerprint":"fp_0123456789","choices":[{{"index":0,{said},"logprobs":null,"finish_reason":{reason}}}],{last}}}"#
            )
        };
        let text =
            |text: &str| format!(r#"{{"role":"assistant","content":"{text}","refusal":null}}"#);
        let message = |call: &Call, index: &str, arguments: &str| {
            let name = quote(&call.name);
            format!(
                r#"{{"role":"assistant","content":null,"tool_calls":[{{{index}"id":"call_{id:.24}","type":"function","function":{{"name":{name},"arguments":{arguments}}}}}],"refusal":null}}"#
            )
        };
        let mut send = |delta: &str, reason: &str| {
            let said = format!(r#""delta":{delta}"#);
            self.send(None, &body("chat.completion.chunk", &said, reason, &obfuscation(random)));
        };
        let (said, reason) = if let Some(call) = call {
            send(&message(call, r#""index":0,"#, r#""""#), "null");
            for piece in pieces {
                send(
                    &format!(
                        r#"{{"tool_calls":[{{"index":0,"function":{{"arguments":{piece}}}}}]}}"#
                    ),
                    "null",
                );
            }
            (message(call, "", &quote(&call.text)), r#""tool_calls""#)
        } else {
            send(&text(""), "null");
            for words in PREAMBLE {
                send(&format!(r#"{{"content":"{words}"}}"#), "null");
            }
            (text(&PREAMBLE.concat()), r#""stop""#)
        };
        send("{}", reason);
        self.send(None, "[DONE]");
        let said = format!(r#""message":{said}"#);
        let usage = r#""usage":{"prompt_tokens":2048,"completion_tokens":64,"total_tokens":2112}"#;
        body("chat.completion", &said, reason, usage)
    }

    /// Gemini sends a call in one piece, with a long signature.
    fn gemini(&mut self, call: &Call, random: &mut Rng) -> String {
        let (id, signature) = (token(random, 22), token(random, 512));
        let body = |parts: &str, reason: &str| {
            format!(
                r#"{{"candidates":[{{"content":{{"parts":[{parts}],"role":"model"}},{reason}"index":0}}],"usageMetadata":{{"promptTokenCount":2048,"candidatesTokenCount":64,"totalTokenCount":2112}},"modelVersion":"m","responseId":"{id}"}}"#
            )
        };
        let text = |text: &str| format!(r#"{{"text":"{text}"}}"#);
        let part = format!(
            r#"{{"functionCall":{{"name":{},"args":{}}},"thoughtSignature":"{signature}"}}"#,
            quote(&call.name),
            call.text
        );
        let stop = r#""finishReason":"STOP","#;
        for event in PREAMBLE.map(|it| body(&text(it), "")).into_iter().chain([body(&part, stop)]) {
            self.send(None, &respace(&event, ": ", None));
        }
        respace(&body(&format!("{},{part}", text(&PREAMBLE.concat())), stop), ": ", Some("  "))
    }
}

fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

fn token(random: &mut Rng, length: usize) -> String {
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// OpenAI's padding, which hides the length of a fragment.
fn obfuscation(random: &mut Rng) -> String {
    let length = random.usize(..16);
    format!(r#""obfuscation":"{}""#, token(random, length))
}

/// Changes only the white space of valid JSON. A `Value` would sort its members too.
fn respace(json: &str, colon: &str, indent: Option<&str>) -> String {
    let line = |depth| indent.map(|it| format!("\n{}", it.repeat(depth))).unwrap_or_default();
    let (mut text, mut depth, mut in_string, mut escaped) = (String::new(), 0, false, false);
    for letter in json.chars() {
        match letter {
            _ if in_string => {
                (in_string, escaped) = (escaped || letter != '"', !escaped && letter == '\\');
                text.push(letter);
            }
            '{' | '[' | ',' => {
                depth += usize::from(letter != ',');
                text += &format!("{letter}{}", line(depth));
            }
            '}' | ']' => {
                depth -= 1;
                text += &format!("{}{letter}", line(depth));
            }
            ':' => text += colon,
            _ if letter.is_ascii_whitespace() => {}
            _ => {
                in_string = letter == '"';
                text.push(letter);
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::respace;

    #[test]
    fn only_space_outside_strings_changes() {
        let json = r#"{ "b" : "\", {\\", "a": [1] }"#;
        assert_eq!(respace(json, ":", None), r#"{"b":"\", {\\","a":[1]}"#);
        assert_eq!(respace(r#"{"a":[1]}"#, ": ", Some(" ")), "{\n \"a\": [\n  1\n ]\n}");
    }
}
