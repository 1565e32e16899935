//! Usage: `agent LOG ROUNDS`. The benchmark builds and runs this.
//!
//! Prints each row's title, the size of rig's last request, and each agent's nanoseconds for a step.

mod gist;
mod rig;
mod server;
mod task;
mod toolcast;

mod tools {
    include!(concat!(env!("OUT_DIR"), "/tools.rs"));
}

use harness::{Call, Contestant, Traffic, Wire};
use toolcast_runtime::Provider;

use server::Server;
use task::{Run, Task};
use tools::Tool;

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
type Start = fn(&Task) -> Result<Run>;

/// The responses in a timed run. Each has one call, but for the last.
const STEPS: usize = 10;

/// The steps of a long history. A debug build only tests the benchmark, and would be slow with them all.
const LONG: usize = if cfg!(debug_assertions) { 5 } else { 100 };

const AGENTS: [(&str, Start); 3] =
    [("Agent", toolcast::blocking), ("AsyncAgent", toolcast::concurrent), ("rig", rig::agent)];

const WIRES: [(&str, Wire, Provider); 2] = [
    ("Anthropic", Wire::Anthropic, Provider::Anthropic),
    ("Chat Completions", Wire::Chat, Provider::OpenAiChat),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [log, rounds] = arguments.as_slice() else { return Err("usage: agent LOG ROUNDS".into()) };
    let (mut calls, rounds) = (harness::read_log(log.as_ref())?, rounds.parse()?);
    calls.retain(|call| call.name == Tool::FindNotes.name());
    let own: Vec<_> = Tool::ALL.iter().copied().filter(|it| !it.name().contains("_copy")).collect();

    let mut rows = Vec::new();
    for (size, tools, history) in [("Small", &own[..], 2), ("Large", Tool::ALL, LONG)] {
        for (name, wire, provider) in WIRES {
            let traffic = traffic(wire, &calls, history).ok_or("no responses can be made")?;
            for (form, is_streamed) in [("response", false), ("stream", true)] {
                let (title, server) =
                    (format!("{size}, {name}, {form}"), &Server::new(&traffic, is_streamed));
                let task = Task { provider, tools, max_steps: traffic.len(), server };
                let (bytes, times) =
                    race(&task, history, rounds).map_err(|error| format!("{title}: {error}"))?;
                rows.push((title, bytes, times));
            }
        }
    }
    println!("{}", serde_json::to_string(&rows)?);
    Ok(())
}

/// The responses of two runs: the one that makes the history, and the one that is timed.
fn traffic(wire: Wire, calls: &[Call], history: usize) -> Option<Vec<Traffic>> {
    let calls = Call::numbered(calls.iter().cycle().take(history + STEPS));
    let respond = |call: &Call| match [history, history + STEPS].contains(&(call.id + 1)) {
        true => Traffic::answer(wire, call.id as u64),
        false => Some(Traffic::new(wire, call, "")),
    };
    calls.iter().map(respond).collect()
}

fn race(task: &Task, history: usize, rounds: u32) -> Result<(usize, Vec<f64>)> {
    let (server, mut contestants) = (task.server, Vec::new());
    for (name, start) in AGENTS {
        server.seen().requests = 0;
        let run = start(task)?;
        contestants.push(Contestant::new(name, move |_, output| {
            server.seen().requests = history;
            let answer = run().inspect_err(|error| eprintln!("{name}: {error}")).ok()?;
            let seen = server.seen();
            (seen.requests == history + STEPS).then_some(())?;
            output.keep(|| (answer, gist::of(&seen.last_body)))
        }));
    }
    let times = harness::race(&mut contestants, &[Call::default()], rounds)?;
    Ok((server.seen().last_body.len(), times.iter().map(|time| time / STEPS as f64).collect()))
}
