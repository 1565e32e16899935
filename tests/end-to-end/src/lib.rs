//! The toolsets under test. The crate's root holds `web_search` alone, for the manual's snippets.
//!
//! A description that became a doctest, a link or a warning would fail this crate's build or tests.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]

toolcast_runtime::include_tools!();

/// One tool for each kind of type.
pub mod shop {
    toolcast_runtime::include_tools!("shop");
}

/// Some of the same tools, under the builder's options.
pub mod options {
    toolcast_runtime::include_tools!("options");
}

/// Names that are not identifiers, or that Rust already uses, beside a shadowed prelude.
pub mod names {
    #![allow(dead_code)]
    struct Option;
    struct Result;
    struct Vec;
    struct String;
    toolcast_runtime::include_tools!("names");
}

/// Tools that share definitions, under a handler with a fallback.
pub mod forge {
    toolcast_runtime::include_tools!("forge");
}

/// Users' own types.
pub mod mapped {
    toolcast_runtime::include_tools!("mapped");
}

/// A type of the program's own, which has no field for the schema's `note`.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Price {
    /// In the smallest unit.
    pub cents: u32,
    /// Its code.
    pub currency: String,
}

/// Another, which serde buffers. Each variant lacks some of the schema's members.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Fare {
    Flat {
        #[serde(skip_serializing_if = "Option::is_none")]
        waived: Option<bool>,
    },
    Metered {
        rate: f32,
        from: jiff::Timestamp,
    },
}

/// Members whose default is `null`.
pub mod nulls {
    toolcast_runtime::include_tools!("nulls");
}

/// An agent's tools and answers.
pub mod harbour {
    toolcast_runtime::include_tools!("harbour");
}

/// An answer, and no tool.
pub mod answers {
    toolcast_runtime::include_tools!("answers");
}

/// An answer among many tools.
pub mod many {
    toolcast_runtime::include_tools!("many");
}

/// Text that looks like code.
pub mod text {
    toolcast_runtime::include_tools!("text");
}

pub mod edits;
