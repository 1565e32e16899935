//! The ways into the decoder, on a toolset written as the generator would write it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::IntoDeserializer;
use serde_json::{Value, json};

use super::*;
use crate::check::CallError;
use crate::check::Options;
use crate::decode::*;
use crate::json::Limits;
use crate::schema::NodeId;
use crate::schema::Rules;
use crate::tool::ToolSpec;
use crate::tool::Toolset;
use crate::types::BoundedString;

static RULES: Rules = Rules::new("[{}]");

macro_rules! described {
    ($($type:ty),*) => {$(
        impl Described for $type {
            fn nodes() -> (&'static Rules, &'static [NodeId]) {
                (&RULES, &[0])
            }
        }
    )*};
}

described!(Note, Value, Option<f64>, BoundedString<1, 2>);

#[derive(Debug, Clone, PartialEq, Serialize)]
struct Note {
    weight: Option<f64>,
    body: Value,
}

impl Decode for Note {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        static KEYS: Keys<2> = keys(["weight", "body"]);
        let (mut weight, mut body) = (None, None);
        reader.members(&KEYS, &mut [Slot::Other(&mut weight), Slot::Other(&mut body)], None)?;
        Ok(Self { weight: weight.flatten(), body: body.ok_or(Stop)? })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Tool;

impl Toolset for Tool {
    type Call = Note;
    type Partial = std::convert::Infallible;
    const ALL: &'static [Self] = &[Self];

    fn from_name(name: &str) -> Option<Self> {
        (name == "note").then_some(Self)
    }

    fn of(_: &Note) -> Self {
        Self
    }

    fn spec(self) -> &'static ToolSpec {
        static SPEC: ToolSpec = ToolSpec {
            name: "note",
            description: "",
            schema: crate::schema::StoredSchema::new("[{}]"),
            output_schema: None,
            extra: "{}",
            rules: &RULES,
        };
        &SPEC
    }

    fn decode(self, reader: &mut Reader<'_>) -> Result<Note, CallError> {
        call(reader, |note| note, self.spec())
    }
}

fn from_text(text: &str) -> serde_json::Result<Note> {
    deserialize(&mut serde_json::Deserializer::from_str(text))
}

#[test]
fn every_way_in_gives_the_same_value() {
    let body = json!([null, {"a\n": [], "$serde_json::private::Number": {}}, u64::MAX, -0.1, "é,"]);
    let note = Note { weight: Some(0.1 + 0.2), body };
    let text = to_json(&note);
    assert_eq!(text, serde_json::to_string(&note).unwrap());
    assert_eq!(parse::<Tool>("note", &text).unwrap(), note);
    assert_eq!(
        Tool::parse_with("note", &text, &Options::lenient()).unwrap(),
        (note.clone(), vec![])
    );
    assert_eq!(from_value::<Tool>("note", &json!(note)).unwrap(), note);
    assert_eq!(from_text(&text).unwrap(), note);
    assert!(validate(&note).is_ok());
}

#[test]
fn names_trailing_text_and_limits_are_checked() {
    let text = r#" {"body":[1]} "#;
    assert!(parse::<Tool>("note", text).is_ok());
    assert!(parse::<Tool>("nose", text).is_err());
    assert!(parse::<Tool>("note", &format!("{text}x")).is_err());
    assert!(Tool::parse_with("note", text, &Options::new().max_values(2)).is_err());
    assert!(Tool::parse_with("note", text, &Options::new().max_bytes(13)).is_err());
}

#[test]
fn serde_cannot_hide_a_duplicate_key_or_a_nan() {
    assert!(from_text(r#"{"body":{"a":1,"a":2}}"#).is_err());
    let nan = IntoDeserializer::<serde::de::value::Error>::into_deserializer(f64::NAN);
    let error = deserialize::<_, Option<f64>>(nan).unwrap_err();
    assert_eq!(error.to_string(), "expected a finite number, got NaN");
    let note = Note { weight: Some(f64::NAN), body: Value::Null };
    assert!(validate(&note).unwrap_err().to_string().contains("NaN"));
}

#[test]
fn a_very_deep_value_is_refused_without_overflowing_the_stack() {
    let nest = |levels| (0..levels).fold(Value::Null, |inner, _| Value::Array(vec![inner]));
    let call = |body| Value::Object([("body".to_owned(), body)].into_iter().collect());
    assert!(from_value::<Tool>("note", &call(nest(126))).is_ok());
    assert!(from_value::<Tool>("note", &call(nest(127))).is_err());

    let mut deep = nest(100_000);
    assert!(from_value::<Tool>("note", &deep).is_err());
    assert!(validate(&deep).is_err());
    assert!(deserialize::<_, Value>(&deep).unwrap_err().to_string().contains("127"));
    // Dropping it whole would recurse.
    while let Some(inner) = deep.as_array_mut().and_then(Vec::pop) {
        deep = inner;
    }
}

#[test]
fn an_endless_sequence_ends_at_the_size_limit() {
    let item = "x".repeat(1 << 19);
    let endless = serde::de::value::SeqDeserializer::<_, serde::de::value::Error>::new(
        std::iter::repeat(&*item),
    );
    let error = deserialize::<_, Value>(endless).unwrap_err();
    assert!(error.to_string().contains("16777216 bytes"), "{error}");
}

#[test]
fn a_value_past_the_size_limit_is_not_called_truncated() {
    let call = serde_json::json!({"body": "x".repeat(17 << 20)});
    let error = from_value::<Tool>("note", &call).err().unwrap();
    assert_eq!(error.faults()[0].kind(), crate::FaultKind::Limit);
}

#[test]
fn all_of_serdes_shapes_are_written_as_serde_json_writes_them() {
    #[derive(Serialize)]
    enum Shape {
        Unit,
        Newtype(Box<serde_json::value::RawValue>),
        Tuple(char, f32),
        Struct { map: BTreeMap<String, ()> },
    }
    let raw = serde_json::value::RawValue::from_string("[1.50]".into()).unwrap();
    let shapes = (
        Shape::Unit,
        Shape::Newtype(raw),
        Shape::Tuple('"', 0.1),
        Shape::Struct { map: BTreeMap::new() },
        f64::NAN,
    );
    assert_eq!(to_json(&shapes), serde_json::to_string(&shapes).unwrap());
}

#[test]
fn constants_and_defaults_are_read_from_their_text() {
    for text in [r#""tag""#, r#""\"""#, "null", r#"{"a":[-1,0.5,18446744073709551615,"x"]}"#] {
        let value = serialize_constant(serde_json::value::Serializer, text).unwrap();
        assert_eq!(value.to_string(), text);
        assert_eq!(*Lazy::<Value>::new(text).get(), value);
    }
    assert_eq!(constrain::<_, BoundedString<1, 2>>("ab").unwrap(), "ab");
    assert!(constrain::<_, BoundedString<1, 2>>("abc").is_err());
}

#[test]
fn five_thousand_similar_names_are_indexed_at_compile_time() {
    const NAME: &[u8; 32] = b"github_repository_0000_get_issue";
    static BYTES: [[u8; 32]; 5000] = {
        let (mut names, mut n) = ([*NAME; 5000], 0);
        while n < 5000 {
            [names[n][18], names[n][19]] = [b'0' + (n / 1000) as u8, b'0' + (n / 100 % 10) as u8];
            [names[n][20], names[n][21]] = [b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
            n += 1;
        }
        names
    };
    static NAMES: [&str; 5000] = {
        let (mut names, mut n) = ([""; 5000], 0);
        while n < 5000 {
            let Ok(name) = str::from_utf8(&BYTES[n]) else { panic!("the names are ASCII") };
            names[n] = name;
            n += 1;
        }
        names
    };
    static WORDS: [Word; 5000] = crate::decode::words(NAMES);
    for (position, name) in NAMES.iter().enumerate() {
        assert_eq!(
            Reader::new(&format!("{name:?}"), Limits::DEFAULT).word(&WORDS).ok(),
            Some(position)
        );
    }
}
