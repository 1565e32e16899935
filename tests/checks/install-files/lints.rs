//! Generated code in a crate with strict lints: public, private and unused, and among shadowed names.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations)]

/// The default toolset.
pub mod tides {
    toolcast_runtime::include_tools!();
}

/// A second toolset, beside items that have the prelude's names.
#[allow(missing_docs, missing_debug_implementations, unused_macros)]
pub mod shadowed {
    macro_rules! shadow {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }
    shadow!(Option Some None Result Ok Err String Vec Box Default Clone Copy Debug PartialEq Eq);
    shadow!(From Into TryFrom AsRef Iterator IntoIterator Send Sync Sized Future ToString ToOwned);
    shadow!(Serialize Deserialize Value Context Reply Options);
    pub mod core {}
    pub mod std {}
    pub mod serde {}
    pub mod rt {}

    toolcast_runtime::include_tools!("billing");
}

/// The same, with no lint allowed.
pub mod billing {
    toolcast_runtime::include_tools!("billing");
}

/// A toolset with no tools.
pub mod empty {
    toolcast_runtime::include_tools!("empty");
}

mod unused {
    toolcast_runtime::include_tools!("billing");
}

#[test]
fn each_toolset_has_its_own_tools() {
    let port = r#"{"port": "Brest"}"#;
    assert!(tides::Call::parse("get_tide", port).is_ok());
    assert!(shadowed::Call::parse("get_tide", port).is_err());
    assert!(shadowed::Call::parse("option", r#"{"gen": "EUR"}"#).is_ok());
    assert!(empty::Call::parse("get_tide", port).is_err());
}
