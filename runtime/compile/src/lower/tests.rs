//! What lowering refuses, and that it stays linear.

use crate::Compiled;
use crate::check::check;
use crate::compile_arguments;
use crate::json::Json;
use crate::schema::Reading;
use crate::schema::print_plain;

fn outcome(schema: &str, reading: Reading) -> Result<Vec<String>, String> {
    let compiled = Compiled::arguments(&Json::parse(schema).expect(schema), reading);
    compiled.map(|compiled| compiled.warnings).map_err(|error| error.to_string())
}

fn member(schema: &str) -> String {
    format!(r#"{{"properties":{{"p":{schema}}}}}"#)
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[test]
fn a_constraint_that_was_meant_is_never_only_a_warning() {
    for (schema, words) in [
        (r#"{"type":"string","maxlength":3}"#, "did you mean `maxLength`"),
        (r#"{"type":"number","max":3}"#, "did you mean `maximum`"),
        (r#"{"type":"string","choices":["a"]}"#, "did you mean `enum`"),
        (r#"{"type":"array","maxLength":3}"#, "write `minItems` or `maxItems`"),
        (r#"{"type":"string","maximum":3}"#, "write `minLength` or `maxLength`"),
        (r#"{"anyOf":[{"type":"array"},{"type":"null"}],"maxLength":1}"#, "on an array"),
        (r#"{"allOf":[{"type":"array"}],"maxLength":1}"#, "on an array"),
        (
            r##"{"$ref":"#/properties/p/$defs/a","$defs":{"a":{"type":"array"}},"maxLength":1}"##,
            "on an array",
        ),
        (r#"{"type":"array","minContains":1}"#, "without `contains`"),
        (r#"{"type":"number","exclusiveMin":1}"#, "`exclusiveMinimum`"),
        (r#"{"type":"number","exclusiveMax":1}"#, "`exclusiveMaximum`"),
        (r#"{"type":"array","unique":true}"#, "`uniqueItems`"),
        (r#"{"type":"string","allowedValues":["a"]}"#, "`enum`"),
        (r#"{"type":"string","maxSize":1}"#, "`maxLength`"),
        (r#"{"type":"array","minSize":1}"#, "`minItems`"),
        (r##"{"$reff":"#"}"##, "`$ref`"),
        (r#"{"then":{"type":"string"}}"#, "without an `if`"),
        (r#"{"type":"array","properties":{"x":{}}}"#, "move it under `items`"),
        (r#"{"type":"array","required":["x"]}"#, "describes an object"),
        (r#"{"type":"array","additionalProperties":{"type":"string"}}"#, "describes an object"),
        (r#"{"type":"string","propertyNames":{"maxLength":1}}"#, "describes an object"),
        (r#"{"type":"string","items":{"enum":["a"]}}"#, "describes an array"),
        (r#"{"type":"boolean","items":{"type":"boolean"}}"#, "on a boolean"),
        (r#"{"anyOf":[{"type":"array"},{"type":"null"}],"required":["x"]}"#, "on an array"),
        (r#"{"allOf":[{"type":"array"},{"maxLength":1}]}"#, "on an array"),
        (r#"{"type":"array","anyOf":[{"minItems":2},{"allOf":[{"pattern":"a"}]}]}"#, "on an array"),
        (r#"{"type":"array","additionalItems":false}"#, "unless `items` is a list"),
        (r#"{"items":{},"additionalItems":{"type":"null"}}"#, "unless `items` is a list"),
        (r#"{"type":"string","maxLength":9,"maxlength":3}"#, "`maxLength`"),
        (r#"{"type":"string","choices":"a, b"}"#, "`enum`"),
        (r#"{"type":"string","le":"2030-01-01"}"#, "`maximum`"),
        (r#"{"type":"string","le":3}"#, "not enforced"),
    ] {
        let error = outcome(&member(schema), Reading::Strict).expect_err(schema);
        assert!(error.starts_with("/properties/p") && error.contains(words), "{error}");
        assert_eq!(outcome(&member(schema), Reading::Standard).expect(schema).len(), 1);
    }
    for schema in [
        r#"{"format":"datetime"}"#,
        r#"{"type":"array","format":"email"}"#,
        r#"{"type":"integer","format":"uuid"}"#,
        r#"{"type":["array","integer"],"format":"date"}"#,
        r#"{"patternProperties":{"^a":{},"\\Aa":{}}}"#,
        r#"{"max_length":3,"maxLength":4}"#,
    ] {
        assert!(outcome(&member(schema), Reading::Strict).is_err(), "{schema}");
    }
}

#[test]
fn what_is_doubtful_is_a_warning() {
    for (schema, words) in [
        (r#"{"type":"object","items":{"type":"string"}}"#, "describes an array"),
        (r#"{"items":{"type":"string"},"additionalItems":false}"#, "is a list"),
        (r#"{"maxLength":3,"maxlength":3}"#, "`maxLength`"),
        (r#"{"type":"number","dtype":"float"}"#, "`type`"),
        (r#"{"type":"string","regex":true}"#, "`pattern`"),
    ] {
        let warnings = outcome(&member(schema), Reading::Strict).expect(schema);
        assert!(matches!(&warnings[..], [only] if only.contains(words)), "{warnings:?}");
    }
}

#[test]
fn what_says_nothing_is_no_error() {
    for schema in [
        r#"{"type":"string","minItems":0,"uniqueItems":false}"#,
        r#"{"type":["string","integer"],"maximum":3,"maxLength":3}"#,
        r#"{"type":"string","additionalProperties":false,"cost":3,"x-max":3}"#,
        r#"{"type":"integer","format":"int32"}"#,
        r#"{"type":"integer","anyOf":[{"minimum":1},{"properties":{"a":{}}}]}"#,
        r#"{"type":"integer","format":"duration"}"#,
        r##"{"href":"#top","rel":"next","def":"a word","Ref":"p. 3","requires":["a"],"num":[1]}"##,
        r#"{"type":"string","required":true,"unique":true,"items":{},"properties":{}}"#,
        r#"{"type":"array","unique":false,"required":[],"minContains":0}"#,
        r#"{"anyOf":[{"type":"array"},{"type":"string"}],"maxLength":1}"#,
    ] {
        assert!(outcome(&member(schema), Reading::Strict).is_ok(), "{schema}");
    }
}

#[test]
fn a_reference_that_fits_twice_is_an_error() {
    let schema = r##"{"properties":{"a":{"$ref":"#/$defs/E"},"b":{"$defs":{"E":true}},"c":{"$defs":{"E":false}}}}"##;
    assert!(outcome(schema, Reading::Strict).unwrap_err().contains("several definitions fit"));
}

#[test]
fn a_mapping_that_names_no_branch_is_an_error() {
    let schema = r##"{"oneOf":[{"$ref":"#/$defs/A"}],"$defs":{"A":{"properties":{"k":{}}}},
        "discriminator":{"propertyName":"k","mapping":{"b":"#/$defs/B"}}}"##;
    assert!(outcome(schema, Reading::Strict).unwrap_err().contains("no branch of this union"));
}

#[test]
fn schemas_that_would_multiply_are_refused() {
    // Each resource can be entered with any subset of the others' anchors.
    let links = joined(24, |n| format!(r#""p{n}":{{"$ref":"r{n}"}}"#));
    let resources = joined(24, |n| {
        format!(r#""r{n}":{{"$id":"r{n}","$dynamicAnchor":"a{n}","properties":{{{links}}}}}"#)
    });
    let scopes = format!(r#"{{"properties":{{{links}}},"$defs":{{{resources}}}}}"#);
    let patterns = joined(2000, |n| format!(r#""p{n}":{{"pattern":"(?:a{n}){{30000}}"}}"#));
    for schema in [scopes, format!(r#"{{"properties":{{{patterns}}}}}"#)] {
        let error = outcome(&schema, Reading::Standard).unwrap_err();
        assert!(error.contains("too much work") || error.contains("200000 subschemas"), "{error}");
    }
}

#[test]
fn many_references_into_many_definitions_are_found() {
    let links = joined(20_000, |n| format!(r##""p{n}":{{"$ref":"#/$defs/d{n}"}}"##));
    let definitions = joined(20_000, |n| format!(r#""d{n}":{{"const":{n}}}"#));
    let schema = format!(r#"{{"properties":{{{links}}},"$defs":{{{definitions}}}}}"#);
    assert_eq!(outcome(&schema, Reading::Strict), Ok(Vec::new()));
}

fn verdicts<const N: usize>(schema: &str, values: [&str; N]) -> [bool; N] {
    let Compiled { graph, root, .. } = compiled(schema, Reading::Strict);
    values.map(|value| check(&graph, root, &format!(r#"{{"p":{value}}}"#)).is_ok())
}

fn compiled(schema: &str, reading: Reading) -> Compiled {
    compile_arguments(&Json::parse(schema).unwrap(), reading).expect(schema)
}

#[test]
fn a_keyword_beside_a_reference_counts_in_every_draft() {
    for draft in ["04", "06", "07"] {
        let schema = format!(
            r##"{{"$schema":"http://json-schema.org/draft-{draft}/schema#","definitions":{{"n":{{"type":"integer"}}}},
            "properties":{{"p":{{"$ref":"#/definitions/n","maximum":5}}}}}}"##
        );
        assert_eq!(verdicts(&schema, ["5", "6", "0.5"]), [true, false, false]);
        let standard = compiled(&schema, Reading::Standard);
        assert!(
            check(&standard.graph, standard.root, r#"{"p":6}"#).is_ok()
                && standard.warnings.len() == 1
        );
    }
}

#[test]
fn closing_beside_an_old_drafts_reference_keeps_what_that_declares() {
    let schema = r##"{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"a":{"properties":{"x":{}}}},
        "properties":{"p":{"$ref":"#/definitions/a","additionalProperties":false}}}"##;
    assert_eq!(verdicts(schema, [r#"{"x":1}"#, r#"{"y":1}"#]), [true, false]);
}

#[test]
fn pydantics_bounds_hold_beside_the_standard_ones() {
    let values = ["1", "1.5", "2", "3"];
    assert_eq!(verdicts(&member(r#"{"ge":1.5,"le":"2"}"#), values), [false, true, true, false]);
    assert_eq!(verdicts(&member(r#"{"gt":1,"lt":2}"#), values), [false, true, false, false]);
    let both = member(r#"{"ge":2,"minimum":1,"le":3,"maximum":2}"#);
    assert_eq!(verdicts(&both, values), [false, false, true, false]);
}

#[test]
fn pythons_patterns_are_enforced_and_shown_as_ecma_262() {
    let schema = member(r#"{"pattern":"\\A(?P<digit>\\d)\\\\A(?P=digit)\\Z"}"#);
    let values = [r#""1\\A1""#, r#""1\\A2""#, r#""1\\A1\n""#, r#""01\\A1""#];
    assert_eq!(verdicts(&schema, values), [true, false, false, false]);
    let Compiled { graph, root, .. } = compiled(&schema, Reading::Standard);
    let shown = print_plain(&graph, root).to_string();
    assert!(shown.contains(r#""^(?<digit>\\d)\\\\A\\k<digit>$""#), "{shown}");
    let lines = member(r#"{"pattern":"(?m)\\Aa$[^]*b\\z"}"#);
    assert_eq!(verdicts(&lines, [r#""a\nb""#, r#""\na\nb""#, r#""a\nb\n""#]), [true, false, false]);
}

#[test]
fn parameters_outside_properties_are_an_error() {
    for schema in [
        r#"{"city":{"type":"string"}}"#,
        r#"{"city":"string"}"#,
        r#"{"city":{"description":"x"}}"#,
        r#"{"city":{"type":["string","null"]}}"#,
        r#"{"city":{"$ref":"city.json"}}"#,
        r#"{"type":"object","additionalProperties":false,"city":{"type":"string"}}"#,
        r#"{"type":"object","properties":{},"city":{"type":"string"}}"#,
    ] {
        let error = outcome(schema, Reading::Strict).expect_err(schema);
        assert!(error.contains("looks like a parameter"), "{error}");
    }
    for schema in [
        r#"{"title":"List","visible":[],"x-city":"string","example":{"description":"x"}}"#,
        r#"{"properties":{"a":{}},"returns":{"type":"string"}}"#,
    ] {
        assert!(outcome(schema, Reading::Strict).is_ok(), "{schema}");
    }
}

#[test]
fn an_enum_that_moves_to_numeric_items_is_unquoted() {
    let array =
        |of| member(&format!(r#"{{"type":"array","items":{{"type":"{of}"}},"enum":["1","2"]}}"#));
    assert_eq!(verdicts(&array("integer"), ["[1]", "[3]", r#"["1"]"#]), [true, false, false]);
    assert_eq!(verdicts(&array("string"), ["[1]", r#"["1"]"#]), [false, true]);
}

#[test]
fn a_discriminator_looks_through_wrappers_and_nested_unions() {
    let (cat, dog) = (r##"{"$ref":"#/$defs/Cat"}"##, r##"{"$ref":"#/$defs/Dog"}"##);
    let schema = |union: &str| {
        format!(
            r##"{{"properties":{{"p":{{{union},"discriminator":{{"propertyName":"k",
            "mapping":{{"cat":"#/$defs/Cat","dog":"#/$defs/Dog"}}}}}}}},
            "$defs":{{"Pet":{{"oneOf":[{cat},{dog}]}},
            "Cat":{{"properties":{{"k":{{}},"lives":{{}}}}}},"Dog":{{"properties":{{"k":{{}}}}}}}}}}"##
        )
    };
    for union in [
        format!(r#""oneOf":[{{"allOf":[{cat}]}},{{"allOf":[{dog}]}}]"#),
        format!(r#""anyOf":[{{"oneOf":[{cat},{dog}]}},{{"type":"null"}}]"#),
        r##""anyOf":[{"$ref":"#/$defs/Pet"},{"type":"null"}]"##.to_owned(),
    ] {
        let calls = [
            r#"{"k":"cat","lives":9}"#,
            r#"{"k":"dog"}"#,
            r#"{"k":"dog","lives":9}"#,
            r#"{"k":"x"}"#,
        ];
        assert_eq!(verdicts(&schema(&union), calls), [true, true, false, false], "{union}");
    }
    let unused = outcome(&schema(&format!(r#""oneOf":[{cat}]"#)), Reading::Strict);
    assert!(unused.unwrap_err().contains("no branch of this union"));
    let tagged = |tag| format!(r#"{{"properties":{{"k":{{"const":"{tag}"}}}}}}"#);
    let inlined = schema(&format!(r#""oneOf":[{},{}]"#, tagged("cat"), tagged("dog")));
    assert!(outcome(&inlined, Reading::Strict).is_ok());
}

#[test]
fn items_under_thousands_of_constants_are_checked() {
    let list = |branches: String| member(&format!(r#"{{"items":{{"oneOf":[{branches}]}}}}"#));
    let values: [fn(usize) -> String; 2] = [|n| format!(r#""v{n}""#), |n| n.to_string()];
    for value in values {
        let schema = list(joined(4000, |n| format!(r#"{{"const":{},"title":"T"}}"#, value(n))));
        let call = format!("[{}]", joined(8000, |n| value(n % 4000)));
        assert_eq!(verdicts(&schema, [&call, &format!("[{}]", value(4000))]), [true, false]);
    }
    let tagged = |n| format!(r#"{{"properties":{{"k":{{"const":{n}}}}},"required":["k"]}}"#);
    let call = format!("[{}]", joined(4000, |n| format!(r#"{{"k":{}.0}}"#, n % 600)));
    assert_eq!(verdicts(&list(joined(600, tagged)), [&call, r#"[{"k":600}]"#]), [true, false]);
    // A branch that lists nothing still counts, for a listed value and for any other.
    let open = list(joined(40, |n| format!(r#"{{"const":{n}}}"#)) + r#",{"minimum":39}"#);
    assert_eq!(verdicts(&open, ["[38]", "[39]", "[40]", "[-1]"]), [true, false, true, false]);
}
