//! The keywords that are compared one by one.

use toolcast_core::schema::{Constraint, Node, NodeId};

/// Gives the first node the second's value of one keyword.
pub type Copier = fn(&mut Node, &Node);

macro_rules! copy {
    ($field:ident) => {
        |node, from| node.$field = Clone::clone(&from.$field)
    };
}

/// `None` for `required`, which is compared key by key.
pub fn copier(constraint: Constraint<'_>) -> Option<Copier> {
    Some(match constraint {
        Constraint::Format(_) => copy!(format),
        Constraint::Pattern(_) => copy!(pattern),
        Constraint::Minimum(_) => copy!(minimum),
        Constraint::ExclusiveMinimum(_) => copy!(exclusive_minimum),
        Constraint::Maximum(_) => copy!(maximum),
        Constraint::ExclusiveMaximum(_) => copy!(exclusive_maximum),
        Constraint::MultipleOf(_) => copy!(multiple_of),
        Constraint::MinLength(_) => copy!(min_length),
        Constraint::MaxLength(_) => copy!(max_length),
        Constraint::MinItems(_) => copy!(min_items),
        Constraint::MaxItems(_) => copy!(max_items),
        Constraint::MinContains(_) => copy!(min_contains),
        Constraint::MaxContains(_) => copy!(max_contains),
        Constraint::MinProperties(_) => copy!(min_properties),
        Constraint::MaxProperties(_) => copy!(max_properties),
        Constraint::UniqueItems => copy!(unique_items),
        Constraint::DependentRequired(_) => copy!(dependent_required),
        Constraint::Required(_) => return None,
    })
}

/// The keywords that hold one subschema: whether each describes some items or members, its
/// subschema in `node`, and how to copy it.
pub fn links(node: &Node) -> [(&'static str, bool, Option<NodeId>, Copier); 10] {
    [
        ("items", true, node.items, copy!(items)),
        ("unevaluatedItems", true, node.unevaluated_items, copy!(unevaluated_items)),
        ("additionalProperties", true, node.additional_properties, copy!(additional_properties)),
        ("unevaluatedProperties", true, node.unevaluated_properties, copy!(unevaluated_properties)),
        ("contains", false, node.contains, copy!(contains)),
        ("propertyNames", false, node.property_names, copy!(property_names)),
        ("not", false, node.not, copy!(not)),
        ("if", false, node.condition, copy!(condition)),
        ("then", false, node.then, copy!(then)),
        ("else", false, node.otherwise, copy!(otherwise)),
    ]
}
