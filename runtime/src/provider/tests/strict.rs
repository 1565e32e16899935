//! Which tools can be strict, and why the others cannot.

use serde_json::{Map, Value, json};

use super::{build, holding, sent, with_tool};
use crate::provider::{Definitions, DefinitionsBuilder, Provider};

fn why_not(provider: Provider, schema: &str) -> Option<String> {
    let definitions = build(provider, true, schema).unwrap();
    let tool = &definitions.tools()[0];
    assert_eq!(tool.is_strict(), tool.why_not_strict().is_none());
    assert_eq!(tool.is_strict(), definitions.as_json().contains(r#""strict":true"#));
    let null_is_absent = definitions.resolve("tool").unwrap().reads_null_as_absent();
    assert_eq!(null_is_absent, tool.is_strict() && provider.name().starts_with("openai"));
    if !tool.is_strict() {
        assert_eq!(definitions.as_json(), build(provider, false, schema).unwrap().as_json());
    }
    tool.why_not_strict().map(str::to_owned)
}

fn optional(count: usize, member: &Value) -> Value {
    let properties: Map<_, _> = (0..count).map(|at| (format!("p{at}"), member.clone())).collect();
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

#[test]
fn values_without_a_fixed_shape_are_not_strict() {
    let cases = [
        (json!({}), "/x takes a value of any type"),
        (json!({"type": "array"}), "/x/* takes a value of any type"),
        (json!({"type": "object"}), "/x takes members that it does not name"),
        (
            json!({"type": "object", "properties": {"a": {}}, "additionalProperties": true}),
            "/x takes members that it does not name",
        ),
    ];
    for (member, reason) in cases {
        for provider in [Provider::OpenAiResponses, Provider::Anthropic, Provider::Bedrock] {
            assert_eq!(why_not(provider, &holding(&member)).as_deref(), Some(reason));
        }
    }
}

#[test]
fn null_stands_for_absent_only_where_they_mean_the_same() {
    let nullable = optional(1, &json!({"type": ["string", "null"]})).to_string();
    let reason = "/p0 may be null or absent, and the two differ";
    assert_eq!(why_not(Provider::OpenAiChat, &nullable).as_deref(), Some(reason));
    assert_eq!(why_not(Provider::Anthropic, &nullable), None);

    let mut defaulted = optional(1, &json!({"type": ["string", "null"], "default": null}));
    assert_eq!(why_not(Provider::OpenAiChat, &defaulted.to_string()), None);
    defaulted["not"] = json!({"required": ["p0"]});
    assert_eq!(why_not(Provider::OpenAiChat, &defaulted.to_string()).as_deref(), Some(reason));
}

#[test]
fn a_program_can_say_that_null_is_absent() {
    let nullable = optional(1, &json!({"type": ["string", "null"]}));
    let mut counted = nullable.clone();
    counted["minProperties"] = 1.into();
    let tools = [("a", &nullable), ("b", &nullable), ("counted", &counted)];
    let start = Definitions::builder(Provider::OpenAiChat).strict(true);
    let builder =
        tools.iter().fold(start, |it, (name, schema)| with_tool(it, name, &schema.to_string()));
    let strict = |builder: DefinitionsBuilder| -> Vec<bool> {
        builder.build().unwrap().tools().iter().map(|tool| tool.is_strict()).collect()
    };
    assert_eq!(strict(builder.clone()), [false, false, false]);
    assert_eq!(strict(builder.clone().null_is_absent()), [true, true, false]);
    assert_eq!(strict(builder.clone().null_is_absent_for("b")), [false, true, false]);
    assert_eq!(
        builder.null_is_absent_for("c").build().unwrap_err().to_string(),
        r#"tool "c" is not offered"#
    );
}

#[test]
fn openai_cannot_force_the_members_of_other_cases() {
    let case = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let union =
        json!({"oneOf": [case("a"), case("b")], "unevaluatedProperties": false}).to_string();
    assert!(why_not(Provider::OpenAiChat, &union).unwrap().contains("only some of its cases"));
    assert_eq!(why_not(Provider::Anthropic, &union), None);
}

#[test]
fn only_openai_takes_recursion() {
    let schema = holding(&json!({"type": "array", "items": {"$ref": "#"}}));
    assert_eq!(why_not(Provider::Anthropic, &schema).as_deref(), Some("/x/* is recursive"));
    assert_eq!(why_not(Provider::OpenAiChat, &schema), None);
    let (sent, _) = sent(&build(Provider::OpenAiChat, true, &schema).unwrap());
    assert_eq!(sent["properties"]["x"]["items"], json!({"$ref": "#/$defs/Root"}));
    assert_eq!(sent["$defs"]["Root"]["properties"], sent["properties"]);
}

#[test]
fn some_providers_have_no_strict_mode() {
    assert_eq!(why_not(Provider::Gemini, "{}").as_deref(), Some("gemini has no strict mode"));
    assert_eq!(build(Provider::Gemini, false, "{}").unwrap().tools()[0].why_not_strict(), None);
}

#[test]
fn openai_limits_each_tool() {
    let listing = |count: usize| holding(&json!({"enum": (0..count).collect::<Vec<_>>()}));
    assert_eq!(why_not(Provider::OpenAiChat, &listing(1_000)), None);
    assert!(why_not(Provider::OpenAiChat, &listing(1_001)).unwrap().contains("1001 enum values"));
    let nested =
        |levels| (0..levels).fold(json!({"type": "null"}), |it, _| holding(&it).parse().unwrap());
    assert_eq!(why_not(Provider::OpenAiChat, &nested(10).to_string()), None);
    assert!(why_not(Provider::OpenAiChat, &nested(11).to_string()).unwrap().contains("11 levels"));
}

#[test]
fn anthropic_shares_its_limits_among_the_tools_in_order() {
    let strict = |schemas: &[Value]| -> Vec<bool> {
        let start = Definitions::builder(Provider::Anthropic).strict(true);
        let add = |it, (at, schema): (usize, &Value)| {
            with_tool(it, &format!("t{at:02}"), &schema.to_string())
        };
        let built = schemas.iter().enumerate().fold(start, add).build().unwrap();
        built.tools().iter().map(|tool| tool.is_strict()).collect()
    };
    let (text, union) = (json!({"type": "string"}), json!({"type": ["string", "integer"]}));
    assert_eq!(
        strict(&[11, 10, 10, 5, 4, 1].map(|count| optional(count, &text))),
        [false, true, true, false, true, false]
    );
    assert_eq!(
        strict(&[6, 5, 5, 5, 2, 1].map(|count| optional(count, &union))),
        [false, true, true, true, false, true]
    );
    assert_eq!(strict(&vec![optional(0, &text); 21])[19..], [true, false]);
}
