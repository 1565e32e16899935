//! What a question about an unfinished call may cost.

use super::IncrementalChecker;
use crate::check::{Options, Schema};
use crate::schema::Rules;

#[test]
fn values_in_closed_containers_are_found_without_reading_again() {
    let graph = Rules::new("[{}]");
    let schema = Schema { tool: None, rules: &graph, nodes: &[0] };
    let mut checker = IncrementalChecker::new(&Options::new());
    checker.push(r#"{"a":{"\u0062":[1]},"list":["#, schema, &mut ()).unwrap();
    // Reading the text again for each question would take minutes.
    for n in 0..20_000 {
        let inner = format!("/list/{n}/x/0");
        checker.push(r#"{"x":[1"#, schema, &mut ()).unwrap();
        assert!(!checker.is_finished(&graph, &inner));
        checker.push("]},", schema, &mut ()).unwrap();
        assert!(checker.is_finished(&graph, &inner));
    }
    let pointers = ["/a/b", "/a/b/0", "/a/b/00", "/a/b/1", "/a/c", "/list"];
    let expected = [true, true, false, false, false, false];
    assert_eq!(pointers.map(|it| checker.is_finished(&graph, it)), expected);
    assert!(checker.push("?", schema, &mut ()).is_err());
    assert_eq!(pointers.map(|it| checker.is_finished(&graph, it)), expected);
}
