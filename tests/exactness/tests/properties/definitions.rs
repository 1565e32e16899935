//! On random schemas, a provider's definition takes every valid call, and takes an invalid one only
//! where its descriptions say what is wrong with it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolcast_runtime::{
    CallError, Context, Definitions, FaultKind, Options, Provider, Reading, Registry, Reply,
    ToolInfo, Validator,
};

use super::values::near_valid;
use crate::random::{self, Random};

const VALUES_PER_SCHEMA: usize = 24;

/// One provider for each way of rewriting, whether it is strict, and where its tool and schema are.
const TARGETS: [(Provider, bool, &str, &str); 7] = [
    (Provider::OpenAiChat, false, "/0/function", "parameters"),
    (Provider::OpenAiChat, true, "/0/function", "parameters"),
    (Provider::Anthropic, false, "/0", "input_schema"),
    (Provider::Anthropic, true, "/0", "input_schema"),
    (Provider::Gemini, false, "/0/functionDeclarations/0", "parametersJsonSchema"),
    (Provider::Ollama, false, "/0/function", "parameters"),
    (Provider::Mcp, false, "/0", "inputSchema"),
];

#[test]
fn definitions_agree_with_the_standard_reading() {
    check_all(Reading::Standard);
}

#[test]
fn definitions_agree_with_the_strict_reading() {
    check_all(Reading::Strict);
}

fn check_all(reading: Reading) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = setting("TOOLCAST_SEED", 0);
    let seeds = first..first + setting("TOOLCAST_SCHEMAS", 120);
    let (mut counts, mut failures) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for seed in seeds.clone() {
        let schema = random::schema(seed);
        for outcome in check_schema(&schema, reading, &mut Random(seed)) {
            match outcome {
                Ok(kind) => *counts.entry(kind).or_default() += 1,
                Err(failure) => {
                    failures.push(format!("seed {seed}: {schema}\n{failure}"));
                    break;
                }
            }
        }
    }
    println!("{counts:?}");
    assert!(failures.is_empty(), "{} seeds failed\n{}", failures.len(), failures.join("\n\n"));
    let is_varied = counts.len() == 4 && counts.values().all(|&it| it >= seeds.clone().count() / 2);
    assert!(is_varied || seeds.count() < 30, "{counts:?}");
}

/// What became of each call under each definition.
fn check_schema(
    schema: &Value,
    reading: Reading,
    random: &mut Random,
) -> Vec<Result<&'static str, String>> {
    let (text, mut outcomes) = (schema.to_string(), Vec::new());
    let Ok(validator) = Validator::new(&text, reading) else { return outcomes };
    let strictly = Validator::new(&text, Reading::Strict).ok();
    let passes = |validator: &Validator, call: &Value| validator.check(&call.to_string()).is_ok();
    let is_valid = |call: &Value| call.is_object() && passes(&validator, call);
    let near = near_valid(schema, random, VALUES_PER_SCHEMA, &is_valid);
    let mut registry = Registry::new();
    registry.set_reading(reading);
    let info = ToolInfo::new("t", "").with_json_schema(schema.clone());
    registry.register_with(info, |_: Value, _: &Context| Ok(Reply::text(""))).unwrap();

    for (provider, strict, tool, key) in TARGETS {
        let definitions =
            match Definitions::builder(provider).strict(strict).registry(&registry).build() {
                Ok(definitions) if definitions.tools()[0].is_strict() != strict => continue,
                Ok(definitions) => definitions,
                Err(error) => {
                    let valid = near.iter().find(|call| is_valid(call));
                    outcomes.extend(valid.map(|call| Err(format!("{error}, but {call} is valid"))));
                    continue;
                }
            };
        let tools: Value = serde_json::from_str(definitions.as_json()).unwrap();
        let tool = tools.pointer(tool).unwrap();
        let forces_nulls = strict && provider == Provider::OpenAiChat;
        let oracle = |schema: &Value| {
            let options = jsonschema::draft202012::options();
            options.should_validate_formats(reading == Reading::Strict).build(schema).unwrap()
        };
        let offered = oracle(&tool[key]);
        // A strict mode closes each branch of an `anyOf` alone, and OpenAI's requires every member.
        let lenient = oracle(&edited(&tool[key], &|schema| {
            schema.retain(|keyword, _| match keyword.as_str() {
                "additionalProperties" => !(strict && text.contains("anyOf")),
                "required" => !forces_nulls,
                _ => true,
            });
        }));
        let wordless = oracle(&edited(&tool[key], &|schema| {
            if schema.get("description").is_some_and(|it| it.to_string().contains("Must ")) {
                schema.insert("not".to_owned(), json!({}));
            }
        }));
        let root_has_words = tool["description"].as_str().is_some_and(|it| it.len() > 1);
        let options = if forces_nulls { Options::new().forced_nulls() } else { Options::new() };
        let drawn =
            near_valid(&tool[key], random, VALUES_PER_SCHEMA, &|call| offered.is_valid(call));

        for call in near.iter().chain(&drawn).filter(|call| call.is_object()) {
            let fail = |what: &str| Err(format!("{provider} {what}: {call}\n{tool}"));
            // A strict mode also closes every object, as the strict reading does.
            let is_owed =
                is_valid(call) && (!strict || strictly.as_ref().is_some_and(|it| passes(it, call)));
            outcomes.push(match validator.parse_with(&call.to_string(), &options) {
                _ if is_owed && !lenient.is_valid(call) => fail("withdraws a valid call"),
                Ok(_) if strict => Ok("valid in a strict mode"),
                Ok(_) => Ok("valid"),
                Err(_) if !offered.is_valid(call) => Ok("refused by both"),
                Err(error)
                    if (root_has_words || !wordless.is_valid(call))
                        && is_stated(&error, &tool.to_string()) =>
                {
                    Ok("refused in words")
                }
                Err(error) => fail(&format!("promises a call that is refused ({error})")),
            });
        }
    }
    outcomes
}

/// `schema` with `edit` applied to each object in it. No random key or value looks like a keyword.
fn edited(schema: &Value, edit: &dyn Fn(&mut serde_json::Map<String, Value>)) -> Value {
    match schema {
        Value::Array(items) => items.iter().map(|item| edited(item, edit)).collect(),
        Value::Object(members) => {
            let mut members =
                members.iter().map(|(key, it)| (key.clone(), edited(it, edit))).collect();
            edit(&mut members);
            Value::Object(members)
        }
        other => other.clone(),
    }
}

/// Whether `definition` has the words for one of the faults, or words that hold whole subschemas.
fn is_stated(error: &CallError, definition: &str) -> bool {
    let general = [
        "these cases",
        ", when ",
        ", unless ",
        "is given",
        "ust not ",
        "match the schema",
        "item number",
        "further item",
        "no rule covers",
        "name matches",
        "any other member",
        "only the members",
    ];
    let own = |kind| match kind {
        FaultKind::UnknownKey => &["no other members", "members of cases"][..],
        // A member or an item that no value satisfies.
        FaultKind::WrongType | FaultKind::Forbidden => &["no other members", " item"],
        FaultKind::InvalidKey => &["member's name", "no members"],
        FaultKind::NotInEnum => &["ust be "],
        FaultKind::OutOfRange => &["be at ", "be above", "be below", "be from"],
        FaultKind::NotMultiple => &["multiple of"],
        FaultKind::WrongLength => &[" character", " item", " key"],
        FaultKind::Pattern => &["regular expression"],
        FaultKind::Format => &[" format"],
        FaultKind::DuplicateItem => &["no repeated items"],
        FaultKind::Contains => &["that would"],
        FaultKind::Ambiguous => &["exactly one"],
        // It names no constraint.
        FaultKind::NoMatch => &["ust "],
        _ => &[],
    };
    // A fault in a union may be of another branch than the one that the definition lets through.
    let in_union = definition.contains("anyOf") && definition.contains("ust ");
    let own = error.faults().iter().flat_map(|fault| own(fault.kind()));
    in_union || own.chain(&general).any(|words| definition.contains(words))
}
