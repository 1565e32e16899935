//! Constant members, maps that are written as a pattern, and boxes.

use std::collections::BTreeMap;

use toolcast_end_to_end::forge::{Call, Tool, hook, surveys};
use toolcast_runtime::FaultKind;

const HOOK: &str = r#"{"kind":"webhook","url":"u","version":2,"active":true"#;

fn fault(arguments: &str) -> (String, FaultKind) {
    let error = Call::parse("hook", arguments).unwrap_err();
    (error.faults()[0].pointer().to_owned(), error.faults()[0].kind())
}

#[test]
fn a_required_constant_has_no_field_and_is_still_enforced_and_written() {
    let args = hook::Args { url: "u".into(), note: None, headers: None };
    let call = Call::parse("hook", r#"{"version":2.0,"active":true,"url":"u","kind":"webhook"}"#);
    assert_eq!(call.unwrap(), Call::Hook(args.clone()));
    assert_eq!(Call::Hook(args).arguments_json(), format!("{HOOK}}}"));

    let whole = format!("{HOOK}}}");
    assert_eq!(fault(&whole.replace('2', "3")), ("/version".into(), FaultKind::NotInEnum));
    assert_eq!(
        fault(&whole.replace(r#","active":true"#, "")),
        ("/active".into(), FaultKind::MissingKey)
    );
    assert_eq!(fault(&format!(r#"{HOOK},"version":2}}"#)).1, FaultKind::DuplicateKey);
}

#[test]
fn a_pattern_for_any_key_gives_a_map_of_its_type() {
    let with = |headers: &str| format!(r#"{HOOK},"headers":{headers}}}"#);
    let Ok(Call::Hook(args)) = Call::parse("hook", &with(r#"{"a":"b","c\nd":"e"}"#)) else {
        panic!("the call is valid");
    };
    let headers: BTreeMap<String, String> = args.headers.unwrap();
    assert_eq!(headers["c\nd"], "e");
    assert_eq!(fault(&with(r#"{"a":1}"#)), ("/headers/a".into(), FaultKind::WrongType));
    // The pattern does not match this key, so the schema allows what the map cannot hold.
    assert_eq!(fault(&with(r#"{"c\nd":1}"#)), ("/headers/c\nd".into(), FaultKind::Limit));
}

#[test]
fn large_members_and_calls_are_boxed() {
    assert!(size_of::<Call>() < 300, "{}", size_of::<Call>());
    let last = Box::new(surveys::Last { f23: Some("x".into()), ..Default::default() });
    let call = Call::parse("surveys", r#"{"last":{"f23":"x"}}"#).unwrap();
    assert_eq!(call, Call::Surveys(surveys::Args { last: Some(last) }));
    assert_eq!(Call::parse("survey", "{}").unwrap(), Call::Survey(Box::default()));
}

#[test]
fn only_its_own_name_finds_a_tool() {
    for &tool in Tool::ALL {
        let name = tool.name();
        assert_eq!(name.parse(), Ok(tool));
        for near in [format!("{name} "), name.to_uppercase(), name[1..].to_owned()] {
            assert_eq!(Tool::from_name(&near), None);
        }
    }
}
