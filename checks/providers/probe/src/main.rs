//! Usage: SCHEMA_DIR [EXCLUDED_TOOL...]. Prints one line with every provider's definitions. Then
//! answers each `[name, arguments, null_is_absent]` line with the call's error, or `null`.
//!
//! No generated code is compiled: a call is judged by its tool's rules, and repaired as in a turn.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;

use serde::Serialize;
use serde_json::{Value, json};
use toolcast_codegen::Builder;
use toolcast_runtime::__private::{Decode, Decoded, Reader, Rules, ToolSpec, parse_arguments};
use toolcast_runtime::{Arguments, Definitions, Options, Provider, RepairKind, ToolChoice};

thread_local! {
    /// The tool that [`Checked`] stands for.
    static CURRENT: Cell<Option<&'static ToolSpec>> = const { Cell::new(None) };
}

#[derive(Serialize)]
struct Checked(Value);

impl Decode for Checked {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.check(Self::spec().rules, Self::spec().root)?;
        Value::decode(reader).map(Self)
    }
}

impl Arguments for Checked {
    fn spec() -> &'static ToolSpec {
        CURRENT.get().expect("a tool is chosen before its call is parsed")
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let builder = Builder::new(arguments.next().ok_or("no schema directory was given")?);
    let builder = arguments.fold(builder, |builder, tool| builder.exclude(&tool));
    let generated = builder.generate().map_err(|diagnostics| diagnostics.to_string())?;
    let specs = generated.specs().cloned().map(|spec| ToolSpec {
        name: spec.name.leak(),
        description: spec.description.leak(),
        schema: spec.schema.leak(),
        output_schema: spec.output_schema.map(|schema| &*schema.leak()),
        extra: spec.extra.leak(),
        rules: Box::leak(Box::new(Rules::new(spec.rules.leak()))),
        root: spec.root.leak(),
    });
    let specs: &[ToolSpec] = specs.collect::<Vec<_>>().leak();

    let schemas = specs.iter().map(|spec| Ok((spec.name, spec.schema.parse::<Value>()?)));
    let schemas = schemas.collect::<serde_json::Result<BTreeMap<_, _>>>()?;
    let modes = Provider::ALL.iter().flat_map(|&provider| [(provider, false), (provider, true)]);
    let requests: Vec<_> =
        modes.map(|(provider, strict)| request(specs, provider, strict)).collect();
    println!("{}", json!({"schemas": schemas, "requests": requests}));

    for line in std::io::stdin().lines() {
        let (name, text, null_is_absent): (String, String, bool) = serde_json::from_str(&line?)?;
        CURRENT.set(Some(specs.iter().find(|spec| spec.name == name).ok_or("no such tool")?));
        let mut options = Options::new();
        if null_is_absent {
            options = options.allow(RepairKind::NullAsAbsent);
        }
        let refusal = parse_arguments::<Checked>(&text, &options).err();
        println!("{}", json!(refusal.map(|error| error.to_string())));
    }
    Ok(())
}

fn request(specs: &[ToolSpec], provider: Provider, strict: bool) -> Value {
    let builder =
        specs.iter().fold(Definitions::builder(provider).strict(strict), |builder, it| {
            builder.source(it.name, it.description, it.schema, it.output_schema, it.extra)
        });
    let definitions = match builder.build() {
        Ok(definitions) => definitions,
        Err(error) => {
            return json!({"provider": provider.name(), "strict": strict, "error": error.to_string()});
        }
    };
    let some: Vec<_> = specs.iter().take(2).map(|spec| spec.name).collect();
    let choices = [
        definitions.tool_choice(ToolChoice::Forbidden),
        definitions.tool_choice(ToolChoice::Allowed),
        definitions.tool_choice(ToolChoice::Forced),
        definitions.tool_choice_named(some.first().unwrap_or(&"")),
        definitions.tool_choice_among(ToolChoice::Allowed, &some),
        definitions.tool_choice_among(ToolChoice::Forced, &some),
    ];
    let offered = definitions.tools().iter().map(|tool| {
        json!({
            "name": tool.name(),
            "wire_name": tool.wire_name(),
            "why_not_strict": tool.why_not_strict(),
        })
    });
    json!({
        "provider": provider.name(),
        "strict": strict,
        "tools": definitions,
        "offered": offered.collect::<Vec<_>>(),
        "choices": choices.into_iter().flatten().collect::<Vec<_>>(),
    })
}
