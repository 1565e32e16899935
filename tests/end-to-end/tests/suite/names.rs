//! Any name works, and text stays text.

use serde_json::{Value, json};
use toolcast_end_to_end::names::{Call, Tool, prelude, query};
use toolcast_end_to_end::text;

#[test]
fn tools_keep_their_names() {
    let tools = [
        (Tool::Query, "query"),
        (Tool::NotQuery, "!query"),
        (Tool::Match, "match"),
        (Tool::StdTool, "std"),
        (Tool::ChaXunTianQi, "查询 天气"),
    ];
    for (tool, name) in tools {
        assert_eq!((tool.name(), Tool::from_name(name)), (name, Some(tool)));
    }
    assert_eq!(Tool::from_name("Query"), None);
}

#[test]
fn every_key_has_a_field_of_its_own() {
    let sent = json!({
        "type": "a", "self": "b", "gen": "c", "Content-Type": "d", "城市": "e", "": "f", "reader": "g", "!query": "h",
        "query": "i", "2fa": "j", "a\"b\\c\n": "k", "extra": "l", "vote": "-1", "other": 1,
    });
    let call = Call::from_value("query", &sent).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&call.arguments_json()).unwrap(), sent);
    let Call::Query(args) = call else { panic!("another tool") };
    let fields = [
        args.r#type,
        args.self_,
        args.r#gen,
        args.content_type,
        args.cheng_shi,
        args.empty,
        args.reader,
        args.not_query,
        args.query,
        args.field_2fa,
        args.a_b_c,
        args.extra_lower,
    ];
    assert_eq!(fields.map(Option::unwrap).concat(), "abcdefghijkl");
    assert_eq!(args.vote, Some(query::Vote::Minus1));
    assert_eq!(query::Vote::Plus1.as_str(), "+1");
}

#[test]
fn types_may_take_the_preludes_names() {
    let sent = r#"{"option":{"some":"x"},"some":"s","none":4,"err":3,"box":{"result":"Err"}}"#;
    let Call::Prelude(args) = Call::parse("prelude", sent).unwrap() else { panic!("another tool") };
    assert_eq!(args.option, Some(prelude::Option { some: Some("x".to_owned()), list: None }));
    assert_eq!(
        (*args.result, *args.r#box.unwrap().result),
        (prelude::Result::Ok, prelude::Result::Err)
    );
    assert_eq!(
        (args.err, args.maybe.into_value()),
        (Some(prelude::Err::Integer(3)), Some("x".to_owned()))
    );
}

#[test]
fn text_that_looks_like_code_arrives_unchanged() {
    let file: Value = serde_json::from_str(include_str!("../../schemas/text/say.json")).unwrap();
    let tool = text::Tool::ALL[0];
    assert_eq!(
        (tool.name(), tool.description()),
        (file["name"].as_str().unwrap(), file["description"].as_str().unwrap())
    );
    let call = text::Call::from_value(
        tool.name(),
        &json!({ "text": file["description"], "mood": file["description"], "code": "```\"#\u{202e}" }),
    )
    .unwrap();
    let back: Value = serde_json::from_str(&call.arguments_json()).unwrap();
    assert_eq!((&back["text"], &back["mood"]), (&file["description"], &file["description"]));
}
