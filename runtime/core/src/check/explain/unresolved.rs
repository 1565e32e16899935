//! What the unions on a value leave undecided.

use crate::schema::NodeId;

/// What collecting the nodes on one value left undecided.
#[derive(Default)]
pub(super) struct UnresolvedUnions<'e> {
    /// No branch of some union takes the value's type.
    pub wrong_type: bool,
    /// The set depends on an `if`.
    pub is_conditional: bool,
    /// The nodes under the unions that chose no branch.
    pub possible: Vec<NodeId>,
    pub unions: Vec<UnresolvedUnion<'e>>,
}

pub(super) enum UnresolvedUnion<'e> {
    BadTag(&'e str, Vec<NodeId>),
    /// The branches that fit equally well, and the whole union.
    Undecided(Vec<NodeId>, &'e [NodeId]),
    /// The branches of a `oneOf` that all match.
    Several(Vec<NodeId>),
}
