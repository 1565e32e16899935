//! The peer of a turn: serde derives for only those members of a response that a program needs.
//!
//! It expects one call, and checks neither constraints nor how the response ended.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Contestant, SerdeJson, Sonic, Traffic, Wire};

/// What every tool answers.
pub const REPLY: &str = "ok";

/// Parses the arguments of the named tool.
type Run = fn(&str, &str) -> Option<()>;

/// The peers for `traffic`, which is indexed by the calls' ids. `parsers` read the arguments.
pub fn by_hand(
    wire: Wire,
    traffic: &[Traffic],
    streamed: bool,
    parsers: [Run; 3],
) -> [Contestant<'_>; 3] {
    let peer = |name, answer: fn(Wire, &Traffic, bool, Run) -> Messages, run| {
        Contestant::new(name, move |call, output| {
            output.take_json(&answer(wire, &traffic[call.id], streamed, run)?)
        })
    };
    let [serde_json, sonic, jiter] = parsers;
    [
        peer("serde_json", answer::<SerdeJson>, serde_json),
        peer("sonic-rs", answer::<Sonic>, sonic),
        peer("sonic-rs + jiter", answer::<Sonic>, jiter),
    ]
}

trait Library {
    /// A value that is left as text.
    type Unread<'a>: Deserialize<'a> + Serialize;

    fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T>;
    fn to_string(value: &impl Serialize) -> Option<String>;
    fn as_str<'v>(value: &'v Self::Unread<'_>) -> &'v str;
}

impl Library for SerdeJson {
    type Unread<'a> = &'a RawValue;

    fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
        serde_json::from_str(text).ok()
    }
    fn to_string(value: &impl Serialize) -> Option<String> {
        serde_json::to_string(value).ok()
    }
    fn as_str<'v>(value: &'v &RawValue) -> &'v str {
        value.get()
    }
}

impl Library for Sonic {
    type Unread<'a> = sonic_rs::LazyValue<'a>;

    fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
        sonic_rs::from_str(text).ok()
    }
    fn to_string(value: &impl Serialize) -> Option<String> {
        sonic_rs::to_string(value).ok()
    }
    fn as_str<'v>(value: &'v Self::Unread<'_>) -> &'v str {
        value.as_raw_str()
    }
}

/// The assistant's message, and the one with the result.
type Messages = Option<[String; 2]>;

/// Reads the response or its stream, runs the call, and writes the messages to send next.
fn answer<L: Library>(wire: Wire, traffic: &Traffic, streamed: bool, run: Run) -> Messages {
    let data = traffic.lines.iter().filter_map(|line| line.strip_prefix("data: "));
    let (response, events) = (&*traffic.response, streamed.then_some(data));
    match wire {
        Wire::Anthropic => anthropic::<L>(response, events, run),
        Wire::Responses => responses::<L>(response, events, run),
        Wire::Chat => chat::<L>(response, events, run),
        Wire::Gemini => gemini::<L>(response, events, run),
    }
}

/// Declares structs whose members may all be absent.
macro_rules! members {
    ($($name:ident $(<$unread:ident>)? { $($member:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize, Serialize)]
        #[allow(non_snake_case)]
        struct $name $(<$unread>)? {
            $(#[serde(skip_serializing_if = "Option::is_none")] $member: Option<$type>),*
        }
    )*};
}

fn anthropic<'a, L: Library>(
    response: &str,
    events: Option<impl Iterator<Item = &'a str>>,
    run: Run,
) -> Messages {
    members! {
        Message<U> { role: String, content: Vec<Block<U>> }
        Block<U> { r#type: String, text: String, id: String, name: String, input: U }
        Event<U> { content_block: Block<U>, delta: Delta }
        Delta { text: String, partial_json: String }
    }
    let mut arguments = String::new();
    let message: Message<L::Unread<'_>> = if let Some(events) = events {
        let mut blocks = Vec::new();
        for event in events {
            let Event { content_block, delta } = L::from_str(event)?;
            blocks.extend(content_block);
            match delta {
                Some(Delta { text: Some(text), .. }) => *blocks.last_mut()?.text.as_mut()? += &text,
                Some(Delta { partial_json: Some(piece), .. }) => arguments += &piece,
                _ => {}
            }
        }
        blocks.last_mut()?.input = L::from_str(&arguments);
        Message { role: Some("assistant".into()), content: Some(blocks) }
    } else {
        L::from_str(response)?
    };
    let call = message.content.as_ref()?.last()?;
    run(call.name.as_ref()?, L::as_str(call.input.as_ref()?))?;
    let (id, reply) = (L::to_string(&call.id)?, L::to_string(&REPLY)?);
    let result = format!(
        r#"{{"role":"user","content":[{{"type":"tool_result","tool_use_id":{id},"content":{reply}}}]}}"#
    );
    Some([L::to_string(&message)?, result])
}

fn responses<'a, L: Library>(
    response: &str,
    events: Option<impl Iterator<Item = &'a str>>,
    run: Run,
) -> Messages {
    members! {
        Response { output: Vec<Item> }
        Item { id: String, r#type: String, status: String, arguments: String, call_id: String, name: String }
        Event { item: Item }
    }
    // The last event with an item has the whole call, so the fragments need no joining.
    let item = match events {
        Some(events) => events.filter_map(|event| L::from_str::<Event>(event)?.item).last()?,
        None => L::from_str::<Response>(response)?.output?.pop()?,
    };
    run(item.name.as_ref()?, item.arguments.as_ref()?)?;
    let (id, reply) = (L::to_string(&item.call_id)?, L::to_string(&REPLY)?);
    let result = format!(r#"{{"type":"function_call_output","call_id":{id},"output":{reply}}}"#);
    Some([L::to_string(&item)?, result])
}

fn chat<'a, L: Library>(
    response: &str,
    events: Option<impl Iterator<Item = &'a str>>,
    run: Run,
) -> Messages {
    members! {
        Response { choices: Vec<Choice> }
        Choice { message: Message, delta: Message }
        Message { role: String, content: String, tool_calls: Vec<ToolCall> }
        ToolCall { id: String, r#type: String, function: Function }
        Function { name: String, arguments: String }
    }
    fn arguments(message: &mut Message) -> Option<&mut String> {
        message.tool_calls.as_mut()?.first_mut()?.function.as_mut()?.arguments.as_mut()
    }
    let choice = |text: &str| L::from_str::<Response>(text)?.choices?.pop();
    let message = if let Some(events) = events {
        let mut deltas = events.take_while(|it| *it != "[DONE]").filter_map(|it| choice(it)?.delta);
        let mut message = deltas.next()?;
        let whole = arguments(&mut message)?;
        deltas.for_each(|mut delta| whole.extend(arguments(&mut delta).map(|it| it.as_str())));
        message
    } else {
        choice(response)?.message?
    };
    let call = message.tool_calls.as_ref()?.first()?;
    let function = call.function.as_ref()?;
    run(function.name.as_ref()?, function.arguments.as_ref()?)?;
    let (id, reply) = (L::to_string(&call.id)?, L::to_string(&REPLY)?);
    let result = format!(r#"{{"role":"tool","tool_call_id":{id},"content":{reply}}}"#);
    Some([L::to_string(&message)?, result])
}

fn gemini<'a, L: Library>(
    response: &'a str,
    events: Option<impl Iterator<Item = &'a str>>,
    run: Run,
) -> Messages {
    members! {
        Response<U> { candidates: Vec<Candidate<U>> }
        Candidate<U> { content: Content<U> }
        Content<U> { role: String, parts: Vec<Part<U>> }
        Part<U> { text: String, functionCall: Function<U>, thoughtSignature: String }
        Function<U> { name: String, args: U }
    }
    let read = |text| L::from_str::<Response<L::Unread<'a>>>(text)?.candidates?.pop()?.content;
    let content = if let Some(mut events) = events {
        let mut content = read(events.next()?)?;
        let parts = content.parts.as_mut()?;
        for part in events.filter_map(|event| read(event)?.parts).flatten() {
            match part.text {
                Some(text) => *parts.last_mut()?.text.as_mut()? += &text,
                None => parts.push(part),
            }
        }
        content
    } else {
        read(response)?
    };
    let call = content.parts.as_ref()?.last()?.functionCall.as_ref()?;
    run(call.name.as_ref()?, L::as_str(call.args.as_ref()?))?;
    let (name, reply) = (L::to_string(&call.name)?, L::to_string(&REPLY)?);
    let result = format!(
        r#"{{"role":"user","parts":[{{"functionResponse":{{"name":{name},"response":{{"output":{reply}}}}}}}]}}"#
    );
    Some([L::to_string(&content)?, result])
}
