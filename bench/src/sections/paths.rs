//! The ways that a call really arrives: in a response, in a stream, and for a run-time schema.

use std::hint::black_box;

use harness::{Call, Contestant, Output, Parser, SerdeJson, Sonic, Structs, Validating};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toolcast_runtime::{
    Assembler, Context, Definitions, Live, Provider, Registry, Reply, ToolError, Turn,
};

use super::calls::WORKLOADS;
use crate::data::{self, Style, Traffic};
use crate::report::{Report, least, row, whole};
use crate::{Options, Result, plain, tools};

const CALLS: usize = 40;
const DONE: &str = "done";

struct Idle;

macro_rules! idle {
    ($($tool:ident),*) => {
        impl tools::Handler for Idle {$(
            fn $tool(&self, args: tools::$tool::Args, _: &Context) -> std::result::Result<Reply, ToolError> {
                black_box(&args);
                Ok(Reply::text(DONE))
            }
        )*}
    };
}
idle!(
    find_notes,
    send_invoice,
    save_source,
    record_samples,
    drive_browser,
    book_room,
    track_event,
    import_stock
);

// The members that a program needs, of a whole response and of a chunk.
#[derive(Deserialize)]
struct Response {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(alias = "delta")]
    message: Said,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Said {
    role: String,
    content: Option<String>,
    tool_calls: Vec<ToolCall>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ToolCall {
    id: String,
    r#type: String,
    function: Function,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Function {
    name: String,
    arguments: String,
}

#[derive(Serialize)]
struct Answer<'a> {
    role: &'a str,
    tool_call_id: &'a str,
    content: &'a str,
}

/// Reads the call, and writes the two messages to send next.
fn answer(parser: &mut impl Parser, mut said: Said, output: Output) -> Option<bool> {
    let Function { name, arguments } = std::mem::take(&mut said.tool_calls.first_mut()?.function);
    let call = Call { id: 0, name, text: arguments };
    plain::Structs::read(parser, &call, Output::unused()).then_some(())?;
    said.tool_calls[0].function = Function { name: call.name, arguments: call.text };
    let result = Answer { role: "tool", tool_call_id: &said.tool_calls[0].id, content: DONE };
    black_box(serde_json::to_string(&said).ok()?);
    Some(output.take(&serde_json::to_string(&result)))
}

fn response_by_hand<'a>(
    name: &'static str,
    mut parser: impl Parser + 'a,
    traffic: &'a [Traffic],
) -> Contestant<'a> {
    Contestant::new(name, move |call, output| {
        let said = parser
            .parse::<Response>(&traffic[call.id].response)
            .ok()
            .and_then(|mut it| it.choices.pop());
        said.and_then(|choice| answer(&mut parser, choice.message, output)).unwrap_or(false)
    })
}

fn stream_by_hand<'a>(
    name: &'static str,
    mut parser: impl Parser + 'a,
    traffic: &'a [Traffic],
) -> Contestant<'a> {
    Contestant::new(name, move |call, output| {
        let mut whole = ToolCall::default();
        for chunk in &traffic[call.id].chunks {
            let Ok(Response { choices }) = parser.parse(chunk) else { return false };
            for piece in choices.into_iter().flat_map(|choice| choice.message.tool_calls) {
                whole.id += &piece.id;
                whole.function.name += &piece.function.name;
                whole.function.arguments += &piece.function.arguments;
            }
        }
        answer(&mut parser, Said { tool_calls: vec![whole], ..Said::default() }, output)
            .unwrap_or(false)
    })
}

pub fn paths(options: &Options) -> Result<Report> {
    let turn = Turn::<tools::Tool>::new(&Definitions::of::<tools::Tool>(Provider::OpenAiChat)?);
    let run = |response: &str, output: Output| {
        let outcome = black_box(turn.run(response, &Idle, &Context::new()));
        outcome.is_ok_and(|outcome| output.keep(|| outcome.messages()[1].as_json()))
    };
    let mut report = Report::default();
    let mut table = vec![row!["ns per call", "toolcast", "The best peer", "Times as fast"]];
    for (workload, tool, arguments, _) in &WORKLOADS[..3] {
        let calls = data::calls(tool, CALLS, options.seed, Style::usual, arguments);
        let random = &mut fastrand::Rng::with_seed(options.seed);
        let traffic: Vec<_> = calls.iter().map(|call| Traffic::of(call, random)).collect();
        let (mut registry, validating) = (Registry::new(), Validating::new::<tools::Tool>());
        let info = tools::Tool::from_name(tool).ok_or("a workload has no tool")?.info();
        registry.register_with(info, |_: IgnoredAny, _| Ok(Reply::text(DONE)))?;

        let response = vec![
            Contestant::new("toolcast", |call, output| {
                run(&traffic[call.id].response.text, output)
            }),
            response_by_hand("serde_json", SerdeJson, &traffic),
            response_by_hand("sonic-rs", Sonic, &traffic),
        ];
        let stream = vec![
            Contestant::new("toolcast", |call, output| {
                let mut assembler = Assembler::new(Provider::OpenAiChat);
                traffic[call.id].chunks.iter().all(|chunk| assembler.push(&chunk.text).is_ok())
                    && assembler.finish().is_ok_and(|response| run(&response, output))
            }),
            stream_by_hand("serde_json", SerdeJson, &traffic),
            stream_by_hand("sonic-rs", Sonic, &traffic),
        ];
        let run_time = vec![
            Contestant::new("toolcast", |call, _| {
                registry.invoke(&call.name, &call.text, &Context::new()).is_ok()
            }),
            Contestant::new("jsonschema", |call, _| validating.accepts(call)),
        ];
        let live = vec![Contestant::new("toolcast", |call, _| {
            let Ok(mut live) = Live::<tools::Tool>::new(&call.name) else { return false };
            traffic[call.id].fragments.iter().all(|it| live.push(it).is_ok())
                && live.finish().is_ok()
        })];
        for (path, mut contestants, floor) in [
            ("response", response, 1.5),
            ("stream", stream, 2.0),
            ("run-time", run_time, 1.2),
            ("live", live, 0.0),
        ] {
            let (times, title) = (
                harness::race(&mut contestants, &calls, options.rounds)?,
                format!("{path}, {workload}"),
            );
            let peer = least(&times[1..]);
            table.push(match times.len() {
                1 => row![title, whole(times[0]), "", ""],
                _ => row![
                    title,
                    whole(times[0]),
                    whole(peer),
                    report.at_least(&title, peer / times[0], floor)
                ],
            });
        }
    }
    report.table(&table);
    Ok(report)
}
