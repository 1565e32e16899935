//! Generating and compiling a directory of tools in debug, once the dependencies are built.

use std::path::Path;

use serde_json::Value;

use super::clock::Cost;
use super::consumer::Consumer;
use crate::report::{row, table, whole};
use crate::{Result, existing};

const ROUNDS: usize = 2;

pub fn against_typify(directory: &Path) -> Result<String> {
    let (ours, typify) = (Consumer::new("toolcast")?, Consumer::new("typify")?);
    let tools = read(directory)?;
    let builds = [
        ("toolcast", &ours, &["build"][..]),
        ("typify, with a `match` that parses", &typify, &["build", "--features", "parse"]),
        ("typify, types alone", &typify, &["build"]),
    ];
    let build = |at: usize, tools: &[Value]| {
        let (name, consumer, arguments) = builds[at];
        eprintln!("Building {} tools: {name}", tools.len());
        consumer.set_tools(tools)?;
        consumer.time(&mut consumer.cargo(arguments))
    };

    let mut best = [Cost { wall: f64::INFINITY, cpu: f64::INFINITY }; 3];
    // One tool is enough to get the dependencies and the build script compiled.
    (0..builds.len()).try_for_each(|at| build(at, &tools[..1]).map(drop))?;
    for _ in 0..ROUNDS {
        for (at, best) in best.iter_mut().enumerate() {
            let cost = build(at, &tools)?;
            *best = Cost { wall: best.wall.min(cost.wall), cpu: best.cpu.min(cost.cpu) };
        }
    }
    let tenfold = build(0, &copies(&tools, 10))?;

    let cells = |name: &str, count: usize, Cost { wall, cpu }| {
        row![name, whole(count as f64), format!("{cpu:.1}"), format!("{wall:.1}")]
    };
    let mut rows = vec![row!["Generate and compile", "Tools", "CPU seconds", "Wall seconds"]];
    rows.extend(builds.iter().zip(best).map(|((name, ..), cost)| cells(name, tools.len(), cost)));
    rows.push(cells("toolcast, ten copies", 10 * tools.len(), tenfold));
    let tree = typify.output(&mut typify.cargo(&["tree", "--prefix", "none", "--depth", "1"]))?;
    let peer =
        tree.lines().find(|line| line.starts_with("typify ")).ok_or("typify is not listed")?;
    Ok(format!("{}\nThe peer is {peer}.\n", table(&rows)))
}

/// The tools in one shape that both generators take, whatever shape their files have.
fn read(directory: &Path) -> Result<Vec<Value>> {
    let lister = Consumer::new("lister")?;
    let output = lister.output(lister.cargo(&["run"]).env("SCHEMAS", existing(directory)?))?;
    Ok(serde_json::from_str(&output)?)
}

fn copies(tools: &[Value], count: usize) -> Vec<Value> {
    let renamed = |tool: &Value, copy| {
        let mut tool = tool.clone();
        tool["name"] = format!("{}_copy{copy}", tool["name"].as_str().unwrap_or_default()).into();
        tool
    };
    (0..count).flat_map(|copy| tools.iter().map(move |tool| renamed(tool, copy))).collect()
}
