//! Usage: `SCHEMA_DIR [EXCLUDED_TOOL...]`. Prints one line with every provider's definitions. Then
//! answers each `[name, arguments, null_is_absent]` line with the call's error, or `null`.
//!
//! No generated code is compiled: a call is judged by its tool's rules, and repaired as in a turn.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::OnceLock;

use serde_json::{Value, json};
use toolcast_codegen::Builder;
use toolcast_compile::pattern;
use toolcast_runtime::__private::{
    Decode, Decoded, Reader, Rules, StoredSchema, ToolSpec, call, require,
};
use toolcast_runtime::{
    CallError, Definitions, Options, Provider, RepairKind, ToolChoice, Toolset, Turn,
};

static SPECS: OnceLock<Vec<ToolSpec>> = OnceLock::new();

/// An index into [`SPECS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Tool(usize);

impl Toolset for Tool {
    type Call = usize;
    type Partial = std::convert::Infallible;

    // It is read only to suggest a name, and every call here names a known tool.
    const ALL: &'static [Self] = &[];

    fn from_name(name: &str) -> Option<Self> {
        SPECS.get()?.iter().position(|spec| spec.name == name).map(Self)
    }

    fn of(call: &usize) -> Self {
        Self(*call)
    }

    fn spec(self) -> &'static ToolSpec {
        &SPECS.get().expect("the tools are loaded before any call")[self.0]
    }

    fn decode(self, reader: &mut Reader<'_>) -> Result<usize, CallError> {
        let spec = self.spec();
        match reader.fits(spec.rules, spec.root()) {
            Ok(true) => call(reader, |_: Value| (), spec).map(|()| self.0),
            _ => call(reader, |Refused| (), spec).map(|()| self.0),
        }
    }
}

/// Never decodes, so that [`call`] explains the text.
struct Refused;

impl Decode for Refused {
    fn decode(_: &mut Reader<'_>) -> Decoded<Self> {
        require(false).map(|()| Self)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let builder = Builder::new(arguments.next().ok_or("no schema directory was given")?);
    let builder = arguments.fold(builder, |builder, tool| builder.exclude(&tool));
    let generated = builder.generate().map_err(|diagnostics| diagnostics.to_string())?;
    let specs = generated.specs().cloned().map(|(spec, rules)| ToolSpec {
        name: spec.name.leak(),
        description: spec.description.leak(),
        schema: StoredSchema::new(spec.schema.notes().leak()).at(rules.ids[&spec.roots.0]),
        output_schema: spec
            .output_schema
            .zip(spec.roots.1)
            .map(|(schema, root)| StoredSchema::new(schema.notes().leak()).at(rules.ids[&root])),
        extra: spec.extra.leak(),
        rules: Box::leak(Box::new(
            Rules::new(rules.nodes.to_string().leak()).with_patterns(
                Vec::from_iter(
                    rules.patterns.iter().map(|it| pattern::lazy(it.source().to_owned().leak())),
                )
                .leak(),
            ),
        )),
    });
    let specs = SPECS.get_or_init(|| specs.collect());

    let schemas = specs.iter().map(|spec| {
        Ok((
            spec.name,
            toolcast_compile::exact::print(spec.annotated()).to_string().parse::<Value>()?,
        ))
    });
    let schemas = schemas.collect::<serde_json::Result<BTreeMap<_, _>>>()?;
    let modes = Provider::ALL.iter().flat_map(|&provider| [(provider, false), (provider, true)]);
    let requests: Vec<_> =
        modes.map(|(provider, strict)| request(specs, provider, strict)).collect();
    println!("{}", json!({"schemas": schemas, "requests": requests}));

    for line in std::io::stdin().lines() {
        let (name, text, null_is_absent): (String, String, bool) = serde_json::from_str(&line?)?;
        let mut options = Options::new();
        if null_is_absent {
            options = options.allow(RepairKind::NullAsAbsent);
        }
        let refusal = Tool::parse_with(&name, &text, &options).err();
        println!("{}", json!(refusal.map(|error| error.to_string())));
    }
    Ok(())
}

fn request(specs: &[ToolSpec], provider: Provider, strict: bool) -> Value {
    let tools: Vec<_> = (0..specs.len()).map(Tool).collect();
    let builder = Definitions::builder(provider).strict(strict).tools(&tools);
    let definitions = match builder.build() {
        Ok(definitions) => definitions,
        Err(error) => {
            return json!({"provider": provider.name(), "strict": strict, "error": error.to_string()});
        }
    };
    let some: Vec<_> = specs.iter().take(2).map(|spec| spec.name).collect();
    let turn = Turn::<Tool>::new(&definitions);
    let choices = [
        turn.choose(ToolChoice::Forbidden),
        turn.choose(ToolChoice::Allowed),
        turn.choose(ToolChoice::Forced),
        turn.choose_named(some.first().unwrap_or(&"")),
        turn.choose_among(ToolChoice::Allowed, &some),
        turn.choose_among(ToolChoice::Forced, &some),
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
        "choices": choices.iter().flatten().map(Turn::tool_choice).collect::<Vec<_>>(),
    })
}
