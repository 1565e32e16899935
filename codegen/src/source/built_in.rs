//! The entries of a list of tools that a provider runs itself, and that declare no function.

use toolcast_core::slim::Collect;

use super::keys;
use super::value::{Member, Value, fold};

/// Gemini's and Bedrock's entries that declare no function, folded.
const MARKERS: [&str; 14] = [
    "cachepoint",
    "codeexecution",
    "computeruse",
    "enterprisewebsearch",
    "exaaisearch",
    "filesearch",
    "googlemaps",
    "googlesearch",
    "googlesearchretrieval",
    "mcpservers",
    "parallelaisearch",
    "retrieval",
    "systemtool",
    "urlcontext",
];

/// The `type` of each built-in, without its version.
const FAMILIES: [&str; 33] = [
    "advisor",
    "apply_patch",
    "bash",
    "browser_search",
    "code_execution",
    "code_interpreter",
    "collections_search",
    "computer",
    "computer_use",
    "document_library",
    "file_search",
    "google_maps",
    "google_search",
    "google_search_retrieval",
    "image_generation",
    "live_search",
    "local_shell",
    "mcp",
    "mcp_server",
    "mcp_toolset",
    "memory",
    "programmatic_tool_calling",
    "retrieval",
    "shell",
    "text_editor",
    "tool_search",
    "tool_search_tool_bm25",
    "tool_search_tool_regex",
    "url_context",
    "web_fetch",
    "web_search",
    "web_search_premium",
    "x_search",
];

/// Anthropic's built-ins have a name, and a type that ends in a date: `web_search_20250305`.
pub(super) fn is_named(kind: &str) -> bool {
    is_known(kind) && (undated(kind).is_some() || kind.starts_with("tool_search_tool"))
        || matches!(kind, "builtin_function" | "provider" | "provider-defined")
}

/// Whether the type is dated as a built-in's is, and yet of no known family.
pub(super) fn is_unknown(kind: &str) -> bool {
    undated(kind).is_some() && !is_known(kind)
}

/// A family, which `_preview` and then a date may follow.
fn is_known(kind: &str) -> bool {
    let kind = undated(kind).unwrap_or(kind);
    FAMILIES.contains(&kind.strip_suffix("_preview").unwrap_or(kind))
}

/// What comes before `_20250305` or `_2025_03_11`.
fn undated(kind: &str) -> Option<&str> {
    ["_00000000", "_0000_00_00"].into_iter().find_map(|form| {
        let (family, date) = kind.split_at_checked(kind.len().checked_sub(form.len())?)?;
        let zeroed = date.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        zeroed.eq(form.bytes()).then_some(family)
    })
}

/// Whether a nameless entry is a provider's own: `{"type": "web_search"}`, `{"googleSearch": {}}`.
pub(super) fn is_nameless(entry: &Value<'_>) -> bool {
    if let Some(kind) = entry.text("type") {
        return (is_named(kind) || is_known(kind))
            && entry.json.get("function").is_none()
            && !keys::has_schema(entry.json);
    }
    let set = entry.members().filter(|member| !member.value.is_null()).collect_vec();
    !set.is_empty() && set.iter().all(|Member { key, .. }| MARKERS.contains(&fold(key).as_str()))
}
