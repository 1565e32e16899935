//! What to change in a value of the wrong type or format. Only a container's bracket is looked at,
//! so that a call that is refused while it is written gets the same words.

use crate::check::mistakes::{is_digits, python_constant, scalars, spells_null, takes_only};
use crate::json::{Instance, Kinds, Limits, Tape, Tolerated, View};
use crate::schema::{Format, Graph, Node, NodeId};

/// A sentence for `value`, which `nodes` refuse, or none.
pub(super) fn for_type(graph: &Graph, nodes: &[NodeId], value: Instance<'_>) -> &'static str {
    let kinds = graph.passing_kinds(nodes);
    let holds = |text| kind_in_string(text).is_some_and(|held| kinds.overlaps(held));
    match value.view() {
        _ if kinds.overlaps(value.kind()) => "",
        View::String(text) if spells_null(text) && kinds.overlaps(Kinds::NULL) => {
            "Write null without quotes."
        }
        View::String(text) if spells_null(text) => "",
        View::String(text) if python_constant(text).is_some_and(holds) => {
            "Write true or false, without quotes."
        }
        View::String(text) if holds(text) => "Send the value itself, not a string that holds it.",
        View::Number(number)
            if takes_only(kinds, Kinds::STRING)
                && is_digits(number.0)
                && could_take(graph, nodes, number.0) =>
        {
            "A string takes double quotes, even if it is all digits."
        }
        View::Array if value.index > 0 && takes_only(kinds, scalars()) => {
            "Send one value, without brackets."
        }
        View::String(_) | View::Number(_) | View::Bool(_) if takes_only(kinds, Kinds::ARRAY) => {
            "Send an array, even of one item."
        }
        _ => "",
    }
}

/// A sentence for `text`, which lacks a format of `nodes`, where the format's example would not help.
pub(super) fn for_format(graph: &Graph, nodes: &[NodeId], text: &str) -> &'static str {
    let needs_escape = |it: char| !it.is_ascii_graphic() || "\"%<>[\\]^`{|}".contains(it);
    let mut formats = graph.each(nodes).filter_map(|node| node.format);
    match formats.find(|format| !format.matches(text)) {
        Some(Format::Uri | Format::UriReference) if text.contains(needs_escape) => {
            "Percent-encode spaces, letters outside ASCII, and brackets, quotes and a literal %: \
             a space is %20, and é is %C3%A9. A host name takes its xn-- form."
        }
        Some(Format::Hostname | Format::Email) if !text.is_ascii() => {
            "Only ASCII is allowed; a domain with other letters takes its xn-- form."
        }
        _ => "",
    }
}

/// Whether no `enum` or `format` of `nodes` rules out the string `text`.
fn could_take(graph: &Graph, nodes: &[NodeId], text: &str) -> bool {
    let takes = |id, node: &Node| {
        node.kinds.overlaps(Kinds::STRING)
            && (node.values.is_none() || graph.lists(id, text))
            && node.format.is_none_or(|format| format.matches(text))
    };
    nodes.iter().all(|&id| graph.could(id, &takes))
}

/// The type of the JSON that `text` seems to hold.
fn kind_in_string(text: &str) -> Option<Kinds> {
    match text.trim_start().as_bytes().first()? {
        b'[' => Some(Kinds::ARRAY),
        b'{' => Some(Kinds::OBJECT),
        b'-' | b'0'..=b'9' | b't' | b'f' | b'n' => {
            let mut tape = Tape::new(text);
            tape.scan_all(Limits::DEFAULT, &mut Tolerated::default()).ok()?;
            Some(tape.root().kind())
        }
        _ => None,
    }
}
