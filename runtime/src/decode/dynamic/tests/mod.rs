//! A `Deserialize` type gets exactly what was checked.

mod losses;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Validator;
use crate::decode::tests::on_small_stack;
use crate::json::Limits;
use crate::{CallError, FaultKind, Options, Reading};

fn decode<A: Serialize + DeserializeOwned>(text: &str) -> Result<A, CallError> {
    Validator::new("true", Reading::Standard).unwrap().decode(text, Limits::DEFAULT)
}

fn place<A: Serialize + DeserializeOwned>(text: &str) -> String {
    decode::<A>(text).err().expect(text).faults()[0].pointer().to_owned()
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Order {
    #[serde(default, alias = "dry")]
    dry_run: bool,
    #[serde(default)]
    lines: Vec<Line>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Line {
    Gift,
    Item { id: u64 },
    Pair(i8, f64),
}

#[test]
fn every_shape_of_serdes_is_read() {
    let text = r#" {"dry": true, "lines": ["Gift", {"Item": {"id": 1e1}}, {"Pair": [-1.0, 2]}]} "#;
    let lines = vec![Line::Gift, Line::Item { id: 10 }, Line::Pair(-1, 2.0)];
    assert_eq!(decode(text), Ok(Order { dry_run: true, lines }));
    assert_eq!(decode(r#"{"7":null}"#), Ok(BTreeMap::from([(7_u8, None::<bool>)])));
    let raw: Vec<Box<RawValue>> = decode(r#"[ {"a": 1.50} , 2 ]"#).unwrap();
    assert_eq!([raw[0].get(), raw[1].get()], [r#"{"a": 1.50}"#, "2"]);
}

#[test]
fn nothing_is_dropped_on_the_way() {
    assert_eq!(place::<Order>(r#"{"dryRun":true}"#), "/dryRun");
    assert_eq!(
        place::<Order>(r#"{"lines":[{"Item":{"id":1,"gift":true}}]}"#),
        "/lines/0/Item/gift"
    );
    assert_eq!(place::<Order>(r#"{"lines":[{"Pair":[1,2,3]}]}"#), "/lines/0/Pair");
    assert_eq!(place::<Order>(r#"{"lines":[{"Gift":null,"Item":{"id":1}}]}"#), "/lines/0/Item");
    assert_eq!(place::<BTreeMap<u8, u8>>(r#"{"7":1,"07":2}"#), "/07");
}

#[test]
fn no_digit_changes() {
    assert_eq!(decode("[9007199254740993.0]"), Ok([9_007_199_254_740_993_u64]));
    assert_eq!(
        decode::<[f64; 1]>("[9007199254740993]").unwrap_err().faults()[0].kind(),
        FaultKind::Limit
    );
    assert_eq!(place::<[f32; 2]>("[0.1,16777217]"), "/1");
    assert_eq!(place::<Value>("[18446744073709551617]"), "/0");
}

#[test]
fn serde_jsons_own_key_carries_nothing_past_the_schema() {
    let text = r#"{"$serde_json::private::RawValue":"{\"limit\":999}"}"#;
    assert!(decode::<Value>(text).is_err());
    let (value, _) = Validator::new("true", Reading::Standard)
        .unwrap()
        .parse_with(text, &Options::new())
        .unwrap();
    assert_eq!(value, json!({"$serde_json::private::RawValue": "{\"limit\":999}"}));
}

#[test]
fn wide_objects_have_each_key_once() {
    let properties: Value = (0..100).map(|at| (format!("k{at}"), json!({}))).collect();
    let schema =
        json!({"properties": properties, "required": ["k99"], "additionalProperties": true});
    let validator = Validator::new(&schema.to_string(), Reading::Strict).unwrap();
    assert!(validator.check(r#"{"k99":1,"k0":1,"x":1}"#).is_ok());
    for text in [
        r#"{"k99":1,"k\u00399":1}"#,
        r#"{"k99":1,"k0":1,"k0":1}"#,
        r#"{"k99":1,"x":1,"x":1}"#,
        "{}",
    ] {
        assert!(validator.check(text).is_err(), "{text}");
    }
}

#[test]
fn the_deepest_schema_and_call_fit_a_small_stack() {
    on_small_stack(|| {
        let schema = r#"{"properties":{"a":"#.repeat(127) + "{}" + &"}}".repeat(127);
        let validator = Validator::new(&schema, Reading::Strict).unwrap();
        let call = |levels| r#"{"a":"#.repeat(levels) + "1" + &"}".repeat(levels);
        assert!(validator.decode::<Value>(&call(127), Limits::DEFAULT).is_ok());
        assert!(validator.check(&call(126)).is_err() && validator.schema().len() > schema.len());
        let error = Validator::new(&"[".repeat(100_000), Reading::Strict).unwrap_err();
        assert!(error.to_string().contains("256 levels"));
    });
}

#[test]
fn a_zero_is_an_integer_and_no_float_vanishes() {
    assert_eq!(decode("-0"), Ok(0_i64));
    assert!(decode::<f32>("1e-60").is_err() && decode::<f32>("16777217.0").is_err());
    assert_eq!(decode("100000000000000000000"), Ok(1e20_f32));
    assert!(decode::<f32>("123456789012000000000000").is_err());
}

#[test]
fn a_dozen_dependent_schemas_are_printed_exactly() {
    let others: String = (1..12).map(|at| format!(r#","t{at}":{{"required":["o"]}}"#)).collect();
    let schema = format!(
        r#"{{"type":"object","properties":{{"o":{{"properties":{{"a":{{}}}}}},"p0":{{}},"p1":{{}}}},
        "dependentSchemas":{{"t0":{{"properties":{{"o":{{"properties":{{"b":{{}}}}}}}}}}{others}}}}}"#
    );
    let printed = Validator::new(&schema, Reading::Strict).unwrap().schema().to_owned();
    let printed = Validator::new(&printed, Reading::Standard).unwrap();
    assert!(printed.check(r#"{"o":{"a":1}}"#).is_ok());
    assert!(printed.check(r#"{"o":{"zzz":1}}"#).is_err());
}

#[test]
fn a_value_is_built_whatever_the_order_and_spelling_of_its_keys() {
    let schema = r#"{"additionalProperties":{"type":"integer"},"properties":{
        "a":{"type":"string"},"b":{"properties":{"c":{"maxLength":2},"d":{"items":{}}}}}}"#;
    let validator = Validator::new(schema, Reading::Standard).unwrap();
    let parse = |text| validator.parse_with(text, &Options::new()).map(|(value, _)| value);
    let text = r#"{"b" : {"d":[{"e":1.5}],"c":"\n"}, "x\ty":3, "\u0061":"\""}"#;
    assert_eq!(parse(text), Ok(serde_json::from_str(text).unwrap()));
    for refused in [r#"{"a":"","\u0061":""}"#, r#"{"x":1,"x":1}"#, r#"{"b":{"c":"abc"}}"#] {
        assert_eq!(parse(refused).unwrap_err(), validator.check(refused).unwrap_err());
    }
}

#[test]
fn a_fault_comes_before_a_value_that_is_too_large_to_build() {
    let schema = r#"{"properties":{"rows":{},"count":{"type":"integer"}}}"#;
    let validator = Validator::new(schema, Reading::Standard).unwrap();
    let mut options = Options::new();
    options.limits.heap = 1 << 10;
    let kind = |count| {
        let text = format!(r#"{{"rows":[{}0],"count":{count}}}"#, "0,".repeat(100));
        validator.parse_with(&text, &options).unwrap_err().faults()[0].kind()
    };
    assert_eq!([kind("true"), kind("1")], [FaultKind::WrongType, FaultKind::Limit]);
}
