//! The rows that speak to a provider: definitions, responses and streams.

use std::error::Error;
use std::hint::black_box;
use std::task::{self, Poll, Waker};

use harness::{
    Call, Contestant, Jiter, Output, Parser, REPLY, Row, SerdeJson, Sonic, Structs, Traffic, Wire,
};
use serde::Serialize;
use serde_json::Value;
use toolcast_runtime::{
    Assembler, AsyncTurn, Context, Definitions, Outcome, Provider, Reply, ToolError, Turn,
};

use crate::plain;
use crate::tools::{self, Tool};

/// Traffic is held in memory, and some of it repeats every definition several times a call.
const MOST_CALLS: usize = 120;

const WIRES: [(&str, Wire, Provider); 4] = [
    ("Anthropic", Wire::Anthropic, Provider::Anthropic),
    ("OpenAI Responses", Wire::Responses, Provider::OpenAiResponses),
    ("Chat Completions", Wire::Chat, Provider::OpenAiChat),
    ("Gemini", Wire::Gemini, Provider::Gemini),
];

struct Idle;

impl tools::Handler for Idle {
    fn fallback(&self, call: tools::Call, _: &Context) -> Result<Reply, ToolError> {
        black_box(&call);
        Ok(Reply::text(REPLY))
    }
}

impl tools::AsyncHandler for Idle {
    async fn fallback(&self, call: tools::Call, context: &Context) -> Result<Reply, ToolError> {
        tools::Handler::fallback(self, call, context)
    }
}

#[derive(Serialize)]
struct Definition {
    name: &'static str,
    description: &'static str,
    input_schema: Value,
}

/// Only toolcast rewrites schemas, so only the tools' names are compared.
pub fn definitions(rounds: u32) -> Row {
    let hand_in = |json: &str, output: Output| {
        black_box(json);
        output.keep(|| {
            let tools: Vec<Value> = serde_json::from_str(json).unwrap_or_default();
            tools.iter().map(|tool| tool["name"].clone()).collect::<Vec<_>>()
        })
    };
    let define = |tool: &Tool| {
        let input_schema = serde_json::from_str(tool.schema()).ok()?;
        Some(Definition { name: tool.name(), description: tool.description(), input_schema })
    };
    let mut contestants = [
        Contestant::new("toolcast", |_, output| {
            hand_in(Definitions::of::<Tool>(Provider::Anthropic).ok()?.as_json(), output)
        }),
        Contestant::new("serde_json", |_, output| {
            let tools: Vec<_> = Tool::ALL.iter().map(define).collect::<Option<_>>()?;
            hand_in(&serde_json::to_string(&tools).ok()?, output)
        }),
    ];
    Row::race("`Definitions`, all tools", &mut contestants, &[Call::default()], rounds)
}

pub fn turns(calls: &[Call], rounds: u32) -> Result<Vec<Row>, Box<dyn Error>> {
    let calls = Call::numbered(calls.iter().step_by(calls.len().div_ceil(MOST_CALLS)));
    let (mut rows, mut last_rows) = (Vec::new(), Vec::new());
    for (name, wire, provider) in WIRES {
        let tools = Definitions::of::<Tool>(provider)
            .map_err(|error| format!("these tools cannot be offered to {name}: {error}"))?;
        let traffic: Vec<_> =
            calls.iter().map(|it| Traffic::new(wire, it, tools.as_json())).collect();
        let turn = Turn::<Tool>::new(&tools);
        let run = |response: &str, output: Output| {
            hand_in(&turn.run(response, &Idle, &Context::new()).ok()?, output)
        };
        let race = |title: &str, streamed, ours| {
            let mut contestants = vec![ours];
            contestants.extend(harness::by_hand(
                wire,
                &traffic,
                streamed,
                [
                    |tool, text| parse(SerdeJson, tool, text),
                    |tool, text| parse(Sonic, tool, text),
                    |tool, text| parse(Jiter, tool, text),
                ],
            ));
            Row::race(title, &mut contestants, &calls, rounds)
        };
        let whole = |call: &Call, output: Output| run(&traffic[call.id].response, output);
        let assembled = Contestant::new("toolcast", |call, output| {
            let mut assembler = Assembler::new(provider);
            traffic[call.id]
                .lines
                .iter()
                .try_for_each(|line| assembler.push(line).ok().map(drop))?;
            run(&assembler.finish().ok()?, output)
        });
        rows.push(race(&format!("{name}, response"), false, Contestant::new("toolcast", whole)));
        rows.push(race(&format!("{name}, stream"), true, assembled));
        if provider != Provider::Anthropic {
            continue;
        }

        let watched = Contestant::new("toolcast", |call, output| {
            let mut watch = turn.watch();
            for line in &traffic[call.id].lines {
                black_box(watch.push(line).ok()?);
            }
            run(&watch.finish().ok()?, output)
        });
        last_rows.push(race("`Watch`", true, watched));

        let async_turn = AsyncTurn::<Tool>::new(&tools);
        let awaited = Contestant::new("toolcast", |call, output| {
            let (response, context) = (&traffic[call.id].response, Context::new());
            hand_in(&poll_to_end(async_turn.run(response, &Idle, &context)).ok()?, output)
        });
        let mut pair = [awaited, Contestant::new("`Turn`", whole)];
        last_rows.push(Row::race("`AsyncTurn`, against `Turn`", &mut pair, &calls, rounds));
    }
    rows.append(&mut last_rows);
    Ok(rows)
}

fn hand_in(outcome: &Outcome, output: Output) -> Option<()> {
    let [said, result] = outcome.messages() else { return None };
    output.take_json(&[said.as_json(), result.as_json()])
}

fn parse(mut parser: impl Parser, tool: &str, text: &str) -> Option<()> {
    black_box(&plain::Call::parse(&mut parser, tool, text)).as_ref().map(drop)
}

/// The handler never waits, so no executor is needed, and none is timed.
fn poll_to_end<T>(future: impl Future<Output = T>) -> T {
    let (mut future, mut context) =
        (std::pin::pin!(future), task::Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(result) = future.as_mut().poll(&mut context) {
            break result;
        }
    }
}
