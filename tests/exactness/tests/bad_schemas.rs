//! Schemas that loop, multiply out or are huge get code or a clear error. A generator whose work
//! grew with the product, and not the size, would not finish these.

use serde_json::{Value, json};
use toolcast_codegen::{Builder, Reading};

/// The code or the diagnostics.
fn generate(schema: &Value, reading: Reading) -> Result<String, String> {
    let directory = tempfile::tempdir().expect("a temporary directory");
    let tool = json!({"name": "tool", "inputSchema": schema});
    std::fs::write(directory.path().join("tool.json"), tool.to_string()).expect("it is writable");
    let outcome = Builder::new(directory.path()).reading(reading).generate();
    outcome.map(|generated| generated.code().to_owned()).map_err(|error| error.to_string())
}

#[track_caller]
fn builds(schema: &Value) {
    let code = generate(schema, Reading::Strict).unwrap_or_else(|report| panic!("{report:.2000}"));
    let size = schema.to_string().len();
    assert!(code.len() < (1 << 20) + 100 * size, "{size} bytes became {}", code.len());
}

#[track_caller]
fn is_refused(schema: &Value, why: &str) {
    let report = generate(schema, Reading::Strict).map(|code| code.len()).expect_err("it builds");
    assert!(report.contains(why), "{report:.2000}");
}

/// `level` is given a reference to the next definition, and its own number.
fn chain(levels: usize, level: impl Fn(Value, usize) -> Value, end: Value) -> Value {
    let next = |at: usize| json!({"$ref": format!("#/$defs/d{at}")});
    let links = (0..levels).map(|at| (format!("d{at}"), level(next(at + 1), at)));
    let definitions: Value = links.chain([(format!("d{levels}"), end)]).collect();
    json!({"properties": {"value": next(0)}, "$defs": definitions})
}

fn needs(key: &str) -> Value {
    json!({"properties": {key: {"type": "string"}}, "required": [key]})
}

#[test]
fn a_loop_that_consumes_nothing() {
    let back = json!({"$ref": "#"});
    let loops = [
        back.clone(),
        json!({"allOf": [back]}),
        json!({"anyOf": [{"type": "object"}, back]}),
        json!({"not": back}),
        json!({"if": back, "then": true}),
        json!({"dependentSchemas": {"a": back}}),
        json!({"$dynamicAnchor": "self", "$dynamicRef": "#self"}),
        chain(3, |next, _| next, json!({"$ref": "#/$defs/d0"})),
    ];
    loops.iter().for_each(|schema| is_refused(schema, "refers to itself"));
}

#[test]
fn a_long_chain_of_references() {
    builds(&chain(25, |next, _| next, needs("a")));
    is_refused(&chain(5_000, |next, _| next, needs("a")), "schemas are nested on one value");
}

#[test]
fn a_long_chain_of_members() {
    builds(&chain(200, |next, _| json!({"properties": {"next": next}}), needs("a")));
    is_refused(
        &chain(3_000, |next, _| json!({"properties": {"next": next}}), needs("a")),
        "levels",
    );
}

#[test]
fn a_long_chain_of_lists() {
    builds(&chain(1_000, |next, _| json!({"type": "array", "items": next}), needs("a")));
}

#[test]
fn an_all_of_with_many_unions() {
    for keyword in ["anyOf", "oneOf"] {
        let union = |at| json!({keyword: [needs(&format!("a{at}")), needs(&format!("b{at}"))]});
        builds(&json!({"allOf": (0..40).map(union).collect::<Value>()}));
    }
}

#[test]
fn shared_unions_that_double_at_each_level() {
    builds(&chain(14, |next, _| json!({"anyOf": [next, next]}), needs("a")));
    let refined = |next: Value, at| {
        let with = |key: &str| json!({"$ref": next["$ref"], "required": [format!("{key}{at}")]});
        json!({"oneOf": [with("a"), with("b")]})
    };
    builds(&chain(14, refined, needs("a")));
}

#[test]
fn members_that_double_at_each_level() {
    let both = |next, _| json!({"properties": {"a": next, "b": next}, "required": ["a", "b"]});
    builds(&chain(60, both, needs("a")));
    let pair = |next, _| json!({"type": "array", "prefixItems": [next, next], "items": false, "minItems": 2});
    builds(&chain(60, pair, needs("a")));
}

#[test]
fn defaults_that_double_at_each_level() {
    let both = |next, _| json!({"properties": {"a": next, "b": next}, "default": {}});
    builds(&chain(60, both, json!({"type": "integer", "default": 1})));
}

#[test]
fn conjunctions_that_differ_along_every_path() {
    // As an automaton has a state for each set of states of the machine that it imitates.
    let mut schema = chain(40, |next, _| json!({"properties": {"a": next, "b": next}}), needs("a"));
    schema["properties"] =
        json!({"a": {"allOf": [{"$ref": "#"}, {"$ref": "#/$defs/d0"}]}, "b": {"$ref": "#"}});
    schema["$defs"]["d40"] = json!({"type": "object"});
    builds(&schema);
}

#[test]
fn thousands_of_properties() {
    let keys = || (0..2_000).map(|at| format!("key{at}"));
    let properties: Value =
        keys().map(|key| (key, json!({"type": "integer", "default": 1}))).collect();
    builds(&json!({"properties": properties, "required": keys().step_by(2).collect::<Value>()}));
}

#[test]
fn thousands_of_listed_values() {
    let words = || (0..5_000).map(|at| format!("word{at}"));
    builds(&json!({"properties": {"word": {"enum": words().collect::<Value>()}}}));
    builds(&json!({"properties": {"number": {"enum": (0..5_000).collect::<Value>()}}}));
    let branches: Value = words().take(2_000).map(|word| json!({"const": word})).collect();
    builds(&json!({"properties": {"word": {"oneOf": branches}}}));
}

#[test]
fn hundreds_of_branches() {
    let tagged =
        |at| json!({"properties": {"kind": {"const": format!("k{at}")}}, "required": ["kind"]});
    builds(&json!({"oneOf": (0..300).map(tagged).collect::<Value>()}));
    builds(&json!({"anyOf": (0..200).map(|at| needs(&format!("k{at}"))).collect::<Value>()}));
}
