//! What the agent's loop costs for a step, beside rig's.

use super::program::{own_log, program};
use crate::machine::locked_version;
use crate::report::{row, size, table};
use crate::{Options, Result};

pub fn agent(options: &Options) -> Result<String> {
    let output = program("agent", &own_log(options.seed)?, options.rounds).output()?;
    if !output.status.success() {
        return Err("the agents could not be timed".into());
    }
    let races: Vec<(String, usize, [f64; 3])> = serde_json::from_slice(&output.stdout)?;
    let mut rows = vec![row![
        "µs per step",
        "Request",
        "`Agent`",
        "`AsyncAgent`",
        "rig",
        "rig ÷ `AsyncAgent`"
    ]];
    for (title, bytes, times @ [_, ours, rig]) in races {
        let times = times.map(|time| format!("{:.1}", time / 1e3)).to_vec();
        rows.push([row![title, size(bytes)], times, row![format!("{:.1}×", rig / ours)]].concat());
    }
    let version = locked_version(include_str!("../../agent/Cargo.lock"), "rig-agent");
    Ok(format!("{}\nThe peer is rig-agent {version}.\n", table(&rows)))
}
