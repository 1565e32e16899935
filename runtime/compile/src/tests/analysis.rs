//! What a summary merges, and what it can prove.

use crate::Compiled;
use crate::json::{Json, Kinds};
use crate::schema::{Reading, Span, Summary};

fn compile(schema: &str) -> Compiled {
    Compiled::output(&Json::parse(schema).unwrap(), Reading::Standard).unwrap()
}

#[test]
fn the_tightest_bounds_win() {
    let Compiled { graph, root, .. } = compile(
        r#"{"minimum":1,"maximum":9.5,"minLength":2,"allOf":[
            {"exclusiveMinimum":1,"maxLength":7},{"maximum":20,"minLength":1,"maxLength":5}]}"#,
    );
    let summary = Summary::of(&graph, &[root]);
    assert!(summary.numbers.minimum.unwrap().exclusive);
    assert_eq!(summary.numbers.integers(), 2..=9);
    assert_eq!(summary.strings.length, Span { min: 2, max: Some(5) });
}

#[test]
fn among_many_parts_a_member_has_those_that_describe_it_in_order() {
    let parts = String::from_iter((0..20).map(|n| format!(r#",{{"properties":{{"k{n}":{{}}}}}}"#)));
    let Compiled { graph, root, .. } = compile(&format!(
        r#"{{"allOf":[{{"patternProperties":{{"1$":{{}}}}}}{parts},{{"additionalProperties":{{}}}}]}}"#
    ));
    let summary = Summary::of(&graph, &[root]);
    for (key, count) in [("k1", 3), ("k2", 2), ("other", 1)] {
        assert_eq!(summary.member(key), graph.member_nodes(&summary.nodes, key));
        assert_eq!(summary.member(key).len(), count, "{key}");
    }
}

#[test]
fn any_required_value_can_be_a_tag() {
    for (tags, required, are_apart) in [
        (["1", r#""1""#], r#"["t"]"#, true),
        (["1", "1.0"], r#"["t"]"#, false),
        (["1", "2"], "[]", false),
    ] {
        let [a, b] = tags.map(|it| {
            format!(r#"{{"properties":{{"t":{{"const":{it}}}}},"required":{required}}}"#)
        });
        let Compiled { graph, root, .. } = compile(&format!(r#"{{"oneOf":[{a},{b}]}}"#));
        let branches = &graph[root].one_of;
        assert_eq!(graph.are_tagged_apart(branches), are_apart, "{tags:?}");
        assert_eq!(graph.disjoint(&branches[..1], &branches[1..], Kinds::OBJECT), are_apart);
    }
}
