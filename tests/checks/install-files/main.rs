//! The main job: parse, refuse, repair, dispatch and define. `tools.rs` says where the code comes from.

mod tools;

use tools::runtime::{Context, Definitions, Provider, Reply, ToolError};
use tools::{Call, Handler, Tool, dispatch, get_tide};

struct Harbour;

impl Handler for Harbour {
    fn get_tide(&self, args: get_tide::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(format!("{} tides at {}", args.days.get() * 2, args.port).into())
    }
}

fn main() {
    let call = Call::parse("get_tide", r#"{"port": "Brest", "unit": "feet"}"#).unwrap();
    println!("{}", call.arguments_json());

    let error = Call::parse("get_tide", r#"{"port": "Brest", "days": 8}"#).unwrap_err();
    println!("refused at {}", error.faults()[0].pointer());

    let (call, repairs) = Call::parse_lenient("get_tide", r#"{"port":"Cork","days":"3"}"#).unwrap();
    println!("{} after {} repair", call.arguments_json(), repairs.len());

    let reply = dispatch(&Harbour, "get_tide", r#"{"port": "Oban"}"#, &Context::default()).unwrap();
    println!("{reply}");

    let definitions = Definitions::builder(Provider::Anthropic).tools(Tool::ALL).build().unwrap();
    let sent: tools::runtime::Value = definitions.to_string().parse().unwrap();
    println!("at most {}", sent[0]["input_schema"]["properties"]["days"]["maximum"]);
}
