//! Lists the tools in `$SCHEMAS` as one JSON array. As a build script it shares the compiled
//! generator with the consumer that is timed.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = env::var("SCHEMAS")?;
    println!("cargo::rerun-if-env-changed=SCHEMAS\ncargo::rerun-if-changed={directory}");
    let generated = toolcast_codegen::Builder::new(directory).generate();
    let generated = generated.unwrap_or_else(|problems| {
        eprintln!("{problems}");
        std::process::exit(1)
    });
    let tools = generated.specs().map(|(spec, _)| {
        let schema: serde_json::Value = serde_json::from_str(&toolcast_compile::exact::print(&spec.schema).to_string())?;
        Ok(serde_json::json!({"name": spec.name, "description": spec.description, "inputSchema": schema}))
    });
    let tools = tools.collect::<serde_json::Result<Vec<_>>>()?;
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("tools.json"),
        serde_json::to_string(&tools)?,
    )?)
}
