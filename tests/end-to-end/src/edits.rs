//! One program against a schema before and after an edit. It keeps its meaning, or fails to compile.

/// The tool as it was.
pub mod before {
    toolcast_runtime::include_tools!("before");
}

/// The tool after the edit.
pub mod after {
    toolcast_runtime::include_tools!("after");
}

/// Makes each program a doctest against both schemas. An empty mark means that it runs.
macro_rules! programs {
    ($($name:ident: $before:literal, $after:literal, $program:literal;)*) => {$(
        #[cfg(doctest)]
        #[doc = concat!("```", $before, "\nuse toolcast_end_to_end::edits::before::copy::*;\n", $program, "\n```")]
        #[doc = concat!("```", $after, "\nuse toolcast_end_to_end::edits::after::copy::*;\n", $program, "\n```")]
        mod $name {}
    )*};
}

programs! {
    members_go_in_by_name: "", "", r#"
let args: Args = required::Args { source: "a".into(), destination: "b".into() }.into();
assert_eq!(serde_json::to_value(args).unwrap(), serde_json::json!({"source": "a", "destination": "b"}));"#;
    members_do_not_go_in_by_position: "compile_fail", "compile_fail", r#"Args::new("a", "b");"#;
    a_sign_is_spelt_out: "", "", r#"assert_eq!(Sort::MinusCreated.as_str(), "-created");"#;
    a_value_is_not_handed_over: "", "compile_fail", r#"assert_eq!(Step::V1m.as_str(), "1M");"#;
    a_field_is_not_handed_over: "", "compile_fail", "let _ = |args: Args| args.user_id;";
    a_type_is_not_handed_over: "", "compile_fail", r#"assert!("tube".parse::<Parcel>().is_err());"#;
    values_are_equal_by_name: "", "", "assert!(Level::Low != Level::High);";
    values_have_no_order: "compile_fail", "compile_fail", "let _ = Level::Low < Level::High;";
}
