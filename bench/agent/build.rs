//! Generates a large toolset: the benchmark's own tools, and copies of them under other names.

use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};
use toolcast_codegen::Builder;

const COPIES: usize = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../schemas");
    let own = Builder::new("../schemas").generate().map_err(|problems| problems.to_string())?;
    let mut tools = Vec::new();
    for (spec, _) in own.specs() {
        let schema: Value = toolcast_compile::exact::print(&spec.schema).to_string().parse()?;
        let copies = (1..COPIES).map(|copy| format!("{}_copy{copy}", spec.name));
        for name in copies.chain([spec.name.clone()]) {
            tools.push(
                json!({"name": name, "description": spec.description, "inputSchema": schema}),
            );
        }
    }
    // `build` would watch this folder, and so run the script again each time.
    let out = Path::new(&env::var("OUT_DIR")?).to_owned();
    fs::create_dir_all(out.join("schemas"))?;
    fs::write(out.join("schemas/tools.json"), serde_json::to_string(&tools)?)?;
    let all = Builder::new(out.join("schemas")).handler_fallback().generate();
    Ok(fs::write(out.join("tools.rs"), all.map_err(|problems| problems.to_string())?.code())?)
}
