//! What concerns a whole request: envelopes, order, names, counts and tool choice.

use serde_json::{Value, json};

use super::{build, sent, with_tool};
use crate::provider::{Definitions, DefinitionsError, Provider};
use crate::tool::{ToolChoice, ToolInfo};

fn named(provider: Provider, names: &[impl AsRef<str>]) -> Result<Definitions, DefinitionsError> {
    let add = |builder, name| with_tool(builder, name, r#"{"type":"object"}"#);
    names.iter().map(AsRef::as_ref).fold(Definitions::builder(provider), add).build()
}

#[test]
fn each_provider_gets_its_envelope_and_its_own_members() {
    let extra = r#"{"title":"Tide","annotations":{"readOnlyHint":true,"openWorldHint":null},
        "icons":[{"src":"a.png"}],"_meta":{"v":1},"category":"sea","cache_control":{"type":"ephemeral"},
        "defer_loading":true,"input_examples":[{"port":"Cork"}],"eager_input_streaming":true}"#;
    let schema = r#"{"type":"object","properties":{"port":{"type":"string"}}}"#;
    let lines = Provider::ALL.iter().map(|&provider| {
        let builder = Definitions::builder(provider);
        let built = builder.source("tide", "Next tide.", schema, Some(schema), extra).build();
        format!("{provider}\n{}\n", built.unwrap().as_json())
    });
    insta::assert_snapshot!("envelopes", lines.collect::<String>());
}

#[test]
fn provider_names_round_trip() {
    for &provider in Provider::ALL {
        assert_eq!(provider.to_string().parse(), Ok(provider));
    }
    assert!("openai".parse::<Provider>().unwrap_err().to_string().contains("openai-chat, "));
}

#[test]
fn the_text_does_not_depend_on_the_order_given() {
    let one = named(Provider::Mcp, &["b", "a", "c", "a"]).unwrap();
    assert_eq!(one.as_json(), named(Provider::Mcp, &["c", "b", "a"]).unwrap().as_json());
    assert_eq!(one.tools().iter().map(|it| it.wire_name()).collect::<Vec<_>>(), ["a", "b", "c"]);
}

#[test]
fn members_keep_their_order_and_numbers_their_digits() {
    let schema = r#"{"type":"object","properties":{"z":{"maximum":1.10},"a":{"minimum":-2}}}"#;
    let definitions = build(Provider::Mcp, false, schema).unwrap();
    assert!(definitions.as_json().contains(schema));
    assert!(serde_json::to_string(&definitions).unwrap().contains(&schema.replace("1.10", "1.1")));
}

#[test]
fn refused_names_get_distinct_aliases_that_map_back() {
    let long = "x".repeat(70);
    let names = ["a.b", "a_b", "a b", "c/d", "größe", "", &long, &format!("{long}y")];
    let definitions = named(Provider::OpenAiChat, &names).unwrap();
    for tool in definitions.tools() {
        let wire = tool.wire_name();
        assert!((1..=64).contains(&wire.len()), "{wire}");
        assert!(wire.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'), "{wire}");
        assert_eq!(definitions.resolve(wire).unwrap().name(), tool.name());
    }
    assert_eq!(definitions.get("a_b").unwrap().alias(), None);
    assert_eq!(definitions.get("c/d").unwrap().alias(), Some("c_d"));
    assert_eq!(definitions.resolve("c/d"), None);
}

#[test]
fn names_follow_each_providers_own_rule() {
    let wire = |provider| named(provider, &["2.a:b"]).unwrap().tools()[0].wire_name().to_owned();
    assert_eq!(wire(Provider::Bedrock), "2_a_b");
    assert_eq!(wire(Provider::Gemini), "_2.a:b");
    assert_eq!(wire(Provider::Mcp), "2.a_b");
    assert_eq!(wire(Provider::Ollama), "2.a:b");
}

#[test]
fn every_problem_is_reported_with_its_tool() {
    let tools = [
        ("a", r#"{"type":"string"}"#),
        ("b", r#"{"$ref":"https://example.com/b.json"}"#),
        ("c", "{}"),
        ("c", r#"{"required":["a"]}"#),
        ("d", r#"{"type":"text"}"#),
        ("e", r#"{"properties":{"n":{"minimum":"one"}}}"#),
    ];
    let start = Definitions::builder(Provider::Mcp).source("f", "", "{}", None, r#"{"title":7}"#);
    let error = tools.iter().fold(start, |it, (name, text)| with_tool(it, name, text)).build();
    let error = error.unwrap_err();
    let at_fault: Vec<_> = error.problems().iter().filter_map(|it| it.tool()).collect();
    assert_eq!(at_fault, ["c", "a", "b", "d", "e", "f"]);
    insta::assert_snapshot!(error);
}

#[test]
fn the_number_of_tools_is_limited() {
    let names: Vec<_> = (0..513).map(|index| format!("t{index}")).collect();
    for (provider, most) in [(Provider::OpenAiChat, 128), (Provider::Gemini, 512)] {
        assert!(named(provider, &names[..most]).is_ok());
        assert_eq!(named(provider, &names[..=most]).unwrap_err().problems()[0].tool(), None);
    }
    assert!(named(Provider::Bedrock, &names[..0]).is_err());
    assert_eq!(named(Provider::Gemini, &names[..0]).unwrap().as_json(), "[]");
}

#[test]
fn mcp_gets_an_output_schema_only_for_an_object() {
    let builder = Definitions::builder(Provider::Mcp);
    let built = builder.source("t", "", "{}", Some(r#"{"type":"array"}"#), "{}").build();
    assert!(!built.unwrap().as_json().contains("outputSchema"));
}

#[test]
fn a_run_time_tool_shows_that_undeclared_arguments_are_refused() {
    let schema =
        |tool: ToolInfo| sent(&Definitions::builder(Provider::Mcp).info(&tool).build().unwrap()).0;
    let tool = || ToolInfo::new("t", "");
    assert_eq!(
        schema(tool()),
        json!({"type": "object", "properties": {}, "additionalProperties": false})
    );
    let merged = schema(tool().with_json_schema(json!({"allOf": [{"properties": {"a": {}}}]})));
    assert_eq!(merged["additionalProperties"], false);
    let open = schema(tool().with_json_schema(json!({"additionalProperties": true})));
    assert_eq!(open["additionalProperties"], true);
}

#[test]
fn tool_choices() {
    let show = |choice: Result<Value, DefinitionsError>| match choice {
        Ok(mut value) => {
            value.sort_all_objects();
            format!("  {value}\n")
        }
        Err(error) => format!("  error: {error}\n"),
    };
    let lines = Provider::ALL.iter().map(|&provider| {
        let tools = named(provider, &["a b", "c", "d"]).unwrap();
        let choices = [
            tools.choose(ToolChoice::Forbidden),
            tools.choose(ToolChoice::Allowed),
            tools.choose(ToolChoice::Forced),
            tools.choose_named("a b"),
            tools.choose_among(ToolChoice::Allowed, &["c", "a b", "c"]),
            tools.choose_among(ToolChoice::Forced, &["c"]),
        ];
        let choices = choices.map(|choice| choice.map(|it| it.value));
        format!("{provider}\n{}", choices.map(show).concat())
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn a_choice_must_be_among_offered_tools() {
    let tools = named(Provider::OpenAiChat, &["a"]).unwrap();
    assert_eq!(tools.choose_named("b").unwrap_err().problems()[0].tool(), Some("b"));
    assert!(tools.choose_among(ToolChoice::Allowed, &["a", "b"]).is_err());
    assert!(tools.choose_among(ToolChoice::Allowed, &[]).is_err());
    assert!(tools.choose_among(ToolChoice::Forbidden, &["a"]).is_err());
    let none = named(Provider::OpenAiChat, &[""; 0]).unwrap();
    assert!(none.tool_choice(ToolChoice::Forced).is_err());
}

#[test]
fn a_program_sets_and_removes_a_tools_members() {
    let with = |provider, name, key, value: Value| {
        let builder = Definitions::builder(provider).source(
            "t",
            "",
            r#"{"required":["a"]}"#,
            None,
            r#"{"defer_loading":true}"#,
        );
        builder
            .member(name, key, value)
            .build()
            .map(|it| it.as_json().to_owned())
            .map_err(|it| it.to_string())
    };
    let eager = |provider| with(provider, "t", "eager_input_streaming", json!(true)).unwrap();
    assert!(
        eager(Provider::Anthropic).contains("eager")
            && !eager(Provider::OpenAiChat).contains("eager")
    );
    assert!(
        !with(Provider::Anthropic, "t", "defer_loading", Value::Null).unwrap().contains("defer")
    );
    assert!(with(Provider::OpenAiChat, "t", "newer", json!(1)).unwrap().contains(r#""newer":1}}"#));
    for (name, key, value, problem) in [
        ("u", "defer_loading", json!(true), "not offered"),
        ("t", "defer_loading", json!("yes"), "must be a boolean"),
        ("t", "input_schema", json!({}), "not for a program"),
        ("t", "input_examples", json!([{}]), "/a: missing"),
    ] {
        assert!(
            with(Provider::Anthropic, name, key, value).unwrap_err().contains(problem),
            "{problem}"
        );
    }
}

#[test]
fn an_mcp_header_stays_where_it_is_or_is_an_error() {
    let header = json!({"type": "string", "x-mcp-header": "Region"});
    let offered = |schema: Value| build(Provider::Mcp, false, &schema.to_string());
    let branch = |region| json!({"properties": {"region": {"const": region}}});
    let union = json!({"properties": {"region": header}, "anyOf": [branch("eu"), branch("us")]});
    let (schema, _) = sent(&offered(union).unwrap());
    let region = &schema["properties"]["region"];
    assert_eq!(
        (&region["type"], &region["x-mcp-header"]),
        (&header["type"], &header["x-mcp-header"])
    );
    assert_eq!(schema.to_string().matches("x-mcp-header").count(), 1);
    for misplaced in [
        json!({"properties": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"a": header}}),
        json!({"properties": {"a": {"type": "array", "items": header}}}),
        json!({"properties": {"a": {"type": "number", "x-mcp-header": "A"}}}),
        json!({"properties": {"a": {"type": "string", "x-mcp-header": "A b"}}}),
        json!({"properties": {"a": header, "b": header}}),
    ] {
        assert!(
            offered(misplaced.clone()).unwrap_err().to_string().contains("header"),
            "{misplaced}"
        );
    }
}

#[test]
fn a_deferred_tools_cache_breakpoint_goes_to_the_last_tool_in_the_prompt() {
    let cached = |extras: &[&str]| {
        let add = |builder: crate::DefinitionsBuilder, (name, extra): (&str, &&str)| {
            builder.source(name, "", "{}", None, extra)
        };
        let tools = ["a", "b", "c", "d"].into_iter().zip(extras);
        let built = tools.fold(Definitions::builder(Provider::Anthropic), add).build().unwrap();
        let tools: Vec<Value> = serde_json::from_str(built.as_json()).unwrap();
        tools.iter().map(|tool| tool["cache_control"].is_object()).collect::<Vec<_>>()
    };
    let both = r#"{"defer_loading":true,"cache_control":{"type":"ephemeral"}}"#;
    assert_eq!(
        cached(&["{}", "{}", r#"{"defer_loading":true}"#, both]),
        [false, true, false, false]
    );
    assert_eq!(cached(&[both, "{}"]), [false, false]);
}

#[test]
fn a_tool_for_code_execution_keeps_to_anthropics_rules() {
    let offer = |schema: &str, callers: Value| {
        let builder =
            with_tool(Definitions::builder(Provider::Anthropic).strict(true), "t", schema);
        builder.member("t", "allowed_callers", callers).build()
    };
    let flat = super::holding(&json!({"type": "string"}));
    for (callers, is_strict, can_be_forced) in [
        (json!(["direct"]), true, true),
        (json!(["direct", "code_execution_20260120"]), false, true),
        (json!(["code_execution_20260120"]), false, false),
    ] {
        let tools = offer(&flat, callers).unwrap();
        let forced = [tools.choose_named("t"), tools.choose_among(ToolChoice::Forced, &["t"])];
        assert_eq!(tools.tools()[0].is_strict(), is_strict);
        assert_eq!(forced.map(|choice| choice.is_ok()), [can_be_forced; 2]);
    }
    let tree = r##"{"properties":{"child":{"$ref":"#"}}}"##;
    assert!(offer(tree, json!(["direct"])).is_ok());
    assert!(
        offer(tree, json!(["code_execution_20260120"]))
            .unwrap_err()
            .to_string()
            .contains("recursive")
    );
}

#[test]
fn mcp_gets_no_format_that_its_clients_refuse() {
    let schema = json!({"type": "object", "properties": {
        "count": {"type": "integer", "format": "uint8"},
        "id": {"type": "integer", "format": "int64"},
        "path": {"type": "string", "format": "path"},
    }});
    let text = schema.to_string();
    let builder = Definitions::builder(Provider::Mcp).source("t", "", &text, Some(&text), "{}");
    let tool = &serde_json::to_value(builder.build().unwrap()).unwrap()[0];
    let expected = json!({
        "count": {"type": "integer"},
        "id": {"type": "integer", "format": "int64"},
        "path": {"type": "string", "description": "Format: path."},
    });
    assert_eq!(
        [&tool["inputSchema"]["properties"], &tool["outputSchema"]["properties"]],
        [&expected; 2]
    );
}

#[test]
fn a_branch_is_given_the_type_of_its_schema() {
    let member = json!({"type": "string", "anyOf": [{"maxLength": 2}, {"oneOf": [{"minLength": 9}, {"const": "abc"}]}]});
    let inner = json!([{"type": "string", "minLength": 9}, {"const": "abc"}]);
    let expected = json!([{"type": "string", "maxLength": 2}, {"type": "string", "oneOf": inner}]);
    for provider in [Provider::OpenAiChat, Provider::OpenAiResponses] {
        let (schema, _) = sent(&build(provider, false, &super::holding(&member)).unwrap());
        assert_eq!(schema["properties"]["x"]["anyOf"], expected);
    }
}
